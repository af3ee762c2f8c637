"""What a person has approved, read from the proposals. The policy check asks nothing about who commits."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from memtend.checks.change import Change
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.edit import HEADER, Edit
from memtend.memory.erasures import line_key, placed_key
from memtend.memory.folded import record_at, unfolded
from memtend.memory.snapshot import Snapshot

if TYPE_CHECKING:
    from memtend.memory.proposals import Proposal


class Approvals:
    """The lines that decisions made in this change allow it to add and remove.

    Taking an approval back allows the reverse of its edits.
    """

    def __init__(self, change: Change) -> None:
        self.added: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.removed: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.deleted: dict[str, str] = {}  # path -> fingerprint
        self.restored: dict[str, str] = {}
        for path in _proposal_paths(change, change.paths):
            was, now = _approved_edits(change.before, path), _approved_edits(change.after, path)
            if was != now:
                _record(now, self.added, self.removed, self.deleted)
                _record(was, self.removed, self.added, self.restored)
        if any(path.startswith(f"{layout.ERASURES}/") for path in change.paths):
            self._allow_erasures(change)

    def _allow_erasures(self, change: Change) -> None:
        """Their records name lines by digest."""
        for old in (document for document in change.old if layout.is_memory(document.path)):
            self.removed[old.path].update(line.rstrip() for line in old.lines if line_key(line) in change.erased.gone)
        for new in (document for document in change.new if layout.is_memory(document.path)):
            left = (line for line in new.lines if placed_key(new.path, line) in change.erased.left)
            self.added[new.path].update(line.rstrip() for line in left)

    def adds(self, path: str, lines: Iterable[str]) -> bool:
        return all(line.rstrip() in self.added[path] for line in lines)

    def removes(self, path: str, lines: Iterable[str]) -> bool:
        return path in self.deleted or all(line.rstrip() in self.removed[path] for line in lines)


def approved_lines(change: Change, document: Document) -> list[str]:
    """The file's lines, with their ends, that an approval brought: in this change, or with no baseline, ever."""
    paths = change.paths if change.has_baseline else change.after.paths_under(layout.PROPOSALS)
    allowed: Counter[str] = Counter()
    for path in _proposal_paths(change, paths):
        was, now = _approved_edits(change.before, path), _approved_edits(change.after, path)
        if was != now:
            allowed.update(line for edit in now if edit.path == document.path for line in _brought(edit))
            allowed.update(line.rstrip() for edit in was if edit.path == document.path for line in edit.remove)
    present = Counter(line.rstrip() for line in document.lines)
    return [f"{line}\n" for line in (allowed & present).elements()]


def _record(
    edits: tuple[Edit, ...],
    gained: defaultdict[str, Counter[str]],
    lost: defaultdict[str, Counter[str]],
    whole_files: dict[str, str],
) -> None:
    for edit in edits:
        gained[edit.path].update(_brought(edit))
        lost[edit.path].update(line.rstrip() for line in edit.remove)
        if edit.deletes:
            whole_files[edit.path] = edit.deletes


def _brought(edit: Edit) -> list[str]:
    """An edit's own lines, and those that the applier writes when the file or the section is missing."""
    scaffolding = ("---", "---") if edit.section == HEADER else (f"## {edit.section}",) if edit.section else ()
    blanks = ("",) if scaffolding else ()
    return [line.rstrip() for line in (*edit.preamble, *blanks, *scaffolding, *edit.add)]


def _approved_edits(snapshot: Snapshot, path: str) -> tuple[Edit, ...]:
    proposal = _proposal_at(snapshot, path)
    return proposal.edits if proposal and proposal.status == "approved" else ()


def _proposal_paths(change: Change, paths: Iterable[str]) -> list[str]:
    """A month's file stands for the proposals in it, so folding one decides nothing."""
    queued = [
        path for path in paths if f"/{layout.PROPOSALS}/" in f"/{path}" and layout.scope_of(path) in (None, "user")
    ]
    files = (file for side in (change.before, change.after) for file in unfolded(side.documents_at(queued)))
    return sorted({file.path for file in files})


def _proposal_at(snapshot: Snapshot, path: str) -> "Proposal | None":
    from memtend.memory.proposals import Proposal, read_proposal  # most commits hold no proposal

    document = record_at(snapshot, path)
    proposal = read_proposal(document) if document else None
    return proposal if isinstance(proposal, Proposal) else None
