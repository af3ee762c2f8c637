"""When a line was written, for those that carry no date."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple


class Age(NamedTuple):
    """The later is the greater."""

    day: date
    commit: int = 0  # 0 is now, -1 the last commit, and so on


AgeOf = Callable[[str, str], Age | None]  # from a path and a line of it; None if no commit has the line


def no_history(path: str, line: str) -> None:
    return None
