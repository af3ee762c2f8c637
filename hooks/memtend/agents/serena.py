"""Serena."""

from memtend.agents.agent import Agent, StoreKind

_OWN, _GLOBAL = ".serena/memories", ".serena/memories/global"
_PROJECT = StoreKind("serena", "Serena memories", "project", "imported/serena", (_OWN,), in_project=(_OWN,))
_SHARED = StoreKind(
    "serena_global",
    "Serena global memories",
    "shared",
    "imported/serena",
    (_GLOBAL,),
    machine_wide=lambda disk: [disk.home() / _GLOBAL],
)
AGENT = Agent((_PROJECT, _SHARED))
