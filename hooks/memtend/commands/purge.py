"""`purge`: erases a text from the instance and the index, and records that without the text."""

import re
from dataclasses import dataclass, replace
from datetime import date

from memtend.adapters.index.database import discard_indexes
from memtend.adapters.store.backup import backup_refs
from memtend.adapters.store.converted import snapshot_checked_out
from memtend.adapters.store.spare_captures import drop_spares_with
from memtend.adapters.store.transaction import transaction
from memtend.adapters.store.workspace import Workspace
from memtend.checks.change import Change
from memtend.commands.publish.refresh import REFRESH_MESSAGE, with_refresh
from memtend.memory.erasures import erasure_edit
from memtend.memory.snapshot import Changes, Snapshot
from memtend.review.erasing import erased_in, rewritten_items
from memtend.review.purging import Place, mask_for, pattern_for, purged, require_marks_kept
from memtend.text.quoting import counted

_MESSAGE = "Purge a text from memory"


@dataclass(frozen=True, slots=True)
class Purge:
    places: list[Place]
    left: dict[str, str]  # files that keep the text, from the repository's root, and why
    commit: str | None = None


@dataclass(frozen=True, slots=True)
class Remains:
    """What git still holds."""

    commits: list[str]  # those that brought or removed the text, newest first
    backups: list[str]  # the backup's branches that have it in their history


def purge(workspace: Workspace, text: str, today: date, *, dry_run: bool = False) -> Purge:
    result = _purge_instance(workspace, text, today, dry_run)
    if result.commit:
        with transaction(workspace) as writer:
            now = workspace.snapshot()
            if refreshed := with_refresh(workspace, now, {}, today):
                writer.commit(now, refreshed, REFRESH_MESSAGE)
    return replace(result, left=result.left | _outside(workspace, text))


def _purge_instance(workspace: Workspace, text: str, today: date, dry_run: bool) -> Purge:
    """The last commit and the work tree are purged apart. Committing the work first would put the text in history."""
    pattern = pattern_for(text)
    with transaction(workspace) as writer:
        work = workspace.snapshot()
        committed = _committed(workspace, work)
        mask = mask_for(pattern, work)
        in_work, in_commit = purged(work, pattern, mask), purged(committed, pattern, mask)
        places = [*in_work.places, *(place for place in in_commit.places if place.path not in in_work.changes)]
        left = {workspace.shown(path): why for path, why in in_work.left.items()}
        require_marks_kept(work, work.with_changes(in_work.changes))
        if dry_run:
            return Purge(places, left)
        record = _record(workspace, pattern, (committed, in_commit.changes), (work, in_work.changes), today)
        commit = writer.commit_apart(committed, in_commit.changes | record, work, in_work.changes | record, _MESSAGE)
        discard_indexes(workspace)
        drop_spares_with(workspace, pattern)
        return Purge(places, left, commit)


def remains(workspace: Workspace, text: str) -> Remains:
    git = workspace.git
    backups = [ref for ref in backup_refs(git) if git.commits_with(text, ref, workspace.prefix)]
    return Remains(git.commits_with(text, "--all", workspace.prefix), backups)


def _committed(workspace: Workspace, work: Snapshot) -> Snapshot:
    """The last commit. Most of its files are in the work tree as they are, and need no checkout."""
    dirty = set(workspace.uncommitted())
    stored = snapshot_checked_out(workspace, workspace.git.head(), dirty)
    files = {path: stored.read(path) if path in dirty else work.read(path) for path in stored.paths}
    return Snapshot({path: raw for path, raw in files.items() if raw is not None}, work.is_symlinked)


def _record(
    workspace: Workspace,
    pattern: re.Pattern[str],
    committed: tuple[Snapshot, Changes],
    work: tuple[Snapshot, Changes],
    today: date,
) -> dict[str, bytes | None]:
    """There is none for ignored user memory, of which git must hold no trace."""
    in_commit, in_work = (
        Change(before, before.with_changes(changes), changes) for before, changes in (committed, work)
    )
    public = [new.path for new in in_work.new if not in_work.before.is_private(new.path)]
    files = {*public, *(new.path for new in in_commit.new)}
    if not files:
        return {}
    rewritten = list(rewritten_items(in_work, with_pending=True))
    by = pattern.sub("", workspace.git.user_name()).strip()
    edit = erasure_edit(erased_in(in_commit), rewritten, f"purged a text from {counted(len(files), 'file')}", today, by)
    return dict(Snapshot({}).with_edits([edit]).changes)


def _outside(workspace: Workspace, text: str) -> dict[str, str]:
    paths = workspace.git.files_with(text)
    return {path: "it is outside the instance" for path in paths if not workspace.holds(path)}
