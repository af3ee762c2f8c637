"""What git holds differs from the work tree under a filter, or with converted line ends."""

from collections.abc import Iterable

from memtend.adapters.git.commits import checked_out
from memtend.adapters.store.workspace import Workspace
from memtend.memory.snapshot import Snapshot


def snapshot_checked_out(workspace: Workspace, commit: str | None, paths: Iterable[str]) -> Snapshot:
    """A commit, with these paths as the work tree would have them."""
    stored = workspace.snapshot_at(commit)
    present = [path for path in paths if path in stored]
    if not (commit and present):
        return stored
    files = checked_out(workspace.git, commit, [workspace.shown(path) for path in present])
    return stored.with_changes({path: files[workspace.shown(path)] for path in present})
