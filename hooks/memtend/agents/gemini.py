"""Gemini CLI. Its log is replayed first: later records replace or rewind earlier messages."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from memtend.agents import settings
from memtend.agents.agent import Agent, Disk, StoreKind, TranscriptFormat, Wiring
from memtend.agents.guard import PERSONS_COMMANDS, REFUSAL, is_persons_command
from memtend.agents.settings import EntryPosition, Launch, Reach, SettingsEntry, SettingsFile
from memtend.agents.transcripts.injected import typed_part, without_injected
from memtend.agents.transcripts.speakers import pasted, stamped
from memtend.agents.transcripts.tools import Call, result_turns
from memtend.agents.transcripts.turns import (
    Author,
    Record,
    Records,
    Turn,
    mapping,
    mappings,
    spoken,
    string,
    text_of,
)
from memtend.text.lines import decode

_NOTICES = {"info", "warning", "error"}
_CLI_COMMAND = re.compile(r"\?|/[\w:-]+(?:\s|$)")
_AFTER_PIPED_TEXT = "\n\n\n"  # its last line end, and the two that Gemini CLI adds

_Place = tuple[int, int]  # a record, and a message within it


def recognises(record: Record) -> bool:
    return "projectHash" in record or record.get("type") == "gemini" or _is_bare_prompt(record)


def read(records: Records) -> Iterator[Turn]:
    surviving = _replay(records)
    for number, record in enumerate(records):
        messages = _messages(record)
        if not messages and not any(key in record for key in ("sessionId", "projectHash", "$set", "$rewindTo")):
            records.count_unknown()
        for index, message in enumerate(messages):
            if string(message["type"]) not in {"user", "gemini", *_NOTICES}:
                records.count_unknown()
            elif (number, index) in surviving:
                message_id, time = string(message.get("id")), string(message.get("timestamp"))
                yield from stamped(_turns(message), time, message_id and time and f"{message_id} {time}")


def _is_bare_prompt(record: Record) -> bool:
    return record.get("type") == "user" and "id" in record and "content" in record and "role" not in record


def _messages(record: Record) -> list[Record]:
    listed = mapping(record.get("$set")).get("messages") or record.get("messages")
    return [message for message in mappings(listed) or [record] if "type" in message]


def _replay(records: Records) -> set[_Place]:
    """Where the last version of each message is. Holding places, not messages, keeps memory flat."""
    places: dict[str, _Place] = {}
    for number, record in enumerate(records):
        if record.get("kind") == "subagent":
            return set()
        if "messages" in mapping(record.get("$set")):
            places.clear()
        rewind_to = string(record.get("$rewindTo"))
        while rewind_to in places:
            places.popitem()
        for index, message in enumerate(_messages(record)):
            places[string(message.get("id")) or f"{number}.{index}"] = (number, index)
    return set(places.values())


def _turns(message: Record) -> Iterator[Turn]:
    content = message.get("content")
    if message["type"] == "gemini":
        yield from spoken(Author.ASSISTANT, [without_injected(text_of(content))])
        for call in mappings(message.get("toolCalls")):
            failed = call.get("status") != "success"
            yield from result_turns(Call.of(call.get("name"), call.get("args")), _output(call), failed=failed)
    elif message["type"] == "user" and not any("functionResponse" in part for part in mappings(content)):
        typed = typed_part(text_of(message.get("displayContent") or content))
        if not _CLI_COMMAND.match(typed):
            piped, _, prompt = typed.rpartition(_AFTER_PIPED_TEXT)
            yield from spoken(Author.PERSON, [prompt])
            yield from pasted(piped)


def _output(call: Record) -> str:
    responses = (
        mapping(mapping(part.get("functionResponse")).get("response")) for part in mappings(call.get("result"))
    )
    return "\n".join(string(response.get("output") or response.get("error")) for response in responses)


def _transcripts(disk: Disk) -> Iterator[Path]:
    digest = hashlib.sha256(bytes(disk.root)).hexdigest()
    for project in disk.glob(disk.home(variable="GEMINI_CLI_HOME"), ".gemini/tmp/*"):
        owner = decode(disk.read(project / ".project_root")).strip()
        for path in disk.glob(project, "chats/session-*.json*"):
            if project.name == digest or disk.is_ours(owner) or digest.encode() in disk.read(path, 1000):
                yield path


def _memory_at_home(disk: Disk) -> Iterator[Path]:
    names = (disk.root.name.lower(), hashlib.sha256(bytes(disk.root)).hexdigest())
    for project in disk.glob(disk.home(), ".gemini/tmp/*"):
        owner = disk.read(project / ".project_root").strip()
        is_ours = owner == bytes(disk.root) if disk.has(project, ".project_root") else project.name in names
        if is_ours:
            yield project / "memory"


_PROMPT_EVENT = "BeforeAgent"
_SETTINGS = ".gemini/settings.json"


def _settings(disk: Disk, launch: Launch) -> list[SettingsFile]:
    """It reads a project's settings only in the folder where it starts, so subfolders need hooks at home."""
    entries = [*_hooks(launch), SettingsEntry(("mcpServers", "memtend"), launch.server())]
    ignored_rules = [
        SettingsEntry(("tools", "confirmationRequired"), f"run_shell_command(memtend {name})", EntryPosition.LIST_ITEM)
        for name in PERSONS_COMMANDS
    ]
    purpose = f"{settings.HOOKS}, {settings.SERVER}, {settings.REFUSE}"
    at_home = disk.home(variable="GEMINI_CLI_HOME") / _SETTINGS
    return [
        SettingsFile(disk.root / _SETTINGS, purpose, entries, outdated=ignored_rules),
        SettingsFile(
            at_home, settings.IN_SUBFOLDERS, _hooks(replace(launch, is_machine_wide=True)), reach=Reach.MACHINE
        ),
    ]


def _hooks(launch: Launch) -> list[SettingsEntry]:
    in_session = settings.session_hooks(launch, _PROMPT_EVENT, ticks_per_second=1000)
    return [*in_session, settings.shell_hook(launch, "BeforeTool", "run_shell_command")]


def _shell_answer(command: str) -> dict[str, object]:
    return {"decision": "deny", "reason": REFUSAL} if is_persons_command(command) else {}


_MEMORY = StoreKind(
    "gemini", "Gemini CLI memory", "project", "imported/gemini", (".gemini/tmp/*/memory",), at_home=_memory_at_home
)
_WIRING = Wiring(
    _settings,
    "Start a new session; it warns once about new hooks.",
    settings.start_answer,
    _shell_answer,
    prompt_event=_PROMPT_EVENT,
)
AGENT = Agent((_MEMORY,), _WIRING, TranscriptFormat("Gemini CLI", "gemini", recognises, read), _transcripts)
