import pytest

from memtend.agents.agent import agents
from memtend.agents.agent_files import load_limits


@pytest.mark.parametrize(
    ("path", "titles"),
    [
        ("notes/MEMORY.md", {"Claude Code"}),
        ("memories/MEMORY.md", {"Hermes"}),
        (".codex/memories/MEMORY.md", set()),
        (".openclaw/workspace/MEMORY.md", {"OpenClaw"}),
        ("bot/MEMORY.md", {"OpenClaw"}),
    ],
)
def test_a_name_that_agents_share_gets_the_limits_of_its_own_agent(path, titles):
    assert {limit.agent for limit in load_limits(path, {"bot/SOUL.md"})} == titles


def test_the_kinds_of_store_keep_their_names_in_json():
    released = (
        "claude claude_agent codex gemini kilo memory_bank serena serena_global hermes openclaw letta basic_memory"
    )
    assert set(released.split()) <= {kind.name for agent in agents().values() for kind in agent.stores}
