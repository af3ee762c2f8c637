"""`approve --staged`: records a person's own staged edit as an approved proposal, which is how core is edited."""

from dataclasses import dataclass
from datetime import date

from memtend.adapters.store.baseline import baseline_of
from memtend.adapters.store.transaction import transaction
from memtend.adapters.store.workspace import Workspace
from memtend.checks.gate import check_change
from memtend.commands.check.run import check
from memtend.commands.staged_erasure import StagedErasure, staged_erasure
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.edit import StaleEdit
from memtend.memory.proposals import HAND_EDIT, Proposal, create_proposal_edit
from memtend.memory.snapshot import Changes
from memtend.review.hand_edits import proposal_for_edits


@dataclass(frozen=True, slots=True)
class StagedApproval:
    proposal: Proposal | None
    erasure: StagedErasure | None
    changes: Changes


def staged_approval(workspace: Workspace, today: date) -> StagedApproval | None:
    """None when nothing that is staged needs an approval."""
    git = workspace.git
    staged = workspace.staged_snapshot()
    committed = baseline_of(workspace, staged)
    paths = [path.removeprefix(workspace.prefix) for path in git.staged(workspace.prefix)]
    if not check(staged=True, only=("policy",), instance=workspace.folder).blocks:
        return None
    # An earlier record of the same unfinished commit gives way to one that covers all of it.
    earlier: Changes = {
        p.path: None for p in staged.queue if p.op == HAND_EDIT and p.id not in committed.queue.proposals
    }
    staged = staged.with_changes(earlier)
    try:
        erasure = staged_erasure(workspace, committed, staged, paths, today)
        if erasure:
            staged, paths = staged.with_changes(erasure.changes), [*paths, erasure.path]
        errors = [finding for finding in check_change(committed, staged, paths, ("policy",)) if finding.blocks]
        failing = sorted({finding.path for finding in errors if _can_be_approved(finding.path)})
        proposal = proposal_for_edits(committed, staged, failing, today, git.user_name())
    except StaleEdit as error:
        raise MemtendError(error.cause, "Save it as UTF-8 first.", path=workspace.shown(error.path)) from None
    recorded = staged.with_edits([create_proposal_edit(proposal)]) if proposal else staged
    for finding in check_change(committed, recorded, [*paths, *recorded.changes], ("secrets", "policy")):
        if finding.blocks:
            cause = f"approval cannot lift {finding.rule}: {finding.message}"
            raise MemtendError(cause, finding.remedy, path=workspace.shown(finding.path), line=finding.line)
    return StagedApproval(proposal, erasure, recorded.changes) if proposal or erasure else None


def _can_be_approved(path: str) -> bool:
    return layout.is_memory(path) or path == layout.CONFIG


def stage_approval(workspace: Workspace, approval: StagedApproval) -> None:
    with transaction(workspace) as writer:
        writer.stage(workspace.snapshot(), approval.changes)
