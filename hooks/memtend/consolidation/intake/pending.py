"""Takes in the captured items that no earlier run has, oldest first, and says what to write in the ledger."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace

from memtend.capture.skips import Reason
from memtend.consolidation.draft import Draft
from memtend.consolidation.intake.corrections import take_corrections
from memtend.consolidation.intake.facts import take_fact, take_operation, take_skipped
from memtend.consolidation.intake.records import take_commitment, take_loop, take_summary
from memtend.consolidation.pending_item import PendingItem, is_source_derived
from memtend.memory import layout, ledger
from memtend.memory.captures.capture import Capture
from memtend.memory.captures.items import (
    CapturedCorrection,
    CapturedFact,
    Commitment,
    Loop,
    SkippedNote,
    Sourced,
    Summary,
    TypedOperation,
)
from memtend.memory.captures.lineage import SECRET, Lineage, stamp_of
from memtend.memory.captures.reader import RunLog, read_captures
from memtend.memory.document import Document
from memtend.safety.provenance import statement_of
from memtend.safety.secrets.scanner import find_secrets
from memtend.text.dates import date_in
from memtend.text.quoting import code


class Intake:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._logs: dict[str, tuple[Document, RunLog]] = {}
        self._taken: dict[str, PendingItem] = {}
        self._assumed: dict[str, PendingItem] = {}
        self._has_run = False
        self._lineage = Lineage(draft.base, draft.ledger)

    def take(self) -> None:
        """The first call takes every new item; a later one only those whose proposal has gone stale."""
        draft = self._draft
        if self._has_run and not draft.replan:
            return
        entries = self.new_entries()
        self._has_run = True
        for entry in entries:  # first, since a repeat may bear an earlier time than what it repeats
            if isinstance(entry.item, Sourced) and is_source_derived(draft, entry):
                draft.outside.add(statement_of(entry.item))
        for entry in entries:
            self._taken[entry.digest] = entry
            self._take(entry)
        take_corrections(draft, [entry for entry in entries if isinstance(entry.item, CapturedCorrection)])

    def new_entries(self) -> list[PendingItem]:
        draft = self._draft
        # Only a stale proposal that rests on a captured item is a reason to read the finished files.
        rereads = draft.inputs.all_captures or not draft.replan.isdisjoint(draft.ledger.done)
        for document in draft.base.documents_under(layout.RUNS):
            if document.path not in self._logs and (rereads or not draft.ledger.covers(document)):
                self._logs[document.path] = document, read_captures(document)
                draft.faults += self._logs[document.path][1].faults
        entries = {entry.digest: entry for _, log in self._logs.values() for entry in self._entries(log)}
        self._assume_old_ones_done(list(entries.values()))
        return sorted((entry for entry in entries.values() if self._is_new(entry.digest)), key=_order)

    def ledger_entries(self) -> Iterator[ledger.LedgerEntry]:
        known = self._draft.ledger
        waiting = {item for deferred in self._draft.deferred.values() for item in deferred.operation.items}
        leaking = {each.where for each in self._draft.skipped if each.skip.reason is Reason.SECRET}
        for path, (document, log) in self._logs.items():
            digests = list(dict.fromkeys(entry.digest for entry in self._entries(log)))
            is_finished = not log.faults and waiting.isdisjoint(digests)
            marks = {
                "": [name for name in digests if name in self._taken and name not in waiting],
                "deferred": [name for name in digests if name in waiting and name in known.done],
                "assumed": [name for name in digests if name in self._assumed],
                SECRET: [stamp_of(capture) for capture in log.captures if path in leaking and _has_secret(capture)],
            }
            if any(marks.values()) or (is_finished and not known.covers(document)):
                whole = [ledger.file_digest(document)] if is_finished else []
                yield ledger.LedgerEntry(ledger.capture_name(path), {"file": whole, **marks})

    def _is_new(self, digest: str) -> bool:
        draft = self._draft
        if digest in draft.replan:
            return True
        is_assumed = digest in self._assumed or (digest in draft.ledger.assumed and not draft.inputs.all_captures)
        return not (is_assumed or digest in self._taken or digest in draft.ledger.done)

    def _entries(self, log: RunLog) -> Iterator[PendingItem]:
        for each in self._lineage.items([self._without_secrets(capture) for capture in log.captures]):
            yield PendingItem(each.capture, each.item, each.digest, each.capture.date or self._draft.today)

    def _without_secrets(self, capture: Capture) -> Capture:
        """Its skill, agent, source and person would be copied into facts and paths."""
        if not find_secrets(f"{capture.skill}\n{capture.agent}\n{capture.source}\n{capture.said_by}"):
            return capture
        is_outside = self._draft.provenance.citations.read_outside(capture)
        return replace(capture, skill="", agent="", said_by="", source="tool:unnamed" if is_outside else "")

    def _assume_old_ones_done(self, entries: list[PendingItem]) -> None:
        """An instance that was consolidated before memtend came has changelogs and no ledger."""
        draft = self._draft
        if draft.ledger.exists or draft.inputs.all_captures or self._has_run:
            return
        newest = max(filter(None, map(date_in, draft.base.paths_under(layout.MAINTENANCE))), default=dt.date.min)
        # What `extract` finds is as old as its transcript, and new all the same.
        old = (entry for entry in entries if entry.day < newest and entry.capture.trigger != "extract")
        self._assumed = {entry.digest: entry for entry in old}
        draft.bookkeeping += (
            f"{code(path)} is older than the changelog of {newest}, so it counts as already consolidated. "
            "`--all-captures` takes it too."
            for path in dict.fromkeys(entry.where for entry in self._assumed.values())
        )

    def _take(self, entry: PendingItem) -> None:
        match item := entry.item:
            case CapturedFact():
                take_fact(self._draft, entry, item)
            case TypedOperation():
                take_operation(self._draft, entry, item)
            case Summary():
                take_summary(self._draft, entry, item)
            case Loop():
                take_loop(self._draft, entry, item)
            case Commitment():
                take_commitment(self._draft, entry, item)
            case SkippedNote():
                take_skipped(self._draft, entry, item)


def _has_secret(capture: Capture) -> bool:
    return any(find_secrets(str(value)) for item in capture.items for value in item.model_dump().values())


def _order(entry: PendingItem) -> tuple[object, ...]:
    """By time; within one capture, removals come first, so that a key can be cleared and set again."""
    when = entry.capture.when or dt.datetime.min
    since_midnight = (
        when - when.replace(hour=0, minute=0, second=0, microsecond=0) - (when.utcoffset() or dt.timedelta())
    )
    is_removal = isinstance(entry.item, TypedOperation) and entry.item.op == "remove_memory"
    return entry.day, since_midnight, entry.capture.path, entry.capture.line, not is_removal
