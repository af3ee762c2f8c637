"""Kilo. It is built on OpenCode, and names the same settings and sessions after itself."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from memtend.agents import opencode
from memtend.agents.agent import Agent, Disk, StoreKind

_FILES = ("project.md", "environment.md", "corrections.md")


def _memory_at_home(disk: Disk) -> Iterator[Path]:
    digest = hashlib.sha1(bytes(disk.main_checkout), usedforsecurity=False).hexdigest()[:12]
    for parent in (disk.home() / ".kilo/memory", disk.home(".local/share", "XDG_DATA_HOME") / "kilo/memory"):
        yield from disk.glob(parent, f"*-{digest}")


def _is_memory(disk: Disk, folder: Path) -> bool:
    return disk.has(folder, "index.kmem") or sum(disk.has(folder, name) for name in _FILES) > 1


_MEMORY = StoreKind(
    "kilo",
    "Kilo memory",
    "project",
    "imported/kilo",
    places=(".kilo/memory/*",),
    in_project=(".kilo/memory",),
    at_home=_memory_at_home,
    looks_like=_is_memory,
    sureness=3,
    episodes="sessions",
    joins_ours=_FILES,
)
AGENT = Agent((_MEMORY,), opencode.AGENT.wiring, opencode.AGENT.format, lambda disk: opencode.sessions(disk, "kilo"))
