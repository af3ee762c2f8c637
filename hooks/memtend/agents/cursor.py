"""Cursor. Its transcripts are plain chat logs."""

from pathlib import Path

from memtend.agents import settings
from memtend.agents.agent import Agent, Disk, Wiring
from memtend.agents.guard import PERSONS_COMMANDS, is_persons_command
from memtend.agents.settings import EntryPosition, Launch, SettingsEntry, SettingsFile
from memtend.agents.transcripts.turns import Record, folder_name


def _settings(disk: Disk, launch: Launch) -> list[SettingsFile]:
    matcher = f"memtend.*({'|'.join(PERSONS_COMMANDS)})"
    hooks = {
        "sessionStart": {"command": launch.hook("start"), "timeout": settings.START_SECONDS},
        "sessionEnd": {"command": launch.hook("end"), "timeout": settings.END_SECONDS},
        "beforeShellExecution": {"command": launch.hook("shell"), "matcher": matcher},
    }
    entries = [SettingsEntry(("hooks", name), hook, EntryPosition.LIST_ITEM) for name, hook in hooks.items()]
    version = SettingsEntry(("version",), 1, EntryPosition.DEFAULT)
    return [
        SettingsFile(disk.root / ".cursor/hooks.json", f"{settings.HOOKS}, {settings.ASK}", [version, *entries]),
        settings.stdio_server(disk.root / ".cursor/mcp.json", launch),
    ]


def _shell_answer(command: str) -> dict[str, object]:
    """Its settings have no "ask" list, so a hook asks. On other commands it has no opinion."""
    if not is_persons_command(command):
        return {}
    return {"permission": "ask", "user_message": "The agent wants to make a memtend decision that is yours to make."}


def _repeats_hook_of(disk: Disk, agent: str, given: Record) -> bool:
    """It runs Claude Code's hooks as well as its own."""
    is_sender = "cursor_version" in given or "workspace_roots" in given
    return agent == "claude" and is_sender and b" hook start cursor" in disk.read(disk.root / ".cursor/hooks.json")


def _transcripts(disk: Disk) -> list[Path]:
    folder = disk.home(".cursor/projects") / folder_name(disk.root).strip("-") / "agent-transcripts"
    return [*disk.glob(folder, "*.jsonl"), *disk.glob(folder, "*/*.jsonl")]


_NEXT_STEP = "Trust this workspace and start a new conversation."
_WIRING = Wiring(_settings, _NEXT_STEP, lambda text: {"additional_context": text}, _shell_answer, _repeats_hook_of)
AGENT = Agent(wiring=_WIRING, transcripts=_transcripts)
