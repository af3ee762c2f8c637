"""What people wrote on pull requests, as GitHub's API has it: in the conversation, in a review, and on a file."""

import itertools
import re
from abc import ABC
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any, ClassVar
from urllib.parse import quote

from memtend.adapters.forges.accounts import is_bot
from memtend.adapters.forges.forge import Comment, ForgeError
from memtend.adapters.forges.http import ForgeApi

PULLS_SEARCHED = 200  # for reviews, which cost a request each; the job's token has 1,000 an hour
_ON_A_PULL = re.compile(r"/pulls?/(\d+)(?:/files)?#")
_SUBMITTING = timedelta(seconds=2)  # a review and its comments are stamped one after the other
_LAST_EDIT = "query($id: ID!) { node(id: $id) { ... on PullRequestReview { lastEditedAt } } }"

IsWanted = Callable[[str], bool]


class CommentsApi(ForgeApi, ABC):
    recently_updated: ClassVar = {"sort": "updated", "direction": "desc"}

    def comments_since(self, since: datetime, is_wanted: IsWanted) -> Iterator[Comment]:
        for found in self._pages("/issues/comments", {"since": _stamp(since)}):
            if is_wanted(found.get("body") or ""):
                yield from comment_from("conversation", found, found["created_at"], is_changed(found))
        reviews = []
        for number in self._pulls_updated(since):
            for review in self._pages(f"/pulls/{number}/reviews", {}):
                if review["state"] != "PENDING" and review.get("submitted_at"):
                    reviews.append((number, review))
        for _, review in reviews:
            if is_wanted(review.get("body") or ""):
                yield from comment_from("review", review, review["submitted_at"], False)
        for found, review in self._on_files(since, reviews):
            if is_wanted(found.get("body") or ""):
                is_edited = is_changed(found, review.get("submitted_at"))
                yield from comment_from("file", found, found["created_at"], is_edited)

    def was_edited(self, comment: Comment) -> bool:
        """Only GraphQL knows it of a review's own text."""
        if comment.kind != "review":
            return comment.has_changed
        url = self.address.api_url.removesuffix("/v3") + "/graphql"
        answer = self._call("POST", url, {"query": _LAST_EDIT, "variables": {"id": comment.node}})
        review = (answer.get("data") or {}).get("node") or {}
        if "lastEditedAt" not in review:
            raise ForgeError("the forge did not say whether a review was edited", "Post the line as a comment.")
        return review["lastEditedAt"] is not None

    def may_write(self, login: str) -> bool:
        """`author_association` would not do: a member or a collaborator may have read access only."""
        try:
            rights = self._call("GET", f"/collaborators/{quote(login, safe='')}/permission")
        except ForgeError as error:
            if error.status == 404:
                return False
            raise
        return rights["permission"] in ("write", "admin", "owner")

    def _pulls_updated(self, since: datetime) -> Iterator[int]:
        newest_first = self._pages("/pulls", {"state": "all", **self.recently_updated})
        recent = itertools.takewhile(lambda pull: datetime.fromisoformat(pull["updated_at"]) >= since, newest_first)
        return (pull["number"] for pull in itertools.islice(recent, PULLS_SEARCHED))

    def _on_files(self, since: datetime, reviews: list[tuple[int, Any]]) -> Iterator[tuple[Any, Any]]:
        """Each with its review. One that has none among these is a draft, or beyond the pull requests searched."""
        by_id = {review["id"]: review for _, review in reviews}
        for found in self._pages("/pulls/comments", {"since": _stamp(since)}):
            review_id = found.get("pull_request_review_id")
            if review_id is None or review_id in by_id:
                yield found, by_id.get(review_id, {})


def comment_from(kind: str, found: Any, written: str, has_changed: bool) -> Iterator[Comment]:
    """Nothing for a comment on an issue, or one that was brought over from another forge under someone else's name."""
    user, pull = found.get("user") or {}, _ON_A_PULL.search(found.get("html_url") or "")
    if pull and user.get("login") and not found.get("original_author"):
        yield Comment(
            kind=kind,
            id=found["id"],
            node=found.get("node_id", ""),
            pull=int(pull[1]),
            url=found["html_url"],
            author=user["login"],
            is_by_machine=is_bot(user) or bool(found.get("performed_via_github_app")),
            written=datetime.fromisoformat(written),
            has_changed=has_changed,
            body=found["body"],
            path=found.get("path") or "",
        )


def is_changed(found: Any, submitted: str | None = None) -> bool:
    """A comment that waited in a draft review is stamped again when that is submitted."""
    final = datetime.fromisoformat(found["created_at"])
    if submitted:
        final = max(final, datetime.fromisoformat(submitted) + _SUBMITTING)
    return datetime.fromisoformat(found["updated_at"]) > final


def _stamp(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
