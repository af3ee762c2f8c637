"""OpenCode. A session is read as it is exported: its `info`, then its messages, each with `info` and `parts`."""

import re
from collections.abc import Iterator
from pathlib import Path

from memtend.agents import settings
from memtend.agents.agent import Agent, Disk, Query, SessionStore, TranscriptFormat, Wiring
from memtend.agents.guard import command_patterns
from memtend.agents.settings import Launch, SettingsEntry, SettingsFile
from memtend.agents.transcripts.injected import typed_part, without_injected
from memtend.agents.transcripts.speakers import pasted, stamped
from memtend.agents.transcripts.tools import Call, result_turns
from memtend.agents.transcripts.turns import (
    Author,
    Record,
    Records,
    Turn,
    decoded,
    mapping,
    mappings,
    spoken,
    string,
)


def recognises(record: Record) -> bool:
    return "role" in mapping(record.get("info")) and "parts" in record


def read(records: Records) -> Iterator[Turn]:
    undone_from = None
    for record in records:
        info = mapping(record.get("info"))
        parts = mappings(record.get("parts"))
        time = mapping(info.get("time")).get("created")
        undone_from = mapping(info.get("revert")).get("messageID", undone_from)
        if undone_from and info.get("id") == undone_from:
            return
        if info.get("role") == "user":
            yield from stamped(_prompt(parts), time, str(time or ""))  # a fork keeps the times, and not the ids
        elif info.get("role") == "assistant":
            # A compaction summary retells the session, injected text and all.
            if info.get("summary") is not True:
                yield from stamped(_answer(parts), time)
        elif "role" in info or not info:
            records.count_unknown()
        elif info.get("parentID"):
            return  # a sub-agent's session: its prompts were written by another agent


def _prompt(parts: list[Record]) -> Iterator[Turn]:
    """Piped text is put on the line after the prompt. Unlike what is typed, it keeps its last line end."""
    text = "\n\n".join(_texts(parts))
    if text.endswith("\n"):
        prompt, _, piped = text.partition("\n")
        yield from spoken(Author.PERSON, [typed_part(prompt)])
        yield from pasted(piped)
    else:
        yield from spoken(Author.PERSON, map(typed_part, _texts(parts)))


def _texts(parts: list[Record]) -> Iterator[str]:
    for part in parts:
        if part.get("type") == "text" and not part.get("synthetic") and not part.get("ignored"):
            yield string(part.get("text"))


def _answer(parts: list[Record]) -> Iterator[Turn]:
    for part in parts:
        yield from spoken(Author.ASSISTANT, map(without_injected, _texts([part])))
        if part.get("type") == "tool":
            state = mapping(part.get("state"))
            failed = state.get("status") != "completed" or bool(mapping(state.get("metadata")).get("exit"))
            output = string(state.get("output") or state.get("error"))
            yield from result_turns(Call.of(part.get("tool"), state.get("input")), output, failed=failed)


def sessions(disk: Disk, product: str = "opencode") -> list[Path]:
    store = disk.home(".local/share", "XDG_DATA_HOME") / product
    files = disk.glob(store, "storage/session/*/*.json")
    ours = (path for path in files if disk.is_ours(string(decoded(disk.read(path)).get("directory"))))
    return disk.glob(store, f"{product}.db") or list(ours)


def _from_database(query: Query, session: str) -> Iterator[Record]:
    for message, data in query(
        "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id", (session,)
    ):
        parts = query("SELECT data FROM part WHERE message_id = ? ORDER BY id", (message,))
        yield {"info": decoded(data), "parts": [decoded(part) for (part,) in parts]}


def _is_session_file(disk: Disk, path: Path) -> bool:
    """It is STORE/session/PROJECT/ID.json; messages and parts are in folders beside `session`."""
    return len(path.parents) > 2 and path.parents[1].name == "session" and disk.has(path.parents[2], "message/")


def _from_files(disk: Disk, path: Path) -> Iterator[Record]:
    def records(kind: str, owner: Record) -> Iterator[Record]:
        folder = path.parents[2] / kind / Path(string(owner.get("id")) or "none").name
        return (decoded(disk.read(file)) for file in disk.glob(folder, "*.json"))

    session = decoded(disk.read(path))
    yield {"info": session}
    for message in records("message", session):
        yield {"info": message, "parts": list(records("part", message))}


_NO_ROOM = "no guard on approve, as `permission` is one word here"
_ONE_PERMISSION_FOR_ALL = re.compile(rb'"permission"\s*:\s*"')


def _settings(disk: Disk, launch: Launch) -> list[SettingsFile]:
    """The rules stand under `bash*`. Under `bash` they would replace a person's own `"bash": "ask"`."""
    choices = [f"{folder}{launch.agent}.{end}" for folder in ("", f".{launch.agent}/") for end in ("json", "jsonc")]
    name = next((choice for choice in choices if disk.has(disk.root, choice)), choices[0])
    server = SettingsEntry(("mcp", "memtend"), {"type": "local", "command": launch.server_words()})
    if _ONE_PERMISSION_FOR_ALL.search(disk.read(disk.root / name)):
        return [SettingsFile(disk.root / name, f"{settings.SERVER}; {_NO_ROOM}", [server])]
    rules = [SettingsEntry(("permission", "bash*", pattern), "deny") for pattern in command_patterns()]
    return [SettingsFile(disk.root / name, f"{settings.SERVER}, {settings.REFUSE}", [server, *rules])]


_SESSIONS = "SELECT id, directory, time_updated FROM session WHERE parent_id IS NULL ORDER BY time_updated"
_STORE = SessionStore("OpenCode or Kilo", _SESSIONS, _from_database, _is_session_file, _from_files)
_WIRING = Wiring(_settings, "It has no start hook: run `memtend publish`.")
AGENT = Agent((), _WIRING, TranscriptFormat("OpenCode", "opencode", recognises, read, _STORE), sessions)
