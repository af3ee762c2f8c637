"""Three-way merging by line. Unlike git's, changes that merely touch do not conflict: lists grow at one end."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from memtend.memory import layout
from memtend.memory.published import with_blocks_of
from memtend.memory.snapshot import Snapshot

_CONTINUED = re.compile(rb"\r?\n(?=[ \t])")
_FOLDS = {b"\n": b"\x01", b"\r\n": b"\x02"}


class Overlap(Exception):
    """Both sides changed the same lines, so only a person can choose."""

    def __init__(self, path: str = "") -> None:
        super().__init__(path)
        self.path = path


@dataclass(frozen=True, slots=True)
class _Hunk:
    start: int
    end: int
    lines: tuple[bytes, ...]


def merged(ancestor: Snapshot, ours: Snapshot, theirs: Snapshot, paths: Iterable[str]) -> Snapshot:
    """`theirs`, with what `ours` did to these paths."""
    changes = {}
    for path in sorted(paths):
        try:
            changes[path] = merge_contents(*(_comparable(side, theirs, path) for side in (ancestor, ours, theirs)))
        except Overlap:
            raise Overlap(path) from None
    return theirs.with_changes(changes)


def _comparable(side: Snapshot, theirs: Snapshot, path: str) -> bytes | None:
    """Published text is never merged: it is written afresh from the merged memory."""
    if not layout.is_in_repository(path):
        return side.read(path)
    return with_blocks_of(side.document(path), theirs.document(path))


def merge_contents(ancestor: bytes | None, ours: bytes | None, theirs: bytes | None) -> bytes | None:
    """Where both sides add lines at one place, theirs come first."""
    if ours in (ancestor, theirs):
        return theirs
    if theirs == ancestor:
        return ours
    if ours is None or theirs is None or b"\0" in ours + theirs:
        raise Overlap
    old = _lines(ancestor or b"")
    hunks = dict.fromkeys([*_hunks(old, _lines(theirs)), *_hunks(old, _lines(ours))])
    lines: list[bytes] = []
    position = 0
    for hunk in sorted(hunks, key=lambda hunk: (hunk.start, hunk.end)):
        if hunk.start < position:
            raise Overlap
        lines += [*old[position : hunk.start], *hunk.lines]
        position = hunk.end
    content = b"".join([*lines, *old[position:]])
    is_unended = not any(side.endswith((b"\n", b"\r")) for side in (ours, theirs))
    return content.removesuffix(b"\n").removesuffix(b"\r") if is_unended else content


def merge_records(ancestor: bytes, ours: bytes, theirs: bytes) -> bytes:
    """A line with the indented ones below it is one unit, so records that end alike are never spliced together."""
    if any(mark in side for side in (ancestor, ours, theirs) for mark in _FOLDS.values()):
        raise Overlap
    ancestor, ours, theirs = (_CONTINUED.sub(lambda end: _FOLDS[end[0]], side) for side in (ancestor, ours, theirs))
    content = merge_contents(ancestor, theirs, ours) or b""
    for line_end, mark in _FOLDS.items():
        content = content.replace(mark, line_end)
    return content


def _lines(content: bytes) -> list[bytes]:
    """The last line gets its line end, or a line added after it would be joined to it."""
    lines = content.splitlines(keepends=True)
    if lines and not lines[-1].endswith((b"\n", b"\r")):
        lines[-1] += b"\r\n" if lines[0].endswith(b"\r\n") else b"\n"
    return lines


def _hunks(old: list[bytes], new: list[bytes]) -> Iterator[_Hunk]:
    """No hunk spans two old lines, so a line that one side adds between them survives the other's change to both."""
    for kind, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        added = new[first:last]
        if kind == "insert":
            yield _Hunk(start, end, tuple(added))
        elif kind != "equal":
            for offset, index in enumerate(range(start, end)):
                yield _Hunk(index, index + 1, tuple(added[offset:] if index == end - 1 else added[offset : offset + 1]))
