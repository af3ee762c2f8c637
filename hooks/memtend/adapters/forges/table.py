"""The forges that memtend knows."""

import re
from collections.abc import Mapping

from memtend.adapters.forges.address import host_and_repository
from memtend.adapters.forges.forge import Forge
from memtend.adapters.forges.gitea import Gitea
from memtend.adapters.forges.github import PUBLIC_HOST, GitHub

FORGES: tuple[type[Forge], ...] = (Gitea, GitHub)  # the last is assumed when nothing names another


def forge_named_by(environ: Mapping[str, str]) -> type[Forge]:
    return next((forge for forge in FORGES if forge.is_named_by(environ)), FORGES[-1])


def forges_at(host: str) -> tuple[type[Forge], ...]:
    """Those that it could be: all of them, unless its name tells."""
    return tuple(forge for forge in FORGES if re.search(forge.hosts, host)) or FORGES


def action_at(git_url: str, revision: str, forge_host: str) -> str | None:
    """What a workflow's `uses:` says. None when that forge's runners could not reach the repository."""
    host, _ = host_and_repository(git_url)
    if not host or (forge_host and host not in (forge_host, PUBLIC_HOST)):
        return None
    return f"{forges_at(host)[-1].action(git_url)}@{revision}"


def misnamed_action(git_url: str, revision: str, forge_host: str) -> str | None:
    """The first release named an action on another host as if it were on the public one, where no such action is."""
    return action_at(git_url, revision, "") if forge_host == PUBLIC_HOST else None
