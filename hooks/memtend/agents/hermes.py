"""Hermes. Its settings and its memory are the machine's, not a repository's."""

from pathlib import Path

from memtend.agents.agent import Agent, Disk, StoreKind, Wiring
from memtend.agents.settings import SERVER, Launch, SettingsEntry, SettingsFile


def _settings(disk: Disk, launch: Launch) -> list[SettingsFile]:
    server = SettingsEntry(("mcp_servers", "memtend"), launch.server())
    return [SettingsFile(disk.home(".hermes", "HERMES_HOME") / "config.yaml", SERVER, [server])]


def _is_memory(disk: Disk, folder: Path) -> bool:
    return disk.has(folder, "USER.md") or (folder.name == "memories" and disk.has(folder, "MEMORY.md"))


_MEMORY = StoreKind(
    "hermes",
    "Hermes memory",
    "agents",
    "hermes/imported",
    places=(".hermes/memories",),
    in_project=("memories",),
    machine_wide=lambda disk: [disk.home(".hermes", "HERMES_HOME") / "memories"],
    looks_like=_is_memory,
    sureness=4,
    must_look_like=True,
    has_persona=True,
    has_bare_entries=True,
)
AGENT = Agent((_MEMORY,), Wiring(_settings, per_repository=False))
