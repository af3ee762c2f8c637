"""The block on a review's branch, on a real Gitea: a merge brings it, with no run after it."""

import pytest

from tests.support.gitea import Gitea
from tests.support.repo import TODAY
from tests.support.scheduled import NEXT_WEEK, Scheduled, push

FILE = "../AGENTS.md"
TABLE, KEYS, TEAM = "Ask before dropping a table", "Ask before rotating the keys", "All developers must sign commits"


@pytest.fixture(scope="module")
def gitea():
    with Gitea() as server:
        yield server


@pytest.fixture
def opened(gitea, repo, request):
    repo.configure(f"review: {{tier1: {getattr(request, 'param', 'push')}}}")
    repo.commit({FILE: "# Kiln\n\n## Conventions\n\n- Keep commits small\n"})
    repo.run("connect", "claude")
    repo.run("publish")
    repo.run("correct", TABLE, "--tag", "scope", "--rule", "--today", TODAY)
    repo.run("correct", KEYS, "--tag", "scope", "--rule", "--path", "infra/", "--today", TODAY)
    repo.run("remember", TEAM, "--today", TODAY)
    repo.run("remember", "Clay is kept in the north shed", "--today", TODAY)
    repo.commit()
    scheduled = Scheduled(gitea, repo)
    scheduled.run()
    return scheduled


def given(clone):
    assert clone.errors() == set()
    text = clone.read(FILE) + clone.under("../.claude/rules")
    return {rule for rule in (TABLE, KEYS, TEAM) if rule in text}


@pytest.mark.parametrize("opened", ["push", "pr"], indirect=True)
def test_a_merge_publishes_what_was_ticked(opened):
    assert given(opened.base()) == set() and given(opened.branch()) == {TABLE, KEYS, TEAM}
    tip = opened.branch().git("rev-parse", "HEAD")
    opened.sync()
    assert opened.branch().git("rev-parse", "HEAD") == tip
    opened.untick("rotating")
    opened.sync()
    opened.merge("squash")
    base = opened.base()
    assert given(base) == {TABLE, TEAM} and "north shed" in base.read(FILE)


@pytest.mark.parametrize("has_reviewers_commit", [False, True])
def test_a_run_that_changes_the_block_leaves_the_review_mergeable(opened, has_reviewers_commit):
    if has_reviewers_commit:
        branch, core = opened.branch(), "memory/core/autonomy.md"
        push(branch, {core: branch.read(core).replace(TABLE, f"{TABLE} or a view")})
    base = opened.base()
    base.run("remember", "Glaze recipes are stored in the cobalt table", "--today", NEXT_WEEK)
    push(base)
    opened.run(NEXT_WEEK)
    opened.merge()
    base = opened.base()
    assert given(base) == {TABLE, KEYS, TEAM} and "cobalt" in base.read(FILE)
    assert ("or a view" in base.read(FILE)) == has_reviewers_commit


def test_an_untick_that_was_merged_before_its_sync_leaves_the_block_again(opened):
    opened.untick("dropping")
    opened.merge()
    opened.run(NEXT_WEEK)
    assert given(opened.base()) == {KEYS, TEAM}
