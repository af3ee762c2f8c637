"""Which sessions are this project's: those in any of its checkouts, unless they were kept off the record."""

import os
from pathlib import Path

from memtend.adapters.git.checkouts import checkouts, is_linked
from memtend.adapters.git.repository import Git

SWITCH = "MEMTEND_CAPTURE"


def is_capture_off() -> bool:
    return os.environ.get(SWITCH, "").strip().lower() in ("0", "off", "no", "false")


def note_session(git: Git, transcript: Path | None) -> None:
    """What a later `extract` could no longer find out: the variable is gone by then, and so may the worktree be."""
    if transcript and is_capture_off():
        _add(git, "off-the-record", transcript.resolve())
    if is_linked(git):
        _add(git, "worktrees", git.root)


def off_the_record(git: Git) -> set[Path]:
    return _listed(git, "off-the-record")


def project_folders(git: Git) -> list[Path]:
    """A former worktree counts only while nothing else has taken its place."""
    return [*checkouts(git), *(root for root in sorted(_listed(git, "worktrees")) if not root.exists())]


def _add(git: Git, name: str, path: Path) -> None:
    if path not in _listed(git, name):
        file = _file(git, name)
        file.parent.mkdir(exist_ok=True)
        with file.open("ab") as stream:
            stream.write(bytes(path) + b"\n")


def _listed(git: Git, name: str) -> set[Path]:
    file = _file(git, name)
    return {Path(os.fsdecode(line)) for line in file.read_bytes().splitlines()} if file.is_file() else set()


def _file(git: Git, name: str) -> Path:
    return git.common_dir / "memtend" / name
