"""Reading comments from a scripted GitHub, whose traffic must fit GitHub's OpenAPI description."""

import json
from datetime import UTC, datetime

import httpx
import pytest

from memtend.adapters.forges.address import ForgeAddress
from memtend.adapters.forges.forge import Comment, ForgeError
from memtend.adapters.forges.github import GitHub
from memtend.capture.review_comments import has_command
from tests.support.github import ScriptedGitHub

pytestmark = pytest.mark.heavy  # The description is a download.

SINCE = datetime(2026, 6, 1, tzinfo=UTC)
WRITTEN, SUBMITTED, LATER = "2026-06-02T09:00:00Z", "2026-06-02T09:20:00Z", "2026-06-03T09:00:00Z"
LINE = "/memtend remember Pallets are blue"
PULL = "https://forge.test/acme/notes/pull/7"


@pytest.fixture(params=[("api.github.com", ""), ("ghes-3.19", "/api/v3")], ids=["github", "enterprise"])
def github(request):
    name, prefix = request.param
    github = ScriptedGitHub(name, prefix)
    github.forge = GitHub(ForgeAddress(f"https://forge.test{prefix}", "acme/notes", "sample"), github.transport)
    yield github
    assert github.replies == []


def said(github, schema, number, kind="User", **fields):
    user = github.sample("simple-user", login="mara", type=kind)
    times = {} if schema == "pull-request-review" else {"created_at": WRITTEN, "updated_at": WRITTEN}
    return github.sample(
        schema, **{"id": number, "body": LINE, "html_url": f"{PULL}#c{number}", "user": user} | times | fields
    )


def test_the_conversation_reviews_and_comments_on_files_are_read(github):
    github.reply(
        [
            said(github, "issue-comment", 1),
            said(github, "issue-comment", 2, updated_at=LATER),
            said(github, "issue-comment", 3, "Bot"),
            said(github, "issue-comment", 4, html_url="https://forge.test/acme/notes/issues/8#c4"),
            said(github, "issue-comment", 5, body="Fine"),
            said(github, "issue-comment", 6, user=None),
        ]
    )
    pulls = ((7, LATER), (5, "2026-05-01T00:00:00Z"))
    github.reply([github.sample("pull-request-simple", number=number, updated_at=at) for number, at in pulls])
    github.reply(
        [
            said(github, "pull-request-review", 10, state="COMMENTED", submitted_at=SUBMITTED),
            said(github, "pull-request-review", 11, state="PENDING"),
        ]
    )
    on_file = {"path": "web/app.py", "pull_request_review_id": 10}
    github.reply(
        [
            said(github, "pull-request-review-comment", 20, **on_file, updated_at=SUBMITTED),
            said(github, "pull-request-review-comment", 21, **on_file, updated_at=LATER),
            said(github, "pull-request-review-comment", 22, pull_request_review_id=11),
        ]
    )
    found = list(github.forge.comments_since(SINCE, has_command))
    assert [(each.id, each.pull, each.is_by_machine, each.has_changed, each.path) for each in found] == [
        (1, 7, False, False, ""),
        (2, 7, False, True, ""),
        (3, 7, True, False, ""),
        (10, 7, False, False, ""),
        (20, 7, False, False, "web/app.py"),
        (21, 7, False, True, "web/app.py"),
    ]
    assert github.requests[0].url.params["since"] == "2026-06-01T00:00:00Z"


@pytest.mark.parametrize(
    ("permission", "may_write"), [("admin", True), ("write", True), ("read", False), ("none", False)]
)
def test_write_access_is_asked_for(github, permission, may_write):
    github.reply(github.sample("repository-collaborator-permission", permission=permission))
    assert github.forge.may_write("mara") is may_write


def test_a_refusal_to_say_who_may_write_is_not_taken_for_a_no(github):
    github.reply({"message": "Not Found"}, 404)
    github.reply({"message": "Resource not accessible by integration"}, 403)
    assert github.forge.may_write("gone") is False
    with pytest.raises(ForgeError):
        github.forge.may_write("mara")


@pytest.mark.parametrize(("prefix", "path"), [("", "/graphql"), ("/api/v3", "/api/graphql")])
def test_graphql_says_whether_a_reviews_text_was_edited(prefix, path):
    answers = [{"data": {"node": {"lastEditedAt": at}}} for at in (None, LATER)] + [{"errors": [{"message": "No"}]}]

    def answer(request):
        assert (request.url.path, json.loads(request.content)["variables"]) == (path, {"id": "R_1"})
        return httpx.Response(200, json=answers.pop(0))

    forge = GitHub(ForgeAddress(f"https://forge.test{prefix}", "acme/notes", "sample"), httpx.MockTransport(answer))
    review = Comment("review", 1, "R_1", 7, PULL, "mara", False, SINCE, False, LINE, "")
    assert [forge.was_edited(review), forge.was_edited(review)] == [False, True]
    with pytest.raises(ForgeError, match="whether a review was edited"):
        forge.was_edited(review)
