"""Cline's memory bank, which other agents have taken up."""

from memtend.agents.agent import Agent, StoreKind

_BANK = StoreKind(
    "memory_bank",
    "memory bank",
    "project",
    "imported/memory-bank",
    places=("memory-bank",),
    in_project=("memory-bank", "docs/memory-bank", "cline_docs", ".kilocode/rules/memory-bank"),
    looks_like=lambda disk, folder: disk.has(folder, "projectbrief.md", "activeContext.md"),
    sureness=2,
)
AGENT = Agent((_BANK,))
