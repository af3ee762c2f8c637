"""Finds in git's history when a line was written. `git blame` would ask a partial clone's server for each version."""

from datetime import date
from functools import cached_property

from memtend.adapters.store.past import Past
from memtend.adapters.store.trees import StoredTree
from memtend.adapters.store.workspace import Workspace
from memtend.consolidation.ages import Age
from memtend.recheck.history import Log, PastChange
from memtend.text.lines import decode

_MOST_VERSIONS = 300  # of one file; a line that is older than these is as old as the last of them


class LineAges:
    """Reads nothing until it is asked, which most runs never do."""

    def __init__(self, workspace: Workspace, commit: str | None) -> None:
        self._workspace = workspace
        self._commit = commit
        self._steps: dict[str, dict[str, int]] = {}

    def __call__(self, path: str, line: str) -> Age | None:
        file = self._workspace.shown(path)
        if file not in self._steps:
            self._steps[file] = self._steps_in(file) if self._commit else {}
        step = self._steps[file].get(line.strip())
        return Age(date.fromisoformat(self._past.cause(step, file).day), -step) if step else None

    def _steps_in(self, file: str) -> dict[str, int]:
        """For each line, how many commits ago it came to stay."""
        if file not in self._tree.entries:
            return {}
        first_commit = PastChange(self._log.last_state - 1, "")  # the log leaves out what it added
        changes = [*self._log.changes.get(file, ()), first_commit][:_MOST_VERSIONS]
        blobs = [self._tree.entries[file].blob, *(change.before for change in changes if change.before)]
        versions = map(_lines, self._past.read_blobs(blobs))
        standing = next(versions)
        steps: dict[str, int] = {}
        for change in changes:
            steps |= dict.fromkeys(standing, change.step)
            standing &= next(versions) if change.before else set()
        return steps

    @cached_property
    def _tree(self) -> StoredTree:
        return StoredTree(self._workspace.git, self._workspace.git.tree(str(self._commit)))

    @cached_property
    def _past(self) -> Past:
        return Past(self._workspace.git, self._tree, self._commit)

    @cached_property
    def _log(self) -> Log:
        return self._past.log()


def _lines(raw: bytes | None) -> set[str]:
    return {line.strip() for line in decode(raw or b"").split("\n")}
