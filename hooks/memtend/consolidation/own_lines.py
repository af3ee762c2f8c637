"""Which lines of a commit a run changed. A squash or an amend puts a person's work in the same commit."""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from memtend.memory import layout
from memtend.memory.ledger import CUT, WROTE, LedgerEntry
from memtend.memory.snapshot import Snapshot
from memtend.text.lines import digest, splice

LINES = "lines"  # how the ledger names the entry
_PATH_DIGITS = 6  # a line's mark starts with its file's


class MixedLines(Exception):
    """The commit does not have the file's lines as the run left them, or as it found them."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.path = path


def lines_entry(before: Snapshot, after: Snapshot) -> LedgerEntry:
    wrote: list[str] = []
    cut: list[str] = []
    for path in after.changes_since(before):
        if layout.is_memory(path) and not before.is_private(path):
            old, new = Counter(_lines(before, path)), Counter(_lines(after, path))
            wrote += _marks(path, (new - old).elements())
            cut += _marks(path, (old - new).elements())
    return LedgerEntry(LINES, {WROTE: wrote, CUT: cut})


def without_own_lines(
    before: Snapshot, after: Snapshot, paths: Iterable[str], entries: Sequence[LedgerEntry]
) -> Snapshot:
    """`after` as it would be had the runs of these entries not been made. Raises MixedLines."""
    wrote = Counter(mark for entry in entries for mark in entry.marks.get(WROTE, ()))
    cut = Counter(mark for entry in entries for mark in entry.marks.get(CUT, ()))
    wrote, cut = wrote - cut, cut - wrote
    changes = {}
    for path in paths:
        own_wrote, own_cut = _of_file(wrote, path), _of_file(cut, path)
        if own_wrote or own_cut:
            changes[path] = _file_without(before, after, path, own_wrote, own_cut)
    return after.with_changes(changes)


def _file_without(before: Snapshot, after: Snapshot, path: str, wrote: Counter[str], cut: Counter[str]) -> bytes | None:
    old, new = _lines(before, path), _lines(after, path)
    old_marks, new_marks = Counter(_marks(path, old)), Counter(_marks(path, new))
    gained, lost = new_marks - old_marks, old_marks - new_marks
    if (wrote, cut) == (gained, lost):
        return before.read(path)
    if wrote - gained or cut - lost:
        raise MixedLines(path)
    raw = after.read(path) or b""
    for kind, start, stop, first, last in reversed(SequenceMatcher(None, old, new, autojunk=False).get_opcodes()):
        if kind != "equal":
            back = [line for line in old[start:stop] if _take(cut, path, line)]
            kept = [line for line in reversed(new[first:last]) if not _take(wrote, path, line)]
            raw = splice(raw, first, last, [*back, *reversed(kept)])
    return raw


def _take(marks: Counter[str], path: str, line: str) -> bool:
    """Whether the line is among the marks, each of which counts once."""
    for mark in _marks(path, [line]):
        marks[mark] -= 1
        return marks[mark] >= 0
    return False


def _of_file(marks: Counter[str], path: str) -> Counter[str]:
    start = digest(path, length=_PATH_DIGITS)
    return Counter({mark: count for mark, count in marks.items() if mark.startswith(start)})


def _marks(path: str, lines: Iterable[str]) -> list[str]:
    """Blank lines have none: they are nobody's work, and formatters move them."""
    start = digest(path, length=_PATH_DIGITS)
    return [start + digest(line.rstrip(), length=12 - _PATH_DIGITS) for line in lines if line.strip()]


def _lines(snapshot: Snapshot, path: str) -> list[str]:
    document = snapshot.document(path)
    return document.lines if document else []
