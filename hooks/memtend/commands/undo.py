"""`undo`: takes back the last run's memory edits, as a new commit."""

from dataclasses import dataclass
from datetime import date

from memtend.adapters.store.converted import snapshot_checked_out
from memtend.adapters.store.transaction import transaction
from memtend.adapters.store.workspace import Workspace
from memtend.commands.publish.refresh import with_refresh
from memtend.consolidation.own_lines import LINES, MixedLines, without_own_lines
from memtend.consolidation.undo import UNDO, UndoPlan, entries_added, may_revive_erased, plan_undo
from memtend.errors import MemtendError
from memtend.memory import layout, ledger
from memtend.memory.edit import Edit
from memtend.memory.snapshot import Snapshot
from memtend.render.changelog import undo_edit
from memtend.render.run import RUN_SUBJECT, undo_message
from memtend.review.merge import Overlap, merged

_ONE_BY_ONE = "Take single facts back with `memtend forget` and `memtend restore`. Nothing was changed."


@dataclass(frozen=True, slots=True)
class Undone:
    run: str  # the commit that is taken back
    undoing: UndoPlan
    commit: str | None = None


@dataclass(frozen=True, slots=True)
class _RunCommit:
    """The commit that brought a run, and perhaps other work with it."""

    commit: str
    prefix: str  # where the instance was then
    before: Snapshot
    after: Snapshot
    paths: list[str]  # of the memory that it changed
    entries: list[ledger.LedgerEntry]


def undo(workspace: Workspace, today: date, *, dry_run: bool = False) -> Undone:
    with transaction(workspace) as writer:
        now = workspace.snapshot()
        run = _last_run(workspace)
        reverted = _reverted(workspace, run, now)
        if may_revive_erased(now, reverted, run.after):
            raise MemtendError("text was erased since the run, and undoing it could bring that back", _ONE_BY_ONE)
        undoing = plan_undo(now, reverted, (run.before, run.after), today)
        if dry_run:
            return Undone(run.commit, undoing)
        changes = undoing.after.with_edits([undo_edit(undoing, run.commit, today)]).changes_since(now)
        changes = with_refresh(workspace, now, changes, today)
        message = undo_message(run.commit, today, workspace.prefix)
        return Undone(run.commit, undoing, writer.commit(now, changes, message))


def _last_run(workspace: Workspace) -> _RunCommit:
    """Found by what it added to the ledger, since a squash replaces a run's message. A moved instance is followed."""
    start = "HEAD"
    while found := workspace.git.last_change(workspace.shown(layout.CONSOLIDATED), start):
        if len(found) == 1:
            raise MemtendError("this clone has no commit from before the last run", "Run `git fetch --deepen 50`.")
        commit, parent = found
        earlier = _before_any_move(workspace, parent, commit)
        run = _read_commit(earlier, parent, workspace, commit)
        if run.entries and run.entries[-1].name.startswith(f"{UNDO} "):
            raise MemtendError("the last run has already been undone", "`memtend restore` brings back a single fact.")
        if any(entry.name.startswith(f"{ledger.RUN} ") for entry in run.entries):
            return run
        workspace, start = earlier, parent
    raise MemtendError("there is no run to undo", "`memtend consolidate` has made no commit on this branch.")


def _before_any_move(workspace: Workspace, parent: str, commit: str) -> Workspace:
    config = workspace.shown(layout.CONFIG)
    earlier = workspace.git.renames(parent, commit).get(config, config)
    return Workspace(workspace.git, earlier.removesuffix(layout.CONFIG))


def _read_commit(earlier: Workspace, parent: str, workspace: Workspace, commit: str) -> _RunCommit:
    old = {path.removeprefix(earlier.prefix): entry for path, entry in earlier.entries_at(parent).items()}
    new = {path.removeprefix(workspace.prefix): entry for path, entry in workspace.entries_at(commit).items()}
    changed = sorted(path for path in {*old, *new} if old.get(path) != new.get(path))
    before, after = snapshot_checked_out(earlier, parent, changed), snapshot_checked_out(workspace, commit, changed)
    paths = list(filter(layout.is_memory, changed))
    return _RunCommit(commit, workspace.prefix, before, after, paths, entries_added(before, after))


def _reverted(workspace: Workspace, run: _RunCommit, now: Snapshot) -> Snapshot:
    """`now` without the run's own edits."""
    try:
        names = _names_now(workspace, run)
        paths = list(names.values())
        sides = (run.after, _without_the_run(workspace, run))
        after, without = (_with_ends_of(now, _renamed(side, names), paths) for side in sides)
        return merged(after, _with_adopted_files(now, after, without, paths), now, paths)
    except (Overlap, MixedLines) as error:
        cause = "the run's lines are mixed with other changes to this file"
        raise MemtendError(cause, _ONE_BY_ONE, path=workspace.shown(error.path)) from None


def _names_now(workspace: Workspace, run: _RunCommit) -> dict[str, str]:
    """For each file that the run changed. A move to the archive or out of memory is no renaming."""
    renames = workspace.git.renames("HEAD", run.commit)
    names = {path: renames.get(run.prefix + path, "").removeprefix(workspace.prefix) for path in run.paths}
    return {old: new if layout.is_memory(new) and not layout.is_history(new) else old for old, new in names.items()}


def _renamed(snapshot: Snapshot, names: dict[str, str]) -> Snapshot:
    return snapshot.with_changes({new: snapshot.read(old) for old, new in names.items() if new != old})


def _without_the_run(workspace: Workspace, run: _RunCommit) -> Snapshot:
    if any(entry.name == LINES for entry in run.entries):
        return without_own_lines(run.before, run.after, run.paths, run.entries)
    # The first release did not note a run's lines, so there the commit must be the run's alone.
    if not workspace.git.subject(run.commit).startswith(RUN_SUBJECT):
        raise MemtendError(f"{run.commit[:7]} may hold other work beside the run", _ONE_BY_ONE)
    return run.before


def _with_adopted_files(now: Snapshot, after: Snapshot, without: Snapshot, paths: list[str]) -> Snapshot:
    """A file that the run made, and that has been written in since, loses the run's facts and keeps its headings."""
    made = [path for path in paths if without.read(path) is None and now.read(path) not in (None, after.read(path))]
    removals = (Edit(fact.path, remove=fact.lines) for file in after.documents_at(made) for fact in file.facts)
    emptied = after.with_edits(removals)
    return without.with_changes({path: emptied.read(path) for path in made})


def _with_ends_of(now: Snapshot, stored: Snapshot, paths: list[str]) -> Snapshot:
    """A file may have other line ends than a checkout would give it, which would make every line look changed."""
    changes = {}
    for path in paths:
        raw, work = stored.read(path), now.read(path)
        if raw and work and (b"\r\n" in raw) != (b"\r\n" in work):
            changes[path] = raw.replace(b"\r\n", b"\n") if b"\r\n" in raw else raw.replace(b"\n", b"\r\n")
    return stored.with_changes(changes)
