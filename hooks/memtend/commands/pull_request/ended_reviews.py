"""Reads what became of earlier pull requests, and marks those whose outcome has reached the base."""

from collections.abc import Sequence

from memtend.adapters.forges.forge import ForgeError, Pull
from memtend.commands.pull_request.reviews import Reviews
from memtend.review.outcome import Ending, ReviewOutcome
from memtend.review.reviewer_edits import read_branch
from memtend.review.ticks import Stage, read_ticks


def read_outcomes(reviews: Reviews, ended: Sequence[Pull]) -> list[ReviewOutcome]:
    """Oldest first, of those that are not yet settled."""
    return [_outcome(reviews, pull) for pull in reversed(ended) if reviews.marker(pull).stage != Stage.SETTLED]


def ending_of(reviews: Reviews, pull: Pull) -> Ending:
    if pull.is_merged:
        return Ending.MERGED
    if reviews.marker(pull).stage == Stage.WITHDRAWN or reviews.forge.was_closed_by_bot(pull.number):
        return Ending.DROPPED
    return Ending.REFUSED


def mark_settled(reviews: Reviews, outcomes: Sequence[ReviewOutcome]) -> list[str]:
    """A body can be edited after the merge, and that must decide nothing. Returns warnings."""
    # One that was dropped is left as it is: once settled, a withdrawn one would pass for a person's refusal.
    for outcome in (outcome for outcome in outcomes if outcome.ending != Ending.DROPPED):
        try:
            pull = reviews.forge.pull(outcome.number)
            if not pull.is_open:
                reviews.forge.edit_body(pull.number, reviews.at_stage(pull, Stage.SETTLED))
        except ForgeError as error:
            return [f"Pull request {outcome.number} was not marked as settled, and will be read again: {error.cause}"]
    return []


def _outcome(reviews: Reviews, pull: Pull) -> ReviewOutcome:
    ending, ticks, history = ending_of(reviews, pull), read_ticks(pull.body), reviews.history
    head = reviews.remote.fetch_pull(pull.number, pull.branch)
    if head is None:
        return ReviewOutcome(pull.number, ending, ticks)
    tip = reviews.workspace.snapshot_at(head)
    names = set(ticks)
    if not pull.is_merged:  # closing rejects all that was asked, whatever a person has left of the body
        names |= history.latest_proposal_ids(head) - {proposal.id for proposal in tip.queue.having("stale")}
    proposals = {proposal.id: proposal for proposal in tip.queue if proposal.id in names}
    start = history.ground_of(head, names)
    if start is None:
        return ReviewOutcome(pull.number, ending, ticks, proposals)
    ground = reviews.workspace.snapshot_at(start)
    as_left, _ = read_branch(ground, tip, names, ())
    return ReviewOutcome(
        pull.number, ending, ticks, proposals | {proposal.id: proposal for proposal in as_left}, ground
    )
