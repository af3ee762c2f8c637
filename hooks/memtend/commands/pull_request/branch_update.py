"""Works out the commits that bring a review branch to its reconciled tree, and pushes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from memtend.adapters.forges.remote import Push, PushRefused
from memtend.adapters.forges.review_branch import SYNC, TIER_1, InstanceCommits, ReviewBranch
from memtend.checks.gate import check_change
from memtend.commands.publish.refresh import REFRESH_MESSAGE, refresh_of
from memtend.commands.pull_request.reviews import Reviews
from memtend.memory.proposals import Proposal
from memtend.memory.snapshot import Snapshot
from memtend.render.commit_messages import proposal_message, sync_message
from memtend.review.merge import Overlap
from memtend.review.reconcile import DecidedProposal, Reconciled, reconcile
from memtend.review.reviewer_edits import ReviewerEdits, read_branch


class CannotUpdate(Exception):
    """Only a person can put the branch right. The message says how."""


@dataclass(slots=True)
class BranchUpdate:
    branch: ReviewBranch
    ticks: Mapping[str, bool]
    proposals: list[Proposal]  # as the branch has them
    edits: ReviewerEdits
    commit: str | None = None  # None: the branch is as it should be
    is_mended: bool = False
    is_rebuilt: bool = False
    reason_to_withdraw: str = ""
    turned: dict[str, bool] = field(default_factory=dict)
    beyond_ticks: dict[str, str] = field(default_factory=dict)  # proposal ID -> why no tick can decide it now
    warnings: list[str] = field(default_factory=list)

    @property
    def undone(self) -> frozenset[str]:
        return self.edits.undone


def commit_steps(
    history: InstanceCommits, parent: str, ground: Snapshot, steps: Sequence[DecidedProposal], today: date
) -> str:
    """A commit for each proposal, on top of `parent`, whose files are `ground`.

    One more refreshes what is published, so that the merge brings it, and any proposal's commit can still be reverted.
    """
    for step in steps:
        message = proposal_message(step.proposal, history.workspace.prefix)
        parent = history.write(parent, step.after.changes_since(ground), message, step.proposal.id)
        ground = step.after
    published = _with_published(history, ground, today).changes_since(ground)
    return history.write(parent, published, REFRESH_MESSAGE, SYNC) if published else parent


def plan_update(reviews: Reviews, branch: ReviewBranch, ticks: Mapping[str, bool], today: date) -> BranchUpdate:
    """Makes commits, but moves nothing."""
    update = _as_found(reviews, branch, ticks)
    on_base = reviews.workspace.snapshot_at(branch.base).queue.proposals
    update.beyond_ticks = {
        name: f"{on_base[name].status} on the base branch"
        for name in {*ticks, *branch.proposal_ids} & on_base.keys()
        if not on_base[name].is_waiting
    }
    is_outdated = any(proposal.id in update.beyond_ticks for proposal in update.proposals)
    if is_outdated or branch.conflicts():
        try:
            _mend(reviews, update, today, rebuild=branch.is_only_ours)
            return update
        except Overlap as overlap:
            if branch.is_only_ours:
                update.reason_to_withdraw = "the base changed lines that its upkeep also changes"
                return update
            update.warnings.append(
                f"The base also changed lines of {overlap.path}: merge it into {branch.name} by hand."
            )
    _follow_ticks(reviews, update, today)
    return update


def push_update(reviews: Reviews, update: BranchUpdate, base: str, today: date) -> Push:
    branch = update.branch
    if update.commit is None:
        return Push.DONE
    update.commit = reviews.signer.signed(update.commit, base, kept=[branch.tip, branch.base])
    try:
        return reviews.remote.push(update.commit, branch.name, branch.tip, replace=update.is_rebuilt)
    except PushRefused as refusal:
        if not update.is_mended:
            raise
        if update.is_rebuilt:  # a rule may forbid force pushes and still allow a merge
            _mend(reviews, update, today, rebuild=False)
        else:  # the ticks must reach the branch even where the base may not be brought into it
            update.warnings.append(f"The conflict was not mended: {refusal}")
            update.is_mended = False
            _follow_ticks(reviews, update, today)
        return push_update(reviews, update, base, today)


def push_signed(reviews: Reviews, branch: ReviewBranch, base: str) -> str | None:
    """Signs a review that was opened before the base asked for that, unless a person wrote to it. Returns its tip."""
    signed = reviews.signer.signed(branch.tip, base, kept=[branch.base]) if branch.is_only_ours else branch.tip
    if signed == branch.tip:
        return None
    try:
        return signed if reviews.remote.push(signed, branch.name, branch.tip, replace=True) == Push.DONE else None
    except PushRefused:
        return None


def _with_published(history: InstanceCommits, tree: Snapshot, today: date) -> Snapshot:
    return tree.with_changes(refresh_of(history.workspace, tree, today, in_work_tree=False).changes)


def _as_found(reviews: Reviews, branch: ReviewBranch, ticks: Mapping[str, bool]) -> BranchUpdate:
    tip = reviews.workspace.snapshot_at(branch.tip)
    ground = _ground(branch)
    approved = {proposal.id for proposal in tip.queue.having("approved")}
    if any(not ticks.get(name, True) for name in approved - ground.queue.proposals.keys()):
        raise CannotUpdate("its history was rewritten. Run `memtend reject ID` on the branch for each unticked line.")
    changed = reviews.history.changed(branch.fork, branch.tip)
    # After a person squashed commits or dropped one, only the ticks name all that was asked.
    proposals, edits = read_branch(ground, tip, {*branch.proposal_ids, *ticks}, changed)
    return BranchUpdate(branch, ticks, proposals, edits)


def _ground(branch: ReviewBranch) -> Snapshot:
    """What the proposals sit on now."""
    try:
        return branch.with_tier_1(branch.fork)
    except Overlap:
        raise CannotUpdate(
            "a person settled a conflict in its upkeep. Use `memtend reject ID` on the branch."
        ) from None


def _follow_ticks(reviews: Reviews, update: BranchUpdate, today: date) -> None:
    """One commit on top, which leaves the base out of it."""
    branch, tip = update.branch, update.edits.actual
    try:
        reconciled = _reconciled(update, _ground(branch), today)
    except Overlap as overlap:
        raise CannotUpdate(f"a person's edit of {overlap.path} is in the way. Make the change there by hand.") from None
    tree = _with_published(reviews.history, reconciled.tree, today)
    paths = {*reviews.history.changed(branch.fork, branch.tip), *tree.changes}
    changes = {path: raw for path in sorted(paths) if (raw := tree.read(path)) != tip.read(path)}
    _refuse_secrets(tip, tip.with_changes(changes), list(changes))
    message = sync_message(update.turned, [reviews.workspace.shown(path) for path in changes])
    update.commit = reviews.history.write(branch.tip, changes, message, SYNC) if changes else None


def _mend(reviews: Reviews, update: BranchUpdate, today: date, *, rebuild: bool) -> None:
    """Rebuilding keeps a rebase merge possible, but is only for a branch that no person wrote to."""
    branch, history = update.branch, reviews.history
    ground = branch.with_tier_1(branch.base)
    reconciled = _reconciled(update, ground, today)
    base = reviews.workspace.snapshot_at(branch.base)
    if not rebuild:
        tree = _with_published(history, reconciled.tree, today)
        changes = tree.changes_since(base)
        _refuse_secrets(update.edits.actual, tree, list(changes))
        update.commit = history.write_merge(branch, changes, "Merge the base into the memory review")
    elif reconciled.asked or ground.changes_since(base):
        parent = branch.base
        if branch.tier_1:
            parent = history.write(parent, ground.changes_since(base), branch.tier_1.message, TIER_1)
        update.commit = commit_steps(history, parent, ground, reconciled.steps, today)
    else:
        update.reason_to_withdraw = "all that it asked was decided elsewhere or is out of date"
    update.is_mended, update.is_rebuilt = True, rebuild


def _reconciled(update: BranchUpdate, ground: Snapshot, today: date) -> Reconciled:
    reconciled = reconcile(ground, update.proposals, update.ticks, update.edits, today)
    before = update.edits.actual.queue.proposals
    update.turned = {
        proposal.id: proposal.status == "approved"
        for proposal in reconciled.asked
        if proposal.id not in before or before[proposal.id].status != proposal.status
    }
    stale = (step.proposal.id for step in reconciled.steps if step.proposal.status == "stale")
    update.beyond_ticks |= dict.fromkeys(stale, "out of date, and planned afresh later")
    return reconciled


def _refuse_secrets(before: Snapshot, after: Snapshot, paths: list[str]) -> None:
    """Recording a reviewer's edit copies it, and a secret must not be copied."""
    for finding in check_change(before, after, paths, ("secrets",)):
        if finding.severity == "error":
            raise CannotUpdate(f"an edit on its branch holds a secret ({finding.rule}). Remove it, and revoke it.")
