"""Promote: corrections that recur, or were stated as a rule, become memory. This is the learning."""

from collections.abc import Iterator
from dataclasses import replace

from memtend.capture.skips import Reason
from memtend.consolidation.draft import Draft, Submission
from memtend.consolidation.operations.add import file_claim
from memtend.consolidation.operations.claim import Claim
from memtend.consolidation.operations.promote.grouping import ENTITY_TAGS, Group, ready_groups
from memtend.consolidation.operations.promote.lessons import claim_of, quotable
from memtend.consolidation.operations.promote.rules import promote_rules
from memtend.consolidation.pending_item import refusal
from memtend.matching.contrast import contrast_in
from memtend.matching.outdated import Clues
from memtend.memory import layout
from memtend.memory.edit import Edit
from memtend.memory.state.correction_edits import close_correction_edit
from memtend.memory.state.corrections import Correction, CorrectionStatus
from memtend.memory.state.tags import parse_tags
from memtend.text.lines import digest


def plan_promotions(draft: Draft) -> None:
    draft.faults += (replace(fault, path=layout.CORRECTIONS) for fault in draft.base.corrections.faults)
    corrections = list(_passing_the_guards(draft))
    thresholds = draft.config.write_back.thresholds

    def was_ripe(correction: Correction) -> bool:
        return correction.id in draft.replan or digest(correction.id) in draft.ledger.deferred

    closings: list[tuple[Correction, CorrectionStatus, str]] = []
    for group in ready_groups(
        corrections, thresholds, lambda correction: _is_source_derived(draft, correction), was_ripe
    ):
        results = _promote_facts(draft, group) if group.tag in ENTITY_TAGS else promote_rules(draft, group)
        for taught, outcome, path in results:
            for correction in taught:
                if outcome is Submission.APPLIED:
                    closings.append((correction, "promoted", path))
                elif outcome is Submission.DECLINED:
                    closings.append((correction, "dismissed", "a person has turned this lesson down before"))
    _close_all(draft, closings)


def unheld_corrections(draft: Draft) -> list[Correction]:
    """The open corrections that no waiting proposal holds. None, if their file could not be edited to close them."""
    records = [record for record in draft.snapshot.corrections.records if record.status == "open"]
    if not records or draft.obstacle([layout.CORRECTIONS]):
        return []
    held = {name for proposal in draft.earlier.values() if proposal.is_waiting for name in proposal.corrections}
    held |= {name for step in draft.steps if step.proposal for name in step.operation.corrections}
    return [record for record in records if record.id not in held]


def close(draft: Draft, correction: Correction, status: CorrectionStatus, resolution: str) -> None:
    draft.keep_books(close_correction_edit(correction, status, draft.today, resolution))


def _close_all(draft: Draft, closings: list[tuple[Correction, CorrectionStatus, str]]) -> None:
    """In one edit, since the file grows long and each edit reads the whole of it."""
    document = draft.snapshot.document(layout.CORRECTIONS)
    if not (closings and document):
        return
    by_id = {correction.id: (status, resolution) for correction, status, resolution in closings}
    lines = list(document.lines)
    for record in reversed(draft.snapshot.corrections.records):
        if record.id in by_id and record.status == "open":
            status, resolution = by_id[record.id]
            edit = close_correction_edit(record, status, draft.today, resolution)
            lines[record.line - 1 : record.line - 1 + len(record.lines)] = edit.add
    draft.keep_books(Edit(layout.CORRECTIONS, remove=tuple(document.lines), add=tuple(lines)))


def _passing_the_guards(draft: Draft) -> Iterator[Correction]:
    for correction in unheld_corrections(draft):
        if not correction.lesson:
            continue
        is_confirmed = correction.origin in (None, "confirmed") and not draft.provenance.is_source_derived(correction)
        refused = refusal(
            draft, correction.lesson, "correction", correction.entity, correction.skill, confirmed=is_confirmed
        )
        if refused:
            draft.skip(refused, correction.id)
            why = "copied word for word from a source" if refused.reason is Reason.UNSUPPORTED else "skipped"
            close(draft, correction, "dismissed", f"{refused.reason} ({why})")
        else:
            yield replace(
                correction, tags=correction.tags or parse_tags(draft.inputs.advice.tags.get(correction.id, "other"))
            )


def _is_source_derived(draft: Draft, correction: Correction) -> bool:
    if draft.provenance.is_source_derived(correction):
        draft.outside.add(correction.lesson)
        return True
    return correction.origin not in (None, "confirmed") and draft.outside.is_repeated_by(correction.lesson)


def _promote_facts(draft: Draft, group: Group) -> Iterator[tuple[list[Correction], Submission, str]]:
    for correction in group.lessons:
        is_entity = correction.entity and not draft.provenance.citations.is_source(correction.entity)
        place = (draft.targets.entity(correction.entity) if is_entity else None) or draft.targets.project("Corrections")
        claim = _with_clues(claim_of(draft, [correction], correction.lesson, place, group.source_derived), correction)
        is_bare_value = not (correction.delta or correction.new_value) and len(correction.lesson.split()) <= 2
        if is_bare_value and (mistake := quotable(draft, correction.what_i_did)):
            claim = replace(claim, context=f"correcting “{mistake}”")
        yield [correction], file_claim(draft, claim), claim.fact.path


def _with_clues(claim: Claim, correction: Correction) -> Claim:
    in_lesson = contrast_in(correction.lesson)
    contrast = in_lesson or contrast_in(correction.what_you_wanted)
    clues = Clues(
        supersedes=correction.supersedes,
        field=correction.field,
        wrong=correction.old_value or (contrast.wrong if contrast else ""),
        right=correction.new_value or (contrast.value if contrast else ""),
        mistake=correction.what_i_did if "fact" in correction.tags else "",
        corrects="fact" in correction.tags,
    )
    return replace(claim, clues=clues, replacement=in_lesson.statement if in_lesson else "", keeps_its_place=True)
