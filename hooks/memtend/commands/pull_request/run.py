"""`consolidate --pr`: settle earlier reviews, push Tier 1, and open a pull request for the rest."""

import os
from dataclasses import dataclass, field, replace
from datetime import date

from memtend.adapters.forges.forge import Pull
from memtend.adapters.forges.remote import ORIGIN, Push, PushRefused
from memtend.adapters.forges.review_branch import TIER_1, ReviewBranch
from memtend.adapters.store.backup import back_up
from memtend.adapters.store.transaction import require_passing, transaction
from memtend.adapters.store.workspace import Workspace
from memtend.commands.consolidate.run import Run, RunResult, prepare
from memtend.commands.pull_request import comments
from memtend.commands.pull_request.checkout import catch_up, current_base, diverged, fast_forward
from memtend.commands.pull_request.ended_reviews import ending_of, mark_settled, read_outcomes
from memtend.commands.pull_request.open_review import Opening, ReviewBase
from memtend.commands.pull_request.reviews import Reviews, connect
from memtend.commands.pull_request.sync import sync
from memtend.consolidation.operation import Plan
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.captures.comment_file import comment_key
from memtend.memory.roles import Role, role_of
from memtend.memory.snapshot import Snapshot
from memtend.render.commit_messages import outcome_message
from memtend.review.outcome import Ending, ReviewOutcome, news_of, settled
from memtend.text.lines import digest
from memtend.text.quoting import counted

ATTEMPTS = 8
_BOOKS = (Role.BOOKKEEPING, Role.GENERATED)


@dataclass(slots=True)
class Published:
    result: RunResult  # its plan is empty unless that was pushed
    is_changed: bool = False
    events: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Tier1:
    commit: str
    planned_on: str  # with earlier reviews' outcomes and the comments
    run: Run
    outcomes: list[ReviewOutcome]
    news: list[str]
    failures: list[str]  # outcomes that could not be recorded


def consolidate_with_review(
    workspace: Workspace, today: date | None = None, *, all_captures: bool = False
) -> Published:
    """Commits are built on what was fetched. The checkout only follows, once they are on the base."""
    day = workspace.today(today)
    with connect(workspace) as reviews:
        base = current_base(reviews, os.environ)
        catch_up(reviews, base)
        with transaction(workspace) as writer:
            earlier_commit = writer.commit_uncommitted(workspace.snapshot())
            job = _Job(reviews, base, day, all_captures)
            on_base = job.run()
            job.report.warnings += [*reviews.signer.warnings, *fast_forward(workspace.git, on_base)]
            backup = back_up(reviews.workspace, on_base, day, ORIGIN)
    job.report.result = replace(job.report.result, earlier_commit=earlier_commit, backup=backup)
    return job.report


class _Job:
    def __init__(self, reviews: Reviews, base: str, today: date, all_captures: bool) -> None:
        self._reviews, self._base, self._today, self._all_captures = reviews, base, today, all_captures
        self.report = Published(RunResult(Run(Plan(today, Snapshot({}), Snapshot({})), {}, "", ())))
        self._heard: dict[str, comments.Heard] = {}  # by the commit that lacks them

    def run(self) -> str:
        """Returns the base's tip."""
        for _ in range(ATTEMPTS):
            if tip := self._attempt():
                return tip
            self.report.events.append(f"{self._base} moved during the run, so it was planned again.")
        raise MemtendError(f"{self._base} moved {ATTEMPTS} times during the run", "Run it again when it is quieter.")

    def _attempt(self) -> str | None:
        """None when the base moved."""
        reviews = self._reviews
        # Syncing comes first, as it may close a review, whose unticks then count. Only the newest can stay open.
        oldest_first = reversed(list(reviews.open(self._base)))
        still_open = [pull for pull in map(self._sync, oldest_first) if pull]
        opening = Opening(reviews, self._base, self._today, reviews.ended(self._base))
        if still_open:
            return self._run_with_open_review(still_open[0], opening.earlier)
        stranded = opening.stranded()
        if stranded and not stranded.is_only_ours:
            adopted = self._opened(opening.adopt(stranded))
            self._sync(adopted)
            return self._run_with_open_review(adopted, opening.earlier)
        return self._run_without_review(opening, stranded)

    def _run_with_open_review(self, pull: Pull, ended: list[Pull]) -> str | None:
        """While a review is open, Tier 1 goes on if it can be pushed, and new proposals wait."""
        tip = self._reviews.remote.fetch_base(self._base)
        start, waiting = self._start(tip), f"Tier 1 and new proposals wait for {pull.url}"
        if self._reviews.marker(pull).inputs or not self._may_push(start):
            return self._wait(tip, waiting)
        tier_1 = self._plan(start, ended)
        pushed = self._push(tier_1.commit, tip)
        if pushed == Push.MOVED:
            return None
        if pushed is None:
            return self._wait(tip, waiting)
        self._record(tier_1, is_new=tier_1.commit != tip, is_on_base=True)
        if tier_1.commit != tip:
            self._sync(pull)  # our own push may have brought a conflict
        if new := len(tier_1.run.plan.proposals):
            self.report.events.append(f"{counted(new, 'new proposal')} will be offered in a later review.")
        return tier_1.commit

    def _run_without_review(self, opening: Opening, stranded: ReviewBranch | None) -> str | None:
        tip = self._reviews.remote.fetch_base(self._base)
        start = self._start(tip)
        tier_1 = self._plan_unless_refused(start, opening.earlier)
        if tier_1 is None:
            return self._wait(
                tip, f"{opening.earlier[0].url} was closed, so nothing is planned until there is new input."
            )
        pushed = self._push(tier_1.commit, tip)
        if pushed == Push.MOVED:
            return None
        ground = ReviewBase(tier_1.commit, tier_1.run.plan, tuple(tier_1.news))
        if not pushed:
            is_idle = self._is_only_bookkeeping(tier_1, tip)
            ground = replace(ground, inputs=self._inputs(start), is_only_bookkeeping=is_idle)
        pull = opening.open(ground, stranded)
        if not (pushed or pull):
            self.report.warnings += tier_1.failures
            return self._wait(tip, "Only bookkeeping has changed, so it waits for the next review.")
        self._record(tier_1, is_new=tier_1.commit != tip, is_on_base=pushed == Push.DONE)
        if pull:
            self._opened(pull)
        return tier_1.commit if pushed else tip

    def _plan_unless_refused(self, start: str, ended: list[Pull]) -> _Tier1 | None:
        """An agent's file goes stale with no change to the instance, so a new proposal for one is new input too."""
        if not self._was_refused(ended, start):
            return self._plan(start, ended)
        if not self._reviews.workspace.snapshot_at(start).tended:
            return None
        tier_1 = self._plan(start, ended)
        return tier_1 if any(proposal.is_tending for proposal in tier_1.run.plan.proposals) else None

    def _is_only_bookkeeping(self, tier_1: _Tier1, tip: str) -> bool:
        """Whether agents would be given the same without it. A restated fact only gets a new date."""
        applied = [step.operation for step in tier_1.run.plan.steps if step.tier == 1]
        restated = {path for each in applied for path in each.paths}
        restated -= {path for each in applied if each.op != "reinforce" for path in each.paths}
        history = self._reviews.history
        changed = {*history.changed(tip, tier_1.planned_on), *set(history.changed(tip, tier_1.commit)) - restated}
        return all(role_of(path) in _BOOKS and path not in layout.TABLES for path in changed)

    def _comments(self, start: str) -> comments.Heard:
        if start not in self._heard:
            workspace, warnings = self._reviews.workspace, self.report.warnings
            heard = comments.hear(self._reviews.forge, workspace, workspace.snapshot_at(start), self._today)
            warnings += [warning for warning in heard.warnings if warning not in warnings]
            self._heard[start] = heard
        return self._heard[start]

    def _inputs(self, start: str) -> str:
        """A digest of what a run from this commit is planned from."""
        files, heard = self._reviews.history.inputs(start), self._comments(start).files
        return digest(files, *map(comment_key, heard)) if heard else files

    def _may_push(self, commit: str) -> bool:
        return self._reviews.workspace.snapshot_at(commit).config.review.tier1 == "push"

    def _start(self, tip: str) -> str:
        """The fetched tip, or the checkout where that has captures on top of it."""
        git = self._reviews.workspace.git
        head = git.head() or tip
        if git.is_ancestor(head, tip):
            return tip
        if git.is_ancestor(tip, head):
            return head
        raise diverged(self._base)

    def _was_refused(self, ended: list[Pull], start: str) -> bool:
        """Whether a person closed the last review, and it carried Tier 1 that was planned from these same files."""
        if not ended or self._reviews.marker(ended[0]).inputs != self._inputs(start):
            return False
        return ending_of(self._reviews, ended[0]) == Ending.REFUSED

    def _plan(self, start: str, ended: list[Pull]) -> _Tier1:
        workspace, history = self._reviews.workspace, self._reviews.history
        before = after = workspace.snapshot_at(start)
        outcomes, news, failures = read_outcomes(self._reviews, ended), [], []
        for outcome in outcomes:
            recorded, failed = settled(after, outcome, self._today)
            news += news_of(outcome, after, recorded)
            failures += failed
            after = recorded
        commit = start
        if changes := after.changes_since(before):
            message = outcome_message((outcome.number for outcome in outcomes), map(workspace.shown, changes))
            commit = history.write(commit, changes, message, TIER_1)
        if heard := self._comments(start).files:
            commit = history.write(commit, heard, comments.MESSAGE, TIER_1)
        planned_on, snapshot = commit, workspace.snapshot_at(commit)
        run = prepare(workspace, snapshot, self._today, all_captures=self._all_captures, has_user_memory=False)
        if public := {path: raw for path, raw in run.changes.items() if not snapshot.is_private(path)}:
            require_passing(workspace, snapshot, public)
            commit = history.write(commit, public, run.message, TIER_1)
        commit = self._reviews.signer.signed(commit, self._base, kept=[start])
        return _Tier1(commit, planned_on, run, outcomes, news, failures)

    def _push(self, commit: str, tip: str) -> Push | None:
        """None when Tier 1 must go by pull request."""
        if commit == tip:
            return Push.DONE
        if not self._may_push(commit):
            return None
        try:
            return self._reviews.remote.push(commit, self._base, tip)
        except PushRefused:
            self.report.events.append(f"{self._base} takes no direct push.")
            return None

    def _record(self, tier_1: _Tier1, *, is_new: bool, is_on_base: bool) -> None:
        report = self.report
        report.result = replace(report.result, run=tier_1.run, commit=tier_1.commit if is_new else None)
        report.is_changed |= is_new
        report.warnings += tier_1.failures
        report.events += tier_1.news
        if is_new and is_on_base:
            report.events.append(f"Pushed {tier_1.commit[:7]} to {self._base}.")
        elif is_new:
            report.events.append(f"Tier 1 is in the pull request, and reaches {self._base} when that is merged.")
        if is_on_base and not tier_1.failures:
            report.warnings += mark_settled(self._reviews, tier_1.outcomes)

    def _sync(self, pull: Pull) -> Pull | None:
        synced, report = sync(self._reviews, pull, self._today), self.report
        report.result = replace(report.result, pull_request=synced.pull.url if synced.pull else None)
        report.is_changed |= bool(synced.commit)
        report.events += synced.events
        report.warnings += [warning for warning in synced.warnings if warning not in report.warnings]
        return synced.pull

    def _opened(self, pull: Pull) -> Pull:
        self.report.result = replace(self.report.result, pull_request=pull.url)
        self.report.is_changed = True
        self.report.events.append(f"Opened pull request {pull.number} from {pull.branch}.")
        return pull

    def _wait(self, tip: str, reason: str) -> str:
        self.report.events.append(reason)
        return tip
