"""Finding the memory that a repository and its agents already have. Only folders are listed; no memory is read."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from memtend.adapters.agents.disk import LocalDisk
from memtend.adapters.git.repository import Git
from memtend.agents.agent import NOTES, StoreKind, agents
from memtend.errors import MemtendError

TEXT_SUFFIXES = (".md", ".markdown", ".txt")
_KINDS = [kind for agent in agents().values() for kind in agent.stores]
_DISK = LocalDisk(resolves_homes=True)
_NOT_MEMORY = ("node_modules", "__pycache__")


@dataclass(frozen=True, slots=True)
class Store:
    """One agent's memory. `name` tells stores of a kind apart; `shown` is the folder as a person would write it."""

    kind: StoreKind
    folder: Path
    shown: str
    files: tuple[Path, ...]
    name: str = ""
    machine_wide: bool = False
    is_whole: bool = True  # false when only a part of it was named
    shared_with: str = ""  # another project, for which its agent uses the same folder

    @property
    def label(self) -> str:
        return f"{self.kind.title} ({self.name})" if self.name else self.kind.title

    def has_lost(self, shown: str) -> bool:
        """Whether a file that facts cite under this name would be in this store, and is not."""
        path = PurePosixPath(shown)
        if not self.is_whole or not path.is_relative_to(self.shown) or (self.shown == "." and shown[0] in "~/"):
            return False
        return not os.path.lexists(self.folder / path.relative_to(self.shown))


def find_stores(git: Git) -> list[Store]:
    root, disk = git.root, LocalDisk.of_project(git, resolves_homes=True)
    stores = [_store(kind, folder, root) for kind, folder in _in_folder(root)]
    for kind in _KINDS:
        for folder in kind.at_home(disk):
            neighbour = kind.neighbour(disk, folder)
            shared_with = shown_path(Path(neighbour), root) if neighbour else ""
            stores.append(replace(_store(kind, folder, root), shared_with=shared_with))
    stores += [_store(kind, folder, root, machine_wide=True) for kind, folder in _machine_wide()]
    return _distinct(stores)


def stores_at(path: Path, root: Path) -> list[Store]:
    """What a named file or folder holds: known stores inside it, or else the folder as one store."""
    path = path.expanduser().resolve()
    if not path.exists():
        raise MemtendError("no such file or folder", "Check the path.", path=shown_path(path, root))
    if path.is_file():
        kind, folder = _enclosing_store(path.parent)
        return [Store(kind, folder, shown_path(folder, root), (path,), kind.name_of(folder), is_whole=False)]
    inside = _distinct([_store(kind, folder, root) for kind, folder in _in_named_folder(path)])
    if inside:
        return inside
    kind, folder = _enclosing_store(path)
    shown, name = shown_path(folder, root), kind.name_of(folder)
    return _distinct([Store(kind, folder, shown, _files(kind, path), name, is_whole=folder == path)])


def shown_path(path: Path, root: Path) -> str:
    """No home folder's name gets into committed memory."""
    if path.is_relative_to(root):
        return path.relative_to(root).as_posix()
    home = Path.home().resolve()
    if not path.is_relative_to(home):
        return path.as_posix()
    return f"~/{path.relative_to(home).as_posix()}"


def _in_folder(folder: Path) -> Iterator[tuple[StoreKind, Path]]:
    for kind in _KINDS:
        found = (store for pattern in kind.in_project for store in _DISK.glob(folder, pattern))
        yield from ((kind, store) for store in found if not kind.must_look_like or kind.looks_like(_DISK, store))


def _in_named_folder(folder: Path) -> Iterator[tuple[StoreKind, Path]]:
    """A project, or a folder on the way down to stores, such as an agent's dot folder."""
    yield from _in_folder(folder)
    for above in list(folder.parents)[:2]:
        yield from ((kind, store) for kind, store in _in_folder(above) if folder in store.parents)
    yield from ((kind, store) for kind, store in _machine_wide() if folder in store.parents)


def _machine_wide() -> list[tuple[StoreKind, Path]]:
    return [(kind, folder) for kind in _KINDS for folder in kind.machine_wide(_DISK)]


def _enclosing_store(folder: Path) -> tuple[StoreKind, Path]:
    """So that a part of a store goes where it would have gone with the whole."""
    for candidate in (folder, *folder.parents):
        for kind in _KINDS:
            if any(map(candidate.match, kind.places)):
                return kind, candidate
    for kind in _KINDS:
        if kind.only and folder.name == kind.episodes and kind.looks_like(_DISK, folder.parent):
            return kind, folder.parent
    alike = (kind for kind in _KINDS if kind.looks_like(_DISK, folder))
    return max(alike, key=lambda kind: kind.sureness, default=NOTES), folder


def _store(kind: StoreKind, folder: Path, root: Path, *, machine_wide: bool = False) -> Store:
    leaves_repository = folder.is_relative_to(root) and not folder.resolve().is_relative_to(root)
    files = () if leaves_repository else _files(kind, folder)
    return Store(kind, folder, shown_path(folder, root), files, kind.name_of(folder), machine_wide)


def _files(kind: StoreKind, folder: Path) -> tuple[Path, ...]:
    if kind.only and folder.name != kind.episodes:
        top = [folder / name for name in kind.only]
        return (*(path for path in top if path.is_file()), *_files(NOTES, folder / kind.episodes))
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _NOT_MEMORY]
        found += [Path(parent, name) for name in names if name.lower().endswith(TEXT_SUFFIXES)]
    return tuple(sorted(found))


def _distinct(stores: list[Store]) -> list[Store]:
    by_folder: dict[Path, Store] = {}
    for store in stores:
        if store.files:
            by_folder.setdefault(store.folder.resolve(), store)
    return list(by_folder.values())
