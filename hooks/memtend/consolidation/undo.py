"""Plans taking back a run: memory as it was before, with what the run added kept in the archive."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from memtend.memory import archive, layout, ledger
from memtend.memory.edit import Edit
from memtend.memory.erasures import line_key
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
    edits += [*_dismissals(now, run, today), _never_again(now, run, today)]
    return UndoPlan(reverted.with_edits(edits), archived, restored)


def may_revive_erased(now: Snapshot, reverted: Snapshot, after_run: Snapshot) -> bool:
    """Whether something was erased since the run, and undoing brings a line that only git's history has."""
    if set(now.paths_under(layout.ERASURES)) <= set(after_run.paths):
        return False
    memory = now.documents_at(filter(layout.is_memory, now.paths))
    present = {line_key(line) for document in memory for line in document.lines}
    changed = reverted.documents_at(reverted.changes_since(now))
    return any(line_key(line) not in present for document in changed for line in document.lines if line.strip())


def entries_added(before: Snapshot, after: Snapshot) -> list[ledger.LedgerEntry]:
    """Ledger files that are only moved or joined add none."""
    paths = {*before.paths_under(layout.CONSOLIDATED), *after.paths_under(layout.CONSOLIDATED)}
    changed = sorted(path for path in paths if before.read(path) != after.read(path))
    earlier = Counter(map(str, ledger.entries_in(before.documents_at(changed))))
    added = []
    for entry in ledger.entries_in(after.documents_at(changed)):
        earlier[str(entry)] -= 1
        if earlier[str(entry)] < 0:
            added.append(entry)
    return added


def _facts(snapshot: Snapshot, paths: list[str]) -> list[Fact]:
    return [fact for document in snapshot.documents_at(paths) for fact in document.facts]


def _dismissals(now: Snapshot, run: tuple[Snapshot, Snapshot], today: date) -> Iterator[Edit]:
    """A correction counts as promoted only while its lesson is in memory."""
    before, after = ({r.id for r in side.corrections.records if r.status == "promoted"} for side in run)
    approved = {name for proposal in now.queue.having("approved") for name in proposal.corrections}
    for record in now.corrections.records:
        if record.id in after - before - approved:
            yield close_correction_edit(record, "dismissed", today, "its promotion was undone")


def _never_again(now: Snapshot, run: tuple[Snapshot, Snapshot], today: date) -> Edit:
    """Captured items stay taken in. Merges and decay come from the state of memory, so they are named."""
    applied = [name for entry in entries_added(*run) for name in entry.marks.get("applied", ())]
    return ledger.append_to_ledger_edit(now, [ledger.LedgerEntry(f"{UNDO} {today}", {"undone": applied})], today)
