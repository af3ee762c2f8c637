"""GitHub and GitHub Enterprise Server."""

import base64
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self
from urllib.parse import quote

from memtend.adapters.diagnosis import Diagnosis
from memtend.adapters.forges.accounts import is_bot
from memtend.adapters.forges.address import ForgeAddress, host_and_repository
from memtend.adapters.forges.comments import CommentsApi
from memtend.adapters.forges.forge import ForgeError, Pull, Signatures, TreeChange
from memtend.errors import MemtendError

# Bounds the first run in a repository with a long history, which has no earlier review to stop at.
CLOSED_PULLS_SEARCHED = 2000
ENTRIES_AT_ONCE = 100  # a request for a larger tree may time out
PUBLIC_HOST = "github.com"  # every forge's runners can fetch an action from there
MAY_OPEN_PULLS = Diagnosis("ok", "workflows may open pull requests")
_API_ENDINGS = "it ends in /api/v3 on GitHub Enterprise Server, /api/v1 on Gitea and Forgejo"
_ALLOW_PULL_REQUESTS = (
    'Turn on "Allow GitHub Actions to create and approve pull requests" under Settings > Actions > General, '
    "or store an App or personal token as the secret MEMTEND_TOKEN."
)
_REPLACE_TOKEN = "The token in GITHUB_TOKEN is wrong or has expired. Replace it (in a workflow: MEMTEND_TOKEN)."
_MERGE_BY_HAND = "It brings a workflow change, which this token may not push. Merge the base into the branch yourself."
_SIGN = (
    "That branch takes only signed commits. Use the job's own token or an App's, for which GitHub signs them, "
    "and not a personal one."
)
_GRANT_WRITE = (
    "Give the job `permissions: contents: write` and `pull-requests: write`, or the token those rights "
    "(Gitea and Forgejo: write:repository and read:issue). A run for a fork's pull request only ever gets a "
    "read-only token: run memtend from a branch of the repository itself."
)


class GitHub(CommentsApi):
    hosts: ClassVar = r"^github\.com$"
    workflow_folders: ClassVar[tuple[str, ...]] = (".github/workflows",)
    token_variable: ClassVar = "GITHUB_TOKEN"
    token_command: ClassVar = "gh auth token"
    base_variable: ClassVar = "GITHUB_REF"
    pull_branch_variable: ClassVar = "GITHUB_HEAD_REF"
    pull_ref: ClassVar = "refs/pull/{}/head"
    media_type = "application/vnd.github+json"
    page_size: ClassVar = {"per_page": "100"}
    url_variable = "GITHUB_API_URL"
    url_hint = _API_ENDINGS
    file_view = "blob"

    @staticmethod
    def is_named_by(environ: Mapping[str, str]) -> bool:
        return bool(api_url_in(environ))

    @classmethod
    def connect(cls, environ: Mapping[str, str], origin_url: str) -> Self:
        """Read a workflow's variables. Outside a workflow, `origin` stands in for what it can tell."""
        host, repository = host_and_repository(origin_url)
        token = environ.get(cls.token_variable, "").strip()
        if not token:
            raise MemtendError(
                "GITHUB_TOKEN is not set, so the pull request cannot be read or opened",
                "In a workflow, set the action's `token` input. Elsewhere, export a token that may write contents "
                "and pull requests, or review locally with `memtend consolidate` and `memtend review`.",
            )
        if not re.fullmatch(r"[!-~]+", token):
            raise MemtendError("GITHUB_TOKEN holds a space or a character that no token has", "Paste the token again.")
        repository = environ.get("GITHUB_REPOSITORY", "").strip() or repository
        if not re.fullmatch(r"[\w.-]+/[\w.-]+", repository):
            raise MemtendError("GITHUB_REPOSITORY does not name a repository", "Set it to OWNER/NAME.")
        return cls(ForgeAddress(_checked_api_url(environ, host), repository, token))

    @staticmethod
    def action(git_url: str) -> str:
        return host_and_repository(git_url)[1]

    def open_pulls(self) -> Iterator[Pull]:
        return _own(self._pages("/pulls", {"state": "open"}))

    def closed_pulls(self) -> Iterator[Pull]:
        return _own(itertools.islice(self._pages("/pulls", {"state": "closed"}), CLOSED_PULLS_SEARCHED))

    def pull(self, number: int) -> Pull:
        return _pull(self._call("GET", f"/pulls/{number}"))

    def open_pull(self, branch: str, base: str, title: str, body: str) -> Pull:
        try:
            return _pull(self._call("POST", "/pulls", {"title": title, "head": branch, "base": base, "body": body}))
        except ForgeError as error:
            # An attempt whose answer was lost may have opened it: GitHub then says 422, and Gitea 409.
            opened = [pull for pull in self.open_pulls() if pull.branch == branch] if error.status in (409, 422) else []
            if not opened:
                raise
            return opened[0]

    def edit_body(self, number: int, body: str) -> None:
        self._call("PATCH", f"/pulls/{number}", {"body": body})

    def close_pull(self, number: int, body: str) -> None:
        self._call("PATCH", f"/pulls/{number}", {"body": body, "state": "closed"})

    def was_closed_by_bot(self, number: int) -> bool:
        closer: dict[str, Any] = {}
        for event in self._pages(f"/issues/{number}/timeline", {}):
            if event.get("event") == "closed" or event.get("type") == "close":
                closer = event.get("actor") or event.get("user") or {}
        return is_bot(closer)

    def default_branch(self) -> str:
        return str(self._repository["default_branch"])

    def file_url(self, commit: str, path: str) -> str:
        site, has_api_path = re.subn(r"/api/v\d$", "", self.address.api_url)
        if not has_api_path:
            site = site.replace("://api.", "://", 1)
        return f"{site}/{self.address.repository}/{self.file_view}/{commit}/{quote(path)}"

    def signatures_on(self, branch: str) -> Signatures:
        """Any token may read a ruleset, but only an administrator's may read what a protected branch asks for."""
        try:
            if any(rule["type"] == "required_signatures" for rule in self._rules_on(branch)):
                return Signatures.REQUIRED
            return Signatures.UNKNOWN if self._is_protected(branch) else Signatures.NOT_ASKED
        except ForgeError:
            return Signatures.UNKNOWN

    def write_tree(self, start: str, changes: Sequence[TreeChange]) -> str:
        for first in range(0, len(changes), ENTRIES_AT_ONCE):
            entries = [self._tree_entry(change) for change in changes[first : first + ENTRIES_AT_ONCE]]
            start = self._call("POST", "/git/trees", {"base_tree": start, "tree": entries})["sha"]
        return start

    def write_signed_commit(self, tree: str, parents: Sequence[str], message: str) -> str | None:
        """GitHub signs only for a bot, and only a commit that names no author and no committer."""
        made = self._call("POST", "/git/commits", {"message": message, "tree": tree, "parents": list(parents)})
        return str(made["sha"]) if made["verification"]["verified"] else None

    def remedy_for_rule(self, said: str) -> str:
        if "verified signatures" in said:
            return _SIGN
        if "refusing to allow" in said and "workflow" in said:
            return _MERGE_BY_HAND
        if "permission denied" in said.lower():
            return _GRANT_WRITE
        return "Let the token push to branches named memtend/* (Settings > Branches, or Settings > Rules)."

    def remedy_for_access(self, said: str) -> str | None:
        if re.search(r"\b401\b|authentication|could not read username", said, re.I):  # git asks for a name after a 401
            return _REPLACE_TOKEN
        if re.search(r"\b403\b|denied|not found|not granted", said, re.I):
            return f"Check that GITHUB_TOKEN is for this repository. {_GRANT_WRITE}"
        return None

    def require_right_to_write(self) -> None:
        # An App's token may be shown no rights at all, so only "pull but not push" counts as read-only.
        rights = self._repository.get("permissions") or {}
        if rights.get("pull") and not rights.get("push"):
            raise MemtendError("the token may read the repository but not write to it", _GRANT_WRITE)

    def require_right_to_see_who_closed(self) -> None:
        """It comes with the right to read pull requests."""

    def examine_settings(self) -> Iterator[Diagnosis]:
        if self._repository.get("fork"):
            remedy = "Enable workflows on its Actions tab. Reviews open here, not on the repository that it came from."
            yield Diagnosis("note", "this repository is a fork, where schedules start disabled", remedy)
        yield from self._examine_actions()
        branch = self.default_branch()
        if self._is_protected(branch):
            effect = "if that stops memtend's push, Tier 1 goes in the pull request"
            yield Diagnosis("ok", f"{branch} is protected; {effect}")
        else:
            remedy = 'To hold people to the checks, protect it and require "Check memory".'
            yield Diagnosis("note", f"{branch} is not protected, so anyone who can push can skip the hook", remedy)

    def _examine_actions(self) -> Iterator[Diagnosis]:
        rights = self._read_if_allowed("/actions/permissions/workflow")
        if not rights:
            cause = "only an administrator's token can tell whether Actions may open pull requests"
            yield Diagnosis("note", cause, _ALLOW_PULL_REQUESTS)
        elif rights["can_approve_pull_request_reviews"]:
            yield MAY_OPEN_PULLS
        else:
            yield Diagnosis("problem", "the job's own token may not open pull requests", _ALLOW_PULL_REQUESTS)
        for workflow in self._read_if_allowed("/actions/workflows", self.page_size).get("workflows", []):
            if workflow["state"].startswith("disabled") and "memtend" in workflow["path"]:
                remedy = "Enable it on the Actions tab. GitHub stops a schedule after 60 days without activity."
                yield Diagnosis("problem", f"{workflow['path']} is disabled", remedy)

    def _is_protected(self, branch: str) -> bool:
        return bool(self._call("GET", f"/branches/{quote(branch, safe='')}").get("protected"))

    def _rules_on(self, branch: str) -> list[Any]:
        """None where the plan or the server has no rulesets."""
        return list(self._read_if_allowed(f"/rules/branches/{quote(branch, safe='')}", self.page_size))

    def _tree_entry(self, change: TreeChange) -> dict[str, str | None]:
        """Plain text goes in the tree's own request, as GitHub allows only 80 writes a minute."""
        entry: dict[str, str | None] = {"path": change.path, "mode": change.mode, "type": "blob"}
        if change.content is None:
            return entry | {"sha": None}
        if text := _plain_text(change.content):
            return entry | {"content": text}
        blob = {"content": base64.b64encode(change.content).decode(), "encoding": "base64"}
        return entry | {"sha": self._call("POST", "/git/blobs", blob)["sha"]}

    @cached_property
    def _repository(self) -> Any:
        return self._call("GET", "")

    def _read_if_allowed(self, path: str, query: Mapping[str, str] | None = None) -> Any:
        try:
            return self._call("GET", path, query=query)
        except ForgeError as error:
            if error.status in (403, 404):
                return {}
            raise

    def _url(self, path: str) -> str:
        return path if path.startswith("http") else f"{self.address.api_url}/repos/{self.address.repository}{path}"

    def _remedy_for_status(self, status: int, said: str) -> str | None:
        if "not permitted to create" in said:
            return _ALLOW_PULL_REQUESTS
        not_found = (
            f"Check GITHUB_REPOSITORY ({self.address.repository}) and GITHUB_API_URL ({_API_ENDINGS}), "
            "that pull requests are enabled there, and that the token may read that repository."
        )
        return {401: _REPLACE_TOKEN, 403: _GRANT_WRITE, 404: not_found}.get(status)


def api_url_in(environ: Mapping[str, str]) -> str:
    return environ.get("GITHUB_API_URL", "").strip().rstrip("/")


def _checked_api_url(environ: Mapping[str, str], origin_host: str) -> str:
    url = api_url_in(environ)
    # GitHub is assumed only when origin is there: another forge's token must not be sent to it.
    if not url and origin_host == PUBLIC_HOST:
        return "https://api.github.com"
    if not re.fullmatch(r"https?://[\w.\[\]:-]+(/[\w./~-]*)?", url):
        raise MemtendError(
            "GITHUB_API_URL is not a plain http(s) address" if url else "GITHUB_API_URL is not set",
            "Set it to https://HOST/api/v3 for GitHub Enterprise Server, or https://HOST/api/v1 for Gitea or Forgejo.",
        )
    return url


def _plain_text(content: bytes) -> str:
    """Empty if a server might store it as other bytes."""
    text = content.decode(errors="replace")
    return "" if re.search("[\0\r\ufeff\ufffd]", text) else text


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
