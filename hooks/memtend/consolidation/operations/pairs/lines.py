"""The lines that can be compared, and which of them are ever read together."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from memtend.agents.agent_files import INDEX, kind_of
from memtend.checks.stale import home_of
from memtend.consolidation.operations.folders.finished_plans import reports_on_work
from memtend.matching.contrast import label_of
from memtend.matching.sameness import without_subject
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact
from memtend.memory.path_scope import globs_of
from memtend.memory.snapshot import Snapshot
from memtend.text.dates import date_in
from memtend.text.lines import indent_of
from memtend.text.links import listed_file
from memtend.text.names import slug, stem_of
from memtend.text.stems import is_negative

_GENERAL = "general"
_MANY = 3
_GLOB_FIELDS = ("paths", "globs", "applyto", "filematchpattern")
_EVERY_PATH = {"*", "**", "**/*"}
_OWN_FOLDER = re.compile(r"/agent-memory(?:-local)?/([^/]+)/|/rules-([^/]+)/")  # a subagent's, or a mode's
_TASK_OR_EVENT = re.compile(r"\[.\] |[✅✓✔☑⏳🔄]|\W*\d{4}-\d\d-\d\d|.*[?？]$")
# What tells how the work went is not contradicted by what came later: a bank's logs, and the notes of one ticket.
_WORK_LOG = re.compile(r"(?i:/(?:archive|reflection)/|/(?:progress|tasks)\.md$)|\b[A-Z]{2,}-\d+[^/]*$")
_WARNING = re.compile(r"[❌🚫⛔✗]|\b(?:forbidden|prohibited|anti-?patterns?|red flags|mistakes|bad|wrong)\b", re.I)
_NUMBERED = re.compile(r"\s*\d+[.)] ")
_SENTENCE = re.compile(r"[^\W\d].*[\w.!`)。]")


@dataclass(frozen=True, slots=True)
class Line:
    fact: Fact
    text: str  # as it is compared
    reader: str = ""  # the one agent or skill that it is for
    parent: int = 0  # the number of the line that it is nested under, or in a document that leads in to it
    has_children: bool = False

    @property
    def path(self) -> str:
        return self.fact.path

    @property
    def is_in_document(self) -> bool:
        """Whether it is part of a text that someone laid out, and not one of memtend's facts."""
        return _is_laid_out(self.path)

    @property
    def is_nested(self) -> bool:
        return bool(self.parent and indent_of(self.fact.lines[0]))

    @property
    def is_step(self) -> bool:
        """Of a numbered list, where one may well come twice."""
        return bool(_NUMBERED.match(self.fact.lines[0]))

    def is_beside(self, other: "Line") -> bool:
        return (self.path, self.fact.section, self.parent) == (other.path, other.fact.section, other.parent)


def steering_lines(snapshot: Snapshot) -> list[list[Line]]:
    """A list for each part of the repository: a folder's own AGENTS.md differs from the root's on purpose."""
    own = snapshot.documents_in("core", "project", "shared", "procedural", "agents", "user")
    tended = filter(None, map(snapshot.document, snapshot.tended))
    project = snapshot.repository.prefix.rstrip("/").rpartition("/")[0] if snapshot.repository else ""
    parts: dict[tuple[str, str], list[Line]] = {}
    for document in (*own, *tended):
        path = document.path
        if snapshot.is_private(path) or layout.is_candidates(path) or layout.within_scope(path) == layout.STATUS_FILE:
            continue
        folder = home_of(path[1:]) if layout.is_in_repository(path) else project
        parts.setdefault((folder, _globs_of(document)), []).extend(lines_of(document))
    return list(parts.values())


def lines_of(document: Document) -> list[Line]:
    if document.obstacle or document.header.date("valid_until"):
        return []
    facts, parents = document.live_facts, _parents(document)
    with_children = set(parents.values())
    if _is_laid_out(document.path):
        facts = _standing_alone(document)
        parents = _lead_ins(document, facts) | parents
        facts = [fact for fact in facts if not _is_bad_example(fact, document, parents[fact.line])]
    reader = _reader_of(document.path)
    return [
        Line(fact, without_subject(fact.text, fact.path), reader, parents.get(fact.line, 0), fact.line in with_children)
        for fact in facts
        if fact.is_readable and fact.text and not fact.text.rstrip("*_ ").endswith(":")
    ]


def _is_laid_out(path: str) -> bool:
    return layout.is_in_repository(path) or f"/{layout.IMPORTED_FOLDER}/" in path


def _standing_alone(document: Document) -> list[Fact]:
    """Not a diary's entry, a task, a question, an index's pointer, or a field that each section has."""
    is_note = kind_of(document.path.removeprefix("/")) != "instructions"
    is_diary = date_in(stem_of(document.path).replace("_", "-")) or _WORK_LOG.search(document.path)
    if is_note and (is_diary or reports_on_work(document)):
        return []
    facts = [*document.live_facts, *(_sentences(document) if layout.is_in_repository(document.path) else ())]
    labels = Counter(label_of(fact.text)[0] for fact in facts)
    fields = {label for label, count in labels.items() if label and count >= _MANY}
    is_index = document.path.endswith(f"/{INDEX}")
    return [
        fact
        for fact in facts
        if not (_TASK_OR_EVENT.match(fact.text) or date_in(fact.section) or label_of(fact.text)[0] in fields)
        if not (is_index and listed_file(fact.path, fact.lines[0]))
    ]


def _is_bad_example(fact: Fact, document: Document, parent: int) -> bool:
    """Under "Don't" or "Red flags", a line means the opposite of what its words say."""
    above = document.lines[parent - 1].rstrip("*_ ") if parent else ""
    titles = (fact.section, above if above.endswith(":") else "", fact.text[:1])
    return not is_negative(fact.text) and any(is_negative(title) or _WARNING.search(title) for title in titles)


def _lead_ins(document: Document, facts: list[Fact]) -> dict[int, int]:
    """For each line, the last one above it that is no part of a list."""
    listed = {number for fact in document.facts for number in range(fact.line, fact.line + len(fact.lines))}
    others = [0, *(number for number, text in enumerate(document.lines, 1) if text.strip() and number not in listed)]
    return {fact.line: others[bisect_left(others, fact.line) - 1] for fact in facts}


def _sentences(document: Document) -> Iterator[Fact]:
    """Paragraphs of one line, which can go as a bullet can."""
    shown = ["" if line == "§" else line for line in document.outline.visible]
    titles = {heading.index: heading for heading in document.outline.headings}
    captions = {fence.start - gap for fence in document.outline.fences for gap in (2, 3)}
    section, first = "", 0
    for index, line in enumerate(shown):
        if index in titles:
            section, first = titles[index].title, titles[index].stop
        elif _SENTENCE.fullmatch(line) and line == document.lines[index] and index not in captions:
            is_alone = (index == first or not shown[index - 1]) and not "".join(shown[index + 1 : index + 2])
            if is_alone:
                yield Fact(line, path=document.path, line=index + 1, section=section, lines=(line,))


def _parents(document: Document) -> dict[int, int]:
    parents: dict[int, int] = {}
    above: list[Fact] = []
    for fact in document.facts:
        indent = indent_of(fact.lines[0])
        while above and (indent_of(above[-1].lines[0]) >= indent or above[-1].section != fact.section):
            above.pop()
        if above:
            parents[fact.line] = above[-1].line
        above.append(fact)
    return parents


def _reader_of(path: str) -> str:
    if layout.is_in_repository(path):
        found = _OWN_FOLDER.search(path)
        return f"agent {slug(found[1] or found[2])}" if found else ""
    name = slug(stem_of(layout.within_scope(path).partition("/")[0]))
    if layout.scope_of(path) == "agents":
        return f"agent {name}"
    return f"skill {name}" if layout.scope_of(path) == "procedural" and name != _GENERAL else ""


def _globs_of(document: Document) -> str:
    if not layout.is_in_repository(document.path):
        return globs_of(document)
    header = document.header
    globs = {glob.strip() for field in _GLOB_FIELDS for text in header.texts(field) for glob in text.split(",")}
    return "" if header.is_true("alwaysapply") or globs & _EVERY_PATH else ",".join(sorted(filter(None, globs)))
