"""Files a new fact: as a restatement of a live one, as its replacement, or as an addition."""

from dataclasses import replace

from memtend.capture.guards import skip
from memtend.capture.skips import Reason
from memtend.consolidation.draft import Draft, Submission
from memtend.consolidation.operation import subject_of
from memtend.consolidation.operations.claim import Claim
from memtend.consolidation.operations.supersede import header_following, propose_header, propose_retiring, supersede
from memtend.consolidation.targets import append_edit
from memtend.matching.outdated import find_outdated
from memtend.matching.sameness import normalized_tokens, same_fact, same_specifics
from memtend.memory import archive, layout
from memtend.memory.facts.fact import Fact, fact_line
from memtend.memory.restamp import replace_fact_edit, with_fields
from memtend.safety.provenance import says_source_derived
from memtend.text.quoting import code

_SHORTEST_SENTENCE = 3  # under two keys, a shorter value such as `8080` or `make test` is two facts


def file_claim(draft: Draft, claim: Claim) -> Submission:
    new = claim.fact
    if live := _restated(draft, new):
        return reinforce(draft, claim, live)
    if not claim.is_restored and (forgotten := _forgotten(draft, new)):
        draft.skip(
            skip(Reason.DUPLICATE, new.text, f"a fact {forgotten.archive_reason} on {forgotten.archived}"), claim.where
        )
        return Submission.DECLINED
    outdated = find_outdated(new, claim.clues, draft.shelf(new.path))
    if claim.context:
        new = replace(new, text=f"{new.text}, {claim.context}")
        claim = replace(claim, fact=new)
    if outdated.certain:
        return supersede(draft, claim, outdated.certain)
    if any(old.key == new.key for old in outdated.doubtful):
        new = replace(new, key="")  # the key already has two live values; a third would not pass the gate
    edits = [append_edit(new.path, new.section, fact_line(new))]
    header = header_following(draft, claim, None)
    is_header_sure = bool(claim.concerns) or not (outdated.doubtful or new.source_derived)
    edits += header if is_header_sure else []
    title = f"Add {'a correction' if claim.corrections else 'a fact'} to {code(new.path)}"
    outcome = draft.submit(claim.operation("promote" if claim.corrections else "add", title, edits))
    if outcome is Submission.APPLIED:
        for old in outdated.doubtful:
            propose_retiring(draft, claim, old)
        if header and not is_header_sure:
            propose_header(draft, claim, header)
    return outcome


def reinforce(draft: Draft, claim: Claim, live: Fact) -> Submission:
    """Only the person's own word raises an origin, and nothing from outside keeps a steering fact fresh."""
    new = claim.fact
    fields: dict[str, object] = {}
    if new.date and live.touched and new.date > live.touched:
        fields |= {"last_touched": new.date, "flagged": None}
    confirms = new.origin == "confirmed" and live.origin != "confirmed" and not says_source_derived(live)
    if confirms:
        fields |= {"confidence": None, "flagged": None}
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


def _restated(draft: Draft, new: Fact) -> Fact | None:
    shelf = draft.shelf(new.path)
    judged_same = (text for said, text in sorted(draft.inputs.advice.same) if said == new.text)
    texts = [new.text, *(text for text in judged_same if same_specifics(new.text, text))]
    alike = [fact for text in texts for fact in shelf.saying(text) if fact.is_live]
    if keyed := shelf.live_with_key(new.key):
        return next((fact for fact in keyed if fact in alike), None)
    if layout.scope_of(new.path) == "project":  # an agent that loads the project's facts loads these too
        others = (document.path for document in draft.base.documents_in("shared", "core", "procedural"))
        alike += (fact for path in others for fact in draft.shelf(path).saying(new.text) if fact.is_live)
    return next((fact for fact in alike if _can_be_one(new, fact)), None)


def _forgotten(draft: Draft, new: Fact) -> Fact | None:
    """A fact that was forgotten or undone returns only on the person's later word."""
    loaded_together = (draft.targets.project()[0], draft.targets.shared("")[0]) if layout.is_steering(new.path) else ()
    archives = (draft.shelf(draft.layout.archive_of(path)) for path in dict.fromkeys([new.path, *loaded_together]))
    for past in (fact for shelf in archives for fact in shelf.saying(new.text)):
        is_persons_word = new.origin == "confirmed" and not (new.date and past.archived and new.date < past.archived)
        was_refused = past.archive_reason in (archive.FORGOTTEN, archive.UNDONE, archive.REJECTED)
        if was_refused and _can_be_one(new, past) and not is_persons_word:
            return past
    return None


def _can_be_one(new: Fact, old: Fact) -> bool:
    has_other_key = bool(new.key and old.key and new.key != old.key)
    return not has_other_key or (
        len(normalized_tokens(new.text)) >= _SHORTEST_SENTENCE and same_fact(new.text, old.text)
    )
