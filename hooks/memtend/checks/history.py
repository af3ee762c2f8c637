"""Nothing is erased: dated facts, corrections and consolidated captures stay, or go to the archive."""

from collections.abc import Iterator

from memtend.checks.approvals import Approvals
from memtend.checks.change import Change
from memtend.checks.fact_changes import FactChanges
from memtend.checks.finding import Finding, shortened
from memtend.checks.leaks import leaking_lines, leaks
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact


def check_facts_kept(change: Change, facts: FactChanges, approvals: Approvals) -> Iterator[Finding]:
    for fact in facts.gone:
        old = change.before.document(fact.path)
        if old is None or fact.date is None or approvals.removes(fact.path, fact.lines):
            continue
        if leaks(old, fact.line, len(fact.lines)):
            continue
        if successor := facts.successor(fact):
            yield _reworded(fact, successor)
        elif not facts.is_on_record(fact):
            yield _erased(change, fact)


def _reworded(fact: Fact, successor: Fact) -> Finding:
    message = f'a fact of {fact.date} is rewritten; it was "{shortened(fact.statement)}"'
    if fact.statement == successor.statement:
        message = f"the origin, date or source of a fact of {fact.date} is rewritten"
    remedy = "That is fine for a typo. For a new value, end the old line with `; valid_until: DATE` and add a line."
    return Finding("policy/fact-reworded", "warning", successor.path, successor.line, message, remedy)


def _erased(change: Change, fact: Fact) -> Finding:
    message = f'a fact of {fact.date} is gone and not archived: "{shortened(fact.statement)}"'
    remedy = "Put it back, and retire it with `; valid_until: DATE` or `memtend forget`."
    return Finding(
        "policy/fact-erased", "error", fact.path, _nearest_line(change, fact.path, fact.line), message, remedy, message
    )


def check_corrections_kept(change: Change) -> Iterator[Finding]:
    old = change.before.document(layout.CORRECTIONS) if layout.CORRECTIONS in change.paths else None
    if old is None:
        return
    now = change.after.corrections
    emptied = {record.id for record in now.records} - {record.id for record in now.records if record.lesson}
    for record in change.before.corrections.records:
        is_gone = record.id not in now.ids or (record.lesson and record.id in emptied)
        if is_gone and not leaks(old, record.line, len(record.lines)):
            message = f"the correction {shortened(record.id)} is erased"
            remedy = "Put it back and set `status: dismissed`; the health report counts every record."
            line = _nearest_line(change, old.path, record.line)
            yield Finding("policy/correction-erased", "error", old.path, line, message, remedy, message)


def check_captures_kept(change: Change) -> Iterator[Finding]:
    runs = [document for document in change.old if document.path.startswith(f"{layout.RUNS}/")]
    if not runs:
        return
    from memtend.memory.ledger import read_ledger

    ledger = read_ledger(change.before)
    for old in runs:
        new = change.after.document(old.path)
        if len(leaking_lines(old)) > (len(leaking_lines(new)) if new else 0):
            continue
        was = _items(old)
        taken_in = was.keys() if ledger.covers(old) else was.keys() & ledger.done
        if lost := taken_in - _items(new).keys():
            what = "is deleted" if new is None else f"loses or rewrites {len(lost)} of its items"
            line = _nearest_line(change, old.path, min(was[item] for item in lost))
            remedy = "Put it back: memory cites it as evidence. To change a fact, use `memtend correct` or `forget`."
            yield Finding("policy/capture-erased", "error", old.path, line, f"a consolidated capture {what}", remedy)


def _items(document: Document | None) -> dict[str, int]:
    """The digest of each captured item, and the line of its capture."""
    from memtend.memory.captures.reader import read_captures

    captures = read_captures(document).captures if document else ()
    return {capture.digest_of(item): capture.line for capture in captures for item in capture.items}


def _nearest_line(change: Change, path: str, old_line: int) -> int:
    new = change.after.document(path)
    return old_line if new is None else max(min(old_line, len(new.lines)), 1)
