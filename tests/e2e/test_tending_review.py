"""Proposals for agents' own files in the pull request, on a real Gitea and from clones of depth 1."""

import pytest

from memtend.memory.tending import retire_file_edits
from tests.support.gitea import Gitea
from tests.support.scheduled import NEXT_WEEK, Scheduled, push
from tests.support.tending import DAY, propose, propose_lines

FILE = "../AGENTS.md"
AGENTS = "\ufeff# Kiln\r\n\r\n* Run glaze\r\n* Ask the cone desk\r\n* Keep commits small"
RENAMED = AGENTS.replace("glaze", "recipes")
BOTH = RENAMED.replace("* Ask the cone desk\r\n", "")


@pytest.fixture(scope="module")
def gitea():
    with Gitea() as server:
        yield server


@pytest.fixture
def opened(gitea, repo):
    repo.commit({FILE: AGENTS})
    propose_lines(repo, "AGENTS.md", {3: ["* Run recipes"]})
    propose_lines(repo, "AGENTS.md", {4: []})
    scheduled = Scheduled(gitea, repo)
    scheduled.run()
    return scheduled


def statuses(clone):
    return sorted(line for line in clone.under("queue/proposals").splitlines() if line.startswith("status:"))


def test_ticks_decide_what_the_branch_does_to_the_file(opened):
    assert opened.base().read(FILE) == AGENTS and opened.branch().read(FILE) == BOTH
    assert "@@ AGENTS.md @@" in opened.pull()["body"] and "-retired.md" not in opened.pull()["body"]
    opened.untick("cone desk")
    opened.sync()
    branch = opened.branch()
    assert branch.read(FILE) == RENAMED and "cone desk" not in branch.under("memory")
    opened.tick("cone desk")
    opened.sync()
    opened.merge("squash")
    base = opened.base()
    assert base.read(FILE) == BOTH and "cone desk" in base.under("memory/archive")
    assert "approved" in base.run("why", "cone desk").stdout


def test_an_untick_that_was_merged_before_its_sync_is_taken_back(opened):
    opened.untick("cone desk")
    opened.merge()
    opened.run(NEXT_WEEK)
    assert opened.base().read(FILE) == RENAMED and opened.open() == []


def test_a_reviewers_wording_survives_an_untick_and_a_change_on_the_base(opened):
    push(opened.branch(), {FILE: BOTH.replace("Run recipes", "Run recipes first")})
    opened.untick("cone desk")
    push(opened.base(), {FILE: AGENTS.replace("small", "tiny")})
    opened.sync()
    opened.merge()
    assert opened.base().read(FILE) == RENAMED.replace("small", "tiny").replace("recipes", "recipes first")


def test_a_line_that_the_reviewer_puts_back_rejects_its_proposal(opened):
    push(opened.branch(), {FILE: RENAMED})
    opened.sync()
    branch = opened.branch()
    assert branch.read(FILE) == RENAMED and "cone desk" not in branch.under("memory")
    assert statuses(branch) == ["status: approved", "status: rejected"]


def test_a_line_that_the_base_has_rewritten_drops_out_of_the_review(opened):
    push(opened.base(), {FILE: AGENTS.replace("glaze", "make")})
    opened.sync()
    opened.merge("rebase")
    assert opened.base().read(FILE) == BOTH.replace("recipes", "make")


def test_a_tick_also_creates_and_deletes_the_files_of_a_memory_folder(gitea, repo):
    index, plan, more = (f"../.claude/memory/{name}.md" for name in ("MEMORY", "move-plan", "more-memory"))
    notes = "".join(f"- Note {number}\n" for number in range(210))
    repo.commit({index: f"- [Move](move-plan.md) - the move\n{notes}", plan: "# Move plan (done)\n"})
    job = Scheduled(gitea, repo)
    job.run()
    job.untick("topic file")
    job.sync()
    assert not (job.branch().instance / more).exists() and job.branch().read(index) == notes
    job.tick("topic file")
    job.sync()
    job.merge("squash")
    base = job.base()
    assert "Note 209" in base.read(more) and "Note 209" not in base.read(index)
    assert not (base.instance / plan).exists()
    job.run(NEXT_WEEK)
    assert job.open() == []


def test_an_instance_at_the_root_reviews_a_retired_file(gitea, repo):
    repo.git("mv", "instance/config.md", "config.md")
    repo.commit({FILE: AGENTS})
    propose(repo, lambda snapshot: retire_file_edits(snapshot, "/AGENTS.md", DAY, "done"), ".")
    scheduled = Scheduled(gitea, repo)
    scheduled.run()
    assert not (scheduled.branch().root / "AGENTS.md").exists()
    scheduled.untick("AGENTS.md")
    scheduled.merge("squash")
    scheduled.run(NEXT_WEEK)
    assert scheduled.base().read(FILE) == AGENTS


def test_a_closed_review_holds_back_no_later_mend(gitea, repo):
    repo.append("config.md", "```yaml\nreview: {tier1: pr}\n```\n")
    repo.commit({FILE: "- Run `tools/a.sh`\n- Run `tools/b.sh`\n", "../tools/a.sh": "a\n", "../tools/b.sh": "b\n"})
    repo.git("mv", "tools/a.sh", "tools/first.sh")
    repo.commit()
    scheduled = Scheduled(gitea, repo)
    scheduled.run()
    scheduled.close()
    scheduled.run(NEXT_WEEK)
    assert scheduled.open() == []
    base = scheduled.base()
    base.git("mv", "tools/b.sh", "tools/second.sh")
    push(base)
    scheduled.run(NEXT_WEEK)
    assert scheduled.branch().read(FILE) == "- Run `tools/a.sh`\n- Run `tools/second.sh`\n"
