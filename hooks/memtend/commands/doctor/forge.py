"""The forge's settings, as far as the token may read them."""

import os
import re
from collections.abc import Iterator

from memtend.adapters.diagnosis import Diagnosis
from memtend.adapters.forges.remote import origin_url
from memtend.adapters.forges.review_branch import BRANCH_PREFIX
from memtend.adapters.forges.table import forge_named_by
from memtend.adapters.store.workspace import Workspace
from memtend.commands.pull_request.reviews import Reviews, connect
from memtend.errors import MemtendError

_OLDEST_GIT = (2, 31)  # the first to read GIT_CONFIG_COUNT


def examine_forge(workspace: Workspace) -> Iterator[Diagnosis]:
    if not origin_url(workspace.git):
        remedy = "Add one to review by pull request. `memtend review` works without."
        yield Diagnosis("note", "there is no remote named origin", remedy)
        return
    version = tuple(map(int, re.findall(r"\d+", workspace.git.text("version"))[:2]))
    if version < _OLDEST_GIT:
        yield Diagnosis("problem", "this git is too old to be handed the token", "Install git 2.31 or later.")
    forge = forge_named_by(os.environ)
    if not os.environ.get(forge.token_variable):
        remedy = f"To have them checked, set it: `{forge.token_variable}=$({forge.token_command}) memtend doctor`."
        yield Diagnosis("note", f"{forge.token_variable} is not set, so the forge's settings were not read", remedy)
        return
    with connect(workspace) as reviews:
        reviews.forge.default_branch()  # if even this fails, there is no more to say
        yield _token(reviews)
        yield from reviews.forge.examine_settings()
        if pull := next(reviews.open(), None):
            yield Diagnosis("note", f"a review is open, and new proposals wait for it: {pull.url}")


def _token(reviews: Reviews) -> Diagnosis:
    try:
        reviews.forge.require_right_to_write()
        # That was its owner's right. The token itself may have fewer.
        if reviews.workspace.git.head():
            reviews.remote.require_write_access(f"{BRANCH_PREFIX}trial")
        reviews.forge.require_right_to_see_who_closed()
    except MemtendError as error:
        return Diagnosis("problem", error.cause, error.remedy)
    return Diagnosis("ok", "the token reaches the repository")
