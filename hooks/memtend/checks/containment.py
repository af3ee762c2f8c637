"""What may enter a steering file only by approval: source-derived text, and confirmed memory about the person."""

from collections.abc import Iterator

from memtend.checks.approvals import Approvals
from memtend.checks.change import Change
from memtend.checks.fact_changes import FactChanges
from memtend.checks.finding import Finding
from memtend.checks.leaks import is_redaction, leaking_lines
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact
from memtend.safety.provenance import Provenance, names_a_source
from memtend.text.words import normalized_tokens

_APPROVE = "Stage it and run `memtend approve --staged` if you vouch for it"


def steers(path: str) -> bool:
    return layout.is_steering(path) and not layout.is_history(path) and not layout.is_candidates(path)


def check_entries(change: Change, facts: FactChanges, approvals: Approvals) -> Iterator[Finding]:
    provenance = Provenance(change.after)
    known_facts = {facts.identity(fact) for fact in facts.old if steers(fact.path) or _was_steering(change, fact)}
    known_lines = {line for document in change.old if steers(document.path) for line in document.lines}
    for document in change.new:
        if not steers(document.path) or not layout.is_markdown(document.path):
            continue
        entering = [
            fact
            for fact in document.facts
            if facts.identity(fact) not in known_facts and not approvals.adds(fact.path, fact.lines)
        ]
        in_facts = {fact.line + offset for fact in document.facts for offset in range(len(fact.lines))}
        prose = {
            number: line
            for number, line in enumerate(document.lines, 1)
            if number not in in_facts and line not in known_lines and not approvals.adds(document.path, [line])
        }
        yield from _check_source_derived(change, document, entering, prose, provenance)
        if layout.scope_of(document.path) == "user":
            yield from _check_user_memory(change, document, entering, prose)


def _was_steering(change: Change, fact: Fact) -> bool:
    """A fact that comes back from the archive to where it was has been let in once already."""
    return layout.is_archived(fact.path) and steers(change.before.layout.home_of(fact.path))


def _check_source_derived(
    change: Change, document: Document, entering: list[Fact], prose: dict[int, str], provenance: Provenance
) -> Iterator[Finding]:
    def finding(line: int, what: str) -> Finding:
        remedy = f"{_APPROVE}; otherwise keep it in memory/sources/ or an entity's file."
        message = f"{what} enters a steering file with no approval"
        return Finding("policy/source-derived", "error", document.path, line, message, remedy)

    for fact in entering:
        if _is_redacted(change, document, fact.lines[0]):
            continue
        if provenance.of_fact(fact) and fact.identity() not in change.after.queue.approved_facts:
            yield finding(fact.line, "a fact from an outside source")
        elif provenance.is_verbatim(fact.text):
            yield finding(fact.line, "text copied from memory/sources/")
    for first, paragraph in _paragraphs(prose):
        if provenance.is_verbatim(paragraph):
            yield finding(first, "text copied from memory/sources/")
    sources = document.header.texts("sources") if change.earlier(document) is None else []
    if prose and any(names_a_source(source) and "://" not in source for source in sources):
        yield finding(document.header.lines.get("sources", 1), "a file drawn from memory/sources/")


def _paragraphs(lines: dict[int, str]) -> Iterator[tuple[int, str]]:
    """Runs of adjacent lines, as copied text may be wrapped anywhere."""
    for first in (number for number in lines if number - 1 not in lines):
        last = first
        while last + 1 in lines:
            last += 1
        yield first, " ".join(lines[number] for number in range(first, last + 1))


def _check_user_memory(
    change: Change, document: Document, entering: list[Fact], prose: dict[int, str]
) -> Iterator[Finding]:
    is_confirmed_file = layout.within_scope(document.path) == layout.USER_CONFIRMED
    accepted = _accepted_candidates(change)
    lines = [
        fact.line
        for fact in entering
        if (is_confirmed_file or fact.origin == "confirmed") and normalized_tokens(fact.text) not in accepted
    ]
    if is_confirmed_file and change.earlier(document):
        shown = document.outline.visible
        lines += [number for number in prose if shown[number - 1].strip() and not shown[number - 1].startswith("#")]
    for line in lines:
        if not _is_redacted(change, document, document.lines[line - 1]):
            message = "confirmed memory about the person is written with no approval"
            remedy = f"{_APPROVE}; otherwise propose it with `memtend remember TEXT --scope user`."
            yield Finding("policy/user-memory", "error", document.path, line, message, remedy)


def _accepted_candidates(change: Change) -> set[tuple[str, ...]]:
    """Approving a candidate moves it out of the candidates' file."""
    was, now = (
        {
            normalized_tokens(fact.text)
            for document in documents
            if layout.is_candidates(document.path)
            for fact in document.facts
        }
        for documents in (change.old, change.new)
    )
    return was - now


def _is_redacted(change: Change, document: Document, line: str) -> bool:
    old = change.before.document(document.path)
    return old is not None and any(is_redaction(old.lines[number - 1], line) for number in leaking_lines(old))
