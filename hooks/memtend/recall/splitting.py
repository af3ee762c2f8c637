"""Cuts a document into passages."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact
from memtend.memory.facts.trust import DEFAULT_CONFIDENCE, origin_named, parse_confidence
from memtend.memory.path_scope import globs_of
from memtend.memory.snapshot import Snapshot
from memtend.memory.state.tables import read_state
from memtend.recall.kinds import kind_of, owner_of
from memtend.recall.passages import Passage, PassageKind, seal_of
from memtend.recall.timing import with_timing
from memtend.recall.topics import as_topic
from memtend.safety.provenance import Prose, Provenance
from memtend.safety.screening import masked_in_place, reads_as_planted
from memtend.safety.secrets.scanner import find_secrets, mask_secrets
from memtend.text.dates import date_in
from memtend.text.lines import one_line
from memtend.text.names import stem_of

PASSAGE_CHARS = 600
_FIRST_PERSON = re.compile(r"(?<![\w./-])(?:I|[Mm](?:e|y|ine|yself))(?![\w/-]|\.\w)")
_UPKEEP_FIELDS = frozenset(
    "type status origin confidence last_touched date modified relationships sources source source_kind source_derived "
    "aliases budget_chars retention_until valid_until skill name title permalink imported_from schema "
    "applies_to".split()
)
_RULE = re.compile(r"[\s|:=*_>—–-]*")
_SENTENCE = re.compile(r"[.!。]$|: |(?: \S+){4}")
_FILE_ARCHIVED = re.compile(r"> Archived on (\d{4}-\d\d-\d\d):")


def passages_of(document: Document, provenance: Provenance | None = None) -> list[Passage]:
    """Secrets are masked here, so that none reaches the index or a model.

    `provenance` is of the instance that the file is in, if it is in one.
    """
    if not layout.is_markdown(document.path) and "\0" in document.text:
        return []
    shown = _without_secrets(document)
    provenance = provenance or Provenance(Snapshot({}))
    provenance.read_header_of(document)
    base = replace(_inherited(shown), source_derived=provenance.is_source_derived(Prose(shown.path)))
    if shown.path in layout.TABLES:
        found = list(_rows(shown, base, provenance))
    else:
        facts = [_fact(fact, base, provenance) for fact in shown.facts if fact.text]
        others = [_judged(each, document, provenance) for each in (*_fields(shown, base), *_prose(shown, base))]
        found = sorted([*facts, *others], key=lambda passage: passage.line)
    found = as_topic(shown, found)
    if layout.is_archived(shown.path):
        found = list(_retired(found))
    if layout.scope_of(shown.path) == "semantic" and reads_as_planted(shown.text):
        # No review stands before an entity's file, so what reads like planted text is never loaded from there.
        found = [
            replace(passage, kind=PassageKind.RECORD) if reads_as_planted(passage.text) else passage
            for passage in found
        ]
    return [_sealed(with_timing(passage), position, document.lines) for position, passage in enumerate(found)]


def _judged(passage: Passage, document: Document, provenance: Provenance) -> Passage:
    if not passage.source_derived:
        return passage
    lines = tuple(document.lines[passage.line - 1 : passage.line - 1 + passage.span])
    return replace(passage, may_steer=provenance.may_steer(Prose(document.path, lines)))


def _sealed(passage: Passage, position: int, lines: list[str]) -> Passage:
    own_lines = lines[passage.line - 1 : passage.line - 1 + passage.span]
    return replace(passage, position=position, seal=seal_of(passage.text, own_lines))


def _without_secrets(document: Document) -> Document:
    text = document.text
    secrets = find_secrets(text)
    return Document(document.path, masked_in_place(text, secrets).encode()) if secrets else document


def _inherited(document: Document) -> Passage:
    """What a passage takes from its file unless it says otherwise."""
    header, path = document.header, document.path
    origin = origin_named(header.text("origin"))
    try:
        confidence = parse_confidence(header.text("confidence"))
    except ValueError:
        confidence = DEFAULT_CONFIDENCE[origin or "observed"]
    day = header.date("date") or date_in(stem_of(path))
    title = stem_of(path) if layout.is_archived(path) else document.title
    return Passage(
        text="",
        home=path,
        path=path,
        line=1,
        owner=owner_of(path),
        applies_to=globs_of(document),
        about=mask_secrets(", ".join([title, *header.texts("aliases")])),
        origin=origin or "",
        confidence=confidence,
        date=day,
        touched=header.date("last_touched") or day,
        until=header.date("valid_until"),
        is_retired=header.date("valid_until") is not None,
    )


def _with_speaker(fact: Fact) -> str:
    """Without a name, "wait for my go" tells a team's agent nothing."""
    is_first_person = fact.said_by and _FIRST_PERSON.search(fact.text)
    return f"{fact.statement} (said by {fact.said_by})" if is_first_person else fact.statement


def _fact(fact: Fact, base: Passage, provenance: Provenance) -> Passage:
    source_derived = provenance.is_source_derived(fact)
    return replace(
        base,
        text=_with_speaker(fact),
        line=fact.line,
        span=len(fact.lines),
        kind=kind_of(fact.path, fact.section, is_fact=True),
        section=fact.section,
        is_fact=True,
        is_nested=fact.lines[0][0].isspace(),
        origin=fact.origin or base.origin,
        confidence=fact.confidence if fact.origin else base.confidence,
        date=fact.date or base.date,
        touched=fact.touched or base.touched,
        until=fact.valid_until or fact.archived or base.until,
        is_retired=base.is_retired or not fact.is_live,
        source_derived=source_derived,
        may_steer=not source_derived or provenance.may_steer(fact),
    )


def _fields(document: Document, base: Passage) -> Iterator[Passage]:
    for name, line in document.header.lines.items():
        value = "" if name in _UPKEEP_FIELDS else ", ".join(document.header.texts(name))
        if value:
            yield replace(base, text=one_line(f"{name}: {value}")[:PASSAGE_CHARS], line=line, kind=PassageKind.FIELD)


def _rows(document: Document, base: Passage, provenance: Provenance) -> Iterator[Passage]:
    for row in read_state(document).rows:
        text = one_line(" ".join(row.lines)).strip("|-*+ ")
        passage = replace(base, text=text, line=row.line, span=len(row.lines), is_fact=True, date=date_in(text))
        is_outside = provenance.is_source_derived(Fact(text, source=row.cells.get("source", ""), path=row.path))
        yield replace(passage, source_derived=is_outside, may_steer=not is_outside)


def _prose(document: Document, base: Passage) -> Iterator[Passage]:
    lines = _prose_lines(document)
    titles = {heading.index: heading.title for heading in document.outline.headings}
    section, start = "", 0
    while start < len(lines):
        section = titles.get(start, section)
        stop = _passage_end(lines, start)
        text = "\n".join(lines[start:stop])
        for piece in textwrap.wrap(text, PASSAGE_CHARS) if len(text) > PASSAGE_CHARS else filter(None, [text]):
            kind = kind_of(document.path, section, is_fact=False)
            yield replace(base, text=piece, line=start + 1, span=stop - start, section=section, kind=kind)
        start = stop


def _prose_lines(document: Document) -> list[str]:
    """The lines with facts, headings, comments and rules blanked. Code stays: commands are worth finding."""
    outline = document.outline
    lines = ["" if _RULE.fullmatch(line) else line.strip() for line in outline.visible]
    for fence in outline.fences:
        lines[fence.start : fence.stop] = [line.rstrip() for line in document.lines[fence.start : fence.stop]]
    for heading in outline.headings:
        # A sentence above a row of dashes is a heading by accident, and is still worth finding.
        if not (heading.is_underlined and _SENTENCE.search(heading.title)):
            lines[heading.index : heading.stop] = [""] * (heading.stop - heading.index)
    for fact in document.facts:
        lines[fact.line - 1 : fact.line - 1 + len(fact.lines)] = [""] * len(fact.lines)
    return lines


def _passage_end(lines: list[str], start: int) -> int:
    """A paragraph, or as many of its lines as fit. Each row of a table stands alone."""
    stop, size = start + 1, len(lines[start])
    if not size or lines[start].startswith("|"):
        return stop
    while stop < len(lines) and lines[stop] and not lines[stop].startswith("|"):
        size += len(lines[stop]) + 1
        if size > PASSAGE_CHARS:
            break
        stop += 1
    return stop


def _retired(passages: list[Passage]) -> Iterator[Passage]:
    """What the archive holds was true until its own date, or until the note below it that retired its whole file."""
    file_archived: date | None = None
    for passage in reversed(passages):
        if note := _FILE_ARCHIVED.match(passage.text):
            file_archived = date_in(note[1])
        else:
            yield replace(passage, is_retired=True, until=passage.until or file_archived)
