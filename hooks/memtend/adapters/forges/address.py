"""Which forge to talk to, about which repository, with which token."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from memtend.errors import MemtendError

_SCP_STYLE = re.compile(r"(?:[^@/]+@)?(?P<host>[^:/\\]{2,}):(?!//)(?P<path>.+)")
_REPOSITORY = re.compile(r"[\w.-]+/[\w.-]+")


@dataclass(frozen=True, slots=True)
class ForgeAddress:
    api_url: str
    repository: str
    token: str = field(repr=False)

    @property
    def is_gitea(self) -> bool:
        """Gitea and Forgejo serve /api/v1; GitHub Enterprise Server serves /api/v3."""
        return self.api_url.endswith("/api/v1")

    @property
    def web_url(self) -> str:
        site, found = re.subn(r"/api/v\d$", "", self.api_url)
        return site if found else site.replace("://api.", "://", 1)

    def serves(self, git_url: str) -> bool:
        """Whether a git URL is on this forge, so that the token may be sent there."""
        api, remote = urlsplit(self.api_url), urlsplit(git_url)
        return remote.scheme == api.scheme and remote.netloc in (api.netloc, api.netloc.removeprefix("api."))


def find_forge(environ: Mapping[str, str], origin_url: str) -> ForgeAddress:
    """Read a workflow's variables. Outside a workflow, `origin` stands in for what it can tell."""
    host, repository = host_and_repository(origin_url)
    token = environ.get("GITHUB_TOKEN", "").strip()
    if not token:
        raise MemtendError(
            "GITHUB_TOKEN is not set, so the pull request cannot be read or opened",
            "In a workflow, set the action's `token` input. Elsewhere, export a token that may write contents "
            "and pull requests, or review locally with `memtend consolidate` and `memtend review`.",
        )
    if not re.fullmatch(r"[!-~]+", token):
        raise MemtendError("GITHUB_TOKEN holds a space or a character that no token has", "Paste the token again.")
    repository = environ.get("GITHUB_REPOSITORY", "").strip() or repository
    if not _REPOSITORY.fullmatch(repository):
        raise MemtendError("GITHUB_REPOSITORY does not name a repository", "Set it to OWNER/NAME.")
    return ForgeAddress(_api_url(environ, host), repository, token)


def host_and_repository(git_url: str) -> tuple[str, str]:
    """The host and OWNER/NAME of a git URL. Both are empty for a local path."""
    if scp := _SCP_STYLE.fullmatch(git_url):
        host, path = scp["host"], scp["path"]
    else:
        parts = urlsplit(git_url)
        host, path = parts.hostname or "", parts.path
    if not host:
        return "", ""
    return host.lower(), "/".join(path.strip("/").removesuffix(".git").split("/")[-2:])


def _api_url(environ: Mapping[str, str], origin_host: str) -> str:
    url = environ.get("GITHUB_API_URL", "").strip().rstrip("/")
    # GitHub is assumed only when origin is there: another forge's token must not be sent to it.
    if not url and origin_host == "github.com":
        return "https://api.github.com"
    if not re.fullmatch(r"https?://[\w.\[\]:-]+(/[\w./~-]*)?", url):
        raise MemtendError(
            "GITHUB_API_URL is not a plain http(s) address" if url else "GITHUB_API_URL is not set",
            "Set it to https://HOST/api/v3 for GitHub Enterprise Server, or https://HOST/api/v1 for Gitea or Forgejo.",
        )
    return url
