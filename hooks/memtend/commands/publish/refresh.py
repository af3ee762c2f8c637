"""Brings what is published up to date, within the commit that changes memory. It never stops that commit."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

from memtend.adapters.store.checked_out import is_untouched
from memtend.adapters.store.workspace import Workspace
from memtend.checks.gate import check_change
from memtend.memory import layout
from memtend.memory.faults import Fault
from memtend.memory.snapshot import Changes, Snapshot
from memtend.publishing.entries import SCOPES
from memtend.publishing.plan import Wanted, publication, wanted_blocks

REFRESH_MESSAGE = "Refresh the published memory"


@dataclass(slots=True)
class Refresh:
    changes: dict[str, bytes | None] = field(default_factory=dict)  # by the snapshot's paths
    warnings: list[str] = field(default_factory=list)


def refresh_of(workspace: Workspace, after: Snapshot, today: date, *, in_work_tree: bool) -> Refresh:
    """`after` is what is about to be committed. `in_work_tree`: the files on disk will follow."""
    if after.repository is None:
        return Refresh()
    tree, wanted = after.repository.tree, {}
    if after.config.publish_memory:
        wanted = wanted_blocks(_tracked(workspace, after), tree, workspace.prefix, today, keep_agents=True)
    wanted, _ = without_ignored(workspace, wanted)
    planned = publication(wanted, tree, after.whole_repository(), workspace.prefix, after.config.tend.exclude)
    result = Refresh(warnings=[told(fault) for fault in (*planned.faults, *planned.warnings)])
    for path, raw in planned.changes.items():
        change = {layout.in_repository(path): raw}
        errors = [finding for finding in check_change(after, after.with_changes(change), change) if finding.blocks]
        if errors:
            result.warnings.append(f"{path}: its block is not refreshed, as that would fail {errors[0].rule}.")
        elif in_work_tree and not is_untouched(workspace.git, path, tree.files.read(path)):
            remedy = "Run `memtend publish`, or leave it to the next run."
            result.warnings.append(f"{path}: it has uncommitted changes, so its block is not refreshed. {remedy}")
        else:
            result.changes |= change
    return result


def with_refresh(
    workspace: Workspace, before: Snapshot, changes: Changes, today: date, warn: Callable[[str], None] = lambda _: None
) -> dict[str, bytes | None]:
    """For a commit of just these changes to the work tree, which leaves other uncommitted memory out."""
    if not before.config.publish_memory:
        return dict(changes)
    committed = workspace.snapshot_at(workspace.git.head())
    left_out = {path: committed.read(path) for path in workspace.uncommitted() if path != layout.CONFIG}
    refresh = refresh_of(workspace, before.with_changes({**left_out, **changes}), today, in_work_tree=True)
    for warning in refresh.warnings:
        warn(warning)
    return {**changes, **refresh.changes}


def without_ignored(workspace: Workspace, wanted: dict[str, Wanted]) -> tuple[dict[str, Wanted], list[str]]:
    """No run could keep an ignored file up to date."""
    ignored = workspace.git.ignored(filter(layout.is_plain, wanted)) if wanted else set()
    return {path: block for path, block in wanted.items() if path not in ignored}, sorted(ignored)


def told(fault: Fault) -> str:
    return f"{fault.path}:{fault.line}: {fault.cause}. {fault.remedy}"


def _tracked(workspace: Workspace, snapshot: Snapshot) -> Snapshot:
    paths = {workspace.shown(path): path for path in snapshot.paths if layout.scope_of(path) in SCOPES}
    ignored = [paths[shown] for shown in workspace.git.ignored(paths)]
    linked = filter(snapshot.is_symlinked, paths.values())  # the gate does not see what a link leads to
    return snapshot.with_changes(dict.fromkeys([*ignored, *linked]))
