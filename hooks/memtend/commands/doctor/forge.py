"""The forge's settings, as far as the token may read them."""

import os
from collections.abc import Iterator

from memtend.adapters.diagnosis import Diagnosis
from memtend.adapters.forges.forge import Forge, ForgeRepository
from memtend.adapters.forges.http import ALLOW_PULL_REQUESTS, GRANT_WRITE
from memtend.adapters.forges.remote import origin_url
from memtend.adapters.forges.review_branch import BRANCH_PREFIX
from memtend.adapters.store.workspace import Workspace
from memtend.commands.pull_request.reviews import Reviews, connect
from memtend.errors import MemtendError


def examine_forge(workspace: Workspace) -> Iterator[Diagnosis]:
    if not origin_url(workspace.git):
        remedy = "Add one to review by pull request. `memtend review` works without."
        yield Diagnosis("note", "there is no remote named origin", remedy)
        return
    if not os.environ.get("GITHUB_TOKEN"):
        remedy = "To have them checked, set it: `GITHUB_TOKEN=$(gh auth token) memtend doctor`."
        yield Diagnosis("note", "GITHUB_TOKEN is not set, so the forge's settings were not read", remedy)
        return
    with connect(workspace) as reviews:
        repository = reviews.forge.repository()
        yield _token(reviews, repository)
        yield from _settings(reviews.forge, repository)
        if pull := next(reviews.open(), None):
            yield Diagnosis("note", f"a review is open, and new proposals wait for it: {pull.url}")


def _token(reviews: Reviews, repository: ForgeRepository) -> Diagnosis:
    if repository.is_read_only:
        return Diagnosis("problem", "the token may read the repository but not write to it", GRANT_WRITE)
    try:
        # The rights above are its owner's. The token itself may have fewer.
        if reviews.workspace.git.head():
            reviews.remote.require_write_access(f"{BRANCH_PREFIX}trial")
    except MemtendError as error:
        return Diagnosis("problem", error.cause, error.remedy)
    if not reviews.forge.may_read_who_closed():
        return Diagnosis("problem", "the token may not read who closed a review", "Give it the scope read:issue.")
    return Diagnosis("ok", "the token reaches the repository")


def _settings(forge: Forge, repository: ForgeRepository) -> Iterator[Diagnosis]:
    if repository.is_fork:
        remedy = "Enable workflows on its Actions tab. Reviews open here, not on the repository that it came from."
        yield Diagnosis("note", "this repository is a fork, where schedules start disabled", remedy)
    yield _permission_to_open(forge.actions_may_open_pulls())
    for path in forge.disabled_workflows():
        if "memtend" in path:
            remedy = "Enable it on the Actions tab. GitHub stops a schedule after 60 days without activity."
            yield Diagnosis("problem", f"{path} is disabled", remedy)
    branch = repository.default_branch
    if forge.is_protected(branch):
        yield Diagnosis("ok", f"{branch} is protected; if that stops memtend's push, Tier 1 goes in the pull request")
    else:
        remedy = 'To hold people to the checks, protect it and require "Check memory".'
        yield Diagnosis("note", f"{branch} is not protected, so anyone who can push can skip the hook", remedy)


def _permission_to_open(is_allowed: bool | None) -> Diagnosis:
    if is_allowed is None:
        cause = "only an administrator's token can tell whether Actions may open pull requests"
        return Diagnosis("note", cause, ALLOW_PULL_REQUESTS)
    if is_allowed:
        return Diagnosis("ok", "workflows may open pull requests")
    return Diagnosis("problem", "the job's own token may not open pull requests", ALLOW_PULL_REQUESTS)
