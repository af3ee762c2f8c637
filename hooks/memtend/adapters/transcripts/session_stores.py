"""Sessions that are not a file each, read as their agent's module says."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from memtend.adapters.agents.disk import LocalDisk
from memtend.adapters.agents.record_files import RecordSource
from memtend.agents.agent import SessionStore
from memtend.agents.transcripts.turns import Record
from memtend.errors import MemtendError

SQLITE_MAGIC = "SQLite format 3"


@dataclass(frozen=True, slots=True)
class StoredSession:
    id: str
    directory: str
    updated: int


class StoredRecords(RecordSource):
    """A session in a database, or with no id the one that the file stands for."""

    def __init__(self, path: Path, store: SessionStore, session_id: str | None = None) -> None:
        super().__init__(path)
        self._store = store
        self._id = session_id

    def __iter__(self) -> Iterator[Record]:
        self.unknown = 0
        if self._id is None:
            yield from self._store.from_files(LocalDisk(), self.path)
            return
        with _connect(self.path, self._store) as database:
            yield from self._store.from_database(database.execute, self._id)


def database_sessions(path: Path, store: SessionStore) -> list[StoredSession]:
    with _connect(path, store) as database:
        return [StoredSession(*row) for row in database.execute(store.sessions)]


@contextmanager
def _connect(path: Path, store: SessionStore) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            yield database
    except sqlite3.Error as error:
        cause = f"this is not a readable {store.title} database ({error})"
        raise MemtendError(cause, "Export the session as JSON and name that file.", path=str(path)) from None
