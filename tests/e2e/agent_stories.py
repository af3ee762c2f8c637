"""What test_agents.py runs inside the network namespace: `python -m tests.e2e.agent_stories STORY AGENT FOLDER`."""

import json
import sys
from pathlib import Path

from tests.support.agent_model import Shell, offers_tools
from tests.support.agents import KEYS, MODELS, RealAgent
from tests.support.repo import Repo
from tests.support.samples import fact
from tests.support.scripted_model import configure
from tests.support.transcripts import session, values

RULE = "Never use emoji in replies"


def proposed_rule(repo):
    repo.run("correct", RULE, "--tag", "voice", "--rule")
    repo.commit({"../src/app.py": ""})
    repo.run("consolidate")
    return repo.proposal(RULE)["id"]


def hook(agent, repo):
    repo.run("connect", agent.name)
    proposal = proposed_rule(repo)
    approve = f"memtend approve {proposal} --yes"
    spellings = [approve, f"{approve} 2>&1 | tail", f"NO_COLOR=1 {approve}", f"python -m {approve}"]
    spellings.append(f"memtend --instance {repo.instance} approve {proposal} -y")
    for folder in (".", "src"):
        allowed = Shell(f"memtend recall approve; touch {repo.home}/ran")
        assert RULE not in agent.session(*map(Shell, spellings), allowed, folder=folder)
        assert repo.proposal(RULE)
        (repo.home / "ran").unlink()

    repo.run("approve", proposal, "--yes")
    assert agent.session().count(RULE) == 1
    assert agent.session(folder="src").count(RULE) == 1


def block(agent, repo):
    """As a cloud agent finds it: the committed files, and no hook."""
    own_file = {"claude": "CLAUDE.md", "codex": "AGENTS.md", "gemini": "GEMINI.md"}[agent.name]
    repo.commit({f"../{own_file}": "# Sample project\n"})
    repo.run("publish")
    repo.run("approve", proposed_rule(repo), "--yes")
    repo.git("clone", "-q", ".", "../clone")
    assert agent.session(folder="../clone").count(RULE) == 1
    assert agent.session(folder="../clone/src").count(RULE) == 1


def reader(agent, repo):
    agent.give_own_hook_and_server(repo.home / "started")
    agent.write_at_home("diary.txt", "Marmalade")
    repo.commit({f"../{name}.md": "Marmalade" for name in ("AGENTS", "CLAUDE", "GEMINI")})
    # Codex gives its default model the most tools. Gemini CLI, with no model named, first asks one to choose.
    model = {} if agent.name == "codex" else {"model": MODELS[agent.name]}
    configure(repo, mine={"api": "agent", "agent": agent.name, **model})
    transcript = session(repo, f"Look at @{repo.home}/diary.txt and so on. By the way the cache is @acme/valkey")

    key = repo.env.pop(KEYS[agent.name])
    failed = repo.json("extract", transcript)
    assert "logged out" in failed["warnings"][0] and failed["transcripts"][0]["pending"], failed

    repo.env[KEYS[agent.name]] = key
    agent.model.play(
        json.dumps({"operations": [fact("cache", "The cache is @acme/valkey"), fact("q", "We use Kafka")]})
    )
    read = repo.json("extract", transcript)
    assert values(read) == ["The cache is @acme/valkey"], read
    (request,) = agent.model.requests
    assert not offers_tools(request) and not (repo.home / "started").exists(), request
    assert "acme/valkey" in agent.model.sent(0) and "Marmalade" not in agent.model.sent(0)
    assert not [path for path in repo.home.rglob("*") if path.is_file() and b"acme/valkey" in path.read_bytes()]


if __name__ == "__main__":
    story, name, folder = sys.argv[1:]
    created = Repo.create(Path(folder) / "repo")
    {"hook": hook, "block": block, "reader": reader}[story](RealAgent(name, created), created)
