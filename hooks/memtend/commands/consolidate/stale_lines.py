"""Finds a run's stale lines: in the instance as it stands, and in the agents' files that it tends."""

from collections.abc import Iterable
from dataclasses import dataclass

from memtend.adapters.forges.deepen import deepen, is_cut_short
from memtend.adapters.store.stale_mentions import homes_of, recheck
from memtend.adapters.store.trees import StoredTree
from memtend.adapters.store.workspace import Workspace
from memtend.checks.selection import Selection
from memtend.consolidation.stale_lines import StaleLine, lines_of
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.snapshot import Snapshot
from memtend.recheck.stale import Stale


@dataclass(slots=True)
class StaleSearch:
    workspace: Workspace
    commit: str | None  # whose code memory is compared with
    gap: str = ""  # why some history is missing

    @property
    def warnings(self) -> tuple[str, ...]:
        remedy = "Give the run a clone with its history (`git fetch --unshallow`, or `fetch-depth: 0` in a workflow)."
        return (f"stale lines may be missed for lack of git history: {self.gap}. {remedy}",) if self.gap else ()

    def in_all(self, snapshot: Snapshot, *, may_fetch: bool) -> list[StaleLine]:
        paths = [*snapshot.paths, *snapshot.tended]
        files = self._homes(snapshot, paths)
        if self.commit and may_fetch:
            why = deepen(self.workspace.git, self.commit, files)
            self.gap = f"the clone is shallow, and {why}" if why else ""
        elif self.commit and is_cut_short(self.workspace.git, self.commit, files):
            self.gap = "the clone is shallow, and a dry run fetches nothing"
        return self._lines(snapshot, files)

    def in_new_lines(self, before: Snapshot, after: Snapshot) -> list[StaleLine]:
        """A capture may have waited while the code moved on."""
        lines = self._lines(after, self._homes(after, after.changes_since(before)))
        return [line for line in lines if not ((old := before.document(line.path)) and line.text in old.lines)]

    def _homes(self, snapshot: Snapshot, paths: Iterable[str]) -> dict[str, str]:
        public = [path for path in paths if path in snapshot and not snapshot.is_private(path)]
        own = [path for path in public if not layout.is_in_repository(path)]
        tended = [self.workspace.shown(path) for path in public if layout.is_in_repository(path)]
        return homes_of(Selection({self.workspace.prefix: own}, tended))

    def _lines(self, snapshot: Snapshot, homes: dict[str, str]) -> list[StaleLine]:
        if not (self.commit and homes):
            return []
        git = self.workspace.git
        names = {self.workspace.shown(path): path for path in (*snapshot.paths, *snapshot.tended)}
        tree = StoredTree(git, git.tree(self.commit))
        tree.files = tree.files.with_changes({file: snapshot.read(names[file]) for file in homes})
        by_file: dict[str, list[Stale]] = {}
        try:
            for mention in recheck(git, tree, homes, self.commit):
                by_file.setdefault(names[mention.path], []).append(mention)
        except MemtendError as error:  # a partial clone asks its remote for old files, which may not answer
            self.gap = error.cause
        documents = filter(None, map(snapshot.document, by_file))
        return [line for each in documents if not each.text_obstacle for line in lines_of(each, by_file[each.path])]
