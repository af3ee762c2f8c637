"""Codex. In a rollout, events hold what was typed; response items repeat it among injected text."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from memtend.agents import settings
from memtend.agents.agent import Agent, Disk, StoreKind, TranscriptFormat, Wiring
from memtend.agents.guard import COMMAND_GROUPS, REFUSAL, is_persons_command
from memtend.agents.settings import Launch, SettingsEntry, SettingsFile
from memtend.agents.transcripts.injected import reports_in, typed_part, without_injected
from memtend.agents.transcripts.speakers import by_script, stamped
from memtend.agents.transcripts.tools import Call, OpenCalls, result_turns
from memtend.agents.transcripts.turns import (
    Author,
    Record,
    Records,
    Turn,
    mapping,
    spoken,
    string,
    text_of,
    working_directory,
)

_KINDS = {"session_meta", "turn_context", "response_item", "event_msg", "compacted", "world_state"}
_SCRIPTED = re.compile(r"codex_(?:exec|sdk)")


def recognises(record: Record) -> bool:
    return string(record.get("type")) in _KINDS and isinstance(record.get("payload"), dict)


def read(records: Records) -> Iterator[Turn]:
    session = mapping(next(filter(recognises, records), {}).get("payload"))
    if "subagent" in mapping(session.get("source")):
        return
    turns = _read_kept(records)
    is_scripted = session.get("source") in ("exec", "mcp") or _SCRIPTED.match(string(session.get("originator")))
    yield from by_script(turns) if is_scripted else turns


def _read_kept(records: Records) -> Iterator[Turn]:
    has_events = any(_typed_event(record) is not None for record in records)
    taken_back = _rolled_back(records)
    calls = OpenCalls()
    last_answer, ancestor, prompts = None, "", 0
    for position, record in enumerate(records):
        payload = record.get("payload")
        if not isinstance(payload, dict):
            records.count_unknown()
            continue
        if record.get("type") == "session_meta":  # a fork copies its parent's, and dates all that it copies anew
            ancestor = string(payload.get("forked_from_id") or payload.get("id"))
        if position in taken_back or not recognises(record):
            continue
        for turn in _turns(record, calls, has_events=has_events):
            prompts += turn.author is Author.PERSON
            # An answer is recorded both as an event and as a response item.
            if turn != last_answer:
                yield from stamped([turn], record.get("timestamp"), ancestor and f"{ancestor} {prompts}")
            last_answer = turn if turn.author is Author.ASSISTANT else None


def _rolled_back(records: Records) -> set[int]:
    """The positions of the records that the person went back over."""
    prompts: list[int] = []
    positions: set[int] = set()
    for position, record in enumerate(records):
        event = mapping(record.get("payload"))
        count = event.get("num_turns")
        if _typed_event(record) is not None:
            prompts.append(position)
        elif event.get("type") == "thread_rolled_back" and isinstance(count, int) and count > 0 and prompts:
            positions.update(range(prompts[-count:][0], position))
            del prompts[-count:]
    return positions


def _typed_event(record: Record) -> str | None:
    event = mapping(record.get("payload")) if record.get("type") == "event_msg" else {}
    if event.get("type") == "user_message":
        return string(event.get("message"))
    item = mapping(event.get("item"))
    if event.get("type") == "item_completed" and item.get("type") == "UserMessage":
        return text_of(item.get("content"))
    return None


def _turns(record: Record, calls: OpenCalls, *, has_events: bool) -> Iterator[Turn]:
    payload = record["payload"]
    if (typed := _typed_event(record)) is not None:
        yield from spoken(Author.PERSON, [typed_part(typed)])
    elif record["type"] == "event_msg" and payload.get("type") == "agent_message":
        yield from spoken(Author.ASSISTANT, [without_injected(string(payload.get("message")))])
    elif record["type"] == "response_item" and payload.get("type") == "message":
        yield from _message(payload, has_events=has_events)
    elif record["type"] == "response_item":
        yield from _tool_item(payload, calls)


def _message(item: Record, *, has_events: bool) -> Iterator[Turn]:
    content = item.get("content")
    texts = [text_of(piece) for piece in (content if isinstance(content, list) else [content])]
    if item.get("role") == "assistant":
        yield from spoken(Author.ASSISTANT, map(without_injected, texts))
    elif item.get("role") == "user":
        yield from reports_in(texts)
        yield from spoken(Author.PERSON, () if has_events else map(typed_part, texts))


def _tool_item(item: Record, calls: OpenCalls) -> Iterator[Turn]:
    kind = item.get("type")
    if kind in ("function_call", "custom_tool_call"):
        calls.open(item.get("call_id"), Call.of(item.get("name"), item.get("arguments") or item.get("input")))
    elif kind == "local_shell_call":
        calls.open(item.get("call_id"), Call.of("shell", item.get("action")))
    elif kind == "web_search_call":
        yield from result_turns(Call.of("web_search", item.get("action")), "")
    elif kind in ("function_call_output", "custom_tool_call_output"):
        output = item.get("output")
        text = text_of(output) or (json.dumps(output, ensure_ascii=False) if output else "")
        yield from result_turns(calls.close(item.get("call_id")), text)


def _transcripts(disk: Disk) -> list[Path]:
    rollouts = disk.glob(disk.home(".codex", "CODEX_HOME"), "sessions/**/rollout-*.jsonl")
    return [path for path in rollouts if disk.is_ours(working_directory(disk.first_records(path)))]


_PROMPT_EVENT = "UserPromptSubmit"
_SHELL_EVENT = "PreToolUse"


def _settings(disk: Disk, launch: Launch) -> list[SettingsFile]:
    """Its rules see only a command's first words. They stay for when nobody has approved the hooks."""
    hooks = [*settings.session_hooks(launch, _PROMPT_EVENT), settings.shell_hook(launch, _SHELL_EVENT, "Bash")]
    server = SettingsEntry(("mcp_servers", "memtend"), launch.server())
    patterns = (json.dumps(["memtend", group]) for group in COMMAND_GROUPS)
    rules = [SettingsEntry((), f'prefix_rule(pattern = {pattern}, decision = "prompt")') for pattern in patterns]
    return [
        SettingsFile(disk.root / ".codex/hooks.json", f"{settings.HOOKS}, {settings.REFUSE}", hooks),
        SettingsFile(disk.root / ".codex/config.toml", settings.SERVER, [server]),
        SettingsFile(disk.root / ".codex/rules/memtend.rules", settings.ASK, rules),
    ]


def _shell_answer(command: str) -> dict[str, object]:
    """A hook of its can refuse, but cannot ask."""
    refusal = {"hookEventName": _SHELL_EVENT, "permissionDecision": "deny", "permissionDecisionReason": REFUSAL}
    return {"hookSpecificOutput": refusal} if is_persons_command(command) else {}


_MEMORY = StoreKind(
    "codex",
    "Codex memory",
    "agents",
    "codex/imported",
    places=(".codex/memories",),
    machine_wide=lambda disk: [disk.home(".codex", "CODEX_HOME") / "memories"],
)
_WIRING = Wiring(
    _settings,
    "Trust this project, then approve the hooks in /hooks: until then it skips them without a word.",
    settings.start_answer,
    _shell_answer,
    prompt_event=_PROMPT_EVENT,
)
AGENT = Agent((_MEMORY,), _WIRING, TranscriptFormat("Codex", "codex", recognises, read), _transcripts)
