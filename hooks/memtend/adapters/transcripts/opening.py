"""Open a path as transcripts, whichever agent wrote it, or refuse it by name."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from memtend.adapters.transcripts import opencode_store
from memtend.adapters.transcripts.files import JsonDocument, JsonLines, TextFile
from memtend.adapters.transcripts.opencode_store import DatabaseSession, FolderSession, StoredSession
from memtend.agents.transcripts import formats, notes
from memtend.agents.transcripts.formats import TranscriptFormat
from memtend.agents.transcripts.turns import Turn
from memtend.errors import MemtendError

_NOTE_SUFFIXES = {".md", ".markdown", ".txt", ".text", ".rst", ".org"}
_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*\{)')
_ONE_RECORD_A_LINE = re.compile(r"^\{.*\}\s*\n\s*\S", re.MULTILINE)
_REMEDY = "Name a Claude Code, Codex, Gemini CLI, OpenCode or Kilo transcript, chat JSON Lines, or notes (.md, .txt)."


@dataclass(frozen=True, slots=True)
class Transcript:
    key: str
    """What its reading position is kept under."""
    name: str
    title: str
    agent: str | None
    size: int
    stamp: str
    """Changes whenever the transcript does."""
    store: TextFile | DatabaseSession | FolderSession
    read: Callable[[], Iterator[Turn]]

    @property
    def shown(self) -> str:
        return str(self.store.path)

    def turns(self) -> Iterator[Turn]:
        """A sub-agent's transcript has none: its prompts were written by another agent."""
        return iter(()) if self.store.path.parent.name == "subagents" else map(_encodable, self.read())


def open_transcripts(path: Path, belongs: Callable[[str], bool] = lambda directory: True) -> list[Transcript]:
    """A file is one transcript. A database holds many: those whose directory `belongs`."""
    if not path.is_file():
        cause = "this is a folder or a device, not a transcript" if path.exists() else "there is no such file"
        raise MemtendError(cause, _REMEDY, path=str(path))
    opening = TextFile(path).opening()
    if opening.startswith(opencode_store.SQLITE_MAGIC):
        sessions = opencode_store.database_sessions(path)
        return [_from_database(path, session) for session in sessions if belongs(session.directory)]
    if opencode_store.is_folder_session(path.resolve()):
        return [_from_records(FolderSession(path.resolve()), formats.OPENCODE)]
    if transcript := _from_json(path, opening):
        return [transcript]
    if not opening.strip() or (path.suffix.lower() in _NOTE_SUFFIXES and "\0" not in opening):
        file = TextFile(path)
        return [_transcript(file, "Notes", None, lambda: notes.read(file.lines()))]
    raise MemtendError("this is not a transcript that memtend can read", _REMEDY, path=str(path))


def _from_json(path: Path, opening: str) -> Transcript | None:
    starts_as_json = _JSON_START.match(opening) is not None
    if not starts_as_json and path.suffix.lower() in _NOTE_SUFFIXES:
        return None  # notes that quote a record are still notes
    stores: list[JsonLines | JsonDocument] = [JsonLines(path)]
    if starts_as_json and not _ONE_RECORD_A_LINE.match(opening.lstrip()) and path.suffix.lower() != ".jsonl":
        stores.insert(0, JsonDocument(path))
    elif starts_as_json:
        stores.append(JsonDocument(path))
    for store in stores:
        if found := formats.detect(store):
            return _from_records(store, found)
    return None


def _from_records(
    store: JsonLines | JsonDocument | FolderSession | DatabaseSession, found: TranscriptFormat
) -> Transcript:
    return _transcript(store, found.title, found.agent, lambda: found.read(store))


def _from_database(path: Path, session: StoredSession) -> Transcript:
    whole = _from_records(DatabaseSession(path, session.id), formats.OPENCODE)
    return replace(whole, key=f"{whole.key}#{session.id}", name=session.id, size=0, stamp=str(session.updated))


def _transcript(
    store: TextFile | DatabaseSession | FolderSession, title: str, agent: str | None, read: Callable[[], Iterator[Turn]]
) -> Transcript:
    status = store.path.stat()
    stamp = f"{status.st_size}:{status.st_mtime_ns}"
    return Transcript(str(store.path.resolve()), store.path.name, title, agent, status.st_size, stamp, store, read)


def _encodable(turn: Turn) -> Turn:
    """JSON can hold half of a surrogate pair, as when an agent cuts output in the middle of an emoji."""
    if turn.text.isascii() and turn.source.isascii():
        return turn
    return Turn(turn.author, turn.text.encode(errors="replace").decode(), turn.source.encode(errors="replace").decode())
