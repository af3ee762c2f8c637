"""Copies captured corrections into state/corrections.md, where they are grouped with the rest."""

import re
from collections.abc import Sequence

from memtend.capture.guards import skip
from memtend.capture.skips import Reason
from memtend.consolidation.draft import Draft
from memtend.consolidation.operation import Operation
from memtend.consolidation.pending_item import PendingItem, is_source_derived, refusal
from memtend.matching.relate import relate
from memtend.matching.sameness import same_fact
from memtend.memory import layout
from memtend.memory.captures.items import CapturedCorrection
from memtend.memory.links import bare_name
from memtend.memory.state.correction_edits import record_correction_edit
from memtend.memory.state.corrections import Correction, is_placeholder
from memtend.text.names import stem_of
from memtend.text.quoting import code

# The commands stamp their own name on a capture, and that is no skill.
_CHANNELS = frozenset({"correct", "remember", "apply", "extract", "mcp", "session"})
_ID_DIGITS = 8
_ID = re.compile(r"corr-[\w-]+")


def take_corrections(draft: Draft, entries: Sequence[PendingItem]) -> None:
    """All at once, since the file grows long and each edit reads the whole of it."""
    if not entries:
        return
    typed = _typed_by_hand(draft)
    records = []
    for entry in entries:
        record = record_of(draft, entry)
        texts = (
            record.what_i_did,
            record.what_you_wanted,
            record.source,
            record.entity,
            record.skill,
            record.old_value,
            record.supersedes,
        )
        if refused := refusal(draft, record.lesson, "record", *texts, record.new_value):
            draft.skip(refused, entry.where)
        elif twin := _twin(draft, entry, record, typed):
            draft.skip(skip(Reason.DUPLICATE, record.lesson, twin), entry.where)
        elif why := draft.obstacle([layout.CORRECTIONS]):
            edits = (record_correction_edit(record),)
            draft.defer(Operation("add", "Record a correction", edits, (entry.digest,), items=(entry.digest,)), why)
        else:
            records.append(record)
            draft.bookkeeping.append(f"Recorded {code(record.id)} from {code(entry.where)}: {code(record.lesson)}")
    if records:
        draft.keep_books(record_correction_edit(*records))


def record_of(draft: Draft, entry: PendingItem) -> Correction:
    item = entry.item
    assert isinstance(item, CapturedCorrection)
    return Correction(
        id=f"corr-{entry.day:%Y%m%d}-{entry.digest[:_ID_DIGITS]}",
        date=entry.day,
        tags=item.tags,
        delta=item.delta,
        skill=item.skill or ("" if entry.capture.skill.lower() in _CHANNELS else entry.capture.skill),
        what_i_did=item.what_i_did,
        what_you_wanted=item.what_you_wanted,
        is_rule=item.strength == "rule",
        entity="" if is_placeholder(item.entity) else bare_name(item.entity),
        applies_to=item.applies_to,
        source=item.source or entry.default_source,
        said_by=entry.capture.said_by if item.origin in (None, "confirmed") else "",
        origin=item.origin,
        source_derived=is_source_derived(draft, entry),
        field=item.field,
        old_value=item.old_value,
        new_value=item.new_value,
        supersedes=item.supersedes,
    )


def _typed_by_hand(draft: Draft) -> list[Correction]:
    """Records that memtend did not copy. A second capture of one that it did copy is a recurrence, and counts."""
    copied = {digest[:_ID_DIGITS] for digest in draft.ledger.done}
    return [record for record in draft.base.corrections.records if record.id.rpartition("-")[2] not in copied]


def _twin(draft: Draft, entry: PendingItem, record: Correction, typed: list[Correction]) -> str | None:
    assert isinstance(entry.item, CapturedCorrection)
    if known := {record.id, entry.item.id.lower()} & draft.base.corrections.ids - {""}:
        return min(known)
    if not record.tags and (cited := draft.base.corrections.ids.intersection(_ID.findall(record.lesson.lower()))):
        return min(cited)  # only a pointer to the record, as in "see corr-20260602-1"
    for other in typed:
        is_same_event = abs((other.date - record.date).days) <= 1 or stem_of(entry.where) in other.source
        if is_same_event and _tell_the_same(record, other):
            typed.remove(other)
            return other.id
    return None


def _tell_the_same(one: Correction, other: Correction) -> bool:
    stories = (f"{record.what_i_did} → {record.what_you_wanted}" for record in (one, other))
    return relate(one.lesson, other.lesson).is_same or (bool(one.what_i_did) and same_fact(*stories))
