"""The forges that memtend knows."""

import re
from collections.abc import Mapping

from memtend.adapters.forges.address import host_and_repository
from memtend.adapters.forges.forge import Forge
from memtend.adapters.forges.gitea import Gitea
from memtend.adapters.forges.github import PUBLIC_HOST, GitHub

FORGES: tuple[type[Forge], ...] = (Gitea, GitHub)  # the last is assumed when nothing names another
_ENTERPRISE = r"(^|[.-])(github|ghes?)[.-]"  # how such servers are usually named


def forge_named_by(environ: Mapping[str, str]) -> type[Forge]:
    return next((forge for forge in FORGES if forge.is_named_by(environ)), FORGES[-1])


def forges_at(host: str) -> tuple[type[Forge], ...]:
    """Those that it could be: all of them, unless its name tells."""
    return tuple(forge for forge in FORGES if re.search(forge.hosts, host)) or FORGES


def action_at(git_url: str, forge_host: str) -> str | None:
    """What a workflow's `uses:` says before the revision. None unless that surely means this repository.

    A bare OWNER/NAME means the public host, except to an Enterprise Server, which looks at home first.
    """
    host, _ = host_and_repository(git_url)
    forges = forges_at(host)
    if host == PUBLIC_HOST or (host == forge_host and re.search(_ENTERPRISE, host)):
        return GitHub.action(git_url)
    return forges[0].action(git_url) if len(forges) == 1 and forge_host in (host, "") else None


def misnamed_action(git_url: str, forge_host: str) -> str | None:
    """What an older `init` called an action on another host, where that means an unrelated one on the public host."""
    host, name = host_and_repository(git_url)
    could_be_at_home = forge_host in (host, "") and GitHub in forges_at(host)
    return None if not host or host == PUBLIC_HOST or could_be_at_home else name
