"""Tells the hooks what a session already has from a block."""

from collections.abc import Callable
from pathlib import Path

from memtend.adapters.store.workspace import Workspace
from memtend.recall.passages import Passage


def in_block_for(workspace: Workspace, agent: str, folder: Path) -> Callable[[Passage], bool]:
    """`folder` is where the session started."""
    if not workspace.config.publish_memory:
        return lambda _: False
    # A hook pays for each import, and most instances publish nothing.
    from memtend.adapters.store.trees import WorkTree
    from memtend.memory.published import words_of
    from memtend.publishing.bullet import bullet
    from memtend.publishing.given import given_by_blocks

    git = workspace.git
    lines = given_by_blocks(agent, WorkTree(git.root, git), in_subfolder=folder.resolve() != git.root)
    return lambda passage: words_of(bullet(passage)) in lines
