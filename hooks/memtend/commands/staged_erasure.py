"""A person's own staged erasure. Its record holds digests, where a proposal's diff would keep the text."""

from dataclasses import dataclass
from datetime import date

from memtend.adapters.git import revisions
from memtend.adapters.store.workspace import Workspace
from memtend.checks.change import Change
from memtend.checks.finding import Finding, in_order
from memtend.checks.gate import check_change
from memtend.checks.kept_records import UNDO
from memtend.commands.check.merges import dropped_by_merges
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.diff import render_diff
from memtend.memory.erasures import erasure_edit
from memtend.memory.snapshot import Changes, Snapshot
from memtend.review.erasing import erased_in, masks_a_line, revives_captures, rewritten_items
from memtend.review.hand_edits import edits_between
from memtend.text.quoting import counted

_OF_RECORDS = ("policy/capture-erased", "policy/record-erased", "policy/correction-erased")


@dataclass(frozen=True, slots=True)
class StagedErasure:
    path: str  # of its record
    losses: list[str]  # what the gate would say without it
    diff: str  # of memory, to show and not to keep
    changes: Changes


def staged_erasure(
    workspace: Workspace, committed: Snapshot, staged: Snapshot, paths: list[str], today: date
) -> StagedErasure | None:
    """None for an ordinary edit, whose record is a proposal. Raises StaleEdit."""
    change = Change(committed, staged, paths)
    errors = [finding for finding in check_change(committed, staged, paths, ("policy",)) if finding.blocks]
    dropped = _dropped_by_merge(workspace)
    if not (dropped or any(finding.rule in _OF_RECORDS for finding in errors) or (errors and masks_a_line(change))):
        return None
    if revives_captures(change):
        raise MemtendError("this takes lines out of the ledger, so the next run would bring their facts back", UNDO)
    erased = erased_in(change, (key for finding in dropped for key in finding.mark.split()))
    summary = f"erased by hand from {counted(len({finding.path for finding in (*errors, *dropped)}), 'file')}"
    edit = erasure_edit(erased, list(rewritten_items(change)), summary, today, workspace.git.user_name())
    losses = [f"{workspace.shown(finding.path)}: {finding.message}" for finding in in_order(errors)]
    losses += [f"{finding.path}: {finding.message}" for finding in in_order(dropped)]
    diff = render_diff(committed, edits_between(committed, staged, filter(layout.is_memory, paths)))
    return StagedErasure(edit.path, losses, diff, Snapshot({}).with_edits([edit]).changes)


def _dropped_by_merge(workspace: Workspace) -> list[Finding]:
    revision = revisions.staged(workspace.git)
    return dropped_by_merges(revision, revisions.merges_in(revision), workspace.prefix)
