"""The record that lets the next run finish an interrupted one.

Everything is written here first. Moving the branch is the one step that decides: before it the journal is thrown
away, after it the files and the index are brought up to the commit.
"""

import json
import os
import shutil
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from memtend.adapters.git.commits import set_index_entries
from memtend.adapters.git.repository import Git
from memtend.adapters.store.files import write_atomically

_LOCK_PATIENCE = 2.0  # seconds for another git process to let go of a lock
_RUN_SPAN = 30.0  # a git lock made this soon after the journal belongs to the run that wrote it


@dataclass(frozen=True, slots=True)
class JournalRecord:
    commit: str | None  # None when only ignored files change
    files: dict[str, list[int | None]]  # by path from the root, the sizes of the old and new bytes in `contents`
    indexed: list[str]


class Journal:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._folder = git.git_dir / "memtend" / "journal"
        self._plan_file = self._folder / "plan.json"

    @property
    def is_open(self) -> bool:
        return self._plan_file.exists()

    def write(
        self, commit: str | None, files: Mapping[str, tuple[bytes | None, bytes | None]], indexed: Sequence[str]
    ) -> None:
        """`files` gives each path's old and new bytes. A full disk fails here, before anything has changed."""
        self._folder.mkdir(parents=True)
        (self._folder / "contents").write_bytes(b"".join(raw or b"" for pair in files.values() for raw in pair))
        sizes = {path: [None if raw is None else len(raw) for raw in pair] for path, pair in files.items()}
        write_atomically(self._plan_file, json.dumps(asdict(JournalRecord(commit, sizes, list(indexed)))).encode())

    def recover(self) -> None:
        if self.is_open:
            self._remove_dead_locks()
            commit = self._plan().commit
            if commit is None or self._git.is_ancestor(commit, "HEAD"):
                self.finish()
        self.discard()

    def finish(self) -> None:
        plan = self._plan()
        with (self._folder / "contents").open("rb") as contents:
            for path, sizes in plan.files.items():
                old, new = (None if size is None else contents.read(size) for size in sizes)
                self._update_file(self._git.root / path, old, new)
        if plan.indexed:
            self._update_index(plan.indexed)
        self.discard()

    def discard(self) -> None:
        self._plan_file.unlink(missing_ok=True)
        shutil.rmtree(self._folder, ignore_errors=True)

    def _plan(self) -> JournalRecord:
        return JournalRecord(**json.loads(self._plan_file.read_bytes()))

    def _update_file(self, target: Path, old: bytes | None, new: bytes | None) -> None:
        current = target.read_bytes() if target.is_file() else None
        if current == new:
            return
        if current is not None and current != old:
            if new is not None:
                self._put(target, self._with_both_edits(target, old or b"", new))
        elif new is None:
            target.unlink(missing_ok=True)
        else:
            self._put(target, new)

    def _with_both_edits(self, target: Path, old: bytes, new: bytes) -> bytes:
        """Someone edited the file since the run read it. Their lines stay, and so do the run's."""
        old_file, new_file = self._folder / "old", self._folder / "new"
        old_file.write_bytes(old)
        new_file.write_bytes(new)
        merged = self._git.attempt("merge-file", "--union", "--stdout", str(target), str(old_file), str(new_file))
        return target.read_bytes() if merged.returncode else merged.stdout

    def _put(self, target: Path, content: bytes) -> None:
        """Staged outside the work tree where possible, so that a kill leaves no stray file in it."""
        staged = self._folder / "next"
        staged.write_bytes(content)
        if target.exists():
            shutil.copymode(target, staged)
        target.parent.mkdir(parents=True, exist_ok=True)
        if staged.stat().st_dev == target.parent.stat().st_dev:
            staged.replace(target)
        else:
            write_atomically(target, content)

    def _update_index(self, paths: list[str]) -> None:
        committed = self._git.tree("HEAD", os.path.commonpath(paths).replace(os.sep, "/"))
        wait_for_release(self._git.git_dir / "index.lock")
        set_index_entries(self._git, {path: committed.get(path) for path in paths})
        self._git.attempt("update-index", "-q", "--refresh")

    def _remove_dead_locks(self) -> None:
        """Git leaves its lock behind when it is killed along with us."""
        git, written = self._git, self._plan_file.stat().st_mtime
        locks = (
            git.git_dir / "index.lock",
            git.git_dir / "HEAD.lock",
            git.common_dir / f"refs/heads/{git.branch()}.lock",
        )
        for lock in locks:
            if not wait_for_release(lock) and 0 <= lock.stat().st_mtime - written <= _RUN_SPAN:
                lock.unlink(missing_ok=True)


def wait_for_release(lock: Path) -> bool:
    deadline = time.monotonic() + _LOCK_PATIENCE
    while lock.exists():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
