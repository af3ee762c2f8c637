"""Agents' own files as they are on disk, committed or not."""

from collections.abc import Collection
from pathlib import Path

from memtend.adapters.git.repository import Git
from memtend.adapters.store.trees import WorkTree
from memtend.memory.document import Document
from memtend.memory.repository import agents_text_in, instances_in


def tended_in_work_tree(root: Path, git: Git, exclude: Collection[str] = ()) -> list[Document]:
    """By path from the root. A symlink's target stands for it. Ask each for its `text_obstacle` before an edit."""
    tree = WorkTree(root, git)
    paths = (path for path in agents_text_in(tree, instances_in(tree), exclude) if not tree.link_target(path))
    return [document for path in paths if (document := tree.files.document(path))]
