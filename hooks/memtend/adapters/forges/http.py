"""Requests to a forge: time-outs, retries, paging, and refusals that name the setting to change."""

import itertools
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any, ClassVar

import httpx

from memtend.adapters.forges.address import ForgeAddress
from memtend.adapters.forges.forge import ForgeError
from memtend.version import __version__

ATTEMPTS = 5
TIMEOUT_SECONDS = 20.0
LONGEST_WAIT_SECONDS = 120.0
SECONDARY_LIMIT_WAIT_SECONDS = 60.0
FULL_PAGE = 50  # items, on the forge with the smallest pages


class ForgeApi(ABC):
    """The base of a forge's class. Paths are relative to the repository's address in the API."""

    media_type: ClassVar[str]
    page_size: ClassVar[dict[str, str]]  # the query that asks for the largest page
    url_variable: ClassVar[str]
    url_hint: ClassVar[str]

    def __init__(
        self,
        address: ForgeAddress,
        transport: httpx.BaseTransport | None = None,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.address = address
        self._sleep = sleep
        headers = {
            "Authorization": f"Bearer {address.token}",
            "Accept": self.media_type,
            "User-Agent": f"memtend/{__version__}",
        }
        # A renamed repository redirects. httpx drops the token if a redirect leaves the host.
        self._client = httpx.Client(
            headers=headers, timeout=TIMEOUT_SECONDS, transport=transport, follow_redirects=True
        )

    def close(self) -> None:
        self._client.close()

    @abstractmethod
    def _url(self, path: str) -> str: ...
    @abstractmethod
    def _remedy_for_status(self, status: int, said: str) -> str | None: ...

    def _is_catching_up(self, status: int, path: str) -> bool:
        return False

    def _call(self, method: str, path: str, body: object = None, query: Mapping[str, str] | None = None) -> Any:
        return self._decoded(self._send(method, path, query or {}, body))

    def _pages(self, path: str, query: Mapping[str, str]) -> Iterator[Any]:
        """Every item of a list, fetched only as far as it is read."""
        for page in itertools.count(1):
            reply = self._send("GET", path, {**query, **self.page_size, "page": str(page)}, None)
            batch = self._decoded(reply) or []
            yield from batch
            # Some lists come with no Link header, so a full page also means that more may follow.
            has_more = "next" in reply.links if reply.links else len(batch) >= FULL_PAGE
            if not (batch and has_more):
                return

    def _send(self, method: str, path: str, query: Mapping[str, str], body: object) -> httpx.Response:
        """Retrying is safe for every request: a forge refuses a second pull request for one branch."""
        attempt = 0
        while True:
            attempt += 1
            backoff = 2.0 ** (attempt - 2)
            try:
                reply = self._client.request(method, self._url(path), params=query, json=body)
            except httpx.RequestError as error:
                if attempt == ATTEMPTS:
                    raise self._unreachable(error) from None
                self._sleep(backoff)
                continue
            if reply.is_success:
                return reply
            wait = self._wait_before_retry(reply, path, backoff)
            if wait is None or wait > LONGEST_WAIT_SECONDS or attempt == ATTEMPTS:
                raise self._refusal(reply, f"{method} {path or '/'}")
            self._sleep(wait)

    def _wait_before_retry(self, reply: httpx.Response, path: str, backoff: float) -> float | None:
        if _is_rate_limited(reply):
            return _requested_wait(reply, SECONDARY_LIMIT_WAIT_SECONDS)
        if reply.is_server_error:
            return _requested_wait(reply, backoff)
        return backoff if self._is_catching_up(reply.status_code, path) else None

    def _decoded(self, reply: httpx.Response) -> Any:
        try:
            return reply.json()
        except ValueError:
            remedy = f"Check {self.url_variable}: {self.url_hint}."
            raise ForgeError(f"{self.address.api_url} did not answer in JSON", remedy) from None

    def _unreachable(self, error: httpx.RequestError) -> ForgeError:
        what = "timed out" if isinstance(error, httpx.TimeoutException) else f"failed ({self._safe(str(error))})"
        return ForgeError(
            f"{ATTEMPTS} requests to {self.address.api_url} {what}",
            f"Check {self.url_variable} and the network, then run it again; it goes on where it stopped.",
        )

    def _refusal(self, reply: httpx.Response, request: str) -> ForgeError:
        said = self._safe(_message(reply))
        cause = f"the forge answered {reply.status_code} to {request}" + (f": {said}" if said else "")
        return ForgeError(cause, self._remedy(reply, said), reply.status_code)

    def _remedy(self, reply: httpx.Response, said: str) -> str:
        if _is_rate_limited(reply):
            minutes = _requested_wait(reply, SECONDARY_LIMIT_WAIT_SECONDS) // 60 + 1
            return f"The token's rate limit is spent. Run it again in {minutes:.0f} minutes."
        return self._remedy_for_status(reply.status_code, said) or "Run it again later; it goes on where it stopped."

    def _safe(self, text: str) -> str:
        """One short line without the token, which a proxy's error page may echo."""
        return " ".join(text.replace(self.address.token, "***").split())[:300]


def _message(reply: httpx.Response) -> str:
    try:
        answer = reply.json()
    except ValueError:
        answer = None
    if not isinstance(answer, dict):
        return reply.reason_phrase
    details = [entry.get("message") if isinstance(entry, dict) else entry for entry in answer.get("errors") or []]
    return "; ".join(str(part) for part in (answer.get("message"), *details) if part)


def _is_rate_limited(reply: httpx.Response) -> bool:
    """A limit may also come as 403, which otherwise means a missing right."""
    if reply.status_code != 403:
        return reply.status_code == 429
    is_spent = reply.headers.get("x-ratelimit-remaining") == "0"
    return is_spent or "retry-after" in reply.headers or "rate limit" in _message(reply).lower()


def _requested_wait(reply: httpx.Response, default: float) -> float:
    retry_after, reset = reply.headers.get("retry-after", ""), reply.headers.get("x-ratelimit-reset", "")
    if retry_after.isdecimal():
        return float(retry_after)
    if moment := parsedate_tz(retry_after):
        return max(0.0, mktime_tz(moment) - time.time())
    if reply.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(0.0, int(reset) - time.time())
    return default
