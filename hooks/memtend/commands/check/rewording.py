"""On a review's branch a person may reword what is proposed, as the sync then records their words as approved."""

from datetime import date

from memtend.adapters.forges.remote import ORIGIN, likely_default_branch
from memtend.adapters.forges.review_branch import InstanceCommits, branch_order
from memtend.adapters.git.repository import Git
from memtend.adapters.git.revisions import Revision
from memtend.adapters.store.workspace import Workspace, find_instances
from memtend.checks.finding import Finding
from memtend.memory import layout
from memtend.memory.proposals import Proposal
from memtend.memory.snapshot import Snapshot
from memtend.review.reviewer_edits import PULL_REQUEST, only_reworded

# These judge the new words themselves, which nobody else has seen yet.
_NEVER_EXCUSED = ("policy/hidden-unicode", "policy/planted-instruction")


def without_rewordings(findings: list[Finding], revision: Revision) -> list[Finding]:
    """A pull request's own check has no branch checked out, so it still waits for the sync's record."""
    git = revision.git
    opened, head = _day_of_review(git), git.head()
    if opened is None or head is None or revision.commit not in (None, head):
        return findings
    reworded = {
        path for prefix in find_instances(git) for path in _reworded(Workspace(git, prefix), revision, head, opened)
    }
    return [finding for finding in findings if not (finding.path in reworded and _asks_for_approval(finding))]


def _asks_for_approval(finding: Finding) -> bool:
    return finding.rule.startswith("policy/") and finding.rule not in _NEVER_EXCUSED


def _day_of_review(git: Git) -> str | None:
    """None unless a review's branch is checked out, under any name."""
    branch = git.branch() or ""
    names = (branch, git.setting(f"branch.{branch}.merge").removeprefix("refs/heads/"))
    return next((order[0] for order in map(branch_order, names) if order), None)


def _reworded(workspace: Workspace, revision: Revision, head: str, opened: str) -> list[str]:
    """The changed files, from the root, in which only proposed lines differ."""
    after = workspace.snapshot_at(head) if revision.commit else workspace.staged_snapshot()
    # A line that was reworded before, with no sync since, is known only by memtend's last commit.
    sealed = next((each.sha for each in InstanceCommits(workspace).commits("--first-parent", head) if each.step), head)
    found = []
    for start in {*(revision.bases or (head,)), sealed}:
        before = workspace.snapshot_at(start)
        found += only_reworded(_under_review(workspace, before, opened), before, after)
    return [layout.from_root(path, workspace.prefix) for path in found]


def _under_review(workspace: Workspace, snapshot: Snapshot, opened: str) -> list[Proposal]:
    """A clone may hold this one commit alone, so the day must tell as well as the base."""
    name = likely_default_branch(workspace.git)
    base = None if branch_order(name) else workspace.git.commit_of(f"{ORIGIN}/{name}") or workspace.git.commit_of(name)
    merged = {proposal.id for proposal in workspace.snapshot_at(base).queue.having("approved")}
    return [
        proposal
        for proposal in snapshot.queue.having("approved")
        if proposal.decided_by == PULL_REQUEST and proposal.id not in merged
        if str(proposal.decided or date.min) >= opened
    ]
