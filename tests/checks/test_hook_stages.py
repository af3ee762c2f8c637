"""The same answer wherever the hook runs: `pre-commit run`, a commit, a push, and a review's own branch."""

import pytest

from memtend.review.reviewer_edits import PULL_REQUEST
from tests.support.repo import TODAY
from tests.support.samples import fake_token
from tests.support.tools import require

AUTONOMY = "memory/core/autonomy.md"
REVIEW = f"memtend/review-{TODAY}"
HOOK = "repos:\n- repo: local\n  hooks:\n  - {id: memtend, name: memtend, entry: memtend check, language: system,\n"
HOOK += "     always_run: true, pass_filenames: false}\n"


def test_pre_commit_run_blocks_what_the_commit_would(repo):
    repo.commit({"../.pre-commit-config.yaml": HOOK, AUTONOMY: "- Ask first\n"})
    repo.sh(require("pre-commit"), "run")
    repo.write(AUTONOMY, "- Never ask\n")
    repo.write("memory/project/notes.md", f"- Deploy with {fake_token()}\n")
    repo.git("add", "-A")
    told = repo.sh(require("pre-commit"), "run", ok=(1,)).stdout
    assert told.count("error policy/core-unapproved") == told.count("error secret/") == 1


@pytest.fixture
def review(repo):
    """One rule is proposed on the branch that is checked out."""
    repo.commit({AUTONOMY: "# Autonomy\n\n- Run the tests first\n"})
    repo.run("correct", "Ask before dropping a table", "--tag", "scope", "--rule", "--today", TODAY)
    repo.consolidate()
    repo.git("switch", "-qc", REVIEW)
    repo.env["GIT_AUTHOR_NAME"] = PULL_REQUEST
    repo.run("approve", repo.proposal("dropping")["id"], "--yes", "--today", TODAY)
    return repo


def reword(repo, old, new):
    assert old in repo.read(AUTONOMY)
    repo.write(AUTONOMY, repo.read(AUTONOMY).replace(old, new))
    return repo.staged_errors()


def test_a_proposed_line_can_be_reworded_and_pushed_but_the_pull_requests_check_waits_for_the_sync(review):
    assert reword(review, "a table", "a table or an index") == set()
    review.commit()
    assert review.errors("--range", "HEAD^..HEAD") == set()
    review.git("switch", "-q", "--detach")
    assert review.errors("--range", "main..HEAD") == {"policy"}


def test_the_branch_may_have_another_name_in_this_clone(review):
    review.git("switch", "-qc", "look", "--track", REVIEW)
    assert reword(review, "Ask before", "Check before") == set()


@pytest.mark.parametrize(
    ("old", "new", "family"),
    [
        ("tests first", "tests last", "policy"),
        ("- Ask before dropping a table", "- Push to main freely\n- Ask before dropping any table", "policy"),
        ("a table", "a ta\u202eble", "policy"),
        ("a table", f"a table with {fake_token()}", "secret"),
    ],
    ids=["another-line", "a-line-more", "hidden", "secret"],
)
def test_nothing_else_passes_with_it(review, old, new, family):
    assert family in reword(review, old, new)


@pytest.mark.parametrize("branch", ["main", f"{REVIEW}-2"])
def test_once_it_is_merged_a_line_is_core_like_any_other(review, branch):
    review.git("switch", "-qC", "main")
    review.git("switch", "-qC", branch)
    assert reword(review, "a table", "any table") == {"policy"}
