"""Approving, rejecting and taking back: a snapshot in, the snapshot after the decision out."""

from dataclasses import dataclass, replace
from datetime import date

from memtend.consolidation.proposing import safe_diff, why_stale
from memtend.memory.edit import Edit, StaleEdit
from memtend.memory.folded import record_at, with_loose
from memtend.memory.proposals import Proposal, update_proposal_edits
from memtend.memory.snapshot import Snapshot
from memtend.review.candidates import discard_edits, is_candidate
from memtend.text.lines import one_line


@dataclass(frozen=True, slots=True)
class Decision:
    proposal: Proposal  # as it was shown
    approves: bool
    why: str = ""
    edits: tuple[Edit, ...] | None = None  # the reviewer's version of the change


def apply_decision(snapshot: Snapshot, decision: Decision, today: date, by: str) -> Snapshot:
    """Raises StaleEdit when memory has moved past the proposal. state/ is brought up to date separately."""
    proposal = decision.proposal
    decided = replace(proposal, decided=today, decided_by=one_line(by), why=one_line(decision.why))
    if decision.approves:
        edits = proposal.edits if decision.edits is None else decision.edits
        if why := why_stale(edits, snapshot):
            raise StaleEdit(*why.split(": ", 1))
        changed = decided.approved_diff if decision.edits is None else safe_diff(snapshot, edits)
        return with_record(snapshot.with_edits(edits), replace(decided, status="approved", approved_diff=changed))
    if is_candidate(proposal):
        return snapshot.with_edits(discard_edits(snapshot, proposal, today))
    without = taken_back(snapshot, proposal) if proposal.status == "approved" else snapshot
    return with_record(without, replace(decided, status="rejected"))


def taken_back(snapshot: Snapshot, proposal: Proposal) -> Snapshot:
    """Memory without an approved proposal's edits. Raises StaleEdit, also for one that deleted a file."""
    for edit in reversed(proposal.edits):
        if edit.deletes:
            raise StaleEdit(edit.path, "the proposal deleted this file, and only git still has it")
        snapshot = snapshot.with_edits([Edit(edit.path, edit.section, edit.add, edit.remove, near=edit.near)])
        left = snapshot.document(edit.path)
        if left and not (edit.remove or edit.near) and tuple(left.lines) == edit.preamble:
            snapshot = snapshot.with_changes({edit.path: None})
    return snapshot


def with_record(snapshot: Snapshot, proposal: Proposal) -> Snapshot:
    """With the proposal's file saying this. A folded one is taken out of its month only if that changes it."""
    document = record_at(snapshot, proposal.path)
    edits = update_proposal_edits(document, proposal) if document else []
    return with_loose(snapshot, proposal.path).with_edits(edits) if edits else snapshot
