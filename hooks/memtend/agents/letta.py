"""Letta."""

from memtend.agents.agent import Agent, StoreKind

_MEMORY = StoreKind(
    "letta",
    "Letta memory",
    "agents",
    "letta/imported/{name}",
    places=(".letta/agents/*/memory",),
    machine_wide=lambda disk: disk.glob(disk.home(), ".letta/agents/*/memory"),
    looks_like=lambda disk, folder: disk.has(folder, "system/*.md"),
    sureness=1,
    name_of=lambda folder: folder.parent.name if folder.name == "memory" else folder.name,
    skills="skills",
)
AGENT = Agent((_MEMORY,))
