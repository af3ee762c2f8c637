"""Reads the instruction files that apply to an instance."""

from pathlib import Path

from memtend.adapters.store.files import read_capped
from memtend.adapters.store.workspace import Workspace
from memtend.agents.agent_files import ALWAYS_LOADED
from memtend.agents.table import ROWS
from memtend.memory.document import Document
from memtend.memory.published import without_blocks
from memtend.text.lines import decode


def read_instructions(workspace: Workspace) -> dict[str, str]:
    """Those of the repository's root and of each folder down to the instance, by path."""
    root = workspace.git.root
    folders = (folder for folder in (workspace.folder, *workspace.folder.parents) if folder.is_relative_to(root))
    paths = (folder / name for folder in folders for name in ALWAYS_LOADED)
    inside = (path for path in paths if path.is_file() and path.resolve().is_relative_to(root))
    return {path.relative_to(root).as_posix(): _own_text(path) for path in inside}


def _own_text(path: Path) -> str:
    return decode(without_blocks(Document(path.name, read_capped(path))) or b"")


def read_command_files(workspace: Workspace) -> list[str]:
    """The texts of the repository's slash commands."""
    folders = (workspace.git.root / folder for row in ROWS.values() for folder in row.commands)
    return [decode(read_capped(path)) for folder in folders for path in folder.rglob("*") if path.is_file()]
