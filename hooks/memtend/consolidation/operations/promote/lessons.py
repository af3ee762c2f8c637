"""What a set of corrections teaches, as a claim that cites them."""

from collections.abc import Sequence

from memtend.consolidation.draft import Draft
from memtend.consolidation.operations.claim import Claim
from memtend.consolidation.pending_item import refusal
from memtend.consolidation.targets import Place
from memtend.memory import layout
from memtend.memory.facts.fact import Fact
from memtend.memory.facts.trust import TRUST, Origin, at_most
from memtend.memory.path_scope import scoped_path
from memtend.memory.state.corrections import Correction


def claim_of(draft: Draft, corrections: Sequence[Correction], text: str, place: Place, source_derived: bool) -> Claim:
    ids = tuple(correction.id for correction in corrections)
    origin = max((_origin(correction, source_derived) for correction in corrections), key=TRUST.__getitem__)
    globs = corrections[0].applies_to if layout.is_steering(place[0]) else ""
    people = dict.fromkeys(correction.said_by for correction in corrections if correction.said_by)
    fact = Fact(
        text,
        origin=origin,
        date=max(correction.date for correction in corrections),
        source=", ".join(ids),
        source_derived=source_derived,
        said_by=" and ".join(people) if origin == "confirmed" else "",
        applies_to=globs,
        path=scoped_path(place[0], globs),
        section=place[1],
    )
    needs_review = any(correction.needs_review for correction in corrections)
    return Claim(
        fact,
        where=ids[0],
        evidence=tuple(_evidence(draft, correction, source_derived) for correction in corrections),
        concerns=("Its correction is marked `needs-review`.",) if needs_review else (),
        corrections=ids,
    )


def quotable(draft: Draft, text: str) -> str:
    """The text, or nothing if it holds a secret or a source's own words."""
    return "" if refusal(draft, text, "record") else text


def _origin(correction: Correction, source_derived: bool) -> Origin:
    return at_most(correction.origin or "derived", "observed") if source_derived else correction.origin or "confirmed"


def _evidence(draft: Draft, correction: Correction, source_derived: bool) -> str:
    context = [
        " ".join(f"#{tag}" for tag in correction.tags),
        "stated as a rule" if correction.is_rule else "",
        f"said by {correction.said_by}" if correction.said_by else "",
        f"in {correction.skill}" if correction.skill else "",
        f"from {quotable(draft, correction.source or correction.entity)}" if source_derived else "",
    ]
    did, wanted = quotable(draft, correction.what_i_did), quotable(draft, correction.what_you_wanted)
    story = " → ".join(filter(None, (did, wanted))) or correction.lesson
    return f"{correction.id} ({', '.join(filter(None, context))}): {story}"
