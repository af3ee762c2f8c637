"""GitHub Copilot. Its command line, its cloud agent and VS Code share the hooks, but not the file for MCP servers."""

from memtend.agents import settings
from memtend.agents.agent import Agent, Disk, Wiring
from memtend.agents.settings import EntryPosition, Launch, SettingsEntry, SettingsFile
from memtend.agents.transcripts.turns import Record

_HOOKS = ".github/hooks/memtend.json"


def _settings(disk: Disk, launch: Launch) -> list[SettingsFile]:
    """There is no end hook, as `extract` does not read its transcripts."""
    start = {"type": "command", "command": launch.hook("start"), "timeoutSec": settings.START_SECONDS}
    hooks = [
        SettingsEntry(("version",), 1, EntryPosition.DEFAULT),
        SettingsEntry(("hooks", "sessionStart"), start, EntryPosition.LIST_ITEM),
    ]
    in_editor = SettingsEntry(("servers", "memtend"), {"type": "stdio", **launch.server()})
    return [
        SettingsFile(disk.root / _HOOKS, "start hook", hooks),
        settings.stdio_server(disk.root / ".github/mcp.json", launch),
        SettingsFile(disk.root / ".vscode/mcp.json", f"{settings.SERVER} in VS Code", [in_editor]),
    ]


def _start_answer(text: str) -> dict[str, object]:
    """The command line reads the first key, and VS Code the second."""
    return {"additionalContext": text, **settings.start_answer(text)}


def _repeats_hook_of(disk: Disk, agent: str, given: Record) -> bool:
    """It runs Claude Code's hooks as well as its own. Claude Code itself always names a transcript."""
    is_sender = "timestamp" in given and "transcript_path" not in given
    return agent == "claude" and is_sender and b" hook start copilot" in disk.read(disk.root / _HOOKS)


_NEXT_STEP = "Commit these, and run `memtend publish` for its cloud agent. Nothing holds it back from `approve`."
AGENT = Agent(wiring=Wiring(_settings, _NEXT_STEP, _start_answer, repeats_hook_of=_repeats_hook_of))
