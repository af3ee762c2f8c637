"""The hooks do not repeat what a session has from the block."""

import json

import pytest

from tests.support.repo import TODAY

PROJECT = "memory/project/project.md"
FACT = "Firing logs are kept in the ember bucket"
HUNCH = "The glaze service probably retries twice"
FACTS = f"- {FACT} (observed, {TODAY})\n- {HUNCH} (inferred, {TODAY})\n"


def publish(repo, files):
    repo.commit({PROJECT: FACTS, "../AGENTS.md": "# Kiln\n", "../web/app.js": "", **files})
    repo.run("publish", "--today", TODAY)


def hook(repo, event, agent, folder="", **fields):
    sent = {"cwd": str(repo.root / folder), "session_id": "s", **fields}
    return repo.run("hook", event, agent, stdin=json.dumps(sent)).stdout


def test_the_start_hook_gives_only_what_the_block_lacks_and_boot_gives_all(repo):
    publish(repo, {})
    for agent in ("claude", "codex", "cursor", "copilot"):
        given = hook(repo, "start", agent)
        assert FACT not in given and HUNCH in given and "Left out" not in given
    assert FACT in repo.boot()


def test_an_agent_that_does_not_load_the_block_still_gets_it_all(repo):
    publish(repo, {"../CLAUDE.md": "@AGENTS.md\n"})
    assert FACT in hook(repo, "start", "gemini")
    assert FACT not in hook(repo, "start", "claude")
    assert FACT in hook(repo, "start", "claude", "web"), "it follows no import from above where it starts"


@pytest.mark.parametrize("spoil", [lambda text: text.split("<!-- memtend:end")[0], lambda text: "x\n" * 20_000 + text])
def test_a_block_that_is_broken_or_past_where_the_agent_stops_does_not_count(repo, spoil):
    publish(repo, {})
    repo.write("../AGENTS.md", spoil(repo.read("../AGENTS.md")))
    assert FACT in hook(repo, "start", "codex")


def test_a_bullet_comes_again_with_one_under_it_that_the_block_lacks(repo):
    publish(repo, {PROJECT: FACTS.replace("\n- ", "\n  - ")})
    assert f"- {FACT}\\n  - {HUNCH}" in hook(repo, "start", "codex")


def test_the_prompt_hook_does_not_bring_a_line_of_the_block(repo):
    publish(repo, {})
    hook(repo, "start", "claude")
    assert FACT not in hook(repo, "prompt", "claude", prompt="Where are the firing logs kept, in which bucket?")
