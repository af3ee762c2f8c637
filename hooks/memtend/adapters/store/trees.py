"""The whole repository at one moment: the work tree, the index or a commit."""

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from memtend.adapters.git.repository import SYMLINK_MODE, Git, TreeEntry
from memtend.adapters.store.files import StoredFiles, WorkTreeFiles, read_capped
from memtend.memory.snapshot import Snapshot


class StoredTree:
    """The index or a commit."""

    def __init__(self, git: Git, entries: Mapping[str, TreeEntry]) -> None:
        self._git = git
        self.entries = entries
        self._targets: dict[str, str] = {}
        self._whole = StoredFiles(git, "", entries, whole_repository=True)
        self.files = Snapshot(self._whole, self._whole.is_symlinked)

    def before(self, difference: Mapping[str, TreeEntry | None]) -> "StoredTree":
        """The parent that had these entries in place of ours."""
        entries = {**self.entries, **difference}
        return StoredTree(self._git, {path: entry for path, entry in entries.items() if entry})

    def __contains__(self, path: object) -> bool:
        return path in self.entries

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def preload(self, paths: Iterable[str]) -> None:
        self._whole.preload(list(paths))

    def instance(self, prefix: str, wanted: Iterable[str] = ()) -> Snapshot:
        """`wanted` are read at once, in one call."""
        files = StoredFiles(self._git, prefix, self.entries)
        files.preload(list(wanted))
        return Snapshot(files, files.is_symlinked)

    @property
    def symlinks(self) -> list[str]:
        return [path for path, entry in self.entries.items() if entry.mode == SYMLINK_MODE]

    def link_target(self, path: str) -> str | None:
        """Where a symlink points, from the root; None for any other path."""
        entry = self.entries.get(path)
        if entry is None or entry.mode != SYMLINK_MODE:
            return None
        if path not in self._targets:
            (target,) = self._git.blobs([entry.blob])
            self._targets[path] = posixpath.join(posixpath.dirname(path), os.fsdecode(target or b""))
        return posixpath.normpath(self._targets[path])


class WorkTree:
    """The files on disk. It lists those that git tracks or would; with no repository, none."""

    def __init__(self, root: Path, git: Git | None) -> None:
        self._root = root
        self._git = git
        self._instances: dict[str, Snapshot] = {}
        self.files = Snapshot(_DiskFiles(root, self))

    def __contains__(self, path: object) -> bool:
        return os.path.lexists(_location(self._root, str(path)))

    def __iter__(self) -> Iterator[str]:
        return iter(self._listing)

    def preload(self, paths: Iterable[str]) -> None:
        """Reading from disk gains nothing from batches."""

    def instance(self, prefix: str, wanted: Iterable[str] = ()) -> Snapshot:
        if prefix not in self._instances:
            files = WorkTreeFiles(self._root, prefix)
            self._instances[prefix] = Snapshot(files, files.is_symlinked)
        return self._instances[prefix]

    @property
    def symlinks(self) -> list[str]:
        return [path for path in self if os.path.islink(_location(self._root, path))]  # noqa: PTH114

    def link_target(self, path: str) -> str | None:
        location = _location(self._root, path)
        if not os.path.islink(location):  # noqa: PTH114
            return None
        return path_from(self._root, Path(os.path.realpath(location)))

    @cached_property
    def _listing(self) -> list[str]:
        return list(dict.fromkeys(self._git.tracked_and_new())) if self._git else []


Tree = StoredTree | WorkTree


class _DiskFiles(Mapping[str, bytes]):
    """A path outside the repository is read only because someone named it; a symlink to one is not followed."""

    def __init__(self, root: Path, listing: Iterable[str]) -> None:
        self._root = root
        self._listing = listing
        self._inside = WorkTreeFiles(root, "")

    def __getitem__(self, path: str) -> bytes:
        location = _location(self._root, path)
        if not os.path.isfile(location):  # noqa: PTH113  unlike Path's, false for a name that is too long
            raise KeyError(path)
        return read_capped(location) if is_outside(path) else self._inside[path]

    def __iter__(self) -> Iterator[str]:
        return iter(self._listing)

    def __len__(self) -> int:
        return sum(1 for _ in self._listing)


def path_from(root: Path, location: Path) -> str:
    """A path from the root, or an absolute one for a place outside it."""
    return (location.relative_to(root) if location.is_relative_to(root) else location).as_posix()


def is_outside(path: str) -> bool:
    return os.path.isabs(path) or path.partition("/")[0] == ".."  # noqa: PTH117


def _location(root: Path, path: str) -> str:
    """A string, which is several times quicker than a Path at 10,000 files."""
    return os.path.join(root, path)  # noqa: PTH118
