"""`sync-review`: makes the open review's branch agree with its ticks, the reviewer's edits and the base."""

import os
import time
from dataclasses import dataclass, field
from datetime import date

from memtend.adapters.forges.forge import Pull
from memtend.adapters.forges.remote import Push
from memtend.adapters.forges.review_branch import branch_order
from memtend.adapters.store.transaction import transaction
from memtend.adapters.store.workspace import Workspace
from memtend.commands.pull_request.branch_update import (
    BranchUpdate,
    CannotUpdate,
    plan_update,
    push_signed,
    push_update,
)
from memtend.commands.pull_request.reviews import Reviews, connect
from memtend.errors import MemtendError
from memtend.render.pull_request import withdrawn_body
from memtend.review.ticks import Stage, read_ticks, struck_out, unticked

ROUNDS = 5
CLOSING_SECONDS = 3.0  # a forge closes a pull request a moment after its branch is deleted


@dataclass(slots=True)
class Synced:
    pull: Pull | None = None  # the review, if it is still open
    commit: str | None = None  # the branch's new tip
    turned: dict[str, bool] = field(default_factory=dict)  # proposal ID -> ticked, where the branch disagreed
    events: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def sync_review(workspace: Workspace, today: date, *, dry_run: bool = False) -> Synced:
    """Works on fetched commits alone: it does not matter what is checked out, and no file changes."""
    with connect(workspace) as reviews, transaction(workspace):
        # In a pull request's workflow, only that pull request is this run's business.
        named = os.environ.get(reviews.forge.pull_branch_variable, "")
        pull = next((pull for pull in reviews.open() if not branch_order(named) or pull.branch == named), None)
        if pull is None:
            return Synced()
        synced = disagreements(reviews, pull) if dry_run else sync(reviews, pull, today)
        synced.warnings += reviews.signer.warnings
        return synced


def disagreements(reviews: Reviews, pull: Pull) -> Synced:
    """Where the ticks and the branch differ, with nothing written."""
    if not reviews.remote.tip(pull.branch):
        return Synced(pull)
    branch = reviews.branch(pull.branch, pull.base)
    on_branch = reviews.workspace.snapshot_at(branch.tip).queue.proposals
    on_base = reviews.workspace.snapshot_at(branch.base).queue.proposals
    turned = {
        name: ticked
        for name, ticked in read_ticks(pull.body).items()
        if name in on_branch and on_branch[name].status in (("rejected", "pending") if ticked else ("approved",))
        if name not in on_base or on_base[name].is_waiting
    }
    return Synced(pull, turned=turned)


def sync(reviews: Reviews, pull: Pull, today: date) -> Synced:
    """Goes round again if the reviewer pushed or ticked meanwhile."""
    synced = Synced(pull)
    for _ in range(ROUNDS):
        try:
            if _sync_once(reviews, pull, today, synced):
                return synced
        except CannotUpdate as obstacle:
            synced.warnings.append(f"{pull.url} cannot be synced: {obstacle}")
            return synced
    raise MemtendError(f"{pull.url} kept changing while it was being synced", "Run it again when it is quiet.")


def _sync_once(reviews: Reviews, pull: Pull, today: date, synced: Synced) -> bool:
    """Whether that was enough."""
    if not reviews.remote.tip(pull.branch):
        time.sleep(CLOSING_SECONDS)
        return _withdraw(reviews, pull, "its branch is gone", synced)
    branch = reviews.branch(pull.branch, pull.base)
    pull = reviews.forge.pull(pull.number)  # after the fetch, so that a merge is not taken for a decision elsewhere
    if not pull.is_open:
        synced.pull = None
        return True
    if later := reviews.successor(pull):
        return _withdraw(reviews, pull, f"{later.url} has taken its place", synced)
    if signed := push_signed(reviews, branch, pull.base):
        synced.commit = signed
        synced.events.append(f"Signed the commits of {branch.name}.")
        return False
    update = plan_update(reviews, branch, read_ticks(pull.body), today)
    if update.reason_to_withdraw:
        return _withdraw(reviews, pull, update.reason_to_withdraw, synced)
    # The body goes first: were the run to die in between, a tick that was left would redo what a person undid.
    ticks = read_ticks(_amend_body(reviews, pull, update))
    if push_update(reviews, update, pull.base, today) == Push.MOVED:
        return False
    synced.commit = update.commit or synced.commit
    synced.turned |= update.turned
    if update.is_mended:
        synced.events.append(f"Brought {branch.name} up to date with its base.")
    synced.warnings += update.warnings
    return read_ticks(reviews.forge.pull(pull.number).body) == ticks == read_ticks(_amended(pull.body, update))


def _amend_body(reviews: Reviews, pull: Pull, update: BranchUpdate) -> str:
    """Edits single lines of the newest body, and only when it must: a write could lose a tick made meanwhile."""
    if _amended(pull.body, update) == pull.body and reviews.marker(pull).stage == Stage.ASKED:
        return pull.body
    body = _amended(reviews.at_stage(reviews.forge.pull(pull.number), Stage.ASKED), update)
    reviews.forge.edit_body(pull.number, body)
    return body


def _amended(body: str, update: BranchUpdate) -> str:
    for proposal_id in update.undone:
        body = unticked(body, proposal_id)
    for proposal_id, reason in update.beyond_ticks.items():
        body = struck_out(body, proposal_id, reason)
    return body


def _withdraw(reviews: Reviews, pull: Pull, reason: str, synced: Synced) -> bool:
    pull = reviews.forge.pull(pull.number)
    if pull.is_open:
        reviews.forge.close_pull(pull.number, withdrawn_body(reviews.at_stage(pull, Stage.WITHDRAWN), reason))
        synced.events.append(f"Closed {pull.url}: {reason}.")
    synced.pull = None
    return True
