"""A rule for the whole team is proposed for AGENTS.md."""

import json

import pytest

from tests.support.repo import TODAY

ESSAY = "- The spring migration damaged glaze rows, kiln logs, shelf counts and batch names, until a commit mended it\n"
COMMITS = "All developers must sign their commits"
REVIEWS = "All pull requests must have two approvals"


def offer(repo, *texts):
    for text in texts:
        repo.run("remember", text, "--today", TODAY)
    repo.consolidate()


def approve_all(repo):
    repo.run("approve", *(proposal["id"] for proposal in repo.proposals()), "--yes", "--today", TODAY)
    return repo.read("../AGENTS.md")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## Git\n- Keep commits small\n", "## Git\n- Keep commits small\n- {}\n"),
        ("## Commits\r\n\r\n* Small.\r\n\r\n## Tests\r\n", "## Commits\r\n\r\n* Small.\r\n* {}.\r\n\r\n## Tests\r\n"),
        (
            "## Setup\nRun it\n## Conventions\nBe kind\n## End\n",
            "## Setup\nRun it\n## Conventions\nBe kind\n\n- {}\n\n## End\n",
        ),
        (
            f"## State\n{ESSAY}## Operating conventions\n- Be kind\n",
            f"## State\n{ESSAY}## Operating conventions\n- Be kind\n- {{}}\n",
        ),
        (
            "# Kiln\n\n## Testing guidelines\n- Quick\n",
            "# Kiln\n\n## Testing guidelines\n- Quick\n\n## Team rules\n\n- {}\n",
        ),
    ],
)
def test_it_goes_under_a_fitting_heading_in_the_files_style(repo, before, after):
    repo.commit({"../AGENTS.md": before})
    offer(repo, COMMITS)
    assert repo.read("../AGENTS.md") == before and COMMITS not in repo.steering()
    assert approve_all(repo) == after.format(COMMITS)


@pytest.mark.parametrize("own", [{}, {"../AGENTS.md": "# Kiln\n"}])
@pytest.mark.parametrize("is_published", [False, True])
def test_two_rules_share_one_new_heading_outside_the_block(repo, own, is_published):
    repo.commit(own)
    if is_published:
        repo.run("publish")
        repo.commit()
    offer(repo, COMMITS, REVIEWS)
    own_text = approve_all(repo).partition("<!-- memtend:begin")[0]
    assert own_text.count("## Team rules") == 1 and COMMITS in own_text and REVIEWS in own_text
    assert repo.findings() == [] and repo.git("status", "--porcelain") == ""


def test_a_rule_that_is_there_or_was_rejected_is_not_asked_about(repo):
    repo.commit({"../AGENTS.md": f"- {REVIEWS}\n"})
    offer(repo, COMMITS, REVIEWS)
    (proposal,) = repo.proposals()
    repo.run("reject", proposal["id"], "--yes")
    offer(repo, COMMITS)
    assert repo.proposals() == []


def test_what_a_model_skipped_as_policy_is_proposed_whole_and_inert(repo):
    text = "Releases follow @docs/release.md, " + "then one more step, " * 15 + "to the end"
    skipped = [{"reason": "policy_belongs_in_docs", "text": text}]
    repo.run("apply", "-", "--today", TODAY, stdin=json.dumps({"operations": [], "skipped": skipped}))
    repo.consolidate()
    assert f"- {text}\n".replace("@", "\\@") in approve_all(repo)


def test_a_rule_from_the_web_is_not_offered_as_the_teams(repo):
    repo.run("remember", COMMITS, "--source", "https://blog.example.test/a", "--today", TODAY)
    repo.consolidate()
    assert repo.proposals() == []
