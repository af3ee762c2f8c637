"""The request and reply shapes of Ollama's native API and of OpenAI-compatible ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from memtend.agents.transcripts.turns import Record, mapping, mappings, string, text_of
from memtend.capture.extraction.prompts import Question
from memtend.memory.config.settings import Endpoint

# One size for every request, since Ollama reloads the model whenever it changes.
_CONTEXT_TOKENS = 16384
_THINKING_TOKENS = 2048


@dataclass(frozen=True, slots=True)
class ModelRequest:
    url: str
    body: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    is_cut_off: bool


def chat_request(endpoint: Endpoint, question: Question, *, may_think: bool = False) -> ModelRequest:
    messages = [{"role": "system", "content": question.instructions}, {"role": "user", "content": question.material}]
    body: dict[str, Any] = {"model": endpoint.model, "messages": messages, "stream": False}
    if endpoint.api == "ollama":
        has_levels = "gpt-oss" in endpoint.model.lower()  # it cannot stop thinking, only think less
        room = question.longest_answer + (_THINKING_TOKENS if has_levels or may_think else 0)
        options = {"temperature": 0, "num_ctx": _CONTEXT_TOKENS, "num_predict": room}
        # Left to itself, Ollama drops what does not fit and answers as if it had read it all.
        body |= {"format": question.schema, "options": options, "truncate": False, "shift": False}
        if has_levels or not may_think:
            body["think"] = "low" if has_levels else False
        return ModelRequest(_url(endpoint, "chat"), body)
    # No temperature and no token limit: servers disagree on their names and on which values they allow.
    body["response_format"] = {"type": "json_schema", "json_schema": {"name": "answer", "schema": question.schema}}
    return ModelRequest(_url(endpoint, "chat/completions"), body)


def completion_of(endpoint: Endpoint, reply: Record) -> Completion:
    if endpoint.api == "ollama":
        is_cut_off = reply.get("done_reason") == "length" or reply.get("done") is False
        return Completion(string(mapping(reply.get("message")).get("content")), is_cut_off)
    choice = next(iter(mappings(reply.get("choices"))), {})
    is_cut_off = choice.get("finish_reason") in ("length", "content_filter")
    return Completion(text_of(mapping(choice.get("message")).get("content")), is_cut_off)


def embedding_request(endpoint: Endpoint, texts: Sequence[str]) -> ModelRequest:
    action = "embed" if endpoint.api == "ollama" else "embeddings"
    return ModelRequest(_url(endpoint, action), {"model": endpoint.model, "input": list(texts)})


def vectors_of(endpoint: Endpoint, reply: Record) -> list[list[float]]:
    """Raises ValueError, TypeError or KeyError when the reply holds something else."""
    if endpoint.api == "ollama":
        vectors = reply["embeddings"]
    else:
        vectors = [row["embedding"] for row in sorted(mappings(reply["data"]), key=lambda row: row.get("index", 0))]
    return [[float(number) for number in vector] for vector in vectors]


def tokens_of(reply: Record) -> int | None:
    usage = mapping(reply.get("usage"))
    counts = (
        [usage.get("total_tokens")],
        [usage.get("prompt_tokens"), usage.get("completion_tokens")],
        [reply.get("prompt_eval_count"), reply.get("eval_count")],
    )
    totals = (sum(count for count in parts if isinstance(count, int)) for parts in counts)
    return next((total for total in totals if total > 0), None)


def _url(endpoint: Endpoint, action: str) -> str:
    """People give the address both with and without the API's prefix."""
    base = endpoint.url.strip().rstrip("/").removesuffix(f"/{action}")
    if endpoint.api == "ollama":
        return f"{base.removesuffix('/api')}/api/{action}"
    return f"{base}/{action}" if urlsplit(base).path else f"{base}/v1/{action}"
