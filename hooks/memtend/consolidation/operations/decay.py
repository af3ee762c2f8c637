"""Decay: facts end on their day, weak ones are flagged and then archived, history moves out, corrections lapse."""

from collections.abc import Iterable
from datetime import timedelta

from memtend.consolidation.draft import Draft
from memtend.consolidation.operation import Operation, subject_of
from memtend.consolidation.operations.promote.plan import unheld_corrections
from memtend.memory import archive, layout
from memtend.memory.aging import FAINT, aged_confidence, may_hold_faint_facts
from memtend.memory.facts.fact import Fact
from memtend.memory.restamp import nested_lines, replace_fact_edit, superseded_lines, with_fields
from memtend.memory.state.correction_edits import close_correction_edit
from memtend.text.ends import last_day, may_give_an_end
from memtend.text.quoting import code

WEAK = 50  # stated confidence up to which a fact can decay
GRACE = timedelta(days=14)
HISTORY_KEPT = timedelta(days=90)
_SCOPES = ("project", "agents", "shared", "user", "procedural", "semantic")


def plan_decay(draft: Draft, paths: Iterable[str]) -> None:
    own = (path for path in paths if layout.scope_of(path) in _SCOPES)
    for document in draft.snapshot.documents_at(
        p for p in own if not (layout.is_history(p) or layout.is_candidates(p))
    ):
        text = document.text.lower()
        is_stamped = "valid_until" in text or "valid until" in text or "flagged" in text
        if (
            is_stamped
            or may_give_an_end(text)
            or may_hold_faint_facts(document, draft.today, draft.config.write_back.half_life_days)
        ):
            for fact in document.facts:
                operation = _decay(draft, fact) if fact.is_readable else None
                if operation and (operation.edits[0].add or not nested_lines(fact, document)):
                    draft.submit(operation)


def plan_lapses(draft: Draft) -> None:
    weeks = draft.config.write_back.decay_weeks
    waiting = {name for deferred in draft.deferred.values() for name in deferred.operation.corrections}
    for correction in unheld_corrections(draft):
        if correction.id not in waiting and (draft.today - correction.date).days > weeks * 7:
            edit = close_correction_edit(correction, "dismissed", draft.today, f"not promoted within {weeks} weeks")
            title = f"Dismiss {code(correction.id)}, which was not promoted within {weeks} weeks"
            draft.submit(Operation("decay", title, (edit,), (correction.id,), (correction.lesson or correction.id,)))


def _decay(draft: Draft, fact: Fact) -> Operation | None:
    today, place = draft.today, code(fact.path)
    if fact.valid_until and today - fact.valid_until >= HISTORY_KEPT:
        edits = archive.archive_fact_edits(fact, draft.layout, today, archive.SUPERSEDED)
        return Operation(
            "decay", f"Archive a line of {place} superseded on {fact.valid_until}", edits, (subject_of(fact),)
        )
    end = last_day(fact.text, None if fact.origin == "imported" else fact.date) if fact.is_live else None
    if end and end < today:
        edit = replace_fact_edit(fact, *superseded_lines(fact, end + timedelta(days=1)))
        return Operation("decay", f"End a fact in {place} that held until {end}", (edit,), (subject_of(fact),))
    if not fact.is_live or fact.touched is None or fact.origin == "confirmed":
        return None
    if fact.confidence > WEAK and not fact.flagged:
        return None
    aged = aged_confidence(fact, today, draft.config.write_back.half_life_days)
    evidence = (f"Confidence {fact.confidence} has aged to {int(aged)}; untouched since {fact.touched}",)
    subject = (subject_of(fact), str(fact.touched), str(fact.flagged))
    if fact.flagged and fact.touched > fact.flagged:
        edit = replace_fact_edit(fact, *with_fields(fact, {"flagged": None}))
        return Operation("reinforce", f"Clear the flag on a fact in {place} that was touched since", (edit,), subject)
    if fact.confidence > WEAK or aged >= FAINT:
        return None
    if fact.flagged is None:
        edit = replace_fact_edit(fact, *with_fields(fact, {"flagged": today}))
        title = f"Flag a weak fact in {place}; unless restated, it is archived from {today + GRACE}"
        return Operation("decay", title, (edit,), subject, evidence)
    if today - fact.flagged >= GRACE:
        edits = archive.archive_fact_edits(fact, draft.layout, today, archive.DECAYED)
        return Operation(
            "decay", f"Archive a weak fact of {place}, flagged on {fact.flagged}", edits, subject, evidence
        )
    return None
