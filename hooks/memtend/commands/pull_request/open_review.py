"""Pushes a review's branch and opens its pull request, or finishes what a run that died had begun."""

import re
from dataclasses import dataclass
from datetime import date
from itertools import zip_longest

from memtend.adapters.forges.forge import ForgeError, Pull
from memtend.adapters.forges.remote import Push
from memtend.adapters.forges.review_branch import BRANCH_PREFIX, ReviewBranch, branch_order, new_branch_name
from memtend.commands.pull_request.branch_update import commit_steps
from memtend.commands.pull_request.reviews import Reviews
from memtend.consolidation.operation import Plan
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.proposals import Proposal
from memtend.memory.snapshot import Snapshot
from memtend.render.pull_request import MOST_PROPOSALS, PullRequestContent, request_body, request_title
from memtend.review.health import assess
from memtend.review.reconcile import reconcile
from memtend.review.reviewer_edits import ReviewerEdits, in_review_order
from memtend.review.ticks import Marker

NAMES_TRIED = 10


@dataclass(frozen=True, slots=True)
class ReviewBase:
    """The commit that a review's proposals go on, and what is known of how it was made."""

    commit: str
    plan: Plan | None = None
    news: tuple[str, ...] = ()  # of earlier reviews, whose outcome it records
    inputs: str = ""  # set when it is Tier 1 that the base lacks
    is_only_bookkeeping: bool = False  # which is no reason to open a review


@dataclass(frozen=True, slots=True)
class Opening:
    """Where a new review would go."""

    reviews: Reviews
    base: str
    today: date
    earlier: list[Pull]

    def open(self, ground: ReviewBase, stranded: ReviewBranch | None) -> Pull | None:
        """Offer what is pending there."""
        snapshot = self.reviews.workspace.snapshot_at(ground.commit)
        # Of two proposals that replace one line, the second stays pending until the first is decided.
        fitting = reconcile(snapshot, _offered(snapshot), {}, ReviewerEdits(), self.today).asked
        reconciled = reconcile(snapshot, fitting, {}, ReviewerEdits(), self.today)
        if not reconciled.asked and (not ground.inputs or ground.is_only_bookkeeping):
            return None
        tip = commit_steps(self.reviews.history, ground.commit, snapshot, reconciled.steps, self.today)
        tip = self.reviews.signer.signed(tip, self.base, kept=[ground.commit])
        return self._ask(self._push(tip, stranded), ground, reconciled.asked)

    def adopt(self, branch: ReviewBranch) -> Pull:
        """Open a stranded branch as it is, because a person has added to it."""
        queue = self.reviews.workspace.snapshot_at(branch.tip).queue
        proposals = [proposal for proposal in queue if proposal.id in branch.proposal_ids]
        if branch.tier_1 is None:
            return self._ask(branch.name, ReviewBase(branch.fork), proposals)
        return self._ask(
            branch.name, ReviewBase(branch.tier_1.sha, inputs=self.reviews.history.inputs(branch.fork)), proposals
        )

    def stranded(self) -> ReviewBranch | None:
        """A branch of this instance that was pushed, but never got its pull request."""
        newest = max((branch_order(pull.branch) or ("", 0) for pull in self.earlier), default=("", 0))
        branches = self.reviews.remote.branches(f"{BRANCH_PREFIX}*")
        later = sorted(name for name in branches if (order := branch_order(name)) and order > newest)
        in_pulls = self.reviews.remote.pull_heads() if later else set()
        found = (self.reviews.branch(name, self.base) for name in reversed(later) if branches[name] not in in_pulls)
        return next((branch for branch in found if branch.is_ours), None)

    def _push(self, tip: str, stranded: ReviewBranch | None) -> str:
        remote = self.reviews.remote
        if stranded and remote.push(tip, stranded.name, stranded.tip, replace=True) == Push.DONE:
            return stranded.name
        for _ in range(NAMES_TRIED):  # another instance may take the same name at the same moment
            used = [*remote.branches(f"{BRANCH_PREFIX}*"), *(pull.branch for pull in self.earlier)]
            name = new_branch_name(self.today, used)
            if remote.push(tip, name, None) == Push.DONE:
                return name
        raise MemtendError("every name tried for the review's branch was taken", "Run it again.")

    def _ask(self, branch: str, ground: ReviewBase, proposals: list[Proposal]) -> Pull:
        workspace, forge = self.reviews.workspace, self.reviews.forge
        snapshot = workspace.snapshot_at(ground.commit)
        changelogs = [path for path in snapshot.paths_under(layout.MAINTENANCE) if re.search(r"\d\d\.md$", path)]
        request = PullRequestContent(
            marker=Marker(workspace.name, inputs=ground.inputs, asked=tuple(each.id for each in proposals)),
            today=self.today,
            proposals=tuple(in_review_order(proposals)),
            memory=snapshot,
            held_back=sum(proposal.is_waiting for proposal in snapshot.queue) - len(proposals),
            plan=ground.plan,
            health=assess(snapshot, self.today),
            changelog_url=forge.file_url(ground.commit, workspace.shown(changelogs[-1])) if changelogs else "",
            news=ground.news if ground.inputs else (),
        )
        try:
            return forge.open_pull(branch, self.base, request_title(request), request_body(request))
        except ForgeError as error:
            remedy = f"{error.remedy} {branch} is pushed, and the next run opens its pull request."
            raise MemtendError(error.cause, remedy) from None


def _offered(snapshot: Snapshot) -> list[Proposal]:
    """The oldest, so that none waits for ever. They take turns with the surest questions on two lines."""
    pending = [
        proposal
        for proposal in snapshot.queue.having("pending")
        if re.fullmatch(r"[\w.-]{1,64}", proposal.id) and not any(map(snapshot.is_private, proposal.paths))
    ]
    pending.sort(key=lambda proposal: (proposal.date, proposal.source_derived))
    pairs = in_review_order(proposal for proposal in pending if proposal.pair)
    turns = zip_longest((proposal for proposal in pending if not proposal.pair), pairs)
    in_turn = [proposal for turn in turns for proposal in turn if proposal]
    return in_turn[: min(snapshot.config.review.max_proposals, MOST_PROPOSALS)]
