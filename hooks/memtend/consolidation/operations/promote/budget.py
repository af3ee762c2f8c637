"""Budget pressure: a proposal that would overfill a core file first makes what room it safely can."""

from collections.abc import Iterator
from dataclasses import replace

from memtend.checks.budget import budget_of
from memtend.checks.sizes import body_chars
from memtend.consolidation.draft import Draft
from memtend.consolidation.operation import Operation
from memtend.matching.sameness import same_fact
from memtend.memory import archive
from memtend.memory.document import Document
from memtend.memory.edit import Edit, StaleEdit
from memtend.memory.facts.fact import Fact
from memtend.text.quoting import code, counted


def within_budget(draft: Draft, operation: Operation) -> Operation:
    """Never a refusal: the reviewer is told by how much it is still over, and what could go."""
    path = operation.edits[0].path
    document = draft.snapshot.document(path)
    if _excess(draft, operation.edits, path) <= 0:
        return operation
    # Lines that another proposal removes are left to it, so that the two can be approved in any order.
    waiting = _waiting_edits(draft)
    spoken_for = {edit.remove for edit in (*waiting, *operation.edits) if edit.path == path}
    spare = [(fact, why) for fact, why in _spare_lines(document) if fact.lines not in spoken_for] if document else []
    tidying = [edit for fact, why in spare for edit in archive.archive_fact_edits(fact, draft.layout, draft.today, why)]
    edits = (*operation.edits, *tidying)
    notes = [f"To make room, it archives {counted(len(spare), 'duplicate or superseded line')}."] if spare else []
    if (excess := _excess(draft, edits, path)) > 0:
        gone = [fact for fact, _ in spare]
        oldest = _oldest([fact for fact in document.live_facts if fact not in gone], excess) if document else []
        retire = f" Lines that could be retired: {', '.join(code(fact.text) for fact in oldest)}." if oldest else ""
        notes.append(f"{code(path)} would be over its budget by {counted(excess, 'character')}.{retire}")
    return replace(operation, edits=edits, notes=(*operation.notes, *notes))


def _excess(draft: Draft, edits: tuple[Edit, ...], path: str) -> int:
    try:
        after = draft.snapshot.with_edits(edits).document(path)
    except StaleEdit:
        return 0  # `submit` will defer it, and say why
    budget = after and budget_of(after, draft.config.budgets)
    return body_chars(after) - budget[0] if after and budget else 0


def _waiting_edits(draft: Draft) -> Iterator[Edit]:
    yield from (edit for proposal in draft.earlier.values() if proposal.is_waiting for edit in proposal.edits)
    yield from (edit for step in draft.steps if step.proposal for edit in step.operation.edits)


def _spare_lines(document: Document) -> Iterator[tuple[Fact, str]]:
    kept: list[Fact] = []
    for fact in sorted(document.facts, key=lambda fact: -fact.trust):
        if fact.valid_until:
            yield fact, archive.SUPERSEDED
        elif fact.is_live and any(same_fact(fact.statement, other.statement) for other in kept):
            yield fact, archive.DUPLICATE
        elif fact.is_live:
            kept.append(fact)


def _oldest(facts: list[Fact], characters: int) -> list[Fact]:
    """The least recently stated lines that would free this much room."""
    chosen: list[Fact] = []
    for fact in sorted(facts, key=lambda fact: str(fact.touched or "")):
        if sum(len(line) + 1 for taken in chosen for line in taken.lines) < characters:
            chosen.append(fact)
    return chosen
