"""The forge client against a scripted GitHub, whose traffic must fit GitHub's OpenAPI description."""

import json
import time
from email.utils import formatdate

import httpx
import pytest

from memtend.adapters.forges.address import ForgeAddress
from memtend.adapters.forges.gitea import Gitea
from memtend.adapters.forges.github import CLOSED_PULLS_SEARCHED, GitHub
from memtend.adapters.forges.http import ATTEMPTS
from memtend.adapters.forges.table import forge_named_by
from memtend.errors import MemtendError
from tests.support.github import ScriptedGitHub

pytestmark = pytest.mark.heavy  # The description is a download.

TOKEN = "sample-" + "credential"
BRANCH = "memtend/review-2026-06-07"
MORE = '<https://forge.test/next>; rel="next"'


@pytest.fixture(params=[("api.github.com", ""), ("ghes-3.19", "/api/v3")], ids=["github", "enterprise"])
def github(request):
    name, prefix = request.param
    github = ScriptedGitHub(name, prefix)
    github.waits = []
    address = ForgeAddress(f"https://forge.test{prefix}", "acme/notes", TOKEN)
    github.forge = GitHub(address, github.transport, github.waits.append)
    yield github
    assert github.replies == []


def pull(github, number=1, schema="pull-request-simple", head_repository=7, **fields):
    head = {"label": f"acme:{BRANCH}", "ref": BRANCH, "repo": github.sample("repository", id=head_repository)}
    base = {"ref": "main", "repo": github.sample("repository", id=7)}
    return github.sample(schema, **{"number": number, "state": "open", "head": head, "base": base} | fields)


def error(message, **fields):
    return {"message": message, "documentation_url": "https://forge.test/docs", **fields}


def find_forge(environ, origin):
    return forge_named_by(environ).connect(environ, origin)


def refusal(call):
    with pytest.raises(MemtendError) as caught:
        call()
    assert TOKEN not in str(caught.value)
    return str(caught.value)


def test_every_page_is_read_and_a_forks_pull_request_is_left_out(github):
    github.reply([pull(github, 3), pull(github, 2, head_repository=99)], link=MORE)
    github.reply([pull(github, 1)])
    assert [(each.number, each.branch, each.body) for each in github.forge.open_pulls()] == [
        (3, BRANCH, ""),
        (1, BRANCH, ""),
    ]
    assert [request.url.params["page"] for request in github.requests] == ["1", "2"]


def test_later_pages_are_not_fetched_until_they_are_read(github):
    github.reply([pull(github, state="closed", merged_at="2026-06-08T09:00:00Z")], link=MORE)
    newest = next(github.forge.closed_pulls())
    assert newest.is_merged and not newest.is_open and len(github.requests) == 1


def test_the_search_of_closed_pull_requests_ends():
    found = {"number": 1, "html_url": "", "state": "closed", "head": {"ref": "x", "repo": {"id": 1}}}
    found["base"] = found["head"]
    endless = httpx.MockTransport(lambda request: httpx.Response(200, json=[found] * 100, headers={"link": MORE}))
    forge = GitHub(ForgeAddress("https://forge.test", "acme/notes", TOKEN), endless)
    assert len(list(forge.closed_pulls())) == CLOSED_PULLS_SEARCHED


def test_a_pull_request_is_opened_read_edited_and_closed(github):
    github.reply(pull(github, 4, "pull-request"), 201)
    for _ in range(3):
        github.reply(pull(github, 4, "pull-request", body="Text"))
    assert github.forge.open_pull(BRANCH, "main", "Title", "Text").number == 4
    assert github.forge.pull(4).body == "Text"
    github.forge.edit_body(4, "New")
    github.forge.close_pull(4, "Withdrawn")
    assert json.loads(github.requests[-1].content) == {"body": "Withdrawn", "state": "closed"}
    assert {request.headers["authorization"] for request in github.requests} == {f"Bearer {TOKEN}"}


def test_a_pull_request_whose_answer_was_lost_is_found_and_not_opened_twice(github):
    github.fail(httpx.ReadTimeout("late"))
    github.reply(error("Validation Failed", errors=[{"code": "custom", "message": "A pull request exists"}]), 422)
    github.reply([pull(github, 9)])
    assert github.forge.open_pull(BRANCH, "main", "Title", "Text").number == 9


def test_another_reason_for_422_is_passed_on(github):
    github.reply(error("Validation Failed", errors=[{"code": "custom", "message": "No commits between"}]), 422)
    github.reply([])
    assert "No commits between" in refusal(lambda: github.forge.open_pull(BRANCH, "main", "Title", "Text"))


@pytest.mark.parametrize(
    ("login", "kind", "is_bot"),
    [("stale[bot]", "Bot", True), ("acme-bot", "User", True), ("mara", "User", False), ("abbott", "User", False)],
)
def test_the_last_to_close_a_pull_request_counts(github, login, kind, is_bot):
    def closed(login, kind):
        return github.sample("state-change-issue-event", event="closed", actor={"login": login, "type": kind})

    github.reply([closed("jonas", "User"), closed("tidy[bot]", "Bot")], link=MORE)
    github.reply([closed(login, kind)])
    assert github.forge.was_closed_by_bot(1) is is_bot


@pytest.mark.parametrize(
    ("status", "message", "headers", "wait"),
    [
        (429, "Too many requests", {"retry_after": "7"}, 7),
        (403, "Slow down", {"retry_after": "3"}, 3),
        (403, "You have exceeded a secondary rate limit", {}, 60),
        (403, "Spent", {"x_ratelimit_remaining": "0", "x_ratelimit_reset": "1"}, 0),
        (429, "Too many requests", {"retry_after": formatdate(0, usegmt=True)}, 0),
        (502, "Bad gateway", {}, 0.5),
    ],
)
def test_a_passing_failure_is_retried_after_the_wait_that_was_asked_for(github, status, message, headers, wait):
    github.reply(error(message), status, **headers)
    github.reply([])
    assert list(github.forge.open_pulls()) == []
    assert github.waits == [wait]


def test_a_long_rate_limit_is_reported_rather_than_waited_for(github):
    github.reply(error("Spent"), 403, x_ratelimit_remaining="0", x_ratelimit_reset=str(int(time.time()) + 3000))
    assert "rate limit" in refusal(lambda: list(github.forge.open_pulls()))
    assert github.waits == []


def test_a_forge_that_never_answers_is_given_up_on(github):
    for _ in range(ATTEMPTS):
        github.fail(httpx.ConnectTimeout("late"))
    assert "timed out" in refusal(lambda: list(github.forge.open_pulls()))


@pytest.mark.parametrize(
    ("status", "message", "setting"),
    [
        (401, f"Bad credentials {TOKEN}", "expired"),
        (403, "Resource not accessible by integration", "pull-requests: write"),
        (403, "Resource not accessible by integration", "fork"),
        (403, "GitHub Actions is not permitted to create or approve pull requests.", "Settings > Actions > General"),
        (404, "Not Found", "GITHUB_REPOSITORY"),
    ],
)
def test_a_refusal_names_the_setting_to_change(github, status, message, setting):
    github.reply(error(message), status)
    assert setting in refusal(lambda: github.forge.open_pull(BRANCH, "main", "Title", "Text"))


def test_the_settings_that_doctor_reports_are_read(github):
    github.reply(github.sample("full-repository", default_branch="release/1", fork=True))
    github.reply(github.sample("actions-get-default-workflow-permissions"))
    idle = github.sample("workflow", path="memtend.yml", state="disabled_inactivity")
    active = github.sample("workflow", path="memtend-check.yml", state="active")
    github.reply({"total_count": 2, "workflows": [idle, active]})
    github.reply(github.sample("branch-with-protection", protected=True))
    fork, permission, disabled, branch = (each.message for each in github.forge.examine_settings())
    assert "is a fork" in fork and "may not open" in permission and "release/1 is protected" in branch
    assert disabled == "memtend.yml is disabled"


def test_settings_that_the_token_may_not_read_are_no_problem(github):
    github.reply(github.sample("full-repository", default_branch="main"))
    github.reply(error("Must have admin rights"), 403)
    github.reply(error("Not Found"), 404)
    github.reply(github.sample("branch-with-protection", protected=False))
    permission, branch = github.forge.examine_settings()
    assert "administrator" in permission.message and (permission.status, branch.status) == ("note", "note")


def test_a_web_page_in_place_of_the_api_is_explained():
    page = httpx.MockTransport(lambda request: httpx.Response(200, text="<html>"))
    forge = GitHub(ForgeAddress("https://forge.test", "acme/notes", TOKEN), page)
    assert "GITHUB_API_URL" in refusal(forge.default_branch)


@pytest.mark.parametrize(
    ("environ", "setting"),
    [
        ({}, "GITHUB_TOKEN"),
        ({"GITHUB_TOKEN": f"{TOKEN}\nmore"}, "GITHUB_TOKEN"),
        ({"GITHUB_TOKEN": TOKEN}, "GITHUB_API_URL is not set"),
        ({"GITHUB_TOKEN": TOKEN, "GITHUB_API_URL": "forge.test"}, "GITHUB_API_URL"),
        ({"GITHUB_TOKEN": TOKEN, "GITHUB_REPOSITORY": "notes"}, "OWNER/NAME"),
    ],
)
def test_a_missing_variable_is_named(environ, setting):
    assert setting in refusal(lambda: find_forge(environ, "https://forge.test/acme/notes.git"))


@pytest.mark.parametrize("origin", ["git@forge.test:acme/notes.git", "https://me@forge.test:3000/git/acme/notes/"])
def test_origin_tells_the_repository(origin):
    forge = find_forge({"GITHUB_TOKEN": TOKEN, "GITHUB_API_URL": "https://forge.test/api/v1/"}, origin)
    assert forge.address.repository == "acme/notes" and type(forge) is Gitea and TOKEN not in repr(forge.address)


def test_the_token_is_only_for_git_urls_on_the_forge():
    address = ForgeAddress("https://api.forge.test", "acme/notes", TOKEN)
    assert address.serves("https://forge.test/acme/notes")
    for other in ("https://other.test/acme/notes", "http://forge.test/acme/notes", "https://me:x@forge.test/a/b"):
        assert not address.serves(other)


@pytest.mark.parametrize("command", [("consolidate", "--pr"), ("sync-review",)])
def test_without_a_token_nothing_is_committed(week, command):
    head = week.git("rev-parse", "HEAD")
    week.write("log/runs/new.md", "Notes\n")
    assert "GITHUB_TOKEN" in week.run(*command, ok=(2,)).stderr
    assert week.git("rev-parse", "HEAD") == head
