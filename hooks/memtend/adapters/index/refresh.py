"""Notices that the files have changed without reading any of them, and only then loads the code that indexes."""

import contextlib
import os
import sqlite3
from datetime import date

from memtend.adapters.index.database import set_setting, setting
from memtend.adapters.index.progress import Progress
from memtend.adapters.store.workspace import Workspace
from memtend.memory import layout
from memtend.text.lines import digest


def refresh(connection: sqlite3.Connection, workspace: Workspace, today: date, progress: Progress) -> None:
    stamps: dict[str, str] = {}
    _scan(f"{workspace.folder}{os.sep}", "", stamps, is_root=not workspace.prefix)
    # The date counts because it decides what is pending.
    state = digest(str(today), *stamps, *stamps.values(), length=32)
    if setting(connection, "state") == state:
        return
    from memtend.adapters.index.update import update

    update(connection, workspace.snapshot(), stamps, today, progress)
    connection.execute("UPDATE passages SET is_retired = until <= ? WHERE has_own_end", (str(today),))
    set_setting(connection, "state", state)


def stamp_of(path: str | os.PathLike[str]) -> str:
    """The change time catches an edit that keeps the size and puts the modification time back. Empty if it is gone."""
    try:
        status = os.stat(path)  # noqa: PTH116  a string is several times quicker at 10,000 files
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _scan(base: str, folder: str, stamps: dict[str, str], *, is_root: bool) -> None:
    with contextlib.suppress(FileNotFoundError, PermissionError), os.scandir(base + folder) as entries:
        for entry in entries:
            path = folder + entry.name
            if entry.is_dir(follow_symlinks=False):
                if entry.name != ".git" and (not is_root or layout.is_instance_file(f"{path}/")):
                    _scan(base, f"{path}/", stamps, is_root=False)
            elif entry.is_file() and (not is_root or layout.is_instance_file(path)) and (stamp := stamp_of(entry.path)):
                stamps[path] = stamp
