"""The index's SQLite file: its schema, and what happens when it is missing, stale, damaged or cannot be written."""

import contextlib
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

from memtend.adapters.store.workspace import Workspace
from memtend.errors import MemtendError
from memtend.recall.passages import Passage, PassageKind
from memtend.text.lines import digest
from memtend.version import __version__

_T = TypeVar("_T")
_REVISION = "3"  # raise it with any change to what is stored or how text is cut
_PATIENCE_SECONDS = 20
_DAMAGE = (sqlite3.DatabaseError, UnicodeDecodeError)
KEY_DIGITS = 15  # of the hexadecimal digest that is a vector's key
SHARDS = 256
SHARD_SHIFT = 4 * (KEY_DIGITS - 2)
FIELDS = tuple(field.name for field in fields(Passage))
COLUMNS = ", ".join(FIELDS)
_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, stamp TEXT) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, meaning INTEGER, {COLUMNS});
    CREATE INDEX IF NOT EXISTS by_home ON passages (home);
    CREATE INDEX IF NOT EXISTS by_end ON passages (until) WHERE has_own_end;
    CREATE INDEX IF NOT EXISTS by_meaning ON passages (meaning);
    CREATE INDEX IF NOT EXISTS for_boot
        ON passages (is_retired, kind, owner, origin, touched, position, may_steer, applies_to);
    CREATE INDEX IF NOT EXISTS by_globs ON passages (applies_to) WHERE applies_to != '';
    CREATE TABLE IF NOT EXISTS citations (home TEXT, source TEXT, reach INTEGER, PRIMARY KEY (home, source));
    CREATE TABLE IF NOT EXISTS vectors (meaning INTEGER PRIMARY KEY, vector BLOB);
    CREATE TABLE IF NOT EXISTS sketches (shard INTEGER PRIMARY KEY, keys BLOB, signs BLOB);
    CREATE TRIGGER IF NOT EXISTS vector_added AFTER INSERT ON vectors
        BEGIN DELETE FROM sketches WHERE shard = new.meaning >> {SHARD_SHIFT}; END;
    CREATE TRIGGER IF NOT EXISTS vector_dropped AFTER DELETE ON vectors
        BEGIN DELETE FROM sketches WHERE shard = old.meaning >> {SHARD_SHIFT}; END;
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, context, tokenize = 'porter ascii');
"""
_DATES = ("date", "touched", "until")
_FLAGS = (
    "is_fact",
    "is_nested",
    "is_summary",
    "has_own_end",
    "names_a_relative_day",
    "is_retired",
    "source_derived",
    "may_steer",
    "is_pending",
)


class DamagedIndexError(sqlite3.DatabaseError):
    """SQLite can read the file, but what it holds is wrong."""


def index_path(workspace: Workspace) -> Path:
    """Named for the instance and the format, so that two versions of memtend never read each other's."""
    name = digest(workspace.prefix, __version__, _REVISION, _SCHEMA)
    return workspace.git.git_dir / "memtend" / f"index-{name}.sqlite"


def discard_indexes(workspace: Workspace) -> None:
    """Those of other versions and other worktrees too. Each is built again when it is next needed."""
    for folder in ("memtend", "worktrees/*/memtend"):
        for file in workspace.git.common_dir.glob(f"{folder}/index-*"):
            file.unlink(missing_ok=True)


def with_index(workspace: Workspace, work: Callable[[sqlite3.Connection], _T]) -> _T:
    """Do `work` on the index. A damaged one is built again; with none to write to, one in memory serves this call."""
    path = index_path(workspace)
    for _ in range(2):
        try:
            path.parent.mkdir(exist_ok=True)
        except OSError:
            break
        try:
            with _opened(str(path)) as connection:
                return work(connection)
        except _DAMAGE as error:
            if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY or not _discard(path):
                break
    with _opened(":memory:") as connection:
        return work(connection)


@contextlib.contextmanager
def writing(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def setting(connection: sqlite3.Connection, key: str) -> str:
    row = connection.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return row[0] if row else ""


def set_setting(connection: sqlite3.Connection, key: str, value: str) -> None:
    connection.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))


def row_of(passage: Passage) -> list[object]:
    values = (getattr(passage, name) for name in FIELDS)
    return [value.isoformat() if isinstance(value, date) else value for value in values]


def passage_of(row: tuple[Any, ...]) -> Passage:
    values = dict(zip(FIELDS, row, strict=True))
    try:
        values |= {name: values[name] and date.fromisoformat(values[name]) for name in _DATES}
        values |= {name: bool(values[name]) for name in _FLAGS}
        values["kind"] = PassageKind(values["kind"])
        return Passage(**values)
    except (TypeError, ValueError) as error:
        raise DamagedIndexError(error) from error


@contextlib.contextmanager
def _opened(name: str) -> Iterator[sqlite3.Connection]:
    with contextlib.closing(sqlite3.connect(name, timeout=_PATIENCE_SECONDS, isolation_level=None)) as connection:
        try:
            connection.executescript(f"PRAGMA synchronous = OFF; PRAGMA secure_delete = FAST; {_SCHEMA}")
        except sqlite3.OperationalError as error:
            if "no such module" in str(error):
                raise MemtendError("this Python's SQLite lacks FTS5", "Use a build from python.org or uv.") from error
            raise
        yield connection


def _discard(path: Path) -> bool:
    try:
        for file in (path, path.with_name(f"{path.name}-journal")):
            file.unlink(missing_ok=True)
    except OSError:
        return False
    return True
