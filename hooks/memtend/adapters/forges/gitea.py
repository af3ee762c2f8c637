"""Gitea and Forgejo. They copy GitHub's API, variables and workflows, so this is only what differs."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, ClassVar

from memtend.adapters.diagnosis import Diagnosis
from memtend.adapters.forges.address import host_and_repository
from memtend.adapters.forges.forge import Comment, ForgeError, Signatures
from memtend.adapters.forges.github import MAY_OPEN_PULLS, GitHub, api_url_in
from memtend.errors import MemtendError


class Gitea(GitHub):
    hosts = "gitea|forgejo|codeberg"
    workflow_folders = (".forgejo/workflows", ".gitea/workflows", *GitHub.workflow_folders)
    media_type = "application/json"
    page_size: ClassVar = {"limit": "50"}
    file_view = "src/commit"
    recently_updated: ClassVar = {"sort": "recentupdate"}

    @staticmethod
    def is_named_by(environ: Mapping[str, str]) -> bool:
        return api_url_in(environ).endswith("/api/v1")

    @staticmethod
    def action(git_url: str) -> str:
        """A whole URL: a bare OWNER/NAME would be looked for on another site."""
        host, repository = host_and_repository(git_url)
        url = git_url if git_url.startswith("http") else f"https://{host}/{repository}"
        return url.rstrip("/").removesuffix(".git")

    def signatures_on(self, branch: str) -> Signatures:
        """It has no request that signs a tree, so there is nothing to ask."""
        return Signatures.NOT_ASKED

    def require_right_to_see_who_closed(self) -> None:
        """The lack of this scope would otherwise show only once a review is closed."""
        try:
            self._call("GET", "/issues", query={"type": "pulls", "limit": "1"})
        except ForgeError as error:
            if error.status == 403:
                cause = "the token may not read who closed a review"
                raise MemtendError(cause, "Give it the scope read:issue.") from None

    def was_edited(self, comment: Comment) -> bool:
        """A review keeps the text that it was submitted with, whatever is shown later."""
        return comment.has_changed

    def may_write(self, login: str) -> bool:
        """Only an administrator may ask for another's rights. Anyone may ask who can be assigned, which takes write
        access, except that an organisation's teams need only read."""
        try:
            return super().may_write(login)
        except ForgeError as error:
            if error.status != 403:
                raise
        if login not in (user["login"] for user in self._call("GET", "/assignees")):
            return False
        if self._belongs_to_a_person():
            return True
        cause = f"the token may not ask whether {login} has write access"
        raise ForgeError(cause, "In an organisation, give its account admin rights on the repository.", 403)

    def _belongs_to_a_person(self) -> bool:
        try:
            self._call("GET", "/teams")
        except ForgeError as error:
            return error.status == 405
        return False

    def _on_files(self, since: datetime, reviews: list[tuple[int, Any]]) -> Iterator[tuple[Any, Any]]:
        for number, review in reviews:
            if review["comments_count"]:
                for found in self._call("GET", f"/pulls/{number}/reviews/{review['id']}/comments") or []:
                    yield found, review

    def _examine_actions(self) -> Iterator[Diagnosis]:
        yield MAY_OPEN_PULLS

    def _is_catching_up(self, status: int, path: str) -> bool:
        """A push is digested in the background, and until then its pull requests are said not to exist."""
        return status in (404, 405) and path.startswith("/pulls")
