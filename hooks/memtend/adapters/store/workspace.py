"""Finds an instance in its repository, and gives snapshots of it."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from pathlib import Path

from memtend.adapters.git.repository import Git, TreeEntry
from memtend.adapters.store.files import StoredFiles, WorkTreeFiles, read_capped
from memtend.adapters.store.sparse import refuse_hidden_instance
from memtend.adapters.store.trees import StoredTree
from memtend.agents.agent_files import kind_of
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.config.mark import is_config
from memtend.memory.config.reader import require_config
from memtend.memory.config.settings import Config
from memtend.memory.document import Document
from memtend.memory.layout import DEFAULT_PREFIX
from memtend.memory.repository import Repository
from memtend.memory.snapshot import Snapshot

SPARE_PREFIX = "agent-memory/"  # for a repository that ignores the default, as the usual .gitignore for Python does


@dataclass(frozen=True, slots=True)
class Workspace:
    git: Git
    prefix: str  # the instance's folder from the root, with its slash; empty when it is the root

    @property
    def name(self) -> str:
        """The folder as `--instance` takes it. Reviews are marked with it."""
        return self.prefix.rstrip("/") or "."

    @property
    def folder(self) -> Path:
        return self.git.root / self.prefix

    @property
    def config(self) -> Config:
        """Raises MemtendError when a setting is wrong."""
        return require_config(Document(layout.CONFIG, read_capped(self.folder / layout.CONFIG)), self.prefix)

    def shown(self, path: str) -> str:
        """A snapshot's path as users see it: from the repository's root."""
        return layout.from_root(path, self.prefix)

    def located(self, named: str) -> str:
        """From the root, a file that was named from the current folder or from the root. It need not exist yet."""
        root, path = self.git.root, Path(named.replace("\\", "/"))
        places = [Path(os.path.realpath(start / path)) for start in (Path.cwd(), root)] if "\0" not in named else []
        inside = [place for place in places if place.is_relative_to(root)]
        if not inside:
            raise MemtendError(f"{named[:80]!r} is not in this repository", "Name one of its files or folders.")
        found = max(inside, key=lambda place: (os.path.lexists(place), os.path.lexists(place.parent)))
        return found.relative_to(root).as_posix()

    def snapshot(self) -> Snapshot:
        """The work tree, ignored files included. Agents' own files are as committed: a person's changes are theirs."""
        files = WorkTreeFiles(self.git.root, self.prefix)
        return Snapshot(files, self._or_in_submodule(files.is_symlinked, None), self._repository("HEAD"))

    def snapshot_at(self, commit: str | None) -> Snapshot:
        """A commit; None stands for the time before the first."""
        files = StoredFiles(self.git, self.prefix, self.git.tree(commit, self.prefix) if commit else {})
        return Snapshot(files, self._or_in_submodule(files.is_symlinked, commit), self._repository(commit))

    def holds(self, path_from_root: str) -> bool:
        return path_from_root.startswith(self.prefix) if self.prefix else layout.is_instance_file(path_from_root)

    def entries_at(self, commit: str | None) -> dict[str, TreeEntry]:
        """The instance's files, by their path from the root."""
        entries = self.git.tree(commit, self.prefix) if commit else {}
        return {path: entry for path, entry in entries.items() if self.holds(path)}

    def staged_snapshot(self) -> Snapshot:
        files = StoredFiles(self.git, self.prefix, self.git.index(self.prefix))
        return Snapshot(files, files.is_symlinked)

    def _or_in_submodule(self, is_symlinked: Callable[[str], bool], commit: str | None) -> Callable[[str], bool]:
        """A submodule is a link to another repository. Committing a file below it would put a folder in its place."""

        @cache
        def folders() -> tuple[str, ...]:
            return tuple(f"{path}/" for path in self.git.submodules(commit, self.prefix))

        return lambda path: is_symlinked(path) or f"{self.shown(path)}/".startswith(folders())

    def _repository(self, revision: str | None) -> Repository:
        def load() -> tuple[str | None, StoredTree]:
            commit = self.git.commit_of(revision) if revision else None
            return commit, StoredTree(self.git, self.git.tree(commit) if commit else {})

        return Repository(load, self.prefix)

    def now(self, today: date | None = None) -> datetime:
        """The time in the instance's zone, moved to `today` when that is given."""
        from zoneinfo import ZoneInfo

        zone = self.config.timezone
        moment = datetime.now(ZoneInfo(zone)) if zone else datetime.now().astimezone()
        return moment.replace(today.year, today.month, today.day) if today else moment

    def today(self, given: date | None = None) -> date:
        return self.now(given).date()

    def uncommitted(self) -> list[str]:
        """The instance's changed, staged and new files, by their path in it. An AGENTS.md there is a person's."""
        paths = (path.removeprefix(self.prefix) for path in self.git.uncommitted(self.prefix))
        return [path for path in paths if layout.is_instance_file(path) or (self.prefix and not kind_of(path))]


def open_workspace(instance: str | os.PathLike[str] | None = None) -> Workspace:
    """The instance that was named, or else the one that this repository has. Its config is checked."""
    if instance is None:
        git = Git.discover()
        workspace = Workspace(git, _only_instance(git))
    else:
        workspace = named_instance(Path(instance))
    _ = workspace.config
    return workspace


def find_instances(git: Git) -> list[str]:
    """The prefixes of the instances in the usual places, and of those that git tracks."""
    tracked = git.tracked_matching(f"*/{layout.CONFIG}")
    prefixes = dict.fromkeys(
        [DEFAULT_PREFIX, SPARE_PREFIX, "", *(path.removesuffix(layout.CONFIG) for path in tracked)]
    )
    found = [prefix for prefix in prefixes if holds_instance(git.root / prefix)]
    # A config.md among an instance's memory is one of its files.
    return [prefix for prefix in found if not any(outer and layout.is_in_instance(prefix, outer) for outer in found)]


def holds_instance(folder: Path) -> bool:
    config = folder / layout.CONFIG
    return config.is_file() and is_config(Document(layout.CONFIG, read_capped(config)))


def _only_instance(git: Git) -> str:
    prefixes = find_instances(git)
    if not prefixes:
        refuse_hidden_instance(git)
        if (git.root / DEFAULT_PREFIX / layout.CONFIG).is_file():
            remedy = "Start the file with a header of three lines: `---`, `type: config`, `---`."
            raise MemtendError("it does not say `type: config`", remedy, path=DEFAULT_PREFIX + layout.CONFIG, line=1)
        raise MemtendError("this repository has no memory instance", "Run `memtend init`, or pass --instance PATH.")
    here = Path.cwd().resolve()
    around_here = [prefix for prefix in prefixes if prefix and here.is_relative_to(git.root / prefix)]
    if around_here or len(prefixes) == 1:
        return max(around_here or prefixes, key=len)
    names = ", ".join(Workspace(git, prefix).name for prefix in prefixes)
    raise MemtendError(f"this repository has several instances ({names})", "Choose one with --instance PATH.")


def named_instance(path: Path) -> Workspace:
    folder = path if path.is_absolute() or path.is_dir() else Git.discover().root / path
    if not holds_instance(folder):
        if root := next((above for above in folder.resolve().parents if (above / ".git").exists()), None):
            refuse_hidden_instance(Git.discover(root))
        remedy = "Name the folder whose config.md has `type: config`, or create it with `memtend init --instance PATH`."
        raise MemtendError("no instance here", remedy, path=str(path))
    git = Git.discover(folder)
    relative = folder.resolve().relative_to(git.root).as_posix()
    return Workspace(git, "" if relative == "." else f"{relative}/")
