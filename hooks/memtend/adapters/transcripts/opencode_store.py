"""OpenCode's and Kilo's own stores, read into the shape of their export: SQLite, or a file per record."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from memtend.adapters.transcripts.files import RecordSource
from memtend.agents.transcripts.turns import Record, mapping, string
from memtend.errors import MemtendError

SQLITE_MAGIC = "SQLite format 3"


@dataclass(frozen=True, slots=True)
class StoredSession:
    id: str
    directory: str
    updated: int


class DatabaseSession(RecordSource):
    def __init__(self, path: Path, session_id: str) -> None:
        super().__init__(path)
        self._id = session_id

    def __iter__(self) -> Iterator[Record]:
        self.unknown = 0
        with _connect(self.path) as database:
            messages = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
            for message_id, data in database.execute(messages, (self._id,)):
                parts = database.execute("SELECT data FROM part WHERE message_id = ? ORDER BY id", (message_id,))
                yield {"info": _decoded(data), "parts": [_decoded(part) for (part,) in parts]}


class FolderSession(RecordSource):
    """`path` is STORE/session/PROJECT/ID.json; messages and parts are in folders beside `session`."""

    def __iter__(self) -> Iterator[Record]:
        self.unknown = 0
        session = _decoded(self.path.read_bytes())
        yield {"info": session}
        for message in self._records("message", session):
            yield {"info": message, "parts": list(self._records("part", message))}

    def _records(self, kind: str, owner: Record) -> Iterator[Record]:
        folder = self.path.parents[2] / kind / Path(string(owner.get("id")) or "none").name
        return (_decoded(path.read_bytes()) for path in sorted(folder.glob("*.json")))


def database_sessions(path: Path) -> list[StoredSession]:
    """The sessions that a person started. One with a parent belongs to a sub-agent."""
    query = "SELECT id, directory, time_updated FROM session WHERE parent_id IS NULL ORDER BY time_updated"
    with _connect(path) as database:
        return [StoredSession(*row) for row in database.execute(query)]


def is_folder_session(path: Path) -> bool:
    return len(path.parents) > 2 and path.parents[1].name == "session" and (path.parents[2] / "message").is_dir()


def folder_session_directory(path: Path) -> str:
    return string(_decoded(path.read_bytes()).get("directory"))


@contextmanager
def _connect(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            yield database
    except sqlite3.Error as error:
        cause = f"this is not a readable OpenCode or Kilo database ({error})"
        raise MemtendError(cause, "Export the session as JSON and name that file.", path=str(path)) from None


def _decoded(data: str | bytes | None) -> Record:
    try:
        return mapping(json.loads(data or ""))
    except (ValueError, RecursionError):
        return {}
