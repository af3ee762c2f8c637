"""Brings the books up to date with what people decided, and notices proposals that memory has moved past."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from memtend.consolidation.draft import Draft
from memtend.consolidation.proposing import why_stale
from memtend.memory import layout
from memtend.memory.edit import Edit
from memtend.memory.proposals import Proposal, update_proposal_edits
from memtend.memory.snapshot import Snapshot
from memtend.memory.state.correction_edits import close_correction_edit
from memtend.memory.state.corrections import Correction, CorrectionStatus
from memtend.text.quoting import code


def settle_edits(snapshot: Snapshot, today: date) -> Iterator[tuple[Edit, str]]:
    """For each correction whose proposal has been decided, the edit that closes it and a sentence on that."""
    document = snapshot.document(layout.CORRECTIONS)
    decided = {
        name: proposal for proposal in snapshot.queue.having("approved", "rejected") for name in proposal.corrections
    }
    if not decided or document is None or document.obstacle or snapshot.is_symlinked(layout.CORRECTIONS):
        return
    for correction in snapshot.corrections.records:
        proposal = decided.get(correction.id)
        if proposal and _disagree(correction, proposal):
            status, resolution = _resolution(proposal)
            sentence = f"{code(correction.id)} is {status}: {code(proposal.id)} was {proposal.status}."
            yield close_correction_edit(correction, status, proposal.decided or today, resolution), sentence


def settle_decisions(draft: Draft) -> None:
    draft.faults += draft.base.queue.faults
    for edit, sentence in settle_edits(draft.base, draft.today):
        draft.keep_books(edit)
        draft.bookkeeping.append(sentence)


def release_stale(draft: Draft) -> None:
    """What a stale proposal held is planned afresh."""
    for proposal in [proposal for proposal in draft.earlier.values() if proposal.is_waiting]:
        if why := why_stale(proposal.edits, draft.snapshot):
            mark_stale(draft, proposal, why)
    for step in [step for step in draft.steps if step.proposal]:
        if why_stale(step.operation.edits, draft.snapshot):
            draft.withdraw(step)
            draft.replan |= {str(step.proposal), *step.operation.items, *step.operation.corrections}


def mark_stale(draft: Draft, proposal: Proposal, why: str) -> None:
    if document := draft.snapshot.document(proposal.path):
        draft.earlier[proposal.id] = replace(proposal, status="stale", decided=draft.today)
        draft.keep_books(*update_proposal_edits(document, draft.earlier[proposal.id]))
        draft.bookkeeping.append(f"{code(proposal.id)} is stale: {code(why)}.")
        draft.replan |= {proposal.id, *proposal.items, *proposal.corrections}


def _resolution(proposal: Proposal) -> tuple[CorrectionStatus, str]:
    if proposal.status == "approved":
        return "promoted", proposal.paths[0]
    return "dismissed", f"rejected in {proposal.id}" + (f": {proposal.why}" if proposal.why else "")


def _disagree(correction: Correction, proposal: Proposal) -> bool:
    """A closed record is rewritten only when its own proposal's decision was reversed."""
    if proposal.status == "approved":
        return correction.status == "open" or correction.resolution.startswith(f"rejected in {proposal.id}")
    return correction.status == "open" or (
        correction.status == "promoted" and correction.resolution == proposal.paths[0]
    )
