"""What memtend asks of GitHub, GitHub Enterprise Server, Gitea and Forgejo."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from memtend.adapters.forges.http import ForgeApi, ForgeError

# Bounds the first run in a repository with a long history, which has no earlier review to stop at.
CLOSED_PULLS_SEARCHED = 2000
_MACHINE_NAME = re.compile(r"(^|[-_.\[])(bot|robot|actions|automation)([-_.\]]|$)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Pull:
    number: int
    url: str
    branch: str
    base: str
    body: str
    is_open: bool
    is_merged: bool


@dataclass(frozen=True, slots=True)
class ForgeRepository:
    default_branch: str
    is_fork: bool
    is_read_only: bool


class Forge:
    def __init__(self, api: ForgeApi) -> None:
        self._api = api

    def open_pulls(self) -> Iterator[Pull]:
        """Newest first, leaving out those from forks: anyone can name a branch there as memtend would."""
        return _own(self._api.pages("/pulls", {"state": "open"}))

    def closed_pulls(self) -> Iterator[Pull]:
        """As `open_pulls`; merged ones count as closed."""
        return _own(itertools.islice(self._api.pages("/pulls", {"state": "closed"}), CLOSED_PULLS_SEARCHED))

    def pull(self, number: int) -> Pull:
        return _pull(self._api.call("GET", f"/pulls/{number}"))

    def open_pull(self, branch: str, base: str, title: str, body: str) -> Pull:
        request = {"title": title, "head": branch, "base": base, "body": body}
        try:
            return _pull(self._api.call("POST", "/pulls", request))
        except ForgeError as error:
            # An attempt whose answer was lost may have opened it: GitHub then says 422, and Gitea 409.
            opened = [pull for pull in self.open_pulls() if pull.branch == branch] if error.status in (409, 422) else []
            if not opened:
                raise
            return opened[0]

    def edit_body(self, number: int, body: str) -> None:
        self._api.call("PATCH", f"/pulls/{number}", {"body": body})

    def close_pull(self, number: int, body: str) -> None:
        self._api.call("PATCH", f"/pulls/{number}", {"body": body, "state": "closed"})

    def was_closed_by_bot(self, number: int) -> bool:
        closer: dict[str, Any] = {}
        for event in self._api.pages(f"/issues/{number}/timeline", {}):
            if event.get("event") == "closed" or event.get("type") == "close":
                closer = event.get("actor") or event.get("user") or {}
        return _is_bot(closer)

    def file_url(self, commit: str, path: str) -> str:
        address = self._api.address
        view = "src/commit" if address.is_gitea else "blob"
        return f"{address.web_url}/{address.repository}/{view}/{commit}/{quote(path)}"

    def repository(self) -> ForgeRepository:
        found = self._api.call("GET", "")
        # An App's token may be shown no rights at all, so only "pull but not push" counts as read-only.
        rights = found.get("permissions") or {}
        is_read_only = bool(rights.get("pull")) and not rights.get("push")
        return ForgeRepository(found["default_branch"], bool(found.get("fork")), is_read_only)

    def may_read_who_closed(self) -> bool:
        """On Gitea that takes a scope of its own, whose lack would show only once a review is closed."""
        try:
            if self._api.address.is_gitea:
                self._api.call("GET", "/issues", query={"type": "pulls", "limit": "1"})
        except ForgeError as error:
            return error.status != 403
        return True

    def is_protected(self, branch: str) -> bool:
        return bool(self._api.call("GET", f"/branches/{quote(branch, safe='')}").get("protected"))

    def actions_may_open_pulls(self) -> bool | None:
        """None when the token may not read the setting, which takes an administrator's."""
        if self._api.address.is_gitea:
            return True
        try:
            return bool(self._api.call("GET", "/actions/permissions/workflow")["can_approve_pull_request_reviews"])
        except ForgeError as error:
            if error.status in (403, 404):
                return None
            raise

    def disabled_workflows(self) -> list[str]:
        """Their paths. GitHub disables a schedule in a new fork, and after 60 days without activity."""
        if self._api.address.is_gitea:
            return []
        try:
            workflows = self._api.call("GET", "/actions/workflows", query={"per_page": "100"})["workflows"]
        except ForgeError as error:
            if error.status in (403, 404):
                return []
            raise
        return [workflow["path"] for workflow in workflows if workflow["state"].startswith("disabled")]


def _own(listed: Iterator[Any]) -> Iterator[Pull]:
    for found in listed:
        head_repository = found["head"].get("repo") or {}
        if head_repository.get("id") == found["base"]["repo"]["id"]:
            yield _pull(found)


def _pull(found: Any) -> Pull:
    # Gitea replaces `ref` once the branch is deleted. The label keeps the name, after OWNER: on GitHub.
    branch = (found["head"].get("label") or found["head"]["ref"]).rpartition(":")[2]
    return Pull(
        number=found["number"],
        url=found["html_url"],
        branch=branch,
        base=found["base"]["ref"],
        body=found.get("body") or "",
        is_open=found["state"] == "open",
        is_merged=bool(found.get("merged_at")),
    )


def _is_bot(user: dict[str, Any]) -> bool:
    """Gitea has no account types, and a machine on a personal token is a `User` on GitHub: the name must tell."""
    is_job_token = user.get("id", 0) < 0 and user.get("login") != "Ghost"  # Ghost is a deleted person
    return user.get("type") == "Bot" or is_job_token or bool(_MACHINE_NAME.search(user.get("login", "")))
