"""Lines that differ in nothing but form."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from memtend.consolidation.draft import Draft
from memtend.consolidation.operation import Operation, subject_of
from memtend.consolidation.operations.pairs.lines import Line
from memtend.consolidation.operations.pairs.standing import stands_in_for
from memtend.consolidation.operations.supersede import with_origin
from memtend.memory import archive
from memtend.memory.restamp import replace_fact_edit, with_fields
from memtend.text.quoting import code
from memtend.text.words import Tokens, normalized_tokens


def twins_among(draft: Draft, lines: Sequence[Line]) -> Iterator[tuple[Line, list[Line]]]:
    """The line to keep, and those that it makes needless. The one to keep is the most trusted, then the first."""
    alike: dict[tuple[Tokens, str, str], list[Line]] = defaultdict(list)
    for line in (line for line in lines if not line.is_step):
        # In a document, and under a bullet, the same words in another place are about another thing.
        is_local = line.is_in_document or line.parent or line.has_children
        place = f"{line.path} {line.fact.section} {line.parent}" if is_local else ""
        alike[normalized_tokens(line.text), line.fact.key, place].append(line)

    def rank(line: Line) -> tuple[object, ...]:
        fact = line.fact
        is_outside = draft.provenance.is_source_derived(fact)
        return is_outside, bool(line.reader), not line.has_children, -fact.trust, fact.date or draft.today

    for twins in (twins for twins in alike.values() if len(twins) > 1):
        kept, *others = sorted(twins, key=rank)
        if needless := [line for line in others if stands_in_for(kept, line) and not line.has_children]:
            yield kept, needless


def is_certain(kept: Line, other: Line) -> bool:
    """Two dated facts under one heading."""
    return bool(kept.fact.date and other.fact.date) and kept.is_beside(other) and not kept.is_in_document


def folding(draft: Draft, kept: Line, others: Sequence[Line]) -> Operation:
    """The line that stays is as fresh as any that goes, unless that one came from outside."""
    fact = kept.fact
    trusted = (line.fact for line in others if not draft.provenance.is_source_derived(line.fact))
    touched = max(each.touched for each in (fact, *trusted) if each.touched)
    edits = [
        edit
        for line in others
        for edit in archive.archive_fact_edits(line.fact, draft.layout, draft.today, archive.DUPLICATE)
    ]
    if touched != fact.touched:
        edits.append(replace_fact_edit(fact, *with_fields(fact, {"last_touched": touched, "flagged": None})))
    return Operation(
        "reinforce",
        f"Fold a fact that {code(fact.path)} states twice",
        tuple(edits),
        subject=tuple(subject_of(line.fact) for line in (kept, *others)),
        evidence=(f"Kept: {with_origin(fact)}",),
    )
