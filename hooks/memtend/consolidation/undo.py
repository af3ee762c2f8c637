"""Plans taking back a run: memory as it was before, with what the run added kept in the archive."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from memtend.memory import archive, layout, ledger
from memtend.memory.edit import Edit
from memtend.memory.facts.fact import Fact
from memtend.memory.snapshot import Snapshot
from memtend.memory.state.correction_edits import close_correction_edit

UNDO = "undo"  # how the ledger names an undo's line


@dataclass(frozen=True, slots=True)
class UndoPlan:
    after: Snapshot
    archived: tuple[Fact, ...]
    restored: tuple[Fact, ...]


def plan_undo(now: Snapshot, reverted: Snapshot, run: tuple[Snapshot, Snapshot], today: date) -> UndoPlan:
    """`reverted` is `now` with the run's edits of memory taken out; `run` is the instance before and after it."""
    paths = [path for path in reverted.changes_since(now) if not layout.is_history(path)]
    were, are = _facts(now, paths), _facts(reverted, paths)
    # Names are resolved as they stand now, where a merged file's name leads to the file that absorbed it.
    kept = {fact.identity(now.links.resolve) for fact in are}
    were_live = {fact.identity(now.links.resolve) for fact in were if fact.is_live}
    archived = tuple(fact for fact in were if fact.identity(now.links.resolve) not in kept)
    restored = tuple(fact for fact in are if fact.is_live and fact.identity(now.links.resolve) not in were_live)
    edits = [archive.archive_entry(fact, now.layout, today, archive.UNDONE) for fact in archived]
    edits += [*_dismissals(now, run, today), _never_again(run, today)]
    return UndoPlan(reverted.with_edits(edits), archived, restored)


def entries_added(before: Snapshot, after: Snapshot) -> Sequence[ledger.LedgerEntry]:
    return ledger.read_ledger(after).entries[len(ledger.read_ledger(before).entries) :]


def _facts(snapshot: Snapshot, paths: list[str]) -> list[Fact]:
    return [fact for document in snapshot.documents_at(paths) for fact in document.facts]


def _dismissals(now: Snapshot, run: tuple[Snapshot, Snapshot], today: date) -> Iterator[Edit]:
    """A correction counts as promoted only while its lesson is in memory."""
    before, after = ({r.id for r in side.corrections.records if r.status == "promoted"} for side in run)
    approved = {name for proposal in now.queue.having("approved") for name in proposal.corrections}
    for record in now.corrections.records:
        if record.id in after - before - approved:
            yield close_correction_edit(record, "dismissed", today, "its promotion was undone")


def _never_again(run: tuple[Snapshot, Snapshot], today: date) -> Edit:
    """Captured items stay taken in. Merges and decay come from the state of memory, so they are named."""
    applied = [name for entry in entries_added(*run) for name in entry.marks.get("applied", ())]
    return ledger.append_to_ledger_edit([ledger.LedgerEntry(f"{UNDO} {today}", {"undone": applied})], today)
