"""OpenClaw. A workspace is also where its agent works, so most of it is not memory."""

from pathlib import Path

from memtend.agents.agent import Agent, Disk, StoreKind


def _is_workspace(disk: Disk, folder: Path) -> bool:
    has_persona = disk.has(folder, "SOUL.md", "IDENTITY.md", "HEARTBEAT.md")
    has_notes = disk.has(folder, "memory/[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*.md")
    return (has_persona or has_notes) and (disk.has(folder, "MEMORY.md", "USER.md") or (has_persona and has_notes))


_WORKSPACE = StoreKind(
    "openclaw",
    "OpenClaw workspace",
    "agents",
    "openclaw/imported",
    places=(".openclaw/workspace",),
    in_project=(".",),
    machine_wide=lambda disk: [disk.home() / ".openclaw/workspace"],
    looks_like=_is_workspace,
    sureness=5,
    must_look_like=True,
    only=("MEMORY.md", "USER.md", "AGENTS.md", "SOUL.md", "TOOLS.md", "IDENTITY.md", "HEARTBEAT.md", "BOOTSTRAP.md"),
    episodes="memory",
    has_persona=True,
)
AGENT = Agent((_WORKSPACE,))
