"""Claude Code. Most records with the role `user` are tool results or were written by the harness."""

import re
from collections.abc import Iterator
from pathlib import Path

from memtend.agents import settings
from memtend.agents.agent import Agent, Disk, StoreKind, TranscriptFormat, Wiring
from memtend.agents.chat import content_turns
from memtend.agents.guard import PERSONS_COMMANDS, command_patterns
from memtend.agents.settings import EntryPosition, Launch, Reach, SettingsEntry, SettingsFile
from memtend.agents.transcripts.injected import reports_in, typed_part
from memtend.agents.transcripts.speakers import by_script, stamped
from memtend.agents.transcripts.tools import OpenCalls
from memtend.agents.transcripts.tree import Node, rewound
from memtend.agents.transcripts.turns import (
    Author,
    Record,
    Records,
    Turn,
    decoded,
    folder_name,
    mapping,
    spoken,
    string,
    text_of,
    working_directory,
)

_BOOKKEEPING = {
    *("system", "summary", "progress", "file-history-snapshot", "queue-operation", "permission-mode", "mode"),
    *("last-prompt", "custom-title", "ai-title", "agent-name", "pr-link"),
}
_SCRIPTED = re.compile(r"^sdk-|^mcp$|-action$")


def recognises(record: Record) -> bool:
    kind = string(record.get("type"))
    if kind in ("user", "assistant"):
        return isinstance(record.get("message"), dict)
    has_own_id = any(key in record for key in ("sessionId", "leafUuid", "messageId"))
    return has_own_id and (kind in _BOOKKEEPING or kind == "attachment")


def read(records: Records) -> Iterator[Turn]:
    calls = OpenCalls()
    taken_back = rewound(map(_node, records))
    for position, record in enumerate(records):
        kind = string(record.get("type"))
        content = mapping(record.get("message")).get("content")
        if position in taken_back:
            continue
        if kind == "attachment":
            yield from _as_recorded(record, _typed_mid_turn(record))
        elif kind in ("user", "assistant") and isinstance(content, str | list):
            yield from _as_recorded(record, _message(record, content, calls))
        elif kind in ("user", "assistant", "") or not (kind in _BOOKKEEPING or "sessionId" in record):
            records.count_unknown()  # each release brings new kinds of bookkeeping, and all name their session


def _node(record: Record) -> Node:
    content = mapping(record.get("message")).get("content")
    is_typed = record.get("type") == "user" and _is_human(record) and bool(typed_part(text_of(content)))
    parent = record.get("parentUuid", "") or record.get("logicalParentUuid", record.get("parentUuid", ""))
    return Node(string(record.get("uuid")), None if parent is None else string(parent), is_typed)


def _as_recorded(record: Record, turns: Iterator[Turn]) -> Iterator[Turn]:
    original = string(mapping(record.get("forkedFrom")).get("messageUuid") or record.get("uuid"))
    time = string(record.get("timestamp"))
    turns = stamped(turns, time, original and time and f"{original} {time}")
    is_scripted = _SCRIPTED.search(string(record.get("entrypoint"))) or record.get("promptSource") == "sdk"
    return by_script(turns) if is_scripted else turns


def _message(record: Record, content: object, calls: OpenCalls) -> Iterator[Turn]:
    if record.get("isSidechain") or record.get("isApiErrorMessage"):
        return
    for turn in content_turns(content, calls, role=record["type"]):
        if turn.author is not Author.PERSON or _is_human(record):
            yield turn


def _typed_mid_turn(record: Record) -> Iterator[Turn]:
    queued = mapping(record.get("attachment"))
    yield from reports_in([text_of(queued.get("prompt"))])
    is_prompt = queued.get("type") == "queued_command" and queued.get("commandMode") == "prompt"
    if is_prompt and _is_human(record) and _is_human(queued):
        yield from spoken(Author.PERSON, [typed_part(text_of(queued.get("prompt")))])


def _is_human(record: Record) -> bool:
    if any(record.get(flag) for flag in ("isSidechain", "isMeta", "isCompactSummary")):
        return False
    return bool(mapping(record.get("origin")).get("kind", "human") == "human")


def _home(disk: Disk) -> Path:
    return disk.home(".claude", "CLAUDE_CONFIG_DIR")


def _transcripts(disk: Disk) -> Iterator[Path]:
    for path in disk.glob(_home(disk), "projects/*/*.jsonl"):
        # The folder's name cannot tell /src/app-two from /src/app/two; the records can.
        directory = working_directory(disk.first_records(path))
        is_ours = disk.is_ours(directory) if directory else path.parent.name == folder_name(disk.root)
        if is_ours and not path.name.startswith("agent-"):
            yield path


def _memory_at_home(disk: Disk) -> Iterator[Path]:
    for checkout in (disk.main_checkout, disk.root):
        yield _home(disk) / "projects" / folder_name(checkout) / "memory"
    # Not from the committed settings: a commit must not choose which of a person's folders is copied into git.
    for path in (disk.root / ".claude/settings.local.json", _home(disk) / "settings.json"):
        if isinstance(moved := decoded(disk.read(path)).get("autoMemoryDirectory"), str):
            yield disk.expand(moved)
            return


_PROMPT_EVENT = "UserPromptSubmit"


def _neighbour(disk: Disk, memory: Path) -> str:
    """A folder's name keeps only ASCII letters and digits, so `a-b`, `a/b` and `a_b` share one."""
    sessions = (working_directory(disk.first_records(path)) for path in disk.glob(memory.parent, "*.jsonl"))
    state = decoded(disk.read(disk.home(variable="CLAUDE_CONFIG_DIR") / ".claude.json"))
    namesakes = (
        path for path in (*sessions, *mapping(state.get("projects"))) if folder_name(path) == memory.parent.name
    )
    return next((path for path in namesakes if not disk.is_ours(path)), "")


def _settings(disk: Disk, launch: Launch) -> list[SettingsFile]:
    """From a subfolder it reads only the root's local settings. A hook that is in both files runs once."""
    rules = [f"Bash(memtend {name}:*)" for name in PERSONS_COMMANDS]
    rules += [f"{shell}({pattern})" for shell in ("Bash", "PowerShell") for pattern in command_patterns()]
    entries = settings.session_hooks(launch, _PROMPT_EVENT)
    entries += [SettingsEntry(("permissions", "ask"), rule, EntryPosition.LIST_ITEM) for rule in rules]
    return [
        SettingsFile(disk.root / ".claude/settings.json", f"{settings.HOOKS}, {settings.ASK}", entries),
        SettingsFile(disk.root / ".claude/settings.local.json", settings.IN_SUBFOLDERS, entries, reach=Reach.CLONE),
        settings.stdio_server(disk.root / ".mcp.json", launch),
    ]


_MEMORY = StoreKind(
    "claude",
    "Claude Code memory",
    "project",
    "imported/claude",
    places=(".claude/projects/*/memory", ".claude/memory"),
    in_project=(".claude/memory",),
    at_home=_memory_at_home,
    neighbour=_neighbour,
    looks_like=lambda disk, folder: disk.has(folder, "MEMORY.md"),
)
_SUB_AGENT_MEMORY = StoreKind(
    "claude_agent",
    "Claude Code sub-agent memory",
    "agents",
    "{name}/imported",
    places=("agent-memory/*", "agent-memory-local/*"),
    in_project=(".claude/agent-memory/*", ".claude/agent-memory-local/*"),
    machine_wide=lambda disk: disk.glob(_home(disk), "agent-memory/*"),
    name_of=lambda folder: folder.name,
)
_WIRING = Wiring(
    _settings, "Start a new session and allow the memtend server.", settings.start_answer, prompt_event=_PROMPT_EVENT
)
_FORMAT = TranscriptFormat("Claude Code", "claude", recognises, read)
AGENT = Agent((_MEMORY, _SUB_AGENT_MEMORY), _WIRING, _FORMAT, _transcripts)
