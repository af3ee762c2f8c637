"""Knows a captured item again after its file was moved, renamed or joined to others, or the item was redacted."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import groupby

from memtend.memory import layout
from memtend.memory.captures.capture import Capture
from memtend.memory.captures.items import Item
from memtend.memory.erasures import is_masked
from memtend.memory.folded import month_holding
from memtend.memory.ledger import Ledger, capture_name
from memtend.memory.snapshot import Snapshot
from memtend.text.dates import date_in
from memtend.text.lines import digest
from memtend.text.names import unsigned_key

SECRET = "secret"  # the ledger's mark for a capture that held one


@dataclass(slots=True)
class TracedItem:
    capture: Capture
    item: Item
    digest: str  # the one that the ledger has for it, if any

    @property
    def key(self) -> str:
        """Of its content alone."""
        return digest(*self.capture.content_of(self.item))


def stamp_of(capture: Capture) -> str:
    return digest(posixpath.basename(capture_name(capture.path)), str(capture.when))


class Lineage:
    def __init__(self, snapshot: Snapshot, ledger: Ledger) -> None:
        self._snapshot = snapshot
        self._ledger = ledger

    def items(self, captures: Sequence[Capture]) -> list[TracedItem]:
        """The items of one file's captures, without a run's record of itself."""
        by_path = groupby(captures, key=lambda capture: capture.path)  # a month's file has several
        return [each for _, group in by_path for each in self._items_of(list(group))]

    def _items_of(self, captures: Sequence[Capture]) -> list[TracedItem]:
        traced = [self._trace(capture, item) for capture in captures if not capture.is_own for item in capture.items]
        unknown = [each for each in traced if not self._is_known(each.digest)]
        if not unknown:
            return traced
        present = {each.digest for each in traced}
        missing = [name for name in self._taken_from(captures[0].path) if name not in present]
        redacted = (each for each in unknown if self._may_be_redacted(each)) if missing else ()
        for each, earlier in zip(redacted, missing, strict=False):
            each.digest = earlier
        return traced

    def _trace(self, capture: Capture, item: Item) -> TracedItem:
        content = capture.content_of(item)
        own = digest(capture_name(capture.path), *content)
        if self._is_known(own):
            return TracedItem(capture, item, own)
        if (key := getattr(item, "key", "")) and key != unsigned_key(key):
            first_release = self._trace(capture, item.model_copy(update={"key": unsigned_key(key)})).digest
            if self._is_known(first_release):
                return TracedItem(capture, item, first_release)
        for name in self._former_names(capture):
            earlier = digest(name, *content)
            # A folded file has not moved here, so the same words in another file are a repeat.
            if self._is_known(earlier) and not month_holding(self._snapshot, f"{layout.RUNS}/{name}"):
                return TracedItem(capture, item, earlier)
        return TracedItem(capture, item, own)

    def _is_known(self, name: str) -> bool:
        return name in self._ledger.done or name in self._ledger.assumed

    def _may_be_redacted(self, traced: TracedItem) -> bool:
        """Any other new item is taken in: passing over a real one would lose it."""
        return stamp_of(traced.capture) in self._held_secrets or is_masked(traced.item.model_dump_json())

    def _former_names(self, capture: Capture) -> Iterator[str]:
        """Trying every name that is gone would grow with the square of their number."""
        for clue in (posixpath.basename(capture_name(capture.path)), capture.date, None):
            yield from self._gone_names.get(clue, ())

    def _taken_from(self, path: str) -> list[str]:
        name = capture_name(path)
        names = [name, *self._gone_names.get(posixpath.basename(name), ())]
        return [value for each in names for value in self._taken_by_name.get(each, ())]

    @cached_property
    def _taken_by_name(self) -> dict[str, list[str]]:
        taken: dict[str, list[str]] = defaultdict(list)
        for entry in self._ledger.entries:
            if digests := [*entry.marks.get("", ()), *entry.marks.get("assumed", ())]:
                taken[entry.name] += digests
        return taken

    @cached_property
    def _gone_names(self) -> dict[str | date | None, list[str]]:
        """The ledger's files that are no longer there, by their last part and by their date."""
        present = set(map(capture_name, self._snapshot.paths_under(layout.RUNS)))
        gone: dict[str | date | None, list[str]] = defaultdict(list)
        for name in sorted(self._taken_by_name.keys() - present):
            gone[posixpath.basename(name)].append(name)
            gone[date_in(name)].append(name)
        return gone

    @cached_property
    def _held_secrets(self) -> set[str]:
        return {stamp for entry in self._ledger.entries for stamp in entry.marks.get(SECRET, ())}
