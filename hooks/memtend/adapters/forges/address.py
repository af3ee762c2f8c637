"""Where a forge is, which repository is meant, and with which token."""

import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

_SCP_STYLE = re.compile(r"(?:[^@/]+@)?(?P<host>[^:/\\]{2,}):(?!//)(?P<path>.+)")


@dataclass(frozen=True, slots=True)
class ForgeAddress:
    api_url: str
    repository: str
    token: str = field(repr=False)

    def serves(self, git_url: str) -> bool:
        """Whether a git URL is on this forge, so that the token may be sent there."""
        api, remote = urlsplit(self.api_url), urlsplit(git_url)
        return remote.scheme == api.scheme and remote.netloc in (api.netloc, api.netloc.removeprefix("api."))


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
