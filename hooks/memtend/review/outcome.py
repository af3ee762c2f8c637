"""What a merged or closed pull request decided that the base does not show yet."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import Enum, auto

from memtend.memory.edit import StaleEdit
from memtend.memory.proposals import Proposal, create_proposal_edit
from memtend.memory.snapshot import Snapshot
from memtend.review.decisions import taken_back, with_record
from memtend.review.merge import Overlap, merged
from memtend.review.reviewer_edits import PULL_REQUEST
from memtend.safety.secrets.scanner import mask_secrets
from memtend.text.quoting import code, counted


class Ending(Enum):
    MERGED = auto()
    REFUSED = auto()  # closed by a person
    DROPPED = auto()  # closed by a bot or by memtend, which decides nothing


@dataclass(frozen=True, slots=True)
class ReviewOutcome:
    number: int
    ending: Ending
    ticks: Mapping[str, bool]
    proposals: Mapping[str, Proposal] = field(default_factory=dict)  # as its branch left them
    ground: Snapshot = field(default_factory=lambda: Snapshot({}))  # what its branch began from

    @property
    def rejected(self) -> set[str]:
        if self.ending == Ending.REFUSED:
            return {*self.ticks, *self.proposals}
        undone = {name for name, proposal in self.proposals.items() if proposal.status == "rejected"}
        if self.ending == Ending.DROPPED:
            undone -= self.ticks.keys()  # it may have been ticked again since
        return undone | {name for name, ticked in self.ticks.items() if not ticked}


def settled(base: Snapshot, outcome: ReviewOutcome, today: date) -> tuple[Snapshot, list[str]]:
    """The base with the outcome recorded, and what could not be."""
    failures = []
    for name in sorted(outcome.rejected | outcome.proposals.keys()):
        try:
            base = _settled(base, outcome, name, today)
        except StaleEdit as error:
            failures.append(f"{name} was unticked but cannot be taken back ({error}). Undo its edit by hand.")
    return base, failures


def news_of(outcome: ReviewOutcome, before: Snapshot, after: Snapshot) -> list[str]:
    """What settling it rejected, in sentences. Approvals are no news: the merge itself made them."""
    was = {proposal.id: proposal.status for proposal in before.queue}
    rejected = [proposal for proposal in after.queue.having("rejected") if was.get(proposal.id) != "rejected"]
    taken = [proposal for proposal in rejected if was.get(proposal.id) == "approved"]
    review = f"Review {outcome.number} was {'merged' if outcome.ending == Ending.MERGED else 'closed'}"
    news = [f"{review} with {code(proposal.id)} unticked, so its edit is taken back." for proposal in taken]
    if others := len(rejected) - len(taken):
        news.append(f"{review}, which rejects {counted(others, 'proposal')}.")
    return news


def _settled(base: Snapshot, outcome: ReviewOutcome, name: str, today: date) -> Snapshot:
    on_base, on_branch = base.queue.proposals.get(name), outcome.proposals.get(name)
    is_rejected = name in outcome.rejected

    def rejection(proposal: Proposal) -> Proposal:
        return replace(proposal, status="rejected", decided=today, decided_by=f"{PULL_REQUEST} {outcome.number}")

    if on_base is None:
        # It was filed by Tier 1 in the same pull request, and must not be planned again.
        is_lost = is_rejected and outcome.ending != Ending.MERGED
        return base.with_edits([create_proposal_edit(_masked(rejection(on_branch)))]) if on_branch and is_lost else base
    if on_base.is_waiting:
        return _recorded(base, rejection(on_base)) if is_rejected else base
    if on_base.status == "stale" and outcome.ticks.get(name) is False:
        # The untick came too late for the base, which has planned the same thing afresh under another ID.
        for waiting in base.queue.having("pending"):
            if waiting.id not in outcome.ticks and _replaces(waiting, on_base):
                base = _recorded(base, rejection(waiting))
        return base
    came_by_this_merge = outcome.ending == Ending.MERGED and on_base.decided_by == PULL_REQUEST
    if on_base.status != "approved" or not came_by_this_merge:
        return base  # a decision that was made on the base wins
    on_branch = on_branch or on_base  # the forge may have lost the branch's commits
    if not is_rejected:
        return _recorded(base, replace(on_base, approved_diff=on_branch.approved_diff))
    without = base if on_branch.status == "rejected" else _taken_back(base, on_branch, outcome.ground)
    return _recorded(without, rejection(on_base))


def _replaces(fresh: Proposal, stale: Proposal) -> bool:
    """Whether it asks the same again: from the same corrections and captures, or to delete the same file."""
    if (fresh.op, fresh.paths) != (stale.op, stale.paths):
        return False
    if stale.corrections or stale.items:
        return (fresh.corrections, fresh.items) == (stale.corrections, stale.items)
    return all(edit.deletes for edit in (*fresh.edits, *stale.edits))


def _taken_back(base: Snapshot, proposal: Proposal, ground: Snapshot) -> Snapshot:
    """A deleted file's text is in no diff, so it comes from where the branch began."""
    if not any(edit.deletes for edit in proposal.edits):
        return taken_back(base, proposal)
    approved = ground.with_edits(proposal.edits)
    try:
        return merged(approved, ground, base, proposal.paths)
    except Overlap as overlap:
        raise StaleEdit(overlap.path, "it has changed since") from None


def _recorded(base: Snapshot, proposal: Proposal) -> Snapshot:
    return with_record(base, _masked(proposal))


def _masked(proposal: Proposal) -> Proposal:
    """A reviewer's wording may hold a secret, which its record must not copy."""
    return replace(proposal, approved_diff=mask_secrets(proposal.approved_diff))
