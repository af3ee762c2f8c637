"""Confirmed memory about the person is written only by approval."""

from collections.abc import Iterator

from memtend.checks.approvals import Approvals
from memtend.checks.change import Change
from memtend.checks.fact_changes import FactChanges
from memtend.checks.finding import Finding
from memtend.checks.leaks import is_redacted
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact
from memtend.text.words import normalized_tokens

_APPROVE = "Stage it and run `memtend approve --staged` if you vouch for it"


def steers(path: str) -> bool:
    return layout.is_steering(path) and not layout.is_history(path) and not layout.is_candidates(path)


def check_entries(change: Change, facts: FactChanges, approvals: Approvals) -> Iterator[Finding]:
    if not any(layout.scope_of(path) == "user" for path in change.paths):
        return
    known_facts = {facts.identity(fact) for fact in facts.old if steers(fact.path) or _was_steering(change, fact)}
    known_lines = {line for document in change.old if steers(document.path) for line in document.lines}
    for document in change.new:
        if (
            layout.scope_of(document.path) != "user"
            or not steers(document.path)
            or not layout.is_markdown(document.path)
        ):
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
        yield from _check_user_memory(change, document, entering, prose)


def _was_steering(change: Change, fact: Fact) -> bool:
    """A fact that comes back from the archive to where it was has been let in once already."""
    return layout.is_archived(fact.path) and steers(change.before.layout.home_of(fact.path))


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
        if not is_redacted(change.before.document(document.path), document.lines[line - 1]):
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
