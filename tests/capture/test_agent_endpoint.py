"""`api: agent`, with a stand-in program that fails in each way. tests/e2e/test_agents.py runs the real ones."""

import json
import os
import shutil
import time

import pytest

from tests.support.repo import TODAY
from tests.support.samples import fact
from tests.support.scripted_model import configure
from tests.support.transcripts import reasons, session, values

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in is a shell script")

CLAUDE = {"api": "agent", "agent": "claude"}
VALKEY = fact("cache", "The cache is Valkey")


def install(repo, script, name="claude"):
    program = repo.home / "bin" / name
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)


def answering(*operations, tokens=100):
    result = {"result": json.dumps({"operations": operations}), "usage": {"input_tokens": tokens}}
    return f"cat > ~/prompt; env > ~/env; cat <<'END'\n{json.dumps(result)}\nEND"


def extract(repo, said="By the way the cache is Valkey"):
    return repo.json("extract", session(repo, said), "--today", TODAY)


@pytest.fixture(autouse=True)
def no_installed_agent(repo):
    """PATH holds only what the stand-ins need, so that no test can start an agent of this machine."""
    tools = repo.home / "bin"
    tools.mkdir()
    for name in ("git", "cat", "env", "sleep", "touch"):
        (tools / name).symlink_to(shutil.which(name))
    repo.env["PATH"] = str(tools)


def test_it_is_not_started_until_it_is_trusted(repo):
    configure(repo, trusted=False, mine=CLAUDE)
    install(repo, answering(VALKEY))
    assert "memtend trust mine" in extract(repo)["warnings"][0] and not (repo.home / "prompt").exists()
    assert "200,000 tokens a day" in repo.run("trust", "mine", "--yes").stdout
    assert values(extract(repo)) == ["The cache is Valkey"]


def test_trust_in_one_agent_is_not_trust_in_another(repo):
    configure(repo, mine=CLAUDE)
    configure(repo, trusted=False, mine=CLAUDE | {"agent": "codex"})
    assert "not trusted" in extract(repo)["warnings"][0]


def test_it_runs_outside_the_repository_and_off_the_record(repo):
    configure(repo, mine=CLAUDE)
    install(repo, answering(VALKEY))
    repo.env["CLAUDE_PROJECT_DIR"] = str(repo.root)
    extract(repo)
    variables = (repo.home / "env").read_text()
    assert "MEMTEND_CAPTURE=0\n" in variables and str(repo.root) not in variables


def test_what_it_makes_up_is_not_saved(repo):
    configure(repo, mine=CLAUDE)
    install(repo, answering(fact("queue", "The queue runs on Beanstalk")))
    assert reasons(extract(repo)) == ["unsupported"]


def test_it_has_a_quota_that_another_model_does_not_renew(repo):
    configure(repo, mine=CLAUDE)
    install(repo, answering(VALKEY, tokens=199_900))
    extract(repo)
    configure(repo, mine=CLAUDE | {"model": "other"})
    assert reasons(extract(repo, "And the queue is Beanstalk")) == ["quota_guard"]


@pytest.mark.parametrize(
    ("script", "why"),
    [
        (None, "`claude` is not on PATH"),
        ("""echo '{"is_error": true, "result": "Not logged in"}'; exit 1""", "claude auth login"),
        ("""echo '{"is_error": true, "result": "You have hit your weekly limit"}'; exit 1""", "at its limit"),
        ("echo 'error: unknown option' >&2; echo 'See the help' >&2; exit 2", "unknown option"),
        ("kill -9 $$", "exit code -9"),
        ("""echo '{"result": "Happy to help!"}'""", "did not answer with the JSON"),
        (r"printf '\377\000[['", "did not answer with the JSON"),
        ("true", "did not answer with the JSON"),
    ],
)
def test_a_failure_leaves_the_transcript_pending_with_one_line_on_why(repo, script, why):
    configure(repo, mine=CLAUDE)
    if script:
        install(repo, script)
    failed = extract(repo)
    (warning,) = failed["warnings"]
    assert why in warning and "\n" not in warning and failed["transcripts"][0]["pending"]
    assert repo.git("status", "--porcelain") == ""
    install(repo, answering(VALKEY))
    assert values(repo.json("extract", repo.root.parent / "session.jsonl")) == ["The cache is Valkey"]


@pytest.mark.heavy
def test_a_slow_one_is_ended_with_its_children(repo):
    configure(repo, mine=CLAUDE | {"timeout_seconds": 1})
    install(repo, "(sleep 2; touch ~/survived) & sleep 60")
    failed = extract(repo)
    assert "within 1 s" in failed["warnings"][0] and failed["transcripts"][0]["pending"]
    time.sleep(2)
    assert not (repo.home / "survived").exists()


def test_a_codex_that_cannot_list_its_tools_is_not_asked(repo):
    configure(repo, mine=CLAUDE | {"agent": "codex"})
    install(repo, '[ "$1" != exec ] || touch ~/asked', name="codex")
    assert "could not switch off the tools" in extract(repo)["warnings"][0] and not (repo.home / "asked").exists()


@pytest.mark.parametrize(
    ("endpoint", "key"),
    [
        (CLAUDE | {"agent": "./evil.sh"}, "agent"),
        ({"api": "agent"}, "agent"),
        ({"agent": "claude"}, "agent"),
        (CLAUDE | {"model": "--tools=default"}, "model"),
        (CLAUDE | {"url": "http://127.0.0.1:1"}, "url"),
        (CLAUDE | {"roles": ["embed"]}, "roles"),
        ({"model": "small"}, "url"),
    ],
)
def test_settings_that_do_not_go_together_are_named(repo, endpoint, key):
    configure(repo, trusted=False, mine=endpoint)
    assert f"llm.endpoints.mine.{key}`" in repo.run("trust", "mine", "--yes", ok=(2,)).stderr
