"""Finds an edit's place in an agent's own file, where lines repeat and no section can be counted on."""

from collections.abc import Sequence
from dataclasses import dataclass

CONTEXT = 2  # lines on each side; fewer means that the file ends there


@dataclass(frozen=True, slots=True)
class Neighbours:
    """What stood around the edit when it was made."""

    index: int
    above: tuple[str, ...]
    below: tuple[str, ...]
    is_repeated: bool = False  # the lines that it replaces stood elsewhere too


def neighbours_at(lines: Sequence[str], start: int, stop: int) -> Neighbours:
    above, below = lines[max(start - CONTEXT, 0) : start], lines[stop : stop + CONTEXT]
    is_repeated = start < stop and len(_starts(lines, lines[start:stop])) > 1
    return Neighbours(start, tuple(above), tuple(below), is_repeated)


def locate(lines: Sequence[str], remove: Sequence[str], then: Neighbours | None) -> int | None:
    """Where `remove` starts, or with none where to insert. None when the place is gone or cannot be told."""
    starts = _starts(lines, remove)
    if then is None:
        return next(iter(starts), None) if remove else len(lines)
    likeness = {start: _likeness(lines, start, start + len(remove), then) for start in starts}
    best = max(starts, key=lambda start: (likeness[start], -abs(start - then.index)), default=None)
    if best is None or (remove and not then.is_repeated):
        return best
    telling, alike = likeness[best]
    return best if telling or alike == 2 * CONTEXT else None


def _starts(lines: Sequence[str], wanted: Sequence[str]) -> list[int]:
    if not wanted:
        return list(range(len(lines) + 1))
    firsts = (index for index, line in enumerate(lines) if line == wanted[0])
    return [index for index in firsts if tuple(lines[index : index + len(wanted)]) == tuple(wanted)]


def _likeness(lines: Sequence[str], start: int, stop: int, then: Neighbours) -> tuple[int, int]:
    """How many neighbours are as they were: those that are not blank, and all. A file's end counts as one."""
    above = _same_outwards(lines[max(start - CONTEXT, 0) : start][::-1], then.above[::-1])
    below = _same_outwards(lines[stop : stop + CONTEXT], then.below)
    same = [*above, *below]
    return sum(line is None or bool(line.strip()) for line in same), len(same)


def _same_outwards(now: Sequence[str], then: Sequence[str]) -> list[str | None]:
    same: list[str | None] = []
    for line, earlier in list(zip([*now, None], [*then, None], strict=False))[:CONTEXT]:
        if line != earlier:
            break
        same.append(line)
    return same
