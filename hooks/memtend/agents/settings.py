"""The entries that `connect` puts into a settings file, and the formats that can hold them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any, Protocol

START_SECONDS = 30  # a first boot builds the index
PROMPT_SECONDS = 10
END_SECONDS = 3  # the most that Codex allows
HOOKS = "session hooks"
SERVER = "MCP server"
ASK = "asks before approve"
REFUSE = "refuses approve"
IN_SUBFOLDERS = "for sessions that start in a subfolder"


class EntryPosition(Enum):
    """How an entry sits under its keys."""

    VALUE = auto()
    LIST_ITEM = auto()
    DEFAULT = auto()  # set only when missing, and removed only when nothing else is left


class Reach(Enum):
    """Whom a settings file serves."""

    TEAM = auto()
    CLONE = auto()  # in the repository, but kept out of git
    MACHINE = auto()  # shared by the connected repositories, so it is cleared with the last


@dataclass(frozen=True, slots=True)
class SettingsEntry:
    keys: tuple[str, ...]
    value: Any
    place: EntryPosition = EntryPosition.VALUE


@dataclass(frozen=True, slots=True)
class SettingsFile:
    path: Path  # its suffix tells the format
    purpose: str
    entries: Sequence[SettingsEntry]
    outdated: Sequence[SettingsEntry] = ()  # what an earlier `connect` may have written
    reach: Reach = Reach.TEAM


@dataclass(frozen=True, slots=True)
class Launch:
    """How an agent starts memtend. `instance` is set when it would not be found unaided."""

    agent: str
    program: tuple[str, ...]
    instance: str | None
    join: Callable[[list[str]], str]  # for this machine's shell
    is_machine_wide: bool = False

    def hook(self, event: str) -> str:
        flags = ["--subfolder"] if self.is_machine_wide else self._instance_flag()
        return self.join([*self.program, "hook", event, self.agent, *flags])

    def server_words(self) -> list[str]:
        return [*self.program, "mcp", "--agent", self.agent, *self._instance_flag()]

    def server(self) -> dict[str, object]:
        command, *args = self.server_words()
        return {"command": command, "args": args}

    def _instance_flag(self) -> list[str]:
        return ["--instance", self.instance] if self.instance else []


class UnreadableSettingsError(Exception):
    """The text cannot be merged into; the caller knows the file and words the remedy."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line


class SettingsFormat(Protocol):
    """A settings syntax. Both edits leave the rest of the text as it is."""

    def load(self, text: str) -> Any: ...

    def add(self, text: str, entries: Sequence[SettingsEntry]) -> str: ...

    def remove(self, text: str, entries: Sequence[SettingsEntry], keep: Collection[str]) -> str:
        """Sections left empty go too, except those whose dotted name is in `keep`."""


def dotted(keys: Sequence[str]) -> str:
    return ".".join(keys)


def present_sections(settings: Any, entries: Sequence[SettingsEntry]) -> set[str]:
    """The dotted names along the entries' keys that these settings already have."""
    found = set()
    for entry in entries:
        section = settings
        for depth, key in enumerate(entry.keys, start=1):
            if not isinstance(section, dict) or key not in section:
                break
            section = section[key]
            found.add(dotted(entry.keys[:depth]))
    return found


def session_hooks(launch: Launch, prompt_event: str, ticks_per_second: int = 1) -> list[SettingsEntry]:
    entries = []
    events = (
        ("SessionStart", "start", START_SECONDS),
        (prompt_event, "prompt", PROMPT_SECONDS),
        ("SessionEnd", "end", END_SECONDS),
    )
    for name, event, seconds in events:
        hook = {"type": "command", "command": launch.hook(event), "timeout": seconds * ticks_per_second}
        entries.append(SettingsEntry(("hooks", name), {"hooks": [hook]}, EntryPosition.LIST_ITEM))
    return entries


def shell_hook(launch: Launch, event: str, tool: str) -> SettingsEntry:
    hook = {"type": "command", "command": launch.hook("shell")}
    return SettingsEntry(("hooks", event), {"matcher": tool, "hooks": [hook]}, EntryPosition.LIST_ITEM)


def start_answer(text: str) -> dict[str, object]:
    return context_answer("SessionStart", text)


def context_answer(event: str, text: str) -> dict[str, object]:
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def stdio_server(path: Path, launch: Launch) -> SettingsFile:
    return SettingsFile(path, SERVER, [SettingsEntry(("mcpServers", "memtend"), {"type": "stdio", **launch.server()})])
