"""One index with its topic files, and what has been asked about them already."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from memtend.agents import agent_files
from memtend.consolidation.draft import Draft
from memtend.consolidation.operations.folders.index import Index, names_file
from memtend.consolidation.operations.folders.style import Style, style_of
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.edit import Edit, StaleEdit
from memtend.memory.snapshot import Snapshot

_NOT_A_TOPIC = re.compile(r"(?i)(?:readme|changelog|license|_?template)\b|[._]|\d{4}-\d\d-\d\d\.md")


class Folder:
    def __init__(self, draft: Draft, document: Document) -> None:
        self.draft = draft
        self.index = Index(document)
        self.files = committed_files(draft)

    @property
    def shown(self) -> str:
        return self.index.path.removeprefix("/")

    @cached_property
    def topics(self) -> list[Document]:
        """Beside the index, and in the folders below it that it lists files from."""
        listed = {posixpath.dirname(entry.path) for entry in self.index.entries if self.holds(entry.path)}
        folders = {self.index.folder, *listed}
        paths = (path for path in self.draft.snapshot.tended if posixpath.dirname(path) in folders)
        return list(self.draft.snapshot.documents_at(path for path in paths if is_topic(self.draft, path)))

    @cached_property
    def style(self) -> Style:
        return style_of(self.index)

    def holds(self, path: str) -> bool:
        return path.startswith(f"{self.index.folder.rstrip('/')}/")

    def is_free(self, numbers: Iterable[int]) -> bool:
        """Whether no waiting proposal edits these lines. Two that did could not both be approved."""
        taken = self.taken_lines()
        return not any(number in taken for number in numbers)

    def taken_lines(self) -> set[int]:
        removed = {line for edit in self._edits("pending") for line in edit.remove if line.strip()}
        return {number for number, line in enumerate(self.index.lines, 1) if line in removed}

    def was_asked_to_drop(self, path: str) -> bool:
        edits = self._edits("pending", "rejected")
        return any(_names(edit.remove, path) and not _names(edit.add, path) for edit in edits)

    def was_asked_to_list(self, path: str) -> bool:
        return any(_names(edit.add, path) for edit in self._edits("pending", "rejected"))

    def lines_to_come(self) -> list[str]:
        return [line for edit in self._edits("pending") if not edit.remove for line in edit.add]

    def as_if_approved(self) -> Document:
        """The index once all that waits for it is approved."""
        edits = list(self._edits("pending"))
        try:
            return self.draft.snapshot.with_edits(edits).document(self.index.path) or self.index.document
        except StaleEdit:
            return self.index.document

    def _edits(self, *statuses: str) -> Iterator[Edit]:
        return (edit for edit in proposed_edits(self.draft, *statuses) if edit.path == self.index.path)


def proposed_edits(draft: Draft, *statuses: str) -> list[Edit]:
    """Those of this run, and of the earlier proposals that have one of these statuses."""
    earlier = (proposal.edits for proposal in draft.earlier.values() if proposal.status in statuses)
    current = (step.operation.edits for step in draft.steps if step.proposal)
    return [edit for edits in (*earlier, *current) for edit in edits]


def committed_files(draft: Draft) -> Snapshot:
    assert draft.snapshot.repository, "only a repository has tended files"
    return draft.snapshot.repository.files


def is_topic(draft: Draft, path: str) -> bool:
    name = posixpath.basename(path)
    if name == agent_files.INDEX or not layout.is_markdown(name) or _NOT_A_TOPIC.match(name):
        return False
    return agent_files.kind_of(path.removeprefix("/"), committed_files(draft)) == "memory"


def is_in_instructions(draft: Draft, topic: Document) -> bool:
    """Whether an instruction file sends agents to it, so that they need no index to find it."""
    paths = (path for path in draft.snapshot.tended if agent_files.kind_of(path[1:]) == "instructions")
    name = posixpath.basename(topic.path)
    return any(
        name in other.text and names_file(other.text, topic.path) for other in draft.snapshot.documents_at(paths)
    )


def _names(lines: tuple[str, ...], path: str) -> bool:
    return names_file("\n".join(lines), path)
