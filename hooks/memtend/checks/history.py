"""Nothing is erased: dated facts, corrections and the record of runs stay, or go to the archive."""

from collections.abc import Iterator

from memtend.checks.approvals import Approvals
from memtend.checks.change import Change
from memtend.checks.fact_changes import FactChanges
from memtend.checks.finding import Finding, shortened
from memtend.checks.kept_records import ERASE, check_records_kept
from memtend.checks.leaks import leaks
from memtend.memory import layout
from memtend.memory.erasures import line_key
from memtend.memory.facts.fact import Fact
from memtend.text.lines import digest
from memtend.text.names import unsigned_key


def check_nothing_lost(
    change: Change, facts: FactChanges, approvals: Approvals, *, with_pending: bool = False
) -> Iterator[Finding]:
    """Each error is marked with what is lost, and not with where it was."""
    yield from _check_facts_kept(change, facts, approvals)
    yield from _check_corrections_kept(change)
    yield from check_records_kept(change, with_pending=with_pending)


def _check_facts_kept(change: Change, facts: FactChanges, approvals: Approvals) -> Iterator[Finding]:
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
    line = change.nearest_line(fact.path, fact.line)
    mark = " ".join([digest(str(fact.date), unsigned_key(fact.key)), *map(line_key, fact.lines)])
    return Finding("policy/fact-erased", "error", fact.path, line, message, f"{remedy} {ERASE}", mark)


def _check_corrections_kept(change: Change) -> Iterator[Finding]:
    old = change.before.document(layout.CORRECTIONS) if layout.CORRECTIONS in change.paths else None
    if old is None:
        return
    now = change.after.corrections
    emptied = {record.id for record in now.records} - {record.id for record in now.records if record.lesson}
    for record in change.before.corrections.records:
        is_gone = record.id not in now.ids or (record.lesson and record.id in emptied)
        key = digest(record.id)
        if is_gone and key not in change.erased.gone and not leaks(old, record.line, len(record.lines)):
            message = f"the correction {shortened(record.id)} is erased"
            remedy = "Put it back and set `status: dismissed`; the health report counts every record."
            line = change.nearest_line(old.path, record.line)
            yield Finding("policy/correction-erased", "error", old.path, line, message, f"{remedy} {ERASE}", key)
