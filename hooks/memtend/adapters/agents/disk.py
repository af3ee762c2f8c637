"""The disk that agents' modules ask, when they look for their stores, settings and transcripts."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Self

from memtend.adapters.agents.boundary import project_folders
from memtend.adapters.git.checkouts import main_checkout
from memtend.adapters.git.repository import Git
from memtend.agents.agent import agents
from memtend.agents.transcripts.turns import Record

_RECORDS_TO_TRY = 50


@dataclass(slots=True)
class LocalDisk:
    root: Path = field(default_factory=Path)
    main_checkout: Path = field(default_factory=Path)
    resolves_homes: bool = False
    checkouts: Sequence[Path] = ()  # every folder of the project, where more than `root` is asked about

    @classmethod
    def of_project(cls, git: Git, *, resolves_homes: bool = False) -> Self:
        return cls(git.root, main_checkout(git), resolves_homes, project_folders(git))

    def home(self, folder: str = "", variable: str = "") -> Path:
        home = Path(os.environ.get(variable) or Path.home() / folder)
        return home.resolve() if self.resolves_homes else home

    def expand(self, path: str) -> Path:
        return self.root / Path(path).expanduser()

    def glob(self, folder: Path, pattern: str) -> list[Path]:
        return [folder] if pattern == "." else sorted(folder.glob(pattern))

    def has(self, folder: Path, *patterns: str) -> bool:
        return any(next(folder.glob(pattern), None) for pattern in patterns)

    def read(self, path: Path, size: int = -1) -> bytes:
        with suppress(OSError), path.open("rb") as file:  # somebody else's, or its agent has just cleaned it up
            return file.read(size)
        return b""

    def first_records(self, path: Path) -> Iterator[Record]:
        from memtend.adapters.agents.record_files import JsonLines  # the end hook has no time for this import

        with suppress(OSError):
            yield from islice(JsonLines(path), _RECORDS_TO_TRY)

    def is_ours(self, directory: str) -> bool:
        """Whether a session's directory is in one of the checkouts, and not in another one nested inside it."""
        if not directory or not Path(directory).is_absolute():
            return False
        folder = Path(directory).resolve()
        roots = {root.resolve() for root in (self.root, *self.checkouts)}
        for parent in (folder, *folder.parents):
            if parent in roots:
                return True
            if (parent / ".git").is_dir():
                return False
        return False


def find_transcripts(disk: LocalDisk) -> list[Path]:
    """Oldest first, so that a later correction is captured after what it corrects."""
    found = {path for agent in agents().values() for path in agent.transcripts(disk)}
    return sorted((path for path in found if path.is_file()), key=lambda path: (path.stat().st_mtime_ns, path))
