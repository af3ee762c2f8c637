"""The instance as agents are given it: the work tree, with core and the settings as they were last approved."""

from dataclasses import dataclass

from memtend.adapters.store.baseline import baseline_of
from memtend.adapters.store.sparse import hidden_files, sparse_remedy
from memtend.adapters.store.workspace import Workspace
from memtend.checks.approvals import Approvals
from memtend.checks.change import Change
from memtend.checks.core import check_core
from memtend.checks.settings import check_settings
from memtend.memory import layout
from memtend.memory.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class ApprovedView:
    snapshot: Snapshot  # its `changes` are the files that differ from the work tree
    warnings: list[str]


def approved_view(workspace: Workspace) -> ApprovedView:
    """The gate's own rules, on the files and not on what git reports: an ignored or linked file is judged too."""
    work = workspace.snapshot()
    baseline = baseline_of(workspace, work)
    hidden = hidden_files(workspace.git, workspace.prefix)
    warnings = [_sparse_warning(workspace, hidden)] if hidden else []
    if layout.CONFIG not in baseline:
        if any(work.documents_in("core")):
            warnings.append(f"{workspace.name}: the instance is not committed, so nothing guards its core. Commit it.")
        return ApprovedView(work, warnings)
    baseline = _as_checked_out(workspace, baseline, work)
    # Only `approve --staged` leaves a decision uncommitted, and it writes a new file.
    decided = [path for path in work.paths_under(layout.PROPOSALS) if path not in baseline]
    change = Change(baseline, work, [layout.CONFIG, *decided])
    refused = {finding.path for finding in [*check_core(change, Approvals(change)), *check_settings(change)]}
    for path in sorted(refused):
        if workspace.shown(path) not in hidden:
            warnings.append(_unapproved_warning(workspace, work, path, is_new=path not in baseline))
    return ApprovedView(work.with_changes({path: baseline.read(path) for path in refused}), warnings)


def _as_checked_out(workspace: Workspace, baseline: Snapshot, work: Snapshot) -> Snapshot:
    """Under a filter such as git-crypt's, what git stores is not what the file says."""
    converted = {}
    for path in baseline.paths:
        is_judged = path == layout.CONFIG or layout.scope_of(path) == "core"
        if is_judged and path not in baseline.changes and baseline.read(path) != work.read(path):
            done = workspace.git.attempt("cat-file", "--filters", f"HEAD:{workspace.shown(path)}")
            if not done.returncode:
                converted[path] = done.stdout
    return baseline.with_changes(converted)


def _unapproved_warning(workspace: Workspace, work: Snapshot, path: str, *, is_new: bool) -> str:
    given = "it is left out" if is_new else "its approved version is used"
    remedy = "To approve it, stage it and run `memtend approve --staged`."
    if work.is_symlinked(path):
        remedy = "A symlink or submodule cannot be approved: replace it with the file itself."
    return f"{workspace.shown(path)}: this change has no approval, so {given}. {remedy}"


def _sparse_warning(workspace: Workspace, hidden: list[str]) -> str:
    cause = f"the sparse checkout hides {len(hidden)} of the instance's files, so memory is incomplete"
    return f"{hidden[0]}: {cause}. {sparse_remedy(workspace.prefix, hidden[0])}"
