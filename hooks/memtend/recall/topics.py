"""A file that is about one thing and has a description: `boot` gives that line, and the rest only if room is left."""

import re
from dataclasses import replace

from memtend.consolidation.operations.folders.finished_plans import reports_on_work
from memtend.consolidation.operations.folders.style import metadata, summary_of, type_of
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.recall.passages import Passage, PassageKind
from memtend.safety.screening import reads_as_planted
from memtend.text.dates import date_in
from memtend.text.names import stem_of

_LESSON = re.compile(r"(?i)(?:feedback|lessons?|corrections?|gotchas?|pitfalls?)(?![a-z])")
_DESCRIBED_SCOPES = ("project", "shared", "agents")


def as_topic(document: Document, passages: list[Passage]) -> list[Passage]:
    passages = [_dated_by_its_words(passage) for passage in passages]
    line = _summary_line(document, passages)
    if line is None:
        return passages
    text = summary_of(document)
    written = date_in(document.header.text("modified") or metadata(document, "modified"))
    kind = PassageKind.FIELD if reads_as_planted(text) else _kind_of_summary(document)
    summary = replace(line, text=text, kind=kind, section="", is_summary=True, touched=written or line.touched)
    return [summary if passage is line else _as_detail(passage) for passage in passages] + _rest_of(line, summary)


def _summary_line(document: Document, passages: list[Passage]) -> Passage | None:
    """The description. A lesson that has none is known by its opening sentence."""
    if document.header.text("description"):
        number = document.header.lines.get("description")
        return next((passage for passage in passages if passage.line == number), None)
    opening = next((passage for passage in passages if passage.kind is not PassageKind.FIELD), None)
    is_essay = opening and not opening.is_fact and opening.is_in_imported_document
    return opening if is_essay and _is_lesson(document) and summary_of(document) else None


def _rest_of(line: Passage, summary: Passage) -> list[Passage]:
    """A paragraph that lent its first sentence is still searched whole."""
    return [line] if line.kind is not PassageKind.FIELD and line.text != summary.text else []


def _kind_of_summary(document: Document) -> PassageKind:
    scope = layout.scope_of(document.path)
    if scope not in _DESCRIBED_SCOPES or layout.is_history(document.path):
        return PassageKind.FIELD
    if not _is_lesson(document):
        if scope == "agents":
            return PassageKind.FIELD
        return PassageKind.DETAIL if reports_on_work(document) else PassageKind.TOPIC
    return PassageKind.AGENT if scope == "agents" else PassageKind.LESSON


def _is_lesson(document: Document) -> bool:
    return bool(_LESSON.match(type_of(document) or stem_of(document.path)))


def _as_detail(passage: Passage) -> Passage:
    is_detail = passage.kind is PassageKind.OTHER and passage.is_in_imported_document
    return replace(passage, kind=PassageKind.DETAIL) if is_detail else passage


def _dated_by_its_words(passage: Passage) -> Passage:
    """All that was imported together has one date. An entry of a log tells its own."""
    if not (passage.is_in_imported_document and passage.touched and passage.touched == passage.date):
        return passage
    written = date_in(passage.section) or date_in(passage.text)
    return replace(passage, touched=min(written, passage.touched)) if written else passage
