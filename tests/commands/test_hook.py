import json
import time

import pytest

FACT = "- Invoices are numbered without gaps\n"


def hook(repo, event, agent, **fields):
    return json.loads(repo.run("hook", event, agent, stdin=json.dumps(fields)).stdout)


def wait_for(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.1)
    return False


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_a_session_starts_with_memory_and_the_agents_own_lessons(repo, agent):
    repo.commit({"memory/project/project.md": FACT, f"memory/agents/{agent}/lessons.md": "- Read the trace\n"})
    answer = hook(
        repo, "start", agent, cwd=str(repo.instance / "memory"), hook_event_name="SessionStart", source="startup"
    )
    output = answer["hookSpecificOutput"]
    assert output["hookEventName"] == "SessionStart"
    assert FACT in output["additionalContext"] and "Read the trace" in output["additionalContext"]


def test_cursor_is_answered_in_its_own_shape_and_only_once(repo):
    repo.commit({"memory/project/project.md": FACT})
    sent = {"conversation_id": "c", "workspace_roots": [str(repo.root)], "transcript_path": None}
    assert hook(repo, "start", "claude", **sent)
    repo.run("connect", "cursor")
    assert FACT in hook(repo, "start", "cursor", **sent)["additional_context"]
    assert hook(repo, "start", "claude", **sent) == {}


@pytest.mark.parametrize(
    ("command", "asks"),
    [
        ("memtend approve 3fa9 --yes", True),
        ("cd api && python -m memtend --instance web approve 3fa9", True),
        ("memtend trust local", True),
        ("memtend recall approvers", False),
        ("memtend approve 3fa9 -y 2>&1 | tail", True),
        ("NO_COLOR=1 uvx memtend@0.1 --debug purge x", True),
        ('sh -c \'.venv/bin/memtend --instance "my web" "approve" 3fa9\'', True),
        ("memtend \\\n  approve 3fa9", True),
        ('& "C:\\Tools\\memtend.exe" approve 3fa9', True),
        ("memtend remember 'We trust the nightly file, and purge it weekly'", False),
        ("memtend --instance trust review", False),
        ("git status", False),
    ],
)
def test_a_persons_command_is_held_back_in_any_ordinary_spelling(repo, command, asks):
    sent = {"tool_input": {"command": command}}
    assert (hook(repo, "shell", "gemini", **sent).get("decision") == "deny") == asks
    assert ('"permissionDecision": "deny"' in json.dumps(hook(repo, "shell", "codex", **sent))) == asks
    assert (hook(repo, "shell", "cursor", command=command).get("permission") == "ask") == asks


def test_the_end_hook_returns_and_the_transcript_is_captured_afterwards(repo, tmp_path):
    transcript = tmp_path / "a session.jsonl"
    message = {"role": "user", "content": "Remember that the ledger is append-only."}
    transcript.write_text(json.dumps({"type": "user", "uuid": "1", "message": message}) + "\n", encoding="utf-8")
    assert hook(repo, "end", "claude", cwd=str(repo.root), transcript_path=str(transcript), reason="other") == {}
    assert wait_for(lambda: (repo.root / ".git/memtend/extract.log").read_bytes())
    assert "append-only" in repo.under("log/runs")


@pytest.mark.parametrize("event", ["start", "end"])
@pytest.mark.parametrize("sent", ["", "not json", "[1]", '{"cwd": 7, "transcript_path": {}}'])
def test_no_input_and_no_broken_instance_breaks_the_agent(repo, event, sent):
    repo.write("config.md", "---\ntype: config\nschema: 99\n---\n")
    assert json.loads(repo.run("hook", event, "codex", stdin=sent).stdout) == {}


def test_outside_a_repository_the_hook_says_why_and_lets_the_session_start(repo):
    done = repo.run("hook", "start", "claude", stdin=json.dumps({"cwd": str(repo.home)}))
    assert done.stdout == "{}\n" and "not inside a git repository" in done.stderr
