"""`undo`: takes back the last run's memory edits, as a new commit."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from memtend.adapters.store.transaction import transaction
from memtend.adapters.store.workspace import Workspace
from memtend.consolidation.undo import UNDO, UndoPlan, entries_added, plan_undo
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.edit import StaleEdit
from memtend.memory.snapshot import Snapshot
from memtend.render.changelog import undo_edit
from memtend.render.run import undo_message
from memtend.review.merge import Overlap, merged


@dataclass(frozen=True, slots=True)
class Undone:
    run: str  # the commit that is taken back
    undoing: UndoPlan
    commit: str | None = None


def undo(workspace: Workspace, today: date, *, dry_run: bool = False) -> Undone:
    with transaction(workspace) as writer:
        now = workspace.snapshot()
        commit, parent = _last_run(workspace)
        before, after = workspace.snapshot_at(parent), workspace.snapshot_at(commit)
        if any(entry.name.startswith(UNDO) for entry in entries_added(before, after)[-1:]):
            raise MemtendError("the last run has already been undone", "`memtend restore` brings back a single fact.")
        listed = workspace.git.changed(parent, commit)
        own = [path.removeprefix(workspace.prefix) for path in listed if path.startswith(workspace.prefix)]
        reverted = _reverted(workspace, _with_approvals(before, after), after, now, list(filter(layout.is_memory, own)))
        undoing = plan_undo(now, reverted, (before, after), today)
        if dry_run:
            return Undone(commit, undoing)
        changes = undoing.after.with_edits([undo_edit(undoing, commit, today)]).changes_since(now)
        return Undone(commit, undoing, writer.commit(now, changes, undo_message(commit, today, workspace.prefix)))


def _last_run(workspace: Workspace) -> tuple[str, str]:
    """Found by what it wrote, since a squash merge replaces a run's message."""
    found = workspace.git.last_change(workspace.shown(layout.CONSOLIDATED))
    if not found:
        raise MemtendError("there is no run to undo", "`memtend consolidate` has made no commit on this branch.")
    commit, *parents = found
    if not parents:
        raise MemtendError("this clone has no commit from before the last run", "Fetch more: `git fetch --deepen 50`.")
    return commit, parents[0]


def _with_approvals(before: Snapshot, after: Snapshot) -> Snapshot:
    """A merged pull request can bring a run and its approvals in one commit. What a person approved stays."""
    earlier = {proposal.id for proposal in before.queue.having("approved")}
    for proposal in after.queue.having("approved"):
        if proposal.id not in earlier:
            with suppress(StaleEdit):
                before = before.with_edits(proposal.edits)
    return before


def _as_checked_out(stored: Snapshot, now: Snapshot, paths: list[str]) -> Snapshot:
    """Git may keep LF where the work tree has CRLF, which would make every line look changed."""
    pairs = {path: (stored.read(path), now.read(path) or b"") for path in paths}
    converted = {path: raw for path, (raw, work) in pairs.items() if raw and b"\r\n" in work and b"\r\n" not in raw}
    return stored.with_changes({path: raw.replace(b"\n", b"\r\n") for path, raw in converted.items()})


def _reverted(workspace: Workspace, before: Snapshot, after: Snapshot, now: Snapshot, paths: list[str]) -> Snapshot:
    try:
        return merged(_as_checked_out(after, now, paths), _as_checked_out(before, now, paths), now, paths)
    except Overlap as error:
        remedy = "Take single facts back with `memtend forget` and `memtend restore`. Nothing was changed."
        raise MemtendError(
            "lines that the run wrote have been changed since", remedy, path=workspace.shown(error.path)
        ) from None
