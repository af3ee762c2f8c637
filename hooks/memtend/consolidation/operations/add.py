"""Files a new fact: as a restatement of a live one, as its replacement, or as an addition."""

from dataclasses import replace

from memtend.capture.guards import skip
from memtend.capture.skips import Reason
from memtend.consolidation.draft import Draft, Submission
from memtend.consolidation.operation import subject_of
from memtend.consolidation.operations.claim import Claim
from memtend.consolidation.operations.named import named_in, retire_named, supersede_named
from memtend.consolidation.operations.supersede import header_following, propose_header, propose_retiring, supersede
from memtend.consolidation.targets import fact_edit
from memtend.matching.relate import Certainty, replaced_among
from memtend.memory import layout
from memtend.memory.facts.fact import Fact, plain_source
from memtend.memory.restamp import replace_fact_edit, with_fields
from memtend.text.ends import without_end
from memtend.text.quoting import code


def file_claim(draft: Draft, claim: Claim) -> Submission:
    named = named_in(draft, claim)
    outcome = _file(draft, claim, named)
    if named and outcome is Submission.APPLIED:
        retire_named(draft, claim, named)
    return outcome


def _file(draft: Draft, claim: Claim, named: Fact | None) -> Submission:
    new = claim.fact
    if earlier := _with_another_end(draft, new):
        return supersede(draft, claim, earlier)
    if live := draft.index.restated_by(new, draft.snapshot):
        return reinforce(draft, claim, live[0])
    if not claim.is_restored and (forgotten := draft.index.refusal_of(new, draft.snapshot)):
        draft.skip(
            skip(Reason.DUPLICATE, new.text, f"a fact {forgotten.archive_reason} on {forgotten.archived}"), claim.where
        )
        return Submission.DECLINED
    if named and not draft.facts_around(new.path).live_with_key(new.key):
        return supersede_named(draft, claim, named)
    replaced = replaced_among(draft.facts_around(new.path), new, claim.clues, draft.judge)
    if claim.context:
        new = replace(new, text=f"{new.text}, {claim.context}")
        claim = replace(claim, fact=new)
    for old, verdict in replaced.items():
        if verdict.certainty is Certainty.CERTAIN:
            return supersede(draft, claim, old)
    if any(old.key == new.key for old in replaced):
        new = replace(new, key="")  # the key already has two live values; a third would not pass the gate
    edits = [fact_edit(new)]
    header = header_following(draft, claim, None)
    is_header_sure = bool(claim.concerns) or not (replaced or new.source_derived)
    edits += header if is_header_sure else []
    title = f"Add {'a correction' if claim.corrections else 'a fact'} to {code(new.path)}"
    outcome = draft.submit(claim.operation("promote" if claim.corrections else "add", title, edits))
    if outcome is Submission.APPLIED:
        for old, verdict in replaced.items():
            propose_retiring(draft, claim, old, verdict.match)
        if header and not is_header_sure:
            propose_header(draft, claim, header)
    return outcome


def _with_another_end(draft: Draft, new: Fact) -> Fact | None:
    """The live fact that the new one gives an end to, or moves the end of."""
    bare = without_end(new.text)
    if bare == new.text:
        return None
    others = (fact for fact in draft.facts_around(new.path).live if fact.text != new.text and fact.key == new.key)
    return next((fact for fact in others if without_end(fact.text) == bare), None)


def reinforce(draft: Draft, claim: Claim, live: Fact) -> Submission:
    """Only the person's own word raises an origin, and nothing from outside keeps a steering fact fresh."""
    new = claim.fact
    fields: dict[str, object] = {}
    if new.date and live.touched and new.date > live.touched:
        fields |= {"last_touched": new.date, "flagged": None}
    confirms = new.origin == "confirmed" and live.origin != "confirmed" and not draft.provenance.is_source_derived(live)
    if confirms:
        fields |= {"confidence": None, "flagged": None, "said_by": plain_source(new.said_by) or None}
    lines = with_fields(live, fields, "confirmed" if confirms else None)
    is_off_limits = layout.scope_of(live.path) == "core" or (new.source_derived and layout.is_steering(live.path))
    if lines == live.lines or is_off_limits or not live.is_readable:
        draft.skip(skip(Reason.DUPLICATE, new.text, f"{live.path}:{live.key}".rstrip(":")), claim.where)
        return Submission.APPLIED
    title = f"{'Confirm' if confirms else 'Reinforce'} a fact in {code(live.path)}"
    operation = claim.operation(
        "promote" if claim.corrections else "reinforce", title, [replace_fact_edit(live, *lines)]
    )
    return draft.submit(
        replace(operation, subject=(*operation.subject, subject_of(live), str(new.date)), source_derived=False)
    )
