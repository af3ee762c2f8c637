"""`review`, `approve` and `reject`: find proposals, and commit what a person decided."""

from collections.abc import Callable, Sequence
from datetime import date

from memtend.adapters.store.transaction import transaction
from memtend.adapters.store.workspace import Workspace
from memtend.commands.publish.refresh import with_refresh
from memtend.consolidation.settle import settle_edits
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.edit import StaleEdit
from memtend.memory.proposals import Proposal
from memtend.memory.snapshot import Snapshot
from memtend.review.candidates import candidate_proposals, is_candidate
from memtend.review.decisions import Decision, apply_decision
from memtend.safety.secrets.scanner import mask_secrets
from memtend.text.quoting import counted
from memtend.text.spelling import did_you_mean

_SHORTEST_PREFIX = 4


def pending(snapshot: Snapshot, today: date) -> list[Proposal]:
    """Source-derived proposals come last, apart from the rest."""
    proposals = [*snapshot.queue.having("pending"), *candidate_proposals(snapshot, today)]
    return sorted(proposals, key=lambda proposal: (proposal.source_derived, proposal.date, proposal.paths))


def find(workspace: Workspace, snapshot: Snapshot, name: str, today: date) -> Proposal:
    """By its ID, or by the start of the digits in it."""
    known = _all(snapshot, today)
    for fault in snapshot.queue.faults:
        if fault.path == layout.proposal_path(name):
            raise MemtendError(fault.cause, fault.remedy, path=workspace.shown(fault.path), line=fault.line)
    starting = [id_ for id_ in known if id_.startswith(name) or id_.partition("-")[2].startswith(name)]
    if name in known or (len(starting) == 1 and len(name) >= _SHORTEST_PREFIX):
        return known.get(name) or known[starting[0]]
    hint = f"It could be {', '.join(starting[:4])}. " if starting else did_you_mean(name, known)
    raise MemtendError(f"no one proposal has the ID {name!r}", f"{hint}`memtend review` lists them.")


def decide(
    workspace: Workspace,
    decisions: Sequence[Decision],
    today: date,
    *,
    dry_run: bool = False,
    warn: Callable[[str], None] = lambda _: None,
) -> str | None:
    """All of the decisions in one commit, or none of them. There is no commit when only ignored files change."""
    with transaction(workspace) as writer:
        before = after = workspace.snapshot()
        known = _all(before, today)
        for decision in decisions:
            if not _is_as_shown(decision.proposal, known.get(decision.proposal.id)):
                raise MemtendError(f"{decision.proposal.id} has changed since it was shown", "Review it again.")
            after = _decided(workspace, after, decision, today)
        after = after.with_edits(edit for edit, _ in settle_edits(after, today))
        changes = with_refresh(workspace, before, after.changes_since(before), today, warn)
        return None if dry_run else writer.commit(before, changes, _message(decisions, before))


def _all(snapshot: Snapshot, today: date) -> dict[str, Proposal]:
    return {proposal.id: proposal for proposal in (*snapshot.queue, *candidate_proposals(snapshot, today))}


def _is_as_shown(shown: Proposal, now: Proposal | None) -> bool:
    return now is not None and (now.status, now.edits) == (shown.status, shown.edits)


def _decided(workspace: Workspace, snapshot: Snapshot, decision: Decision, today: date) -> Snapshot:
    proposal = decision.proposal
    if mask_secrets(decision.why) != decision.why:
        raise MemtendError("the reason holds a secret, and it would be committed", "Word it without the secret.")
    if proposal.status == "stale":
        raise MemtendError(f"{proposal.id} is stale", "`memtend review` lists the proposal that replaced it, if any.")
    try:
        return apply_decision(snapshot, decision, today, workspace.git.user_name())
    except StaleEdit as error:
        if decision.approves:
            cause, remedy = f"{proposal.id} is stale", "Run `memtend consolidate`, which plans it afresh."
        else:
            cause, remedy = (
                f"{proposal.id} cannot be taken back",
                "Change it by hand, then run `memtend approve --staged`.",
            )
        raise MemtendError(f"{cause}: {error.cause}", remedy, path=workspace.shown(error.path)) from None


def _message(decisions: Sequence[Decision], snapshot: Snapshot) -> str:
    public = [d for d in decisions if snapshot.config.personal or not is_candidate(d.proposal)]
    lines = [f"{'Approve' if d.approves else 'Reject'} memory proposal {d.proposal.id}" for d in public]
    return lines[0] if len(lines) == 1 else "\n".join([f"Decide {counted(len(lines), 'memory proposal')}", "", *lines])
