import os
import subprocess
import sys

import pytest

from tests.support.repo import TODAY
from tests.support.samples import correction, fact, fake_token

AUTONOMY = "memory/core/autonomy.md"
PRIORITIES = "memory/core/current-priorities.md"
PROJECT = "memory/project/project.md"


@pytest.fixture
def queued(week):
    week.consolidate()
    return week


def editor(repo, *texts):
    """Takes pairs of old and new text. Each time, it replaces the first old one that it finds."""
    script = repo.home / "editor.py"
    script.write_text(
        f"import sys, pathlib\np = pathlib.Path(sys.argv[1])\n"
        f"text, pairs = p.read_bytes().decode(), {list(zip(texts[::2], texts[1::2], strict=True))!r}\n"
        f"p.write_bytes(text.replace(*next((pair for pair in pairs if pair[0] in text), ('', ''))).encode())\n"
    )
    repo.env["GIT_EDITOR"] = f'"{sys.executable}" "{script}"'


def test_approving_shows_the_diff_applies_it_and_commits(queued):
    proposal = queued.proposal("production migration")
    assert proposal["diff"] in queued.run("approve", proposal["id"], "--yes").stdout
    assert "production migration" in queued.git("show", f"HEAD:instance/{AUTONOMY}")
    assert "decided_by: Tester" in queued.read(f"queue/proposals/{proposal['id']}.md")
    assert queued.git("status", "--porcelain") == "" and queued.errors("--range", "HEAD~1..HEAD") == set()


def test_with_nobody_to_ask_approval_needs_yes(queued):
    refusal = queued.run("approve", queued.proposals()[0]["id"], ok=(2,)).stderr
    assert "own terminal" in refusal and "--yes" not in refusal
    assert len(queued.proposals()) == 5


def test_a_dry_run_decides_nothing(queued):
    for command in ("approve", "reject"):
        queued.run(command, queued.proposals()[0]["id"], "--dry-run")
    assert len(queued.proposals()) == 5 and queued.git("status", "--porcelain") == ""


def test_an_unknown_id_gets_the_nearest_and_nothing_is_half_done(queued):
    name = queued.proposals()[0]["id"]
    assert f"Did you mean `{name}`?" in queued.run("approve", name, f"{name}x", "--yes", ok=(2,)).stderr
    assert len(queued.proposals()) == 5


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_proposals_that_create_one_file_can_be_taken_in_any_order(repo, order):
    repo.teach(
        *(correction(f"2026060{n}-1", text, "scope", strength="rule") for n, text in ((1, "Ask first"), (2, "Log it")))
    )
    proposals = repo.proposals()
    for index in order:
        repo.run("approve", proposals[index]["id"], "--yes")
    assert [repo.read(AUTONOMY).count(text) for text in ("type: core", "## Rules", "Ask first", "Log it")] == [
        1,
        1,
        1,
        1,
    ]


def test_a_rejection_dismisses_its_corrections_and_is_remembered(queued):
    queued.run("reject", queued.proposal("invoice accuracy")["id"], "--why", "Only for: the pilot")
    queued.consolidate(today="2026-06-14")
    assert queued.status("corr-20260602-2") == "dismissed" and "the pilot" in queued.read("state/corrections.md")
    assert "invoice accuracy" not in queued.steering() + str(queued.proposals())


def test_a_decision_can_be_reversed_both_ways(queued):
    name, before = queued.proposal("purchase order")["id"], queued.steering()
    for command, status in (
        ("approve", "promoted"),
        ("reject", "dismissed"),
        ("approve", "promoted"),
        ("reject", "dismissed"),
    ):
        queued.run(command, name, "--yes")
        assert queued.status("corr-20260604-2") == status and queued.errors("--range", "HEAD~1..HEAD") == set()
    assert queued.steering() == before


def test_an_approval_with_edits_records_both_diffs(queued):
    name = queued.proposal("production migration")["id"]
    editor(queued, "any production", "any production or staging")
    assert "+- Ask before running any production or staging" in queued.run("approve", name, "--edit", "--yes").stdout
    proposed, approved = queued.read(f"queue/proposals/{name}.md").split("## Diff as approved")
    assert "staging" in approved and "staging" not in proposed and "or staging" in queued.read(AUTONOMY)
    assert queued.errors("--range", "HEAD~1..HEAD") == set()


def test_saving_an_empty_file_cancels_the_edit(queued):
    before = queued.read(AUTONOMY)
    editor(queued, before + queued.proposal("production migration")["diff"].rpartition("\n+")[2], "")
    refusal = queued.run("approve", queued.proposal("production migration")["id"], "--edit", "--yes", ok=(2,))
    assert "saved empty" in refusal.stderr and queued.read(AUTONOMY) == before


def test_a_stale_proposal_is_refused_and_then_planned_afresh(repo):
    repo.commit({PROJECT: "## Facts\n- db :: Postgres 15 (confirmed, 2026-05-01, source: me)\n"})
    repo.learn(operations=[fact("db", "Postgres 17")])
    old = repo.proposal("17")["id"]
    repo.commit({PROJECT: repo.read(PROJECT).replace("me)", "me, last_touched: 2026-05-20)")})
    assert "stale" in repo.run("approve", old, "--yes", ok=(2,)).stderr
    repo.consolidate()
    assert "status: stale" in repo.read(f"queue/proposals/{old}.md")
    repo.run("approve", repo.proposal("17")["id"], "--yes")
    assert "Postgres 17" in repo.live(PROJECT) and repo.consolidate()["commit"] is None


@pytest.mark.parametrize(
    "target", ["../AGENTS.md", "memory/../config.md", "config.md", "/tmp/x.md", "memory/.git/x.md"]
)
def test_a_diff_that_reaches_outside_memory_is_refused(queued, target):
    path = f"queue/proposals/{queued.proposal('production migration')['id']}.md"
    queued.commit({path: queued.read(path).replace(f"/{AUTONOMY}", f"/{target}")})
    assert "outside" in queued.run("approve", path[16:-3], "--yes", ok=(2,)).stderr
    assert queued.git("status", "--porcelain") == ""


@pytest.mark.skipif(os.name == "nt", reason="making a symlink needs a privilege on Windows")
def test_a_diff_through_a_symlink_is_refused(queued):
    name = queued.proposal("production migration")["id"]
    (queued.instance / AUTONOMY).rename(queued.root / "AGENTS.md")
    (queued.instance / AUTONOMY).symlink_to(queued.root / "AGENTS.md")
    queued.commit()
    assert "symlink" in queued.run("approve", name, "--yes", ok=(2,)).stderr
    assert "migration" not in queued.read("../AGENTS.md")


def test_a_hand_edit_of_core_is_recorded_and_can_be_amended_before_the_commit(week):
    for text in ("- First rule\n", "- Second rule\n"):
        week.write(PRIORITIES, week.read(PRIORITIES).replace("## Rules\n", f"## Rules\n{text}"))
        assert week.staged_errors() == {"policy"}
        week.run("approve", "--staged", "--yes")
        assert week.errors("--staged") == set()
    assert len(week.git("diff", "--cached", "--name-only", "--", "instance/queue").split()) == 1


def test_approval_cannot_lift_a_secret(week):
    week.append("memory/core/voice.md", f"- Sign with {fake_token()}\n")
    week.git("add", "-A")
    assert "cannot lift" in week.run("approve", "--staged", "--yes", ok=(2,)).stderr


@pytest.mark.parametrize(("command", "file"), [("approve", "confirmed.md"), ("reject", "archive/proposed_memory.md")])
def test_a_user_candidate_is_decided_without_a_commit(repo, command, file):
    repo.run("remember", "Prefers answers in Portuguese", "--scope", "user", "--today", TODAY)
    assert repo.json(command, repo.proposal("Portuguese")["id"], "--yes")["commit"] is None
    assert "Portuguese" in repo.read(f"memory/user/{file}") and repo.proposals() == []
    assert repo.git("status", "--porcelain") == ""


def review_on_a_terminal(repo, typed):
    """What the screen shows."""
    ours, theirs = pytest.importorskip("pty").openpty()
    env = {**repo.env, "TERM": "xterm", "NO_COLOR": ""}
    command = [sys.executable, "-m", "memtend", "review"]
    with subprocess.Popen(command, cwd=repo.root, env=env, stdin=theirs, stdout=theirs, stderr=theirs):
        os.write(ours, typed.encode())
        screen = b""
        while b"still waiting" not in screen:
            screen += os.read(ours, 4096)
    return screen.decode()


def test_on_a_terminal_review_steps_through_the_queue_in_colour(queued):
    editor(queued, "before anything else", "first")
    order = [p["diff"] for p in queued.proposals()]
    answers = {"production migration": "a\n", "invoice accuracy": "r\nNot now\n", "Northwind pilot": "e\na\n"}
    typed = "".join(next((keys for text, keys in answers.items() if text in diff), "what?\ns\n") for diff in order)
    screen = review_on_a_terminal(queued, typed)
    assert "\x1b[32m+- Ask before" in screen and "\x1b[32m+- Report on the Northwind pilot first" in screen
    assert len(queued.proposals()) == 2
    assert "pilot first" in queued.read(PRIORITIES) and "Not now" in queued.read("state/corrections.md")


def test_after_a_refusal_review_stays_on_the_proposal_and_keeps_the_wording(queued):
    editor(queued, "production", f"staging {fake_token()}", f" {fake_token()}", "")
    screen = review_on_a_terminal(queued, "e\na\ne\na\nq\n")
    assert "secret/github-token" in screen and "any staging migration" in queued.read(AUTONOMY)
