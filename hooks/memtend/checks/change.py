"""What the checks look at: some files, as they are and as they were."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.snapshot import Snapshot

if TYPE_CHECKING:
    from memtend.memory.erasures import Erased

_MOST_HOLDERS = 10


class Change:
    """With no `before`, the files are judged as they stand and every fault counts."""

    def __init__(
        self,
        before: Snapshot | None,
        after: Snapshot,
        paths: Iterable[str],
        approved: Mapping[str, list[str]] | None = None,
    ) -> None:
        self.has_baseline = before is not None
        self.before = Snapshot({}) if before is None else before
        self.after = after
        self.paths = sorted(set(paths))
        self.approved = approved or {}  # for agents' own files, the lines that a proposal brought

    @cached_property
    def new(self) -> list[Document]:
        """The files as they are now."""
        return list(_documents(self.after, self.paths))

    @cached_property
    def old(self) -> list[Document]:
        """The files as they were."""
        return list(_documents(self.before, self.paths))

    @property
    def creates_instance(self) -> bool:
        return layout.CONFIG in self.paths and layout.CONFIG not in self.before

    @cached_property
    def erased(self) -> "Erased":
        """What a person has had erased in this change."""
        from memtend.memory.erasures import erased_by

        return erased_by(self.old, self.new)

    def nearest_line(self, path: str, old_line: int) -> int:
        new = self.after.document(path)
        return old_line if new is None else max(min(old_line, len(new.lines)), 1)

    def earlier(self, document: Document) -> Document | None:
        """What the file was: under its own name, or as a deleted file that had most of its lines."""
        if same_name := self.before.document(document.path):
            return same_name
        sharing = Counter(old for line in set(document.lines) for old in self._deleted_with.get(line, ()))
        likely = (old for old, _ in sharing.most_common(_MOST_HOLDERS + 1))
        shares = {old: len(set(old.lines) & set(document.lines)) / len(set(old.lines)) for old in likely}
        return max((old for old in shares if shares[old] >= 0.5), key=shares.__getitem__, default=None)

    @cached_property
    def _deleted_with(self) -> dict[str, list[Document]]:
        """For each line, some of the deleted files that had it. A line that many had tells nothing apart."""
        index: dict[str, list[Document]] = {}
        for old in (document for document in self.old if document.path not in self.after):
            for line in set(old.lines):
                if len(holders := index.setdefault(line, [])) < _MOST_HOLDERS:
                    holders.append(old)
        return index


def _documents(snapshot: Snapshot, paths: list[str]) -> Iterator[Document]:
    return (document for path in paths if (document := snapshot.document(path)))
