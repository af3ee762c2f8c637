"""The one door to models: trust, masking and the quota are enforced here, on every call."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date

import httpx

from memtend.adapters.models import protocols
from memtend.adapters.models import quota as model_quota
from memtend.adapters.models.headless import NoAnswer, ask_agent
from memtend.adapters.models.protocols import Completion, ModelRequest
from memtend.adapters.models.trust import is_loopback, is_trusted
from memtend.agents.transcripts.turns import Record, mapping
from memtend.capture.extraction.prompts import Question
from memtend.capture.replies import find_json
from memtend.capture.skips import Reason
from memtend.errors import MemtendError
from memtend.memory.config.settings import AgentName, Endpoint, ModelRole
from memtend.safety.secrets.scanner import mask_secrets
from memtend.text.lines import one_line, output_text
from memtend.text.token_estimate import estimate_tokens

_CONNECT_SECONDS = 5
_LARGEST_REPLY = 50_000_000


class ModelFailure(MemtendError):
    """No usable answer. `reason` is set when a limit is the cause; `is_about_size` when less input may help."""

    def __init__(self, cause: str, remedy: str, *, reason: Reason | None = None, is_about_size: bool = False) -> None:
        super().__init__(mask_secrets(cause), remedy)
        self.reason = reason
        self.is_about_size = is_about_size


class Model:
    def __init__(self, name: str, endpoint: Endpoint, today: date) -> None:
        self.name = name
        self.endpoint = endpoint
        self.is_trusted = is_trusted(endpoint)
        self._today = today
        self._outage: ModelFailure | None = None
        self._may_think = False

    def may_see(self, *, private: bool) -> bool:
        """Private is anything but committed memory: transcripts, user memory, uncommitted captures."""
        return self.is_trusted or (is_loopback(self.endpoint) and not private)

    def ask(self, question: Question, *, private: bool) -> Record:
        masked = replace(question, material=mask_secrets(question.material))
        agent = self.endpoint.agent
        completion = self._ask_agent(agent, masked, private) if agent else self._ask_server(masked, private)
        if completion.is_cut_off:
            raise self._failure("cut its reply off", "Run it again, or use a larger model.", is_about_size=True)
        try:
            return mapping(find_json(completion.text, question.is_answered_by))
        except json.JSONDecodeError:
            raise self._failure(
                "did not answer with the JSON asked for", "Run it again, or use a larger model.", is_about_size=True
            ) from None

    def embed(self, texts: Sequence[str], *, private: bool) -> list[list[float]]:
        request = protocols.embedding_request(self.endpoint, [mask_secrets(text) for text in texts])
        reply = self._call(request, private=private)
        try:
            vectors = protocols.vectors_of(self.endpoint, reply)
        except (KeyError, TypeError, ValueError):
            vectors = []
        if len(vectors) != len(texts):
            raise self._failure("did not give a vector for each text", "Check that its `model` makes embeddings.")
        return vectors

    def _ask_server(self, question: Question, private: bool) -> Completion:
        request = protocols.chat_request(self.endpoint, question, may_think=self._may_think)
        completion = protocols.completion_of(self.endpoint, self._call(request, private=private))
        if completion.text.strip() or self._may_think or self.endpoint.api != "ollama":
            return completion
        self._may_think = True  # some models give no answer at all when told not to think
        return self._ask_server(question, private)

    def _ask_agent(self, agent: AgentName, question: Question, private: bool) -> Completion:
        with self._booked(question.instructions + question.material, private=private) as settle:
            try:
                printed = ask_agent(agent, self.endpoint, question)
            except subprocess.TimeoutExpired:
                raise self._lateness() from None
            except NoAnswer as failure:
                raise self._failure(failure.cause, failure.remedy, reason=failure.reason) from None
            settle(printed.tokens)
        return Completion(printed.answer, is_cut_off=False)

    def _call(self, request: ModelRequest, *, private: bool) -> Record:
        content = json.dumps(request.body, ensure_ascii=False)
        with self._booked(content, private=private) as settle:
            reply = self._post(request.url, content.encode(errors="replace"))
            settle(protocols.tokens_of(reply))
        return reply

    @contextmanager
    def _booked(self, content: str, *, private: bool) -> Iterator[Callable[[int | None], None]]:
        """Allow one call and book its estimated cost. What it yields takes the real cost, if that is known."""
        if not self.may_see(private=private):
            raise self._failure("is not trusted", f"If you trust it, run `memtend trust {self.name}`.")
        if self._outage:
            raise self._outage
        estimate = int(estimate_tokens(content))
        if not model_quota.reserve(self.endpoint, estimate, self._today):
            remedy = "Run it again tomorrow, or raise `daily_tokens`."
            raise self._failure("has too little of today's quota left", remedy, reason=Reason.QUOTA_GUARD)
        try:
            yield lambda tokens: model_quota.adjust(self.endpoint, (tokens or estimate) - estimate, self._today)
        except ModelFailure as failure:
            # One that is down, slow or rate-limited is left alone for the rest of this run.
            self._outage = failure
            if not failure.is_about_size:
                model_quota.adjust(self.endpoint, -estimate, self._today)
            raise

    def _post(self, url: str, content: bytes) -> Record:
        seconds = self.endpoint.timeout_seconds
        headers = {"Content-Type": "application/json"} | (
            {"Authorization": f"Bearer {key}"} if (key := self._key()) else {}
        )
        timeout = httpx.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))
        deadline = time.monotonic() + seconds
        try:
            # Redirects are not followed, and loopback never goes by a proxy: either would be another machine.
            with (
                httpx.Client(timeout=timeout, trust_env=not is_loopback(self.endpoint)) as client,
                client.stream("POST", url, content=content, headers=headers) as response,
            ):
                body = _read_by(deadline, response)
        except (httpx.ReadTimeout, httpx.WriteTimeout):
            raise self._lateness() from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            cause = f"could not be reached at {self.endpoint.url} ({type(error).__name__})"
            raise self._failure(cause, "Start it, or correct its `url` in config.md.") from None
        if not response.is_success:
            raise self._refusal(response.status_code, body.replace(key.encode(), b"***") if key else body)
        try:
            return mapping(json.loads(body))
        except (ValueError, RecursionError):
            raise self._failure("did not answer with JSON", "Check its `url` and `api` in config.md.") from None

    def _lateness(self) -> ModelFailure:
        cause = f"did not answer within {self.endpoint.timeout_seconds} s"
        return self._failure(cause, "Run it again, or raise `timeout_seconds`.", is_about_size=True)

    def _key(self) -> str:
        variable = self.endpoint.api_key_env
        if not variable or not self.is_trusted:
            return ""
        if key := os.environ.get(variable, "").strip():
            return key
        raise self._failure(f"needs a key, and {variable} is not set", "Set it, or remove `api_key_env`.")

    def _refusal(self, status: int, body: bytes) -> ModelFailure:
        said = one_line(mask_secrets(output_text(body[:4000])))[:200]
        if status == httpx.codes.PAYMENT_REQUIRED or b"insufficient_quota" in body:
            return self._failure("has no quota left", "Run it again when it has.", reason=Reason.QUOTA_GUARD)
        if status == httpx.codes.TOO_MANY_REQUESTS:
            return self._failure("is rate-limited", "Run it again later.", reason=Reason.RATE_LIMIT_GUARD)
        if status == httpx.codes.REQUEST_ENTITY_TOO_LARGE or "context" in said:
            return self._failure("found the input too long", "Run it again: less is sent.", is_about_size=True)
        return self._failure(f"answered {status} {said}".rstrip(), "Check its `url`, `api`, `model` and key.")

    def _failure(
        self, cause: str, remedy: str, *, reason: Reason | None = None, is_about_size: bool = False
    ) -> ModelFailure:
        return ModelFailure(f"the endpoint {self.name} {cause}", remedy, reason=reason, is_about_size=is_about_size)


class Models:
    """The configured endpoints. Those that share a role stand in for one another, in their order."""

    def __init__(self, endpoints: Mapping[str, Endpoint], today: date) -> None:
        self._models = [Model(name, endpoint, today) for name, endpoint in endpoints.items()]

    def with_role(self, role: ModelRole) -> list[Model]:
        return [model for model in self._models if role in model.endpoint.roles]

    def usable(self, role: ModelRole, *, private: bool) -> list[Model]:
        return [model for model in self.with_role(role) if model.may_see(private=private)]

    def ask(self, role: ModelRole, question: Question, *, private: bool) -> Record:
        failures = []
        for model in self.usable(role, private=private) or self.with_role(role):
            try:
                return model.ask(question, private=private)
            except ModelFailure as failure:
                failures.append(failure)
        raise failures[0] if failures else ModelFailure(f"no endpoint has the role {role}", "Add one to config.md.")


def _read_by(deadline: float, response: httpx.Response) -> bytes:
    """httpx times each read, so a server that drips bytes could hold a run for ever."""
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if time.monotonic() > deadline or len(body) > _LARGEST_REPLY:
            raise httpx.ReadTimeout("the reply does not end")
    return bytes(body)
