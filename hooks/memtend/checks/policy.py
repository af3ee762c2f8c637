"""The policy check. It judges content and not who commits, so memtend's own commits pass it with no bypass."""

from collections.abc import Iterator
from functools import cache

from memtend.checks.approvals import Approvals, approved_lines
from memtend.checks.change import Change
from memtend.checks.containment import check_entries, steers
from memtend.checks.core import check_core
from memtend.checks.fact_changes import FactChanges
from memtend.checks.finding import Finding
from memtend.checks.history import check_nothing_lost
from memtend.checks.marks import check_marks_kept
from memtend.checks.outside import check_outside_text
from memtend.checks.ratchet import line_of, ratcheted
from memtend.checks.steering import check_steering_text
from memtend.checks.trust import check_origins
from memtend.memory import layout


def check_policy(change: Change) -> Iterator[Finding]:
    yield from _check_steering_files(change)
    if not change.has_baseline:
        return
    approvals, facts = Approvals(change), FactChanges(change)
    yield from check_nothing_lost(change, facts, approvals)
    yield from check_origins(change, facts, approvals)
    if not change.creates_instance:
        yield from check_core(change, approvals)
        if layout.CONFIG in change.paths:
            from memtend.checks.settings import check_settings  # most commits need no reader of settings

            yield from check_settings(change)
        yield from check_entries(change, facts, approvals)
        yield from check_outside_text(change, facts, approvals)
        yield from check_marks_kept(change)


def _check_steering_files(change: Change) -> Iterator[Finding]:
    before = change.before if change.has_baseline else None

    @cache
    def approved_in(path: str) -> set[str]:
        document = change.after.document(path)
        return set(approved_lines(change, document) if document else ())

    for finding in ratcheted(Change(before, change.after, filter(steers, change.paths)), check_steering_text):
        line = f"{line_of(finding, change.after).rstrip()}\n"
        yield finding.as_warning("approved") if finding.blocks and line in approved_in(finding.path) else finding
