"""`consolidate`: gather, plan, and make one commit."""

from dataclasses import dataclass, replace
from datetime import date

from memtend.adapters.git.merge_driver import register_merge_driver
from memtend.adapters.store.backup import Backup, back_up
from memtend.adapters.store.instruction_files import read_instructions
from memtend.adapters.store.spare_captures import adopt_orphans
from memtend.adapters.store.transaction import transaction
from memtend.adapters.store.workspace import Workspace
from memtend.commands.consolidate.advice import gather_advice
from memtend.commands.consolidate.line_ages import LineAges
from memtend.commands.consolidate.opinions import gather_opinions
from memtend.commands.consolidate.stale_lines import StaleSearch
from memtend.commands.publish.refresh import REFRESH_MESSAGE, refresh_of
from memtend.consolidation.operation import Inputs, Plan
from memtend.consolidation.planner import plan
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.config.reader import read_config
from memtend.memory.edit import StaleEdit
from memtend.memory.snapshot import Changes, Snapshot
from memtend.render.brief import brief_edits
from memtend.render.changelog import changelog_edits, private_log_edits
from memtend.render.merge_rules import merge_rule_edits
from memtend.render.run import plan_json, run_message
from memtend.review.health import assess
from memtend.text.quoting import counted


@dataclass(frozen=True, slots=True)
class Run:
    """A plan with its changelog and brief, ready to be committed."""

    plan: Plan
    changes: Changes  # empty when there is nothing to do
    message: str
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RunResult:
    run: Run
    commit: str | None = None
    earlier_commit: str | None = None  # of what was uncommitted in the instance
    backup: Backup = Backup()  # noqa: RUF009  frozen
    pull_request: str | None = None

    def as_json(self, prefix: str) -> dict[str, object]:
        return {"commit": self.commit, "pull_request": self.pull_request, **plan_json(self.run.plan, prefix)}


def consolidate(
    workspace: Workspace, today: date | None = None, *, dry_run: bool = False, all_captures: bool = False
) -> RunResult:
    day = workspace.today(today)
    with transaction(workspace) as writer:
        writer.refuse_during_merge()
        refuse_if_behind(workspace)
        if not dry_run:
            adopt_orphans(workspace)
        snapshot = workspace.snapshot()
        uncommitted = writer.require_committable(snapshot)
        run = prepare(workspace, snapshot, day, all_captures=all_captures, may_fetch=not dry_run)
        run = replace(run, warnings=(*uncommitted.warnings(workspace.prefix), *run.warnings))
        if dry_run:
            return RunResult(run)
        earlier_commit, commit = writer.commit_after_uncommitted(snapshot, run.changes, run.message)
        register_merge_driver(workspace.git)
        return RunResult(run, commit, earlier_commit, back_up(workspace, workspace.git.head(), day))


def prepare(
    workspace: Workspace,
    snapshot: Snapshot,
    today: date,
    *,
    all_captures: bool = False,
    has_user_memory: bool = True,
    may_fetch: bool = True,
) -> Run:
    """Writes nothing, though a shallow clone gains history."""
    advice = gather_advice(workspace, snapshot, today)
    search = StaleSearch(workspace, snapshot.repository.commit if snapshot.repository else None)
    stale = tuple(search.in_all(snapshot, may_fetch=may_fetch))
    inputs = Inputs(advice, read_instructions(workspace), all_captures, has_user_memory, stale, not search.gap)
    inputs = replace(inputs, age_of=LineAges(workspace, search.commit))
    try:
        planned = plan(snapshot, today, inputs)
        more = search.in_new_lines(snapshot, planned.after)
        opinions, gaps = gather_opinions(workspace, snapshot, today, planned.open_pairs)
        if more or opinions:
            planned = plan(snapshot, today, replace(inputs, stale=(*stale, *more), opinions=opinions))
        after = planned.after.with_edits(private_log_edits(planned))
        if not planned.is_empty:
            after = after.with_edits([*changelog_edits(planned, assess(after, today)), *brief_edits(planned)])
            after = after.with_edits(merge_rule_edits(snapshot, after))
    except StaleEdit as error:
        raise MemtendError(error.cause, "Mend it, then run again.", path=workspace.shown(error.path)) from None
    refresh = refresh_of(workspace, after, today, in_work_tree=has_user_memory)
    faults = [(layout.CONFIG, fault) for fault in read_config(snapshot.document(layout.CONFIG))[1]]
    faults += ((fault.path, fault) for fault in planned.faults)
    warnings = (f"{workspace.shown(path)}:{fault.line}: {fault.cause}. {fault.remedy}" for path, fault in faults)
    return Run(
        planned,
        after.with_changes(refresh.changes).changes_since(snapshot),
        REFRESH_MESSAGE if planned.is_empty and refresh.changes else run_message(planned, workspace.prefix),
        (*warnings, *dict.fromkeys((*advice.warnings, *gaps)), *search.warnings, *refresh.warnings),
    )


def refuse_if_behind(workspace: Workspace) -> None:
    """Two places must not consolidate the same captures."""
    if behind := workspace.git.commits_behind_upstream():
        cause = f"this branch is {counted(behind, 'commit')} behind its upstream, where the same captures may be done"
        raise MemtendError(cause, "Run `git pull`, then try again.")
