"""basic-memory."""

from memtend.agents.agent import Agent, StoreKind

_NAME = "basic-memory"
_NOTES = StoreKind(
    "basic_memory",
    f"{_NAME} notes",
    "shared",
    f"imported/{_NAME}",
    (_NAME,),
    machine_wide=lambda disk: [disk.home() / _NAME],
)
AGENT = Agent((_NOTES,))
