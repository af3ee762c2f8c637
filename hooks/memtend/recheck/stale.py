"""What a recheck finds."""

from dataclasses import dataclass
from typing import Literal

MentionKind = Literal["path", "script", "symbol", "env", "dependency", "version"]


@dataclass(frozen=True, slots=True)
class Cause:
    """The commit that made a mention stale. All is empty for a change that is not committed yet."""

    commit: str = ""
    subject: str = ""
    day: str = ""  # as YYYY-MM-DD


@dataclass(frozen=True, slots=True)
class Stale:
    """One mention, on one line, of something that is gone or different now."""

    path: str  # of the memory file, from the repository's root
    line: int  # counted from 1
    start: int  # `text` is `document.lines[line - 1][start:end]`
    end: int
    text: str
    kind: MentionKind
    thing: str  # the same however it is written: a path from the root, or the name of a script, symbol or package
    cause: Cause
    replacement: str = ""  # what to write in place of `text`; empty if the thing is gone
    is_certain: bool = False  # the replacement needs nobody's judgement
    was_true: bool = True  # false if the thing had already gone when the line was written
    source: str = ""  # the manifest or source file that held the thing; empty for a path
    is_sure_move: bool = False  # a path's replacement would be certain if the line were older than the move
