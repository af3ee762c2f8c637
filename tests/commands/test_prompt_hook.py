import json

import pytest

from memtend.agents.transcripts.injected import without_injected

PROJECT = "memory/project/project.md"
RETRIES = "Why are the webhook retries so slow?"


@pytest.fixture
def full(repo):
    """More than a boot holds."""
    filler = "".join(f"- Shelf {n} holds the ware of batch {n} (confirmed, 2026-06-05)\n" for n in range(300))
    old = "".join(
        f"- Webhook retries to region {n} back off for nine minutes (observed, 2026-01-05)\n" for n in range(5)
    )
    repo.commit({PROJECT: f"## Facts\n{old}{filler}- Glaze recipes live in Oslo (confirmed, 2026-06-06)\n"})
    return repo


def sent(repo, event, agent="claude", **fields):
    fields = {"session_id": "s", "cwd": str(repo.instance / "memory")} | fields
    return json.loads(repo.run("hook", event, agent, stdin=json.dumps(fields)).stdout).get("hookSpecificOutput", {})


def added(repo, prompt, **fields):
    return sent(repo, "prompt", prompt=prompt, **fields).get("additionalContext", "")


def test_three_facts_at_most_and_each_once_until_the_session_starts_anew(full):
    sent(full, "start")
    assert [added(full, RETRIES).count("nine minutes") for _ in range(3)] == [3, 2, 0]
    assert added(full, RETRIES, session_id="another")
    sent(full, "start", source="compact")
    assert without_injected(f"Go on\n{(text := added(full, RETRIES))}") == "Go on" and "nine minutes" in text


def test_what_boot_gave_is_not_repeated_but_what_was_learnt_since_is_given(full):
    assert not added(full, "Where do glaze recipes live?", session_id="never started")
    sent(full, "start")
    assert not added(full, "Where do glaze recipes live?")
    full.run("remember", "Firing logs are kept in the ember bucket")
    assert "ember bucket" in added(full, "Fetch the firing logs")


@pytest.mark.parametrize("prompt", ["Thanks, go on", "Give me ten minutes", "Put the book on a shelf", "", None, 7])
def test_a_prompt_that_matches_nothing_well_gets_nothing(full, prompt):
    assert sent(full, "prompt", prompt=prompt) == {}


def test_what_boot_would_never_give_is_not_given_here(full):
    sent(full, "start")
    full.append(PROJECT, "- Kiln permits come by post (observed, 2026-01-05, source: https://example.test)\n")
    full.append(PROJECT, "- Kiln permits are free until 2026-02-01 (observed, 2026-01-05)\n")
    full.write("memory/agents/hermes/lessons.md", "- Kiln permits are slow\n")
    assert not added(full, "kiln permits")


@pytest.mark.parametrize(
    ("agent", "file", "event"),
    [
        ("claude", ".claude/settings.json", "UserPromptSubmit"),
        ("codex", ".codex/hooks.json", "UserPromptSubmit"),
        ("gemini", ".gemini/settings.json", "BeforeAgent"),
    ],
)
def test_connect_wires_each_agents_own_event(full, agent, file, event):
    full.run("connect", agent)
    assert f"hook prompt {agent}" in json.loads(full.read(f"../{file}"))["hooks"][event][0]["hooks"][0]["command"]
    assert sent(full, "prompt", agent, prompt=RETRIES)["hookEventName"] == event


def test_an_index_line_that_only_lists_titles_is_not_given(full):
    titles = "- [Push hangs](push.md) · [Credential helper](helper.md)\n"
    full.commit({"memory/project/imported/claude/MEMORY.md": titles})
    assert not added(full, "The push hangs in the credential helper")
