"""The one way in which memtend writes memory: lock, gate, journal, commit, move the branch, update the files."""

import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from filelock import FileLock, Timeout

from memtend.adapters.git.commits import commit_tree, tree_with_changes, tree_with_work
from memtend.adapters.git.repository import nul_list
from memtend.adapters.store.baseline import baseline_of
from memtend.adapters.store.checked_out import as_checked_out, require_untouched
from memtend.adapters.store.journal import Journal, wait_for_release
from memtend.adapters.store.sparse import hidden_files, sparse_remedy
from memtend.adapters.store.uncommitted import Uncommitted, sort_uncommitted
from memtend.adapters.store.workspace import Workspace
from memtend.checks.finding import Finding
from memtend.checks.gate import check_change
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.snapshot import Changes, Snapshot

LOCK_PATIENCE = 60.0  # seconds
IGNORE_EVERYTHING = b"*\n"
_NOTHING_CHANGED = "Nothing was changed."
_UNCOMMITTED_FAILS = "an uncommitted change fails the gate"


@contextmanager
def transaction(workspace: Workspace) -> Iterator["Transaction"]:
    """Hold the lock, with any interrupted run finished. Read the snapshot inside this block."""
    _require_whole_instance(workspace)
    folder = workspace.git.git_dir / "memtend"
    folder.mkdir(exist_ok=True)
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(timeout=LOCK_PATIENCE)
    except Timeout:
        raise MemtendError("another memtend run holds this repository", "Wait for it to end, then try again.") from None
    try:
        Journal(workspace.git).recover()
        yield Transaction(workspace)
    finally:
        lock.release()


class Transaction:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._git = workspace.git
        self._head = self._git.head()

    def commit(self, before: Snapshot, changes: Changes, message: str) -> str | None:
        """Write and commit changes to the work tree's snapshot. None when git ignores all of them."""
        self._refuse_unless_possible(before, changes)
        if not set(changes).isdisjoint(self._workspace.uncommitted()):
            self.commit_uncommitted(before, changes)  # or this commit would carry edits that it does not tell of
        return self._commit(before, changes, message)

    def commit_after_uncommitted(
        self, before: Snapshot, changes: Changes, message: str
    ) -> tuple[str | None, str | None]:
        """Two commits: all that was uncommitted in the instance, then the changes. Either may be None."""
        if changes:
            self._refuse_unless_possible(before, changes)
        return self.commit_uncommitted(before, changes), self._commit(before, changes, message) if changes else None

    def commit_apart(
        self, committed: Snapshot, changes: Changes, work: Snapshot, work_changes: Changes, message: str
    ) -> str | None:
        """Commit changes to the last commit, and make others to the work tree. What is uncommitted stays so."""
        self.refuse_during_merge()
        require_passing(self._workspace, committed, changes)
        self._require_editable(work, work_changes)
        public = {self._workspace.shown(path): raw for path, raw in changes.items()}
        tree = tree_with_changes(self._git, self._head, public) if public else None
        commit = commit_tree(self._git, tree, self._parents(), message) if tree else None
        paths = sorted({*public, *map(self._workspace.shown, work_changes)}) if commit else []
        self._land(commit, self._files(work, work_changes), paths, message)
        return commit

    def _commit(self, before: Snapshot, changes: Changes, message: str) -> str | None:
        private = self._private(before, changes)
        public = {self._workspace.shown(path): raw for path, raw in changes.items() if path not in private}
        tree = tree_with_changes(self._git, self._head, public) if public else None
        commit = commit_tree(self._git, tree, self._parents(), message) if tree else None
        files = self._files(before, changes)
        for path in map(self._workspace.shown, filter(layout.is_in_repository, changes)):
            files[path] = as_checked_out(self._git, path, commit, *files[path])
        self._land(commit, files, list(public), message)
        return commit

    def write(self, before: Snapshot, changes: Changes) -> None:
        """Write files, and leave the index and the branch alone."""
        self._require_sound(before, changes)
        self._land(None, self._files(before, changes), [], "")

    def put(self, files: Mapping[str, tuple[bytes | None, bytes | None]]) -> None:
        """Write files of the work tree, all or none. Each path from the root has its old and new bytes."""
        for path in files:
            self._require_writable(path)
        self._land(None, files, [], "")

    def stage(self, before: Snapshot, changes: Changes) -> None:
        """Write files and stage them, for the person's own next commit."""
        self._land(None, self._files(before, changes), [], "")
        self._git.run(
            "update-index", "--add", "--remove", "-z", "--stdin", stdin=nul_list(map(self._workspace.shown, changes))
        )

    def commit_uncommitted(self, work: Snapshot, next_changes: Changes | None = None) -> str | None:
        """Put what people and agents changed in the instance into a commit of its own."""
        found = self.require_committable(work)
        self._require_independent(work, next_changes or {}, found)
        now = self._workspace.snapshot()  # a file that was edited since it was checked waits for the next run
        paths = [self._workspace.shown(path) for path in found.passing if now.read(path) == work.read(path)]
        if not paths:
            return None
        tree = tree_with_work(self._git, self._head, paths)
        if self._head and tree == self._git.text("rev-parse", f"{self._head}^{{tree}}"):
            return None
        message = "Commit new captures and memory edits\n\nThey were uncommitted when memtend ran."
        commit = commit_tree(self._git, tree, self._parents(), message)
        self._land(commit, {}, paths, message)
        return commit

    def require_committable(self, work: Snapshot) -> Uncommitted:
        """What lies in the work tree, sorted by the gate. A secret or a policy error is refused."""
        changed = self._workspace.uncommitted()
        private = self._private(work, dict.fromkeys(changed))
        paths = [path for path in changed if path not in private]
        if not paths:
            return Uncommitted([], [], [])
        found = sort_uncommitted(baseline_of(self._workspace, work), work, paths)
        _refuse_errors(self._workspace, found.refused, _UNCOMMITTED_FAILS)
        return found

    def _require_independent(self, work: Snapshot, changes: Changes, found: Uncommitted) -> None:
        """The changes were planned on the work tree, and must pass without the files that stay uncommitted."""
        _refuse_errors(self._workspace, [fault for fault in found.left if fault.path in changes], _UNCOMMITTED_FAILS)
        if found.left and changes:
            committed = self._workspace.snapshot_at(self._head)
            before = work.with_changes({fault.path: committed.read(fault.path) for fault in found.left})
            if any(fault.blocks for fault in check_change(before, before.with_changes(changes), changes)):
                _refuse_errors(self._workspace, found.left, _UNCOMMITTED_FAILS)

    def refuse_during_merge(self) -> None:
        if operation := self._git.operation_in_progress():
            remedy = f"Finish it, or run `git {operation} --abort`, then try again."
            raise MemtendError(f"a {operation} is in progress", remedy)

    def _refuse_unless_possible(self, before: Snapshot, changes: Changes) -> None:
        """Every refusal that can be foreseen, made before the first write."""
        self.refuse_during_merge()
        self._require_sound(before, changes)
        index_lock = self._git.git_dir / "index.lock"
        if not wait_for_release(index_lock):
            remedy = "Let it finish; if none is running, delete this file."
            raise MemtendError("another git process holds the index", remedy, path=str(index_lock))

    def _require_sound(self, before: Snapshot, changes: Changes) -> None:
        require_passing(self._workspace, before, changes)
        self._require_editable(before, changes)

    def _require_editable(self, before: Snapshot, changes: Changes) -> None:
        now = self._workspace.snapshot()
        for path in changes:
            shown = self._workspace.shown(path)
            refuse_symlink(self._workspace, now, path)
            if now.read(path) != before.read(path):
                remedy = f"{_NOTHING_CHANGED} Run it again."
                raise MemtendError("the file was edited during the run", remedy, path=shown)
            if layout.is_in_repository(path):
                require_untouched(self._git, shown, before.read(path))
            self._require_writable(shown)

    def _require_writable(self, shown: str) -> None:
        target = self._git.root / shown
        folder = next(parent for parent in target.parents if parent.exists())
        if target.is_dir() or not folder.is_dir():
            raise MemtendError("a file and a folder would share this name", "Rename the one that is there.", path=shown)
        for path in (target, folder):
            if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR):
                place = path.relative_to(self._git.root).as_posix()
                raise MemtendError("it is read-only", f"{_NOTHING_CHANGED} Make it writable and run again.", path=place)

    def _private(self, snapshot: Snapshot, changes: Changes) -> set[str]:
        """The paths to keep out of git: ignored ones, and untracked user memory even where no rule ignores it."""
        workspace = self._workspace
        ignored = self._git.ignored(map(workspace.shown, changes))
        personal = [path for path in changes if snapshot.is_private(path) and not path.endswith("/.gitignore")]
        tracked = self._git.tree(self._head, workspace.prefix) if personal and self._head else {}
        untracked = {path for path in personal if workspace.shown(path) not in tracked}
        return untracked | {path for path in changes if workspace.shown(path) in ignored}

    def _files(self, before: Snapshot, changes: Changes) -> dict[str, tuple[bytes | None, bytes | None]]:
        files = {path: (before.read(path), raw) for path, raw in changes.items()}
        ignore_file = before.layout.path("user", ".gitignore")
        if any(map(before.is_private, changes)) and ignore_file not in before:
            files = {ignore_file: (None, IGNORE_EVERYTHING)} | files
        return {self._workspace.shown(path): contents for path, contents in files.items()}

    def _parents(self) -> list[str]:
        return [self._head] if self._head else []

    def _land(
        self, commit: str | None, files: Mapping[str, tuple[bytes | None, bytes | None]], paths: list[str], message: str
    ) -> None:
        journal = Journal(self._git)
        try:
            journal.write(commit, files, paths)
            if commit:
                self._move_branch(commit, message.partition("\n")[0])
        except Exception:
            journal.discard()
            raise
        self._head = commit or self._head
        try:
            journal.finish()
        except (OSError, MemtendError) as error:
            remedy = "Put that right and run `memtend consolidate`, which finishes the job."
            done = "the commit was made" if commit else "the change is in the journal"
            raise MemtendError(f"{done}, but the files are not up to date: {error}", remedy) from error

    def _move_branch(self, commit: str, subject: str) -> None:
        if self._git.head() != self._head:
            raise MemtendError("the branch moved during the run", f"{_NOTHING_CHANGED} Run it again.")
        self._git.run("update-ref", "-m", f"memtend: {subject}", "HEAD", commit, self._head or "")


def require_passing(workspace: Workspace, before: Snapshot, changes: Changes) -> None:
    """The gate, run in process: memtend's commits start no hook, and get no bypass either."""
    _refuse_errors(
        workspace, check_change(before, before.with_changes(changes), list(changes)), "it would fail the gate"
    )


def refuse_symlink(workspace: Workspace, snapshot: Snapshot, path: str) -> None:
    if snapshot.is_symlinked(path):
        cause = "this path leads through a symlink or into a submodule, and memtend writes through neither"
        raise MemtendError(cause, "Replace it with a real folder or file.", path=workspace.shown(path))


def _require_whole_instance(workspace: Workspace) -> None:
    """A file that is not checked out would pass for new, and be committed with only this run's lines in it."""
    for path in hidden_files(workspace.git, workspace.prefix):
        remedy = sparse_remedy(workspace.prefix, path)
        raise MemtendError("the sparse checkout leaves out this part of the instance", remedy, path=path)


def _refuse_errors(workspace: Workspace, findings: Sequence[Finding], what: str) -> None:
    if errors := [finding for finding in findings if finding.severity == "error"]:
        first = errors[0]
        more = f" `memtend check` lists {len(errors) - 1} more." if errors[1:] else ""
        remedy = f"{first.remedy} {_NOTHING_CHANGED}{more}"
        path = workspace.shown(first.path)
        raise MemtendError(f"{what}: {first.rule} {first.message}", remedy, path=path, line=first.line)
