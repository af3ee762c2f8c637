"""Captures outlive a linked worktree: the git directory keeps a copy of each until it is committed."""

import re
from collections.abc import Iterator
from pathlib import Path

from memtend.adapters.git.checkouts import checkouts, is_linked, was_ever_committed
from memtend.adapters.store.files import write_atomically
from memtend.adapters.store.workspace import Workspace
from memtend.memory import layout
from memtend.text.lines import decode, digest


def keep_spare(workspace: Workspace, path: str, content: bytes) -> None:
    if is_linked(workspace.git):
        write_atomically(_folder(workspace) / _name_of(workspace.git.root) / Path(path).name, content)


def adopt_orphans(workspace: Workspace) -> None:
    """Brings here what a worktree captured and never committed, once that worktree is gone."""
    spares = list(_spares(workspace))
    if not spares:
        return
    alive = {_name_of(root): root for root in checkouts(workspace.git) if root.is_dir()}
    for spare in spares:
        path = workspace.shown(f"{layout.RUNS}/{spare.name}")
        home = alive.get(spare.parent.name)
        if home and (home / path).exists():
            continue
        if not home and not was_ever_committed(workspace.git, path):
            content = spare.read_bytes()
            write_atomically(workspace.git.root / path, content)
            keep_spare(workspace, path, content)
        spare.unlink(missing_ok=True)


def drop_spares_with(workspace: Workspace, pattern: re.Pattern[str]) -> None:
    for spare in _spares(workspace):
        if pattern.search(decode(spare.read_bytes())):
            spare.unlink()


def _spares(workspace: Workspace) -> Iterator[Path]:
    return _folder(workspace).glob("*/*.md")


def _folder(workspace: Workspace) -> Path:
    return workspace.git.common_dir / "memtend" / f"captures-{digest(workspace.prefix)}"


def _name_of(checkout: Path) -> str:
    return digest(str(checkout.resolve()))
