"""The tree that a review branch should have. Opening, unticking, reticking, mending and recovery all ask this."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date

from memtend.checks.gate import check_change
from memtend.consolidation.proposing import why_stale
from memtend.memory.edit import Edit
from memtend.memory.proposals import Proposal, ProposalStatus, create_proposal_edit
from memtend.memory.snapshot import Snapshot
from memtend.review.hand_edits import proposal_for_edits
from memtend.review.merge import merged
from memtend.review.reviewer_edits import PULL_REQUEST, ReviewerEdits, in_review_order, with_decision


@dataclass(frozen=True, slots=True)
class DecidedProposal:
    proposal: Proposal  # as decided: approved, rejected or stale
    after: Snapshot


@dataclass(frozen=True, slots=True)
class Reconciled:
    steps: tuple[DecidedProposal, ...]
    tree: Snapshot  # after the last step, with the reviewer's own edits

    @property
    def asked(self) -> list[Proposal]:
        """The proposals that a tick can still decide."""
        return [step.proposal for step in self.steps if step.proposal.status != "stale"]


def reconcile(
    base: Snapshot, proposals: Iterable[Proposal], ticks: Mapping[str, bool], edits: ReviewerEdits, today: date
) -> Reconciled:
    """Raises Overlap when the reviewer and the base changed the same lines.

    The tree is built forwards from the base. Reverting would conflict whenever two proposals add to one list.
    """
    steps = []
    tree = base
    for proposal in in_review_order(proposals):
        on_base = base.queue.proposals.get(proposal.id)
        if on_base is None or on_base.status != "pending":
            continue  # a decision that is already on the base wins
        is_wanted = ticks.get(proposal.id, proposal.status != "rejected") and proposal.id not in edits.undone
        steps.append(_step(tree, _decided(proposal, "approved" if is_wanted else "rejected", today)))
        tree = steps[-1].after
    if edits.paths:
        edited = merged(edits.expected, edits.actual, tree, edits.paths)
        edited = _without_moved_lines(edited, tree, edits, [step.proposal for step in steps])
        tree = _with_record(base, tree, edited, today)
    return Reconciled(tuple(steps), tree)


def _decided(proposal: Proposal, status: ProposalStatus, today: date) -> Proposal:
    """One that went stale has lost its box, so nobody could untick it: it must not come back."""
    if proposal.status == "stale" or (proposal.status == status and proposal.decided):
        return proposal
    return replace(proposal, status=status, decided=today, decided_by=PULL_REQUEST, why="")


def _step(tree: Snapshot, proposal: Proposal) -> DecidedProposal:
    if proposal.status == "approved" and (
        any(map(tree.is_symlinked, proposal.paths)) or why_stale(proposal.edits, tree)
    ):
        proposal = replace(proposal, status="stale", decided=None, decided_by="")
    return DecidedProposal(proposal, with_decision(tree, proposal))


def _without_moved_lines(edited: Snapshot, tree: Snapshot, edits: ReviewerEdits, decided: list[Proposal]) -> Snapshot:
    """A line that the reviewer only moved looks like one of their own, but must go when it is unticked."""
    lines = (
        (edit.path, line)
        for proposal in decided
        if proposal.status == "rejected"
        for edit in proposal.edits
        for line in filter(str.strip, edit.add)
    )
    for path, line in lines:
        if _holds(edits.expected, path, line) and _holds(edited, path, line) and not _holds(tree, path, line):
            edited = edited.with_edits([Edit(path, remove=(line,))])
    return edited


def _holds(snapshot: Snapshot, path: str, line: str) -> bool:
    document = snapshot.document(path)
    return document is not None and line in document.lines


def _with_record(base: Snapshot, tree: Snapshot, edited: Snapshot, today: date) -> Snapshot:
    """Edits of core that belong to no proposal get one of their own, so that no untick takes them away."""
    findings = check_change(base, edited, edited.changes_since(base), ("policy",))
    paths = sorted({finding.path for finding in findings if finding.rule == "policy/core-unapproved"})
    record = proposal_for_edits(tree, edited, paths, today, PULL_REQUEST) if paths else None
    return edited if record is None or record.path in edited else edited.with_edits([create_proposal_edit(record)])
