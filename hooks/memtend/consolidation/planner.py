"""`plan`: a snapshot and a date in, everything that a run would do out. It reads no file and no clock."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time

from memtend.checks.gate import check_change
from memtend.consolidation.comments import comment_edits
from memtend.consolidation.draft import Draft, Limits
from memtend.consolidation.folding import folded
from memtend.consolidation.intake.pending import Intake
from memtend.consolidation.operation import Inputs, Plan
from memtend.consolidation.operations.decay import plan_decay, plan_lapses
from memtend.consolidation.operations.folders.plan import plan_folders
from memtend.consolidation.operations.mending.planning import follow_renames, propose_mends
from memtend.consolidation.operations.merge.plan import Merger
from memtend.consolidation.operations.pairs.plan import plan_pairs
from memtend.consolidation.operations.promote.plan import plan_promotions
from memtend.consolidation.operations.prune import plan_pruning
from memtend.consolidation.operations.status import plan_status
from memtend.consolidation.own_lines import lines_entry
from memtend.consolidation.settle import release_stale, settle_decisions
from memtend.memory import layout, ledger
from memtend.memory.captures.capture import OWN_SKILL, Capture, render_capture
from memtend.memory.captures.items import Summary
from memtend.memory.edit import Edit
from memtend.memory.snapshot import Snapshot
from memtend.text.lines import digest

_MOST_PASSES = 20


def plan(snapshot: Snapshot, today: date, inputs: Inputs | None = None) -> Plan:
    """Plans freely first. If that breaks the cap or fails the gate, plans again within what it learnt."""
    limits = Limits()
    while True:
        draft = Draft(snapshot, today, inputs, limits)
        intake = Intake(draft)
        _plan_until_settled(draft, intake)
        plan_folders(draft)
        compared = plan_pairs(draft)
        stricter = _within_cap(draft) or _within_gate(draft)
        if stricter is None:
            break
        limits = stricter
    draft.keep_books(*comment_edits(draft.snapshot, draft.inputs.advice.comments))
    own_capture = _capture_the_run(draft)
    entries = [*intake.ledger_entries(), lines_entry(snapshot, draft.snapshot), *_run_entries(draft, own_capture)]
    entries += [compared] if compared.marks[ledger.COMPARED] else []
    result = draft.finish()
    if not result.is_empty:
        after, months = folded(result.after, draft.ledger, entries, today)
        record = ledger.append_to_ledger_edit(snapshot, [*entries, *months], today)
        return replace(result, after=after.with_edits([record]))
    private = {path: raw for path, raw in result.after.changes.items() if layout.scope_of(path) == "user"}
    return replace(result, after=snapshot.with_changes(private))


def preview(snapshot: Snapshot, today: date) -> Snapshot:
    """What new captures and open corrections change at Tier 1, without the upkeep that reads every file."""
    draft = Draft(snapshot, today)
    Intake(draft).take()
    plan_promotions(draft)
    return draft.snapshot


def _plan_until_settled(draft: Draft, intake: Intake) -> None:
    """One step can call for another, such as a new entity for a merge. Going on until none does leaves a second
    run nothing to do."""
    settle_decisions(draft)
    release_stale(draft)
    draft.faults += draft.base.left_alone
    merger = Merger(draft)
    for number in range(_MOST_PASSES):
        before = draft.snapshot
        intake.take()
        merger.merge()
        plan_promotions(draft)
        follow_renames(draft)
        is_whole_pass = number == 0 or bool(draft.replan)
        plan_decay(draft, draft.snapshot.paths if is_whole_pass else sorted(draft.snapshot.changes))
        plan_lapses(draft)
        plan_pruning(draft)
        plan_status(draft)
        draft.replan = set()
        release_stale(draft)
        if draft.snapshot is before and not draft.replan:
            break
    propose_mends(draft)


def _within_cap(draft: Draft) -> Limits | None:
    room = max(draft.config.write_back.source_derived_cap_per_batch - draft.ledger.source_derived_on(draft.today), 0)
    if len(draft.capped) <= room:
        return None
    oldest_first = sorted(draft.capped, key=draft.capped.__getitem__)
    return replace(draft.limits, within_cap=frozenset(oldest_first[:room]))


def _within_gate(draft: Draft) -> Limits | None:
    findings = check_change(draft.base, draft.snapshot, draft.snapshot.changes_since(draft.base))
    failing = {finding.path for finding in findings if finding.blocks} - draft.limits.guarded
    return replace(draft.limits, guarded=draft.limits.guarded | failing, within_cap=None) if failing else None


def _capture_the_run(draft: Draft) -> str:
    applied = sum(not step.proposal for step in draft.steps)
    summary = f"Applied {applied}, proposed {len(draft.steps) - applied}; see {layout.changelog_path(draft.today)}"
    capture = Capture(OWN_SKILL, datetime.combine(draft.today, time()), (Summary(text=summary),), "consolidate")
    path = f"{layout.RUNS}/{draft.today}-{OWN_SKILL}.md"
    lines = render_capture(capture).splitlines()
    draft.keep_books(Edit(path, add=("", *lines) if path in draft.snapshot else tuple(lines)))
    return path


def _run_entries(draft: Draft, own_capture: str) -> Iterator[ledger.LedgerEntry]:
    upkeep = (step.operation for step in draft.steps if not (step.proposal or step.operation.items))
    news = [deferred.operation for deferred in draft.deferred.values() if deferred.is_news]
    marks = {
        "applied": [op.id for op in upkeep if not op.corrections and not any(map(draft.base.is_private, op.paths))],
        "listed": list(dict.fromkeys(leftover.id for leftover in draft.leftovers.values())),
        "outside": list(draft.capped),
        "deferred": [name for op in news for name in (op.id, *map(digest, op.corrections))],
    }
    for document in draft.snapshot.documents_at([own_capture, layout.CORRECTIONS]):
        yield ledger.LedgerEntry(ledger.capture_name(document.path), {"file": [ledger.file_digest(document)]})
    yield ledger.LedgerEntry(ledger.run_name(draft.today), marks)
