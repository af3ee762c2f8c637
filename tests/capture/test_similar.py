"""`remember` and `correct` show their caller the nearest lines, and are told which one is replaced."""

import pytest

from tests.support.repo import TODAY
from tests.support.samples import fake_token

PROJECT = "memory/project/project.md"
JEST, VITEST = "Unit tests run on Jest", "We write unit tests with Vitest"
COMMANDS = [("remember",), ("correct", "--tag", "fact")]


def holding(repo, *texts, path=PROJECT, origin="observed"):
    repo.commit({path: "## Facts\n" + "".join(f"- {text} ({origin}, 2026-05-01, source: chat)\n" for text in texts)})


def say(repo, text, *options, command=("remember",)):
    return repo.json(*command, text, *options, "--today", TODAY)


@pytest.mark.parametrize("command", COMMANDS)
def test_the_nearest_lines_are_shown_with_their_place(repo, command):
    holding(repo, "Invoices are sent as PDF", JEST, "Install with npm ci")
    answer = say(repo, VITEST, "--dry-run", command=command)
    assert answer["similar"] == [{"text": JEST, "path": f"instance/{PROJECT}", "line": 3}]
    assert "supersedes" in answer["hint"]
    shown = repo.run(*command, "We moved to pnpm").stdout
    assert f"instance/{PROJECT}:4: Install with npm ci" in shown and "--supersedes TEXT" in shown
    assert say(repo, "The office is in Turku", command=command)["similar"] == []


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("earlier", ["never", "in this run", "in an earlier run"])
def test_the_named_line_is_replaced_whether_or_not_the_fact_was_saved_before(repo, command, earlier):
    holding(repo, JEST)
    if earlier != "never":
        say(repo, VITEST, command=command)
    if earlier == "in an earlier run":
        repo.consolidate()
    say(repo, VITEST, "--supersedes", JEST, command=command)
    assert "Jest" not in repo.boot()
    repo.consolidate()
    assert "Jest" not in repo.live(PROJECT) and repo.steering().count(VITEST) == 1
    assert repo.proposals() == [] and repo.errors() == set()
    assert "Nothing to consolidate" in repo.run("consolidate", "--today", TODAY).stdout


def test_a_fact_that_still_waits_is_shown_and_can_be_replaced(repo):
    say(repo, JEST)
    say(repo, "Unit tests run on Mocha", "--source", "https://blog.example.test/tests")
    (waiting,) = say(repo, VITEST, "--dry-run")["similar"]
    assert waiting["text"] == JEST and "log/runs/" in waiting["path"]
    say(repo, VITEST, "--supersedes", "jest")
    repo.consolidate()
    assert "Jest" not in repo.live(PROJECT) and VITEST in repo.live(PROJECT)


@pytest.mark.parametrize("is_saved", [False, True])
@pytest.mark.parametrize(
    ("path", "origin", "options"),
    [
        (PROJECT, "confirmed", ()),
        (PROJECT, "observed", ("--source", "https://blog.example.test/tests")),
        ("memory/core/identity.md", "observed", ()),
    ],
    ids=["more trusted", "from outside", "core"],
)
def test_naming_a_line_does_not_get_round_approval(repo, path, origin, options, is_saved):
    holding(repo, JEST, path=path, origin=origin)
    if is_saved:
        say(repo, VITEST)
    say(repo, VITEST, "--supersedes", JEST, *options)
    repo.consolidate()
    assert JEST in repo.live(path)
    repo.run("approve", repo.proposal(f"-- {JEST}")["id"], "--yes")
    assert JEST not in repo.live(path) and VITEST in repo.live(PROJECT)


def test_a_line_of_another_scope_is_retired_where_it_stands(repo):
    holding(repo, JEST, path="memory/shared/shared.md")
    say(repo, VITEST, "--supersedes", JEST)
    repo.consolidate()
    assert "tests" not in repo.live("memory/shared/shared.md") and VITEST in repo.live(PROJECT)


def test_a_key_and_a_name_each_replace_their_line(repo):
    holding(repo, JEST, "runner :: Mocha")
    say(repo, VITEST, "--key", "runner", "--supersedes", JEST)
    repo.consolidate()
    assert "Jest" not in repo.live(PROJECT) and "Mocha" not in repo.live(PROJECT)


def test_an_entitys_lines_are_shown_for_a_fact_about_it(repo):
    holding(repo, "Leads the Oslo office", path="memory/semantic/people/kim.md")
    about_kim = ("--entity", "people/kim")
    (line,) = say(repo, "Kim has left the Oslo office", *about_kim, "--dry-run")["similar"]
    say(repo, "Kim has left the Oslo office", *about_kim, "--supersedes", line["text"])
    repo.consolidate()
    assert "Leads" not in repo.live("memory/semantic/people/kim.md")


def test_a_rule_that_names_another_replaces_it_without_waiting_for_a_repeat(repo):
    review = "memory/procedural/review.md"
    holding(repo, "Squash before you ask for a review", path=review, origin="confirmed")
    command = ("correct", "--tag", "process", "--skill", "review")
    say(repo, "Keep each commit as it is", "--supersedes", "Squash before", command=command)
    repo.consolidate()
    assert "Squash" not in repo.live(review) and "Keep each commit" in repo.live(review)


@pytest.mark.parametrize(("name", "told"), [("Karma", "no other live line"), ("tests run", "more than one")])
def test_a_name_that_fits_no_one_line_replaces_nothing_and_loses_nothing(repo, name, told):
    holding(repo, JEST, "Load tests run on k6")
    answer = say(repo, VITEST, "--supersedes", name)
    assert told in answer["warnings"][0] and answer["similar"][0]["text"] == JEST
    repo.consolidate()
    assert all(text in repo.live(PROJECT) for text in (JEST, "k6", VITEST))


@pytest.mark.parametrize("has_run", [False, True])
def test_naming_a_line_again_does_not_fall_on_a_longer_one(repo, has_run):
    holding(repo, "Install with npm", "Install with npm in the docs folder")
    say(repo, "We moved to pnpm", "--supersedes", "Install with npm")
    if has_run:
        repo.consolidate()
    say(repo, "We moved to pnpm", "--supersedes", "Install with npm")
    repo.consolidate()
    assert "docs folder" in repo.live(PROJECT)


def test_user_memory_and_secrets_are_never_shown(repo):
    holding(repo, "Prefers unit tests in Jest", path="memory/user/user.md")
    token = fake_token()
    holding(repo, f"Unit tests log in with {token}")
    shown = repo.run("remember", VITEST, "--supersedes", f"x {token}")
    assert "Prefers" not in shown.stdout and token not in shown.stdout + shown.stderr + repo.under("log")
    assert "by key" in repo.run("remember", "Prefers Vitest", "--scope", "user", "--supersedes", "Jest", ok=(2,)).stderr
