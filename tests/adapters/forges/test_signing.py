"""Reviews on a GitHub whose base takes only signed commits."""

import pytest

from tests.support.repo import TODAY
from tests.support.samples import capture
from tests.support.signing_github import SigningGitHub

pytestmark = pytest.mark.heavy  # GitHub's description is a download.

RULE = "production migration"


@pytest.fixture
def github(week):
    with SigningGitHub(week) as github:
        yield github


def run(github):
    return github.clone().run("consolidate", "--pr", "--today", TODAY)


def sync(github):
    return github.clone().run("sync-review", "--today", TODAY)


@pytest.mark.parametrize("rule", ["ruleset", "protection"])
def test_tier_1_and_the_review_are_signed_and_stay_so_through_an_untick(github, rule):
    github.require_signatures(rule)
    clone, start = github.clone(), github.git("rev-parse", "main")
    assert "warning" not in clone.run("consolidate", "--pr", "--today", TODAY).stderr
    assert start != github.git("rev-parse", "main") == clone.git("rev-parse", "HEAD")
    assert RULE in github.diff() and github.unsigned(start) == []
    assert github.git("rev-parse", "main") in github.pull["body"]  # the link to the changelog
    opened = github.git("rev-parse", github.branch)
    github.untick_all()
    sync(github)
    assert RULE not in github.diff() and github.unsigned(start) == []
    assert github.git("rev-parse", f"{github.branch}^") == opened


def test_a_base_with_no_rules_gets_plain_pushes(github):
    run(github)
    assert RULE in github.diff() and not [path for path in github.posted if path.startswith("/git/")]


def test_a_review_from_before_the_rule_is_signed_once_with_the_same_files(github):
    run(github)
    tree = github.git("rev-parse", f"{github.branch}^{{tree}}")
    github.require_signatures("ruleset")
    assert "Signed" in sync(github).stdout and github.unsigned("main") == []
    assert github.git("rev-parse", f"{github.branch}^{{tree}}") == tree
    assert "agree" in sync(github).stdout


def test_a_conflict_is_mended_by_a_signed_merge_and_the_reviewers_commit_stays(github):
    github.require_signatures("ruleset")
    run(github)
    reviewer, other = github.clone(github.branch), github.clone()
    reviewer.commit({"../notes.txt": b"caf\xe9\r\n", "../empty": ""})
    reviewer.git("push", "-q")
    path = github.git("diff", "--name-only", "main", github.branch, "--", "instance/memory/core").split()[0]
    other.commit({f"../{path}": other.read(f"../{path}") + "- Keep answers short\n"})
    other.git("push", "-q")
    assert "up to date with its base" in sync(github).stdout
    assert github.unsigned("main") == [reviewer.git("rev-parse", "HEAD")]
    assert github.git("merge-base", "main", github.branch) == other.git("rev-parse", "HEAD")


def test_a_persons_unpushed_commit_is_never_made_again(github):
    github.require_signatures("protection")
    clone = github.clone()
    clone.commit({"log/runs/new.md": capture(TODAY, facts=[{"claim": "Invoices are sent as PDF"}])})
    own = clone.git("rev-parse", "HEAD")
    clone.run("consolidate", "--pr", "--today", TODAY)
    assert own in github.git("rev-list", github.branch)


def test_a_personal_token_still_opens_the_review_and_is_told_why_it_cannot_merge(github):
    github.require_signatures("ruleset")
    github.is_bot = False
    told = run(github).stderr
    assert "takes only signed commits" in told and "an App's" in told
    assert RULE in github.diff() and github.posted.count("/git/commits") == 1
