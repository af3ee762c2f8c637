"""Notices that the files have changed without reading any of them, and only then loads the code that indexes."""

import contextlib
import json
import os
import sqlite3
from dataclasses import asdict, dataclass
from datetime import date

from memtend.adapters.index.database import set_setting, setting
from memtend.adapters.index.progress import Progress
from memtend.adapters.store.workspace import Workspace
from memtend.memory import layout
from memtend.text.lines import digest


@dataclass(frozen=True, slots=True)
class Withheld:
    """The files that are indexed as they were approved, and not as they are on disk."""

    paths: list[str]
    warnings: list[str]


def refresh(connection: sqlite3.Connection, workspace: Workspace, today: date, progress: Progress) -> Withheld:
    stamps: dict[str, str] = {}
    _scan(f"{workspace.folder}{os.sep}", "", stamps, is_root=not workspace.prefix)
    # The date counts because it decides what is pending.
    state = digest(str(today), _committed_core(workspace, stamps), *stamps, *stamps.values(), length=32)
    if setting(connection, "state") == state:
        return Withheld(**json.loads(setting(connection, "withheld")))
    from memtend.adapters.index.update import update
    from memtend.adapters.store.approved import approved_view

    view = approved_view(workspace)
    for path, raw in view.snapshot.changes.items():
        stamps[path] = "left out" if raw is None else digest(raw.hex())
    update(connection, view.snapshot, stamps, today, progress)
    connection.execute("UPDATE passages SET is_retired = until <= ? WHERE has_own_end", (str(today),))
    withheld = Withheld(sorted(view.snapshot.changes), view.warnings)
    set_setting(connection, "withheld", json.dumps(asdict(withheld)))
    set_setting(connection, "state", state)
    return withheld


def _committed_core(workspace: Workspace, stamps: dict[str, str]) -> str:
    """A commit changes what is approved, and touches no file."""
    tops = {path.partition("/")[0] for path in stamps} - {"log", "queue", "state"}
    paths = [workspace.shown(top) for top in sorted({*tops, "memory", layout.CONFIG})]
    return workspace.git.answer("ls-tree", "HEAD", "--", *paths) or ""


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
