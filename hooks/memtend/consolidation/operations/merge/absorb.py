"""The edits by which one entity's file gains another's facts and sections."""

from collections.abc import Iterator
from datetime import date

from memtend.consolidation.operations.merge.absorb_header import header_edits, lost_values
from memtend.consolidation.targets import FACTS, facts_section
from memtend.matching.sameness import same_fact
from memtend.memory.document import Document
from memtend.memory.edit import Edit
from memtend.memory.facts.fact import Fact
from memtend.memory.facts.reader import BULLET
from memtend.memory.restamp import nested_lines, replace_fact_edit, superseded_lines, with_fields, with_suffix
from memtend.memory.sourcing import SOURCE_FIELDS
from memtend.safety.outside_texts import prose_of
from memtend.safety.provenance import Prose, Provenance
from memtend.text.names import stem_of

_NOTES = "Notes"


def absorb_edits(kept: Document, gone: Document, today: date, provenance: Provenance) -> list[Edit]:
    """A header that says its file is from outside does not move, so each fact that it covered gets its own mark.

    Prose and header values cannot carry one, so they stay in the file's archived copy.
    """
    is_outside = provenance.is_source_derived(Prose(gone.path))
    gone = _with_marks(gone, provenance, today) if is_outside else gone
    edits = list(header_edits(kept, gone, left_behind=(*SOURCE_FIELDS, "description") if is_outside else ()))
    rewritten: dict[Fact, tuple[str, ...]] = {
        fact: ()
        for fact in gone.facts
        if any(_repeats(fact, own) for own in kept.facts) and not nested_lines(fact, gone)
    }
    for older, newer in key_clashes(kept, gone):
        stamped = superseded_lines(older, newer.date or today)
        if older.path == kept.path:
            edits.append(replace_fact_edit(older, *stamped))
        else:
            rewritten[older] = stamped
    edits += (Edit(kept.path, title, add=lines) for title, lines in _sections(gone, rewritten, facts_section(kept)))
    if not is_outside and (values := lost_values(kept, gone)):
        edits.append(
            Edit(kept.path, _NOTES, add=("", f"The merged file {stem_of(gone.path)} had {'; '.join(values)}."))
        )
    return edits


def _with_marks(document: Document, provenance: Provenance, today: date) -> Document:
    lines = list(document.lines)
    for fact in filter(provenance.is_source_derived, document.facts):
        marked = with_fields(fact, {"source_derived": "true"})
        if not fact.origin:
            bracket = f" (observed, {document.header.date('date') or today}, source_derived: true)"
            marked = with_suffix(fact.lines, bracket) if fact.is_live else fact.lines
        lines[fact.line - 1 : fact.line - 1 + len(fact.lines)] = marked
    prose = {number for number, line in prose_of(document).items() if not line.startswith("#")}
    lines = [line for number, line in enumerate(lines, 1) if number not in prose]
    return Document(document.path, "\n".join(lines).encode())


def key_clashes(kept: Document, gone: Document) -> list[tuple[Fact, Fact]]:
    """The older and the newer fact, for each key that has a different live value in the two files."""
    own = {fact.key: fact for fact in kept.live_facts if fact.key}
    clashes = []
    for theirs in gone.live_facts:
        ours = own.get(theirs.key)
        if ours and not _repeats(theirs, ours):
            older, newer = sorted((theirs, ours), key=lambda fact: fact.date or date.min)
            clashes.append((older, newer))
    return clashes


def _repeats(fact: Fact, own: Fact) -> bool:
    return fact.is_live == own.is_live and fact.trust <= own.trust and same_fact(fact.statement, own.statement)


def _sections(
    gone: Document, rewritten: dict[Fact, tuple[str, ...]], facts_title: str
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each section's title and lines. What stands under no section's heading goes to Facts or Notes."""
    body: list[tuple[str, ...]] = [(line,) for line in gone.lines]
    for fact, lines in rewritten.items():
        for offset in range(len(fact.lines)):
            body[fact.line - 1 + offset] = () if offset else lines
    headings = gone.outline.headings
    titles = ["", *("" if heading is headings[0] and heading.level == 1 else heading.title for heading in headings)]
    starts = [gone.body_start, *(heading.stop for heading in headings)]
    stops = [*(heading.index for heading in headings), len(body)]
    for title, start, stop in zip(titles, starts, stops, strict=True):
        text = "\n".join(line for lines in body[start:stop] for line in lines).strip("\n")
        if BULLET.match(text):
            yield facts_title if title in ("", FACTS) else title, tuple(text.split("\n"))
        elif text.strip():
            yield title or _NOTES, ("", *text.split("\n"))
