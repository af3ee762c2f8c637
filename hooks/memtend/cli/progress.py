"""Progress on stderr: a bar on a terminal, a few plain lines elsewhere, and nothing for a small job."""

import sys

from memtend.cli.output import note

_WORTH_SHOWING = 200
_BAR_WIDTH = 30


class ProgressLine:
    def __init__(self) -> None:
        self._shown: tuple[str, int] | None = None

    def __call__(self, activity: str, done: int, total: int) -> None:
        if total < _WORTH_SHOWING:
            return
        is_terminal = sys.stderr.isatty()
        step = (activity, done * (100 if is_terminal else 4) // total)
        if step == self._shown:
            return
        self._shown = step
        if is_terminal:
            bar = ("#" * (done * _BAR_WIDTH // total)).ljust(_BAR_WIDTH, ".")
            end = "\n" if done == total else ""
            print(f"\r{activity} [{bar}] {done:,} of {total:,}", end=end, file=sys.stderr, flush=True)
        else:
            note(f"{activity}: {done:,} of {total:,}")
