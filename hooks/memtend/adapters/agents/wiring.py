"""For each agent: which settings files get which entries."""

import json
import os
import shlex
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from memtend.adapters.agents.entries import EntryPosition, SettingsEntry, SettingsFormat
from memtend.adapters.agents.hooks import PERSONS_COMMANDS
from memtend.adapters.agents.json_settings import JsonSettings
from memtend.adapters.agents.text_settings import OwnFile, TomlSettings, YamlSettings

START_SECONDS = 30  # a first boot builds the index
END_SECONDS = 3  # the most that Codex allows
_HOOKS = "start and end hooks"
_SERVER = "MCP server"
_ASK = "asks before approve"


@dataclass(frozen=True, slots=True)
class Launch:
    """How an agent starts memtend. `instance` is set when it would not be found unaided."""

    agent: str
    program: tuple[str, ...]
    instance: str | None = None

    def hook(self, event: str) -> str:
        words = [*self.program, "hook", event, self.agent, *self._instance_flag()]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)

    def server_words(self) -> list[str]:
        return [*self.program, "mcp", "--agent", self.agent, *self._instance_flag()]

    def server(self) -> dict[str, object]:
        command, *args = self.server_words()
        return {"command": command, "args": args}

    def _instance_flag(self) -> list[str]:
        return ["--instance", self.instance] if self.instance else []


@dataclass(frozen=True, slots=True)
class SettingsFile:
    path: Path
    format: SettingsFormat
    entries: tuple[SettingsEntry, ...]
    purpose: str


@dataclass(frozen=True, slots=True)
class Agent:
    title: str
    files: Callable[[Path, Launch], list[SettingsFile]]
    next_step: str
    per_repository: bool = True


def _session_hooks(launch: Launch, ticks_per_second: int = 1) -> list[SettingsEntry]:
    events = (("SessionStart", "start", START_SECONDS), ("SessionEnd", "end", END_SECONDS))
    entries = []
    for name, event, seconds in events:
        timeout = seconds * ticks_per_second
        hook = {"type": "command", "command": launch.hook(event), "timeout": timeout}
        entries.append(SettingsEntry(("hooks", name), {"hooks": [hook]}, EntryPosition.LIST_ITEM))
    return entries


def _json(path: Path, purpose: str, *entries: SettingsEntry) -> SettingsFile:
    return SettingsFile(path, JsonSettings(), entries, purpose)


def _stdio_server(path: Path, launch: Launch) -> SettingsFile:
    entry = SettingsEntry(("mcpServers", "memtend"), {"type": "stdio", **launch.server()})
    return _json(path, _SERVER, entry)


def _claude(root: Path, launch: Launch) -> list[SettingsFile]:
    ask = [
        SettingsEntry(("permissions", "ask"), rule, EntryPosition.LIST_ITEM)
        for name in PERSONS_COMMANDS
        for rule in (f"Bash(memtend {name}:*)", f"Bash(*memtend {name} *)")
    ]
    return [
        _json(root / ".claude/settings.json", f"{_HOOKS}, {_ASK}", *_session_hooks(launch), *ask),
        _stdio_server(root / ".mcp.json", launch),
    ]


def _codex(root: Path, launch: Launch) -> list[SettingsFile]:
    server = SettingsEntry(("mcp_servers", "memtend"), launch.server())
    pattern = json.dumps(["memtend", PERSONS_COMMANDS])
    rule = SettingsEntry((), f'prefix_rule(pattern = {pattern}, decision = "prompt")')
    return [
        _json(root / ".codex/hooks.json", _HOOKS, *_session_hooks(launch)),
        SettingsFile(root / ".codex/config.toml", TomlSettings(), (server,), _SERVER),
        SettingsFile(root / ".codex/rules/memtend.rules", OwnFile(), (rule,), _ASK),
    ]


def _gemini(root: Path, launch: Launch) -> list[SettingsFile]:
    ask = [
        SettingsEntry(("tools", "confirmationRequired"), f"run_shell_command(memtend {name})", EntryPosition.LIST_ITEM)
        for name in PERSONS_COMMANDS
    ]
    hooks = _session_hooks(launch, ticks_per_second=1000)
    server = SettingsEntry(("mcpServers", "memtend"), launch.server())
    purpose = f"{_HOOKS}, {_SERVER}, {_ASK}"
    return [_json(root / ".gemini/settings.json", purpose, *hooks, server, *ask)]


def _cursor(root: Path, launch: Launch) -> list[SettingsFile]:
    matcher = f"memtend.*({'|'.join(PERSONS_COMMANDS)})"
    hooks = {
        "sessionStart": {"command": launch.hook("start"), "timeout": START_SECONDS},
        "sessionEnd": {"command": launch.hook("end"), "timeout": END_SECONDS},
        "beforeShellExecution": {"command": launch.hook("shell"), "matcher": matcher},
    }
    entries = [SettingsEntry(("hooks", name), hook, EntryPosition.LIST_ITEM) for name, hook in hooks.items()]
    version = SettingsEntry(("version",), 1, EntryPosition.DEFAULT)
    return [
        _json(root / ".cursor/hooks.json", f"{_HOOKS}, {_ASK}", version, *entries),
        _stdio_server(root / ".cursor/mcp.json", launch),
    ]


def _opencode_family(root: Path, launch: Launch) -> list[SettingsFile]:
    """Kilo is built on OpenCode, and names the same file after itself."""
    name = launch.agent
    choices = [folder / f"{name}.{suffix}" for folder in (root, root / f".{name}") for suffix in ("json", "jsonc")]
    path = next((choice for choice in choices if choice.exists()), choices[0])
    server = {"type": "local", "command": launch.server_words()}
    return [_json(path, _SERVER, SettingsEntry(("mcp", "memtend"), server))]


def _hermes(_root: Path, launch: Launch) -> list[SettingsFile]:
    home = Path(os.environ.get("HERMES_HOME") or Path.home() / ".hermes")
    server = SettingsEntry(("mcp_servers", "memtend"), launch.server())
    return [SettingsFile(home / "config.yaml", YamlSettings(), (server,), _SERVER)]


_CALL_BOOT = "It has no start hook: tell it in AGENTS.md to call memtend's boot tool first."
AGENTS = {
    "claude": Agent("Claude Code", _claude, "Start a new session and allow the memtend server."),
    "codex": Agent("Codex", _codex, "Trust this project, then approve the two hooks in /hooks."),
    "gemini": Agent("Gemini CLI", _gemini, "Start a new session; it warns once about new hooks."),
    "cursor": Agent("Cursor", _cursor, "Trust this workspace and start a new conversation."),
    "kilo": Agent("Kilo", _opencode_family, _CALL_BOOT),
    "opencode": Agent("OpenCode", _opencode_family, _CALL_BOOT),
    "hermes": Agent("Hermes", _hermes, _CALL_BOOT, per_repository=False),
}
