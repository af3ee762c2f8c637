"""What each running session has been given of memory, as digests. Losing the record only repeats a fact."""

import contextlib
import time
from collections.abc import Iterable
from pathlib import Path

from memtend.text.lines import digest

_KEPT_SECONDS = 14 * 24 * 60 * 60


class GivenRecord:
    def __init__(self, git_dir: Path, instance: str, session: str) -> None:
        self._path = git_dir / "memtend" / "given" / digest(instance, session, length=24)

    def read(self) -> set[str] | None:
        try:
            return set(self._path.read_text(encoding="ascii", errors="ignore").split())
        except OSError:
            return None

    def write(self, marks: Iterable[str]) -> None:
        with contextlib.suppress(OSError):  # a read-only checkout still gets its memory
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_text("\n".join(sorted(marks)), encoding="ascii")

    def drop_old_ones(self) -> None:
        with contextlib.suppress(OSError):
            for path in self._path.parent.iterdir():
                if time.time() - path.stat().st_mtime > _KEPT_SECONDS:
                    path.unlink()
