"""The schema check: what the readers could not read, and what they read but cannot be right."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from memtend.agents.agent_files import has_yaml_header
from memtend.checks.finding import Finding, shortened
from memtend.checks.headers import header_faults
from memtend.checks.links import broken_links
from memtend.checks.records import record_faults
from memtend.matching.sameness import same_fact
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.facts.bracket import find_bracket, read_bracket
from memtend.memory.facts.fact import Fact
from memtend.memory.faults import Fault
from memtend.memory.snapshot import Snapshot
from memtend.text.lines import is_editable

_PARENTHESES = re.compile(r"\([^()\n]*\)")
_KEYED_SCOPES = (*layout.STEERING, "semantic")


def check_instance_file(document: Document, snapshot: Snapshot) -> Iterator[Finding]:
    path = document.path
    if not layout.is_markdown(path) or document.is_too_large:
        return
    is_foreign = layout.scope_of(path) == "sources" or not layout.is_instance_file(path)
    yield from _check_text(document, is_foreign=is_foreign)
    if document.conflict_line:
        return
    if path != layout.CONFIG:
        yield from _check_header(document, is_foreign=is_foreign or _is_imported(document))
    for kind, faults in record_faults(document):
        yield from _findings(f"schema/{kind}", document, faults)
    if layout.is_memory(path) and not is_foreign and not layout.is_history(path):
        yield from _check_facts(document)
        yield from broken_links(document, snapshot, in_instance=True)


def check_agent_file(document: Document, snapshot: Snapshot) -> Iterator[Finding]:
    """Each agent has a format of its own, so only what would trouble any of them is an error."""
    if document.is_too_large:
        return
    yield from _check_text(document, is_foreign=False)
    if has_yaml_header(document.path) and not document.conflict_line:
        yield from _check_header(document, is_foreign=True)
    yield from broken_links(document, snapshot, in_instance=False)


def _check_text(document: Document, *, is_foreign: bool) -> Iterator[Finding]:
    if not is_editable(document.raw) and not is_foreign:
        message = "the file is not UTF-8, so memtend reads it but will not edit it"
        yield Finding("schema/encoding", "warning", document.path, 1, message, "Save it as UTF-8.")
    if line := document.conflict_line:
        remedy = "Resolve the conflict and remove the markers."
        finding = Finding("schema/conflict-marker", "error", document.path, line, "a merge conflict", remedy)
        yield finding.as_warning("in source-derived material") if is_foreign else finding
    elif b"<<<" in document.raw and not is_foreign and (line := document.fenced_conflict_line()):
        remedy = "Resolve the conflict. If it is an example, indent it."
        yield Finding(
            "schema/conflict-marker", "warning", document.path, line, "a merge conflict in a code block", remedy
        )


def _is_imported(document: Document) -> bool:
    return "imported" in document.path.split("/") or "imported_from" in document.header.fields


def _check_header(document: Document, *, is_foreign: bool) -> Iterator[Finding]:
    for fault in header_faults(document):
        is_ours = fault.line == document.header.lines.get("retention_until") and layout.is_memory(document.path)
        blocks = fault.is_limit or not (fault.is_warning or (is_foreign and not is_ours))
        yield _finding("schema/header", document, fault, blocks=blocks)


def _check_facts(document: Document) -> Iterator[Finding]:
    text = document.text
    if _may_hold_a_bad_fact(text):
        yield from _findings("schema/fact", document, document.fact_faults)
    if "::" in text and layout.scope_of(document.path) in _KEYED_SCOPES and not layout.is_candidates(document.path):
        yield from _duplicate_keys(document)


def _may_hold_a_bad_fact(text: str) -> bool:
    """Reading every fact is most of a full check's time, and brackets repeat, so they are tried alone first."""
    brackets = _PARENTHESES.findall(text)
    has_end_date = "valid_until" in (lowered := text.lower()) or "valid until" in lowered
    return has_end_date or len(brackets) != text.count("(") or not all(map(_is_sound, brackets))


@lru_cache(maxsize=8192)
def _is_sound(parentheses: str) -> bool:
    bracket = " ".join(parentheses.split())
    return find_bracket(bracket) is None or not read_bracket(bracket[1:-1]).problems


def _duplicate_keys(document: Document) -> Iterator[Finding]:
    first: dict[str, Fact] = {}
    for fact in document.live_facts:
        earlier = first.setdefault(fact.key, fact)
        if fact.key and earlier is not fact and not same_fact(earlier.text, fact.text):
            message = f"`{shortened(fact.key)}` has two live values"
            remedy = f"The other is on line {earlier.line}. End the older with `; valid_until: DATE`, or rename a key."
            yield Finding("schema/duplicate-key", "error", document.path, fact.line, message, remedy)


def _findings(rule: str, document: Document, faults: Iterable[Fault]) -> Iterator[Finding]:
    return (_finding(rule, document, fault, blocks=not fault.is_warning) for fault in faults)


def _finding(rule: str, document: Document, fault: Fault, *, blocks: bool) -> Finding:
    line = document.lines[fault.line - 1] if 0 < fault.line <= len(document.lines) else ""
    message = _without_secrets(fault.cause, line)
    return Finding(rule, "error" if blocks else "warning", document.path, fault.line, message, fault.remedy)


def _without_secrets(cause: str, line: str) -> str:
    """A reader quotes the start of a wrong value. Cut short and out of its line, a secret would not be masked."""
    from memtend.safety.secrets.scanner import MASK, find_secrets

    return re.sub(r'".*"', MASK, cause) if '"' in cause and find_secrets(line) else cause
