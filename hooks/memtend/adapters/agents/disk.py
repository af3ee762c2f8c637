"""The disk that agents' modules ask, when they look for their stores, settings and transcripts."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from memtend.agents.agent import agents
from memtend.agents.transcripts.turns import Record

_RECORDS_TO_TRY = 50


@dataclass(slots=True)
class LocalDisk:
    root: Path = field(default_factory=Path)
    main_checkout: Path = field(default_factory=Path)
    resolves_homes: bool = False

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
        """Whether a session's directory is in this repository, and not in another one nested inside it."""
        if not directory or not Path(directory).is_absolute():
            return False
        folder, root = Path(directory).resolve(), self.root.resolve()
        between = [parent for parent in (folder, *folder.parents) if parent != root and parent.is_relative_to(root)]
        return folder.is_relative_to(root) and not any((parent / ".git").is_dir() for parent in between)


def find_transcripts(root: Path) -> list[Path]:
    """Oldest first, so that a later correction is captured after what it corrects."""
    found = {path for agent in agents().values() for path in agent.transcripts(LocalDisk(root))}
    return sorted((path for path in found if path.is_file()), key=lambda path: (path.stat().st_mtime_ns, path))
