"""An instance's files as a mapping that reads on demand: from the work tree, or from a commit or the index."""

import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from memtend.adapters.git.blobs import capped_blobs
from memtend.adapters.git.repository import SYMLINK_MODE, Git, TreeEntry
from memtend.memory import layout
from memtend.text.lines import MAX_FILE_BYTES

_SINGLE_READS = 8  # past this many, one batch for a whole folder is quicker than a process a file


class WorkTreeFiles(Mapping[str, bytes]):
    """Each file is read once, so that a run sees one state even if a file is edited under it."""

    def __init__(self, root: Path, prefix: str) -> None:
        self._root = root
        self._prefix = prefix
        self._folder = os.path.join(root, prefix)  # noqa: PTH118  strings are several times quicker at 10,000 files
        self._read: dict[str, bytes | None] = {}
        self._symlinked_folders: dict[str, bool] = {"": False}

    def __getitem__(self, path: str) -> bytes:
        if path not in self._read:
            self._read[path] = self._load(path)
        raw = self._read[path]
        if raw is None:
            raise KeyError(path)
        return raw

    def __iter__(self) -> Iterator[str]:
        return iter(self._listing)

    def __len__(self) -> int:
        return len(self._listing)

    def is_symlinked(self, path: str) -> bool:
        folder = path.rpartition("/")[0]
        if folder not in self._symlinked_folders:
            self._symlinked_folders[folder] = self.is_symlinked(folder)
        return self._symlinked_folders[folder] or os.path.islink(self._folder + path)  # noqa: PTH114

    def _load(self, path: str) -> bytes | None:
        if ".." in path.split("/") or "\0" in path or (self.is_symlinked(path) and self._leaves_repository(path)):
            return None
        try:
            return read_capped(self._folder + path)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return None

    def _leaves_repository(self, path: str) -> bool:
        target = Path(os.path.realpath(self._folder + path))
        return (
            not target.is_relative_to(self._root)
            or ".git" in target.relative_to(self._root).parts
            or not target.is_file()
        )

    @cached_property
    def _listing(self) -> list[str]:
        return list(self._walk(""))

    def _walk(self, folder: str) -> Iterator[str]:
        with os.scandir(self._folder + folder) as scan:
            entries = list(scan)
        for entry in entries:
            path = folder + entry.name
            if entry.is_dir(follow_symlinks=False):
                if entry.name != ".git" and (self._prefix or layout.is_instance_file(f"{path}/")):
                    yield from self._walk(f"{path}/")
            elif (self._prefix or layout.is_instance_file(path)) and (
                not self._leaves_repository(path) if entry.is_symlink() else entry.is_file()
            ):
                yield path


class StoredFiles(Mapping[str, bytes]):
    """Files that git holds. Symlinks among them are never followed."""

    def __init__(
        self, git: Git, prefix: str, entries: Mapping[str, TreeEntry], *, whole_repository: bool = False
    ) -> None:
        own = {path.removeprefix(prefix): entry for path, entry in entries.items() if path.startswith(prefix)}
        self._git = git
        self._symlinks = {path for path, entry in own.items() if entry.mode == SYMLINK_MODE}
        self._blobs = {
            path: entry.blob
            for path, entry in own.items()
            if path not in self._symlinks and (prefix or whole_repository or layout.is_instance_file(path))
        }
        self._read: dict[str, bytes] = {}

    def __getitem__(self, path: str) -> bytes:
        if path not in self._blobs:
            raise KeyError(path)
        if path not in self._read:
            folder = path[: path.rfind("/") + 1]
            siblings = (
                [name for name in self._blobs if name.startswith(folder)]
                if len(self._read) > _SINGLE_READS and folder
                else []
            )
            self.preload([path, *siblings])
        return self._read[path]

    def __contains__(self, path: object) -> bool:
        return path in self._blobs

    def __iter__(self) -> Iterator[str]:
        return iter(self._blobs)

    def __len__(self) -> int:
        return len(self._blobs)

    def preload(self, paths: list[str]) -> None:
        """Read these in one call."""
        wanted = [path for path in dict.fromkeys(paths) if path in self._blobs and path not in self._read]
        if wanted:
            contents = capped_blobs(self._git, [self._blobs[path] for path in wanted])
            self._read |= dict(zip(wanted, contents, strict=True))

    def is_symlinked(self, path: str) -> bool:
        return any(path == link or path.startswith(f"{link}/") for link in self._symlinks)


def read_capped(path: str | Path) -> bytes:
    """A file, or just enough of it to show that it is over the size limit."""
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        is_over = os.fstat(file.fileno()).st_size > MAX_FILE_BYTES
        return file.read(MAX_FILE_BYTES + 1) if is_over else file.readall()


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the new, never half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name[:100]}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        if path.exists():
            partial.chmod(path.stat().st_mode)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
