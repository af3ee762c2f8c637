"""The checkouts of one clone: its main one and its linked worktrees."""

from pathlib import Path

from memtend.adapters.git.repository import Git


def main_checkout(git: Git) -> Path:
    return git.common_dir.parent if git.common_dir.name == ".git" else git.root


def is_linked(git: Git) -> bool:
    return git.git_dir != git.common_dir


def checkouts(git: Git) -> list[Path]:
    """This one first."""
    lines = git.text("worktree", "list", "--porcelain").splitlines()
    listed = (Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree "))
    return list(dict.fromkeys([git.root, *listed]))


def was_ever_committed(git: Git, path: str) -> bool:
    return bool(git.answer("log", "--all", "-1", "--format=%H", "--", path))
