"""Open a path as transcripts, whichever agent wrote it, or refuse it by name."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from memtend.adapters.agents.disk import LocalDisk
from memtend.adapters.agents.record_files import JsonDocument, JsonLines, TextFile
from memtend.adapters.transcripts.session_stores import SQLITE_MAGIC, StoredRecords, StoredSession, database_sessions
from memtend.agents import chat
from memtend.agents.agent import ChatLog, TranscriptFormat, agents
from memtend.agents.table import ROWS
from memtend.agents.transcripts import notes
from memtend.agents.transcripts.turns import Turn
from memtend.errors import MemtendError

_NOTE_SUFFIXES = {".md", ".markdown", ".txt", ".text", ".rst", ".org"}
_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*\{)')
_ONE_RECORD_A_LINE = re.compile(r"^\{.*\}\s*\n\s*\S", re.MULTILINE)
_RECORDS_TO_TRY = 200
_BY_TITLE = {ROWS[name].title: agent.format for name, agent in agents().items() if agent.format}
FORMATS = (*dict.fromkeys(_BY_TITLE.values()), chat.FORMAT)
_LOGS = {ROWS[name].title: agent.log for name, agent in agents().items() if agent.log}
*_OTHERS, _LAST = *_BY_TITLE, *_LOGS
_REMEDY = f"Name a {', '.join(_OTHERS)} or {_LAST} transcript, chat JSON Lines, or notes (.md, .txt)."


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
    store: TextFile | StoredRecords
    read: Callable[[], Iterator[Turn]]
    is_own: bool = True
    """Whether the person in it is the one at this machine. A chat log may have come with the repository."""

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
    for found in FORMATS:
        if found.store and opening.startswith(SQLITE_MAGIC):
            sessions = (session for session in database_sessions(path, found.store) if belongs(session.directory))
            return [_from_database(StoredRecords(path, found.store, one.id), one, found) for one in sessions]
        if found.store and found.store.is_session_file(LocalDisk(), path.resolve()):
            return [_from_records(StoredRecords(path.resolve(), found.store), found)]
    for title, log in _LOGS.items():
        if log.recognises(opening):
            return [_from_log(TextFile(path), title, log)]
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
        for record in islice(store, _RECORDS_TO_TRY):
            if found := next((candidate for candidate in FORMATS if candidate.recognises(record)), None):
                return _from_records(store, found)
    return None


def _from_log(file: TextFile, title: str, log: ChatLog) -> Transcript:
    return replace(_transcript(file, title, log.agent, lambda: log.read(file.lines())), is_own=False)


def _from_records(store: JsonLines | JsonDocument | StoredRecords, found: TranscriptFormat) -> Transcript:
    return _transcript(store, found.title, found.agent, lambda: found.read(store))


def _from_database(store: StoredRecords, session: StoredSession, found: TranscriptFormat) -> Transcript:
    whole = _from_records(store, found)
    owner = store.path.stem.partition("-")[0]  # agents that share a format name the file after themselves
    if owner in ROWS:
        whole = replace(whole, title=ROWS[owner].title, agent=owner)
    return replace(whole, key=f"{whole.key}#{session.id}", name=session.id, size=0, stamp=str(session.updated))


def _transcript(
    store: TextFile | StoredRecords, title: str, agent: str | None, read: Callable[[], Iterator[Turn]]
) -> Transcript:
    status = store.path.stat()
    stamp = f"{status.st_size}:{status.st_mtime_ns}"
    return Transcript(str(store.path.resolve()), store.path.name, title, agent, status.st_size, stamp, store, read)


def _encodable(turn: Turn) -> Turn:
    """JSON can hold half of a surrogate pair, as when an agent cuts output in the middle of an emoji."""
    if turn.text.isascii() and turn.source.isascii():
        return turn
    text, source = (part.encode(errors="replace").decode() for part in (turn.text, turn.source))
    return replace(turn, text=text, source=source)
