"""How far each transcript has been read. It lives under the git directory, and holds digests, never text."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock

from memtend.adapters.private_files import editing_json, read_json
from memtend.adapters.store.workspace import Workspace
from memtend.capture.extraction.excerpts import Position
from memtend.text.lines import digest


@dataclass(frozen=True, slots=True)
class Bookmark:
    position: Position = field(default_factory=Position)
    stamp: str = ""
    """The transcript's stamp when it was read to its end."""
    failures: int = 0
    """Replies in a row that were cut off, invalid or late."""


class ReadingState:
    def __init__(self, path: Path, *, dry_run: bool) -> None:
        self._path = path
        self._dry_run = dry_run
        self._entries = read_json(path)
        self._unsaved: dict[str, Any] = {}
        self._heard_file = path.with_suffix(".heard")
        self._heard = set(self._heard_file.read_bytes().split()) if self._heard_file.is_file() else set()

    def bookmark(self, key: str) -> Bookmark:
        match self._entries.get(key):
            case [int(turns), str(turns_digest), str(stamp), int(failures)]:
                return Bookmark(Position(turns, turns_digest), stamp, failures)
        return Bookmark()

    def mark(self, key: str, bookmark: Bookmark) -> None:
        self._unsaved[key] = [bookmark.position.turns, bookmark.position.digest, bookmark.stamp, bookmark.failures]
        self._entries |= self._unsaved
        if not self._dry_run:
            with editing_json(self._path) as stored:
                stored |= self._unsaved
        self._unsaved.clear()

    def has_heard(self, mark: str) -> bool:
        """Whether this message was read before, in any transcript."""
        return mark.encode() in self._heard

    def note_heard(self, marks: Iterable[str]) -> None:
        new = [mark.encode() for mark in marks]
        self._heard.update(new)
        if new and not self._dry_run:
            with self._heard_file.open("ab") as stream:
                stream.write(b"\n" + b"\n".join(new))

    def was_heard_elsewhere(self, wish: str, place: str) -> bool:
        """Note a weak signal, and tell whether another turn gave it too. It is saved with the next mark."""
        key = f"wish {digest(wish)}"
        first_place = self._unsaved[key] = self._entries.setdefault(key, place)
        return bool(first_place != place)


@contextmanager
def reading_state(workspace: Workspace, *, dry_run: bool) -> Iterator[ReadingState]:
    """One extraction at a time: an agent may fire its end hook twice for a session."""
    folder = workspace.git.common_dir / "memtend"
    path = folder / f"extract-{digest(workspace.prefix)}.json"
    if dry_run:
        yield ReadingState(path, dry_run=True)
        return
    folder.mkdir(exist_ok=True)
    with FileLock(folder / "extracting.lock"):
        yield ReadingState(path, dry_run=False)
