"""From a Tier-2 step to its proposal, and whether a proposal still fits memory."""

from collections.abc import Mapping, Sequence
from datetime import date

from memtend.consolidation.operation import Operation, Step
from memtend.matching.index import facts_in
from memtend.matching.sameness import same_fact
from memtend.memory import layout
from memtend.memory.diff import render_diff
from memtend.memory.edit import HEADER, Edit, StaleEdit
from memtend.memory.proposals import Proposal
from memtend.memory.snapshot import Snapshot
from memtend.safety.hidden import find_hidden, reveal_hidden
from memtend.safety.secrets.scanner import mask_secrets
from memtend.text.quoting import code

_ID_DIGITS = 8


def proposal_id(operation: Operation, earlier: Mapping[str, Proposal]) -> str:
    """A stale proposal keeps its diff under its id, so the one that replaces it is numbered."""
    name = first = f"{operation.op}-{operation.id[:_ID_DIGITS]}"
    number = 1
    while name in earlier and earlier[name].status == "stale":
        number += 1
        name = f"{first}-{number}"
    return name


def proposal_for(step: Step, snapshot: Snapshot, today: date) -> Proposal:
    operation = step.operation
    assert step.proposal, "only Tier 2 is proposed"
    hiding = [line for edit in operation.edits for line in edit.add if find_hidden(line)]
    return Proposal(
        id=step.proposal,
        status="pending",
        op=operation.op,
        date=today,
        title=operation.title,
        diff=safe_diff(snapshot, operation.edits),
        reasons=step.reasons,
        evidence=tuple(reveal_hidden(mask_secrets(line)) for line in operation.evidence),
        notes=(
            *operation.notes,
            *(f"With its invisible characters spelt out: {code(reveal_hidden(line))}" for line in hiding),
        ),
        source_derived=operation.source_derived,
        corrections=operation.corrections,
        items=operation.items,
        pair=operation.pair,
        likeness=operation.likeness,
    )


def safe_diff(snapshot: Snapshot, edits: Sequence[Edit]) -> str:
    """The context lines are only shown, so an old secret in one can be masked without changing the edit."""
    lines = render_diff(snapshot, edits).split("\n")
    return "\n".join(mask_secrets(line) if line.startswith(" ") else line for line in lines)


def why_stale(edits: Sequence[Edit], snapshot: Snapshot) -> str | None:
    """Why these edits can no longer be applied as they were shown."""
    try:
        snapshot.with_edits(edits)
    except StaleEdit as error:
        return f"{error.path}: {error.cause}"
    if any(edit.remove or edit.deletes for edit in edits):
        return None
    return next(filter(None, (_why_overtaken(edit, snapshot) for edit in edits[:1])), None)


def _why_overtaken(edit: Edit, snapshot: Snapshot) -> str | None:
    document = snapshot.document(edit.path)
    if document is None or edit.section == HEADER or layout.scope_of(edit.path) == "episodic":
        return None
    added = [fact for fact in facts_in(edit.add, edit) if fact.is_live]
    live = document.live_facts
    if any(new.key and new.key == old.key for new in added for old in live):
        return f"{edit.path}: its key has been given a value since"
    if added and all(any(same_fact(new.statement, old.statement) for old in live) for new in added):
        return f"{edit.path}: it already says this"
    return None
