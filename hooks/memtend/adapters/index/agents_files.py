"""Keeps agents' own files in the index, under their paths from the repository's root."""

import posixpath
import sqlite3
from collections.abc import Iterable

from memtend.adapters.index.database import set_setting, setting
from memtend.adapters.index.refresh import stamp_of
from memtend.adapters.store.workspace import Workspace
from memtend.agents.agent_files import INDEXED_HOME
from memtend.memory import layout
from memtend.text.lines import digest

_STATE = "agents' files"


def refresh_agents_files(connection: sqlite3.Connection, workspace: Workspace) -> None:
    """The repository is listed again only when one of them, a folder that holds one, or git's index has changed."""
    known = [path for (path,) in connection.execute("SELECT path FROM files WHERE path GLOB '/*'")]
    stamps = _stamps(workspace, known)
    if setting(connection, _STATE) == _state(workspace, stamps):
        return
    from memtend.adapters.index.update import update_agents_files
    from memtend.adapters.store.agent_memory import tended_in_work_tree

    found = tended_in_work_tree(workspace.git.root, workspace.git, workspace.config.tend.exclude)
    documents = {layout.in_repository(document.path): document for document in found}
    update_agents_files(connection, {path: document.raw for path, document in documents.items()})
    # The earlier stamp counts, so that a file that was edited meanwhile is read again next time.
    now = _stamps(workspace, documents)
    set_setting(connection, _STATE, _state(workspace, {path: stamps.get(path, now[path]) for path in now}))


def _stamps(workspace: Workspace, files: Iterable[str]) -> dict[str, str]:
    paths = {"/", INDEXED_HOME}
    for path in files:
        while path not in paths:
            paths.add(path)
            path = posixpath.dirname(path)
    stamps = {path: stamp_of(f"{workspace.git.root}{path}") for path in paths}
    return stamps | {"git": stamp_of(workspace.git.git_dir / "index")}


def _state(workspace: Workspace, stamps: dict[str, str]) -> str:
    listed = (f"{path!a} {stamp}" for path, stamp in sorted(stamps.items()))
    return digest(*workspace.config.tend.exclude, *listed, length=32)
