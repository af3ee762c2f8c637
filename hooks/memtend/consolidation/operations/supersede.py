"""Supersede: the old line is stamped `valid_until` and stays readable; the new one goes below it."""

import re
from dataclasses import replace

from memtend.capture.guards import skip
from memtend.capture.skips import Reason
from memtend.consolidation.draft import Draft, Submission
from memtend.consolidation.operation import Operation, subject_of
from memtend.consolidation.operations.claim import Claim
from memtend.consolidation.questions import wording_id
from memtend.consolidation.targets import fact_edit
from memtend.matching.contrast import label_of
from memtend.matching.judge import Match
from memtend.matching.sameness import same_fact
from memtend.matching.topic import value_of
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.edit import HEADER, Edit
from memtend.memory.facts.fact import Fact, fact_line
from memtend.memory.markdown.header import with_value
from memtend.memory.restamp import nested_lines, replace_fact_edit, superseded_lines
from memtend.text.lines import indent_of
from memtend.text.links import WIKILINK
from memtend.text.names import fold_key
from memtend.text.quoting import code

_LIKENESS_OF_THE_NAMED = 80  # one of several lines that hold the value which the new one calls wrong
_NEVER_FOLLOW = frozenset({"type", "origin", "confidence", "date", "last_touched", "budget_chars", "retention_until"})


def supersede(draft: Draft, claim: Claim, old: Fact) -> Submission:
    new = _worded(claim, old)
    title = f"Replace a fact in {code(old.path)}"
    if not old.is_readable:
        why = f"the line that it replaces, {code(f'{old.path}:{old.line}')}, must be mended first"
        return draft.defer(claim.operation("supersede", title, [replace_fact_edit(old)], old), why)
    if is_overtaken(new, old):
        return _file_as_history(draft, claim, new, old)
    if claim.keeps_its_place and new.path != old.path:
        edits = [stamp_edit(draft, old, new), fact_edit(new)]
    else:
        edits = [succession(draft, old, new)]
    concerns = (*claim.concerns, *trust_concerns(draft, new, old))
    if concerns or not new.source_derived:
        edits += header_following(draft, claim, old)
    return draft.submit(replace(claim.operation("supersede", title, edits, old), concerns=concerns))


def propose_retiring(draft: Draft, claim: Claim, old: Fact, match: Match | None = None) -> None:
    """The new fact is in memory by now. If the repository bears out the old one, the new one is the one to go."""
    new = claim.fact
    title = f"Retire a fact in {code(old.path)} that a newer one may replace"
    concern = "The newer fact does not say for certain that it replaces this one."
    doubted = old
    if match and match.older_holds and (written := draft.facts_around(new.path).live_worded(match.new)):
        doubted = written[-1]
        title = f"Retire a new fact in {code(doubted.path)} that the repository does not bear out"
        concern = "It disagrees with an older fact, and the repository agrees with that one."
    if doubted.is_readable and not draft.questions.is_raised(old, new):
        operation = Operation(
            "supersede",
            title,
            (stamp_edit(draft, doubted, new),),
            subject=(subject_of(old), subject_of(new)),
            evidence=(f"Older: {with_origin(old)}", f"Newer: {with_origin(new)}", *claim.evidence),
            concerns=(concern,),
            notes=match.grounds if match else (),
            source_derived=new.source_derived,
            pair=(wording_id(doubted), wording_id(new if doubted is old else old)),
            likeness=round(100 * match.score) if match else _LIKENESS_OF_THE_NAMED,
        )
        draft.submit(operation)


def with_origin(fact: Fact, place: str = "") -> str:
    """A fact as evidence: what was said, when and by whom."""
    origin = f"said by {fact.said_by}" if fact.said_by else fact.source
    source = ", in ".join(filter(None, (origin, place))) or "no source"
    return f"{fact.statement} ({fact.date or 'undated'}, {source})"


def propose_header(draft: Draft, claim: Claim, edits: list[Edit]) -> None:
    operation = Operation(
        "supersede",
        f"Update the header of {code(claim.fact.path)}",
        tuple(edits),
        subject=(HEADER, subject_of(claim.fact)),
        evidence=(f"Newer: {claim.fact.statement}", *claim.evidence),
        concerns=("The header still holds the value that was corrected.",),
        source_derived=claim.fact.source_derived,
    )
    draft.submit(operation)


def header_following(draft: Draft, claim: Claim, old: Fact | None) -> list[Edit]:
    """Edits that give the new value to the front-matter fields that hold the old one.

    A field has no room for the mark of source-derived text, so a caller lets that in by approval only.
    """
    path = old.path if old else claim.fact.path
    wrong, right = claim.clues.wrong, claim.clues.right
    if not wrong and right and (field := _named_field(draft, claim)):
        return [Edit(claim.fact.path, HEADER, (field,), (with_value(field, right),))]
    if old and not (wrong and right):
        wrong, right = value_of(old), value_of(claim.fact)
    document = draft.snapshot.document(path)
    if not (document and wrong and right) or layout.scope_of(path) != "semantic":
        return []
    header = document.header
    holding = [key for key in header.lines if key not in _NEVER_FOLLOW and _holds(document, key, wrong)]
    names = {
        fold_key(name) for name in (claim.clues.field, old.key if old else "", label_of(old.text)[0] if old else "")
    }
    keys = [key for key in holding if fold_key(key) in names] or (
        holding if len(holding) == 1 and (old or not claim.clues.field) else []
    )
    lines = (document.lines[header.lines[key] - 1] for key in keys)
    return [Edit(path, HEADER, (line,), (with_value(line, right),)) for line in lines if line.partition(":")[2].strip()]


def _named_field(draft: Draft, claim: Claim) -> str:
    """The header line that a correction's `field` names, if it is blank or holds one other value."""
    document, key = draft.snapshot.document(claim.fact.path), claim.clues.field.lower()
    if not document or layout.scope_of(document.path) != "semantic" or key in _NEVER_FOLLOW:
        return ""
    header = document.header
    is_single = key in header.lines and isinstance(header.fields.get(key), str)
    return document.lines[header.lines[key] - 1] if is_single and not _holds(document, key, claim.clues.right) else ""


def _holds(document: Document, key: str, value: str) -> bool:
    """YAML reads an unquoted `[[link]]` as a list, so that is taken from the line."""
    link = re.search(rf":\s*({WIKILINK})\s*(?:#|$)", document.lines[document.header.lines[key] - 1])
    held = link[1] if link else document.header.text(key)
    return bool(held) and same_fact(held, value)


def succession(draft: Draft, old: Fact, new: Fact) -> Edit:
    """The old line stamped, and the new one below it and its nested bullets."""
    nested = nested_lines(old, draft.snapshot.document(old.path))
    return Edit(
        old.path, old.section, (*old.lines, *nested), (*_stamped(draft, old, new), *nested, _line_beside(old, new))
    )


def stamp_edit(draft: Draft, old: Fact, new: Fact) -> Edit:
    return replace_fact_edit(old, *_stamped(draft, old, new))


def _stamped(draft: Draft, old: Fact, new: Fact) -> tuple[str, ...]:
    """With the new fact's date, not today's, or a late run would make `recall --as-of` give the old value."""
    return superseded_lines(old, new.date or draft.today)


def _line_beside(neighbour: Fact, fact: Fact) -> str:
    """The fact's line, with its neighbour's indent and bullet."""
    first = neighbour.lines[0]
    indent = first[: indent_of(first)]
    bullet = first[len(indent)] if first[len(indent)] in "*+" else "-"
    return f"{indent}{bullet}{fact_line(fact)[1:]}"


def _worded(claim: Claim, old: Fact) -> Fact:
    text = claim.replacement or claim.fact.text
    label = label_of(old.text)[0]
    if label and text == claim.clues.right:
        text = f"{label}: {text}"
    return replace(claim.fact, text=text, key=claim.fact.key or old.key)


def is_overtaken(new: Fact, old: Fact) -> bool:
    """A restatement since then counts only if the live fact is trusted at least as much."""
    since = old.touched if old.trust >= new.trust else old.date
    return bool(new.date and since and new.date < since)


def _file_as_history(draft: Draft, claim: Claim, new: Fact, old: Fact) -> Submission:
    if any(past.key == new.key for past in draft.facts_around(old.path).saying(new.text)):
        draft.skip(skip(Reason.DUPLICATE, new.text, f"a superseded fact in {old.path}"), claim.where)
        return Submission.APPLIED
    assert new.date and old.date, "both are dated, or neither would be the older"
    past = replace(new, valid_until=old.date if old.date > new.date else old.touched)
    title = f"File a fact in {code(old.path)} as history: a newer one is live"
    return draft.submit(
        claim.operation("supersede", title, [replace_fact_edit(old, _line_beside(old, past), *old.lines)], old)
    )


def trust_concerns(draft: Draft, new: Fact, old: Fact) -> tuple[str, ...]:
    document = draft.base.document(old.path)
    if old.origin is None and document and document.header.text("origin").lower() == "confirmed":
        old = replace(old, origin="confirmed")
    if new.trust < old.trust:
        return (f"The new fact is {new.origin}, and the one that it replaces is {old.origin or 'written by hand'}.",)
    if new.source_derived and not draft.provenance.is_source_derived(old):
        return ("Source-derived material would replace a fact that is not.",)
    return ()
