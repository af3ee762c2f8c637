"""The record of what happened stays: captures, the ledger, changelogs and decisions.

Each is known by its content, so files may be moved, split, joined and reformatted.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from memtend.checks.change import Change
from memtend.checks.finding import Finding
from memtend.checks.leaks import leaking_lines, leaks
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.erasures import letters_of, line_key
from memtend.memory.folded import month_holding
from memtend.memory.ledger import CUT, WROTE, entries_in, is_ledger, read_ledger
from memtend.text.lines import digest, is_editable

ERASE = "To erase on purpose, use `memtend purge TEXT`, or stage it and run `memtend approve --staged`."
UNDO = "To take a run back, use `memtend undo`, not `git revert`."
_PASSING_MARKS = ("file", WROTE, CUT)  # without them a run is only slower, or cannot be undone


@dataclass(frozen=True, slots=True)
class LostRecord:
    key: str
    path: str
    line: int


def check_records_kept(change: Change, *, with_pending: bool = False) -> Iterator[Finding]:
    """A finding for each record, marked with its key. Those of one file are equal, and are shown as one."""
    kinds: list[tuple[str, str, str, Iterable[LostRecord]]] = [
        ("capture", "items of a capture are", f"Put them back. {ERASE}", _lost_items(change, with_pending)),
        ("record", "lines of the ledger are", f"Put them back. {UNDO}", _lost_digests(change)),
        ("record", "entries of a changelog are", f"Put them back. {ERASE}", _lost_entries(change)),
        ("record", "a person's decision is", f"Put it back. {ERASE}", _lost_decisions(change)),
    ]
    for rule, what, remedy, lost in kinds:
        first_lines: dict[str, int] = {}
        for record in lost:
            if record.key not in change.erased.gone:
                line = first_lines.setdefault(record.path, change.nearest_line(record.path, record.line))
                message = f"{what} deleted or rewritten"
                yield Finding(f"policy/{rule}-erased", "error", record.path, line, message, remedy, record.key)


def _item_keys(documents: Iterable[Document]) -> set[str]:
    from memtend.memory.captures.reader import read_captures  # pydantic is slow to import

    captures = (capture for document in documents for capture in read_captures(document).captures)
    return {digest(*capture.content_of(item)) for capture in captures for item in capture.items}


def _lost_items(change: Change, with_pending: bool) -> Iterator[LostRecord]:
    """Until it is taken in, a capture may be repaired or withdrawn."""
    runs = [old for old in _altered(change, layout.RUNS) if not _sheds_a_secret(change, old)]
    if not runs:
        return
    from memtend.memory.captures.lineage import Lineage
    from memtend.memory.captures.reader import read_captures

    ledger = read_ledger(change.before)
    lineage = Lineage(change.before, ledger)
    kept = _item_keys(_keeping(change))
    for old in runs:
        is_whole = with_pending or ledger.covers(old)
        for each in lineage.items(read_captures(old).captures):
            if each.key not in kept and (is_whole or each.digest in ledger.done):
                yield LostRecord(each.key, old.path, each.capture.line)


def _lost_digests(change: Change) -> Iterator[LostRecord]:
    ledgers = [*_altered(change, layout.CONSOLIDATED), *_altered(change, layout.ERASURES)]
    kept = _digests(new for new in change.new if is_ledger(new.path)) if ledgers else set()
    for old in ledgers:
        yield from (LostRecord(key, old.path, 1) for key in sorted(_digests([old]) - kept))


def _digests(documents: Iterable[Document]) -> set[str]:
    marks = (pair for entry in entries_in(documents) for pair in entry.marks.items())
    return {digest(mark, value) for mark, values in marks if mark not in _PASSING_MARKS for value in values}


def _lost_entries(change: Change) -> Iterator[LostRecord]:
    changelogs = _altered(change, layout.MAINTENANCE)
    kept = _KeptText(_keeping(change) if changelogs else [])
    for old in changelogs:
        for number, line in enumerate(old.lines, 1):
            if line.lstrip().startswith(("- ", "+ ", "* ")) and line not in kept and not leaks(old, number):
                yield LostRecord(line_key(line), old.path, number)


def _lost_decisions(change: Change) -> Iterator[LostRecord]:
    files = _altered(change, layout.PROPOSALS)
    if not files:
        return
    from memtend.memory.proposals import read_queue

    present = read_queue(new for new in change.new if new.path.startswith(f"{layout.PROPOSALS}/")).proposals
    # A changelog or a brief quotes a proposal, but not what was decided.
    quoting = (f"{layout.MAINTENANCE}/", f"{layout.BRIEFS}/")
    kept = _KeptText([new for new in _keeping(change) if not new.path.startswith(quoting)])
    decided = ((old.path, each) for old in files for each in read_queue([old]).having("approved", "rejected"))
    for path, proposal in decided:
        if proposal.id in present or month_holding(change.after, proposal.path):
            continue
        if proposal.id in kept and proposal.diff in kept:
            continue
        # Reverting an approved edit takes its record along.
        added = [(change.after.document(edit.path), set(edit.add) - {"", *edit.remove}) for edit in proposal.edits]
        is_in_force = any(now and not lines.isdisjoint(now.lines) for now, lines in added)
        if proposal.status == "rejected" or is_in_force or set(proposal.paths).isdisjoint(change.paths):
            yield LostRecord(digest(proposal.id), path, 1)


class _KeptText:
    """Finds text among files, however a formatter has wrapped it."""

    def __init__(self, documents: list[Document]) -> None:
        self._documents = documents
        self._lines = {line for document in documents for line in document.lines}

    def __contains__(self, text: str) -> bool:
        return text in self._lines or letters_of(text) in self._letters

    @cached_property
    def _letters(self) -> str:
        return "".join(letters_of(document.text) for document in self._documents)


def _altered(change: Change, folder: str) -> list[Document]:
    """A folder's files that differ now, as they were. What a filter has encrypted cannot be judged."""
    inside = (old for old in change.old if old.path.startswith(f"{folder}/") and layout.is_markdown(old.path))
    return [old for old in inside if change.after.read(old.path) != old.raw and is_editable(old.raw)]


def _keeping(change: Change) -> list[Document]:
    """The changed files that a record may have moved to."""
    texts = (new for new in change.new if layout.is_markdown(new.path))
    return [new for new in texts if new.path.startswith(("log/", "queue/")) or layout.is_archived(new.path)]


def _sheds_a_secret(change: Change, old: Document) -> bool:
    new = change.after.document(old.path)
    return len(leaking_lines(old)) > (len(leaking_lines(new)) if new else 0)
