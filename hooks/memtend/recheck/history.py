"""The main line of a repository's history, counted backwards from the present.

Step 0 is the change that is not committed yet, step 1 the newest commit, and so on. State N is the files as step N
left them, so state 0 is the present and state N + 1 is what step N started from. The last state is as far back as
git can see. Whatever could not be read is None, and is never taken as evidence.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from memtend.recheck.stale import Cause

_MOST_MOVES = 20


class PastChange(NamedTuple):
    step: int
    before: str  # the blob that the step replaced; empty if it added the file


@dataclass(frozen=True, slots=True)
class Log:
    changes: Mapping[str, Sequence[PastChange]]  # by path, the newest first
    last_state: int
    links: Collection[str] = ()  # paths that became a submodule or a symlink


@dataclass(frozen=True, slots=True)
class Rename:
    to: str
    is_certain: bool


class Witness(Protocol):
    """The questions that only git can answer."""

    def log(self) -> Log: ...
    def files(self) -> Collection[str]: ...
    def is_on_disk(self, path: str) -> bool: ...
    def ignored(self, paths: Collection[str]) -> set[str]: ...
    def read_present(self, paths: Sequence[str]) -> Iterator[bytes | None]: ...
    def read_blobs(self, blobs: Sequence[str]) -> Iterator[bytes | None]: ...
    def renames(self, step: int) -> Mapping[str, Rename] | None: ...
    def cause(self, step: int, path: str) -> Cause: ...


Holds = Callable[[str, bytes], bool]  # whether a file, given by its path and content, holds the thing in question


class History:
    def __init__(self, witness: Witness) -> None:
        self.witness = witness
        self._blobs: dict[str, bytes | None] = {"": b""}

    @cached_property
    def log(self) -> Log:
        return self.witness.log()

    @cached_property
    def files(self) -> set[str]:
        return set(self.witness.files())

    def changes_to(self, path: str) -> Sequence[PastChange]:
        return self.log.changes.get(path, ())

    def changed_in(self, step: int) -> list[str]:
        return self._paths_by_step.get(step, [])

    def blob_at(self, path: str, state: int) -> str | None:
        """Empty if there was no such file; None if it was as it is now."""
        changes = self.changes_to(path)
        later = bisect_left(changes, (state, ""))
        return changes[later - 1].before if later else None

    def load(self, blobs: Iterable[str | None]) -> None:
        """Reads these in one go: in a partial clone, each read is a trip to the server."""
        wanted = sorted({blob for blob in blobs if blob and blob not in self._blobs})
        self._blobs.update(zip(wanted, self.witness.read_blobs(wanted), strict=True))

    def content(self, blob: str) -> bytes | None:
        if blob not in self._blobs:
            self.load([blob])
        return self._blobs[blob]

    def content_at(self, path: str, state: int) -> bytes | None:
        blob = self.blob_at(path, state)
        if blob is not None:
            return self.content(blob)
        return next(self.witness.read_present([path])) if path in self.files else b""

    def versions_since(self, path: str, state: int) -> list[str]:
        return [change.before for change in self.changes_to(path) if change.step < state]

    def ending(
        self, holders: Iterable[str], state: int, holds: Holds, may_hold: Callable[[str], bool]
    ) -> tuple[int, str] | None:
        """The step and the file in which a thing was last seen, given the files that held it at `state`."""
        for _ in range(_MOST_MOVES):
            losses = [(self._loss(path, state, holds), path) for path in holders]
            if any(step is None for step, _ in losses):
                return None
            state, path = min((step, path) for step, path in losses if step is not None)
            others = [other for other in self.changed_in(state) if may_hold(other)]
            self.load(self.blob_at(other, state) for other in others)
            holders = [other for other in others if holds(other, self.content_at(other, state) or b"")]
            if not holders:
                return state, path
        return None

    def _loss(self, path: str, state: int, holds: Holds) -> int | None:
        """The step after `state` in which this file lost the thing."""
        self.load(self.versions_since(path, state))
        steps = [change.step for change in reversed(self.changes_to(path)) if change.step < state]

        def is_lost(step: int) -> bool:
            content = self.content_at(path, step)
            return content is not None and not holds(path, content)

        first = bisect_left(steps, True, key=is_lost)
        return steps[first] if first < len(steps) else None

    @cached_property
    def _paths_by_step(self) -> dict[int, list[str]]:
        paths: defaultdict[int, list[str]] = defaultdict(list)
        for path, changes in self.log.changes.items():
            for change in changes:
                paths[change.step].append(path)
        return paths
