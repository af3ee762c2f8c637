"""The backup: the instance's files alone, committed to a branch of their own and pushed if a remote is named."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from memtend.adapters.git.commits import commit_tree, tree_with_entries
from memtend.adapters.git.repository import Git, TreeEntry, complaint
from memtend.adapters.store.workspace import Workspace
from memtend.memory import layout
from memtend.memory.config.backup import read_backup_rule
from memtend.memory.snapshot import Snapshot
from memtend.text.dates import date_in

BRANCH = "memtend/backup"
_REF = f"refs/heads/{BRANCH}"
_PUSHED_REF = "refs/memtend/backup-pushed"  # the last backup known to be on the remote
_TIMEOUT = 120.0


@dataclass(frozen=True, slots=True)
class Backup:
    commit: str | None = None
    warning: str = ""


def back_up(workspace: Workspace, commit: str | None, today: date, default_remote: str = "") -> Backup:
    """Back up the instance as `commit` has it, if that is due. A failure is a warning: memory itself is safe."""
    rule = read_backup_rule(workspace.snapshot().document(layout.BACKUP_INSTRUCTIONS))
    if rule.problem:
        return Backup(warning=f"{workspace.shown(layout.BACKUP_INSTRUCTIONS)}: no backup was made: {rule.problem}")
    if commit is None or rule.cadence == "off":
        return Backup()
    git, remote = workspace.git, rule.remote or default_remote
    tip = _fetched_tip(git, remote) or git.commit_of(_REF)
    made = None
    if rule.is_due(_last_day(workspace, tip), today) and (changes := _changes(workspace, tip, commit)):
        message = f"Back up memory on {today}\n\n{_trailer(workspace)} {today}"
        tip = made = commit_tree(git, tree_with_entries(git, tip, changes), [tip] if tip else [], message)
    if tip is None:
        return Backup()
    git.run("update-ref", _REF, tip)
    return Backup(made, _push(git, remote, tip))


def is_overdue(workspace: Workspace, snapshot: Snapshot, today: date) -> bool:
    """Due since before today, with changes that the last backup lacks. With a remote, only a pushed one counts."""
    rule = read_backup_rule(snapshot.document(layout.BACKUP_INSTRUCTIONS))
    git, head = workspace.git, workspace.git.head()
    if rule.cadence == "off" or head is None:
        return False
    fetched = f"refs/remotes/{rule.remote or 'origin'}/{BRANCH}"
    tip = git.commit_of(_PUSHED_REF if rule.remote else _REF) or git.commit_of(fetched)
    if tip is None:
        return bool(snapshot.paths_under(layout.CONSOLIDATED))
    return rule.is_due(_last_day(workspace, tip), today - timedelta(days=1)) and bool(_changes(workspace, tip, head))


def backup_refs(git: Git) -> list[str]:
    """The backup's branch, here and as last seen on each remote."""
    return git.refs(_REF, _PUSHED_REF, f"refs/remotes/*/{BRANCH}")


def _fetched_tip(git: Git, remote: str) -> str | None:
    if not remote:
        return None
    fetched = git.attempt("fetch", "--quiet", "--no-tags", "--", remote, f"+{_REF}:{_PUSHED_REF}", timeout=_TIMEOUT)
    return None if fetched.returncode else git.commit_of(_PUSHED_REF)


def _push(git: Git, remote: str, tip: str) -> str:
    if not remote or git.commit_of(_PUSHED_REF) == tip:
        return ""
    pushed = git.attempt("push", "--quiet", "--no-verify", "--", remote, f"{tip}:{_REF}", timeout=_TIMEOUT)
    if pushed.returncode:
        said = re.sub(r"://[^/\s]*@", "://", f"{remote}: {complaint(pushed)}")
        return f"the backup is on the branch {BRANCH}, but the push failed ({said}). The next run tries again."
    git.run("update-ref", _PUSHED_REF, tip)
    return ""


def _changes(workspace: Workspace, tip: str | None, commit: str) -> dict[str, TreeEntry | None]:
    """Several instances share the branch, each under its own folder."""
    wanted, held = workspace.entries_at(commit), workspace.entries_at(tip)
    return {path: wanted.get(path) for path in sorted({*wanted, *held}) if wanted.get(path) != held.get(path)}


def _last_day(workspace: Workspace, tip: str | None) -> date | None:
    if tip is None:
        return None
    subject = workspace.git.text("log", "-1", "--format=%s", "--fixed-strings", f"--grep={_trailer(workspace)} ", tip)
    return date_in(subject)


def _trailer(workspace: Workspace) -> str:
    return f"Memtend-Backup: {workspace.prefix or './'}"
