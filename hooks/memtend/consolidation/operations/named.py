"""The line that a fact or a correction names with `supersedes`, in its own files or in those that all agents load."""

from dataclasses import replace

from memtend.consolidation.draft import Draft, Submission
from memtend.consolidation.operation import Operation, subject_of
from memtend.consolidation.operations.claim import Claim
from memtend.consolidation.operations.supersede import is_overtaken, stamp_edit, supersede, trust_concerns, with_origin
from memtend.consolidation.questions import wording_id
from memtend.matching.lookup import the_one_named
from memtend.memory.facts.fact import Fact
from memtend.text.quoting import code


def named_in(draft: Draft, claim: Claim) -> Fact | None:
    name, new = claim.clues.supersedes, claim.fact
    return the_one_named(name, new, draft.index.beside(new.path, draft.snapshot)) if name else None


def supersede_named(draft: Draft, claim: Claim, old: Fact) -> Submission:
    """Naming a line of core, or of another scope, does not move the new one there."""
    is_elsewhere = old not in draft.facts_around(claim.fact.path).live
    return supersede(draft, replace(claim, keeps_its_place=claim.keeps_its_place or is_elsewhere), old)


def retire_named(draft: Draft, claim: Claim, old: Fact) -> None:
    """For a claim that is in memory by now: it had been saved before, or its key replaced another line."""
    new = claim.fact
    is_gone = all(fact.lines != old.lines for fact in draft.facts_around(old.path).live)
    if is_gone or not old.is_readable or is_overtaken(new, old):
        return
    concerns = (*claim.concerns, *trust_concerns(draft, new, old))
    operation = Operation(
        "supersede",
        f"Retire a fact in {code(old.path)} that a newer one names",
        (stamp_edit(draft, old, new),),
        subject=(subject_of(old), subject_of(new), "named"),
        evidence=(f"Older: {with_origin(old)}", f"Newer: {with_origin(new)}", *claim.evidence),
        concerns=concerns,
        source_derived=new.source_derived,
        day=new.date,
        pair=(wording_id(old), wording_id(new)),
        likeness=100,
    )
    if not (draft.reasons_for(operation) and _is_asked(draft, operation, old, new)):
        draft.submit(operation)


def _is_asked(draft: Draft, operation: Operation, old: Fact, new: Fact) -> bool:
    in_this_run = any(step.operation.pair == operation.pair for step in draft.steps if step.proposal)
    return in_this_run or draft.questions.is_raised(old, new)
