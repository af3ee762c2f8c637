"""Carries an outline over an edit of list items or table rows, so that a long file is not read again after each."""

from dataclasses import replace

from memtend.memory.markdown.outline import Outline

_OPENERS = ("- ", "| ")
_HIDERS = ("```", "~~~", "<!--", "-->")


def outline_after(outline: Outline, lines: list[str], start: int, stop: int, added: tuple[str, ...]) -> Outline | None:
    """None unless it is sure: the edit must go on with a list or table that is there, in lines of the same kind."""
    first = start if stop > start else start - 1
    if first < 0 or not added or outline.end < len(lines) or outline.blocks or outline.lone_markers:
        return None
    opener, old = lines[first][:2], lines[first:stop]
    if opener not in _OPENERS or old != outline.visible[first:stop]:
        return None
    if not all(_is_plain(line, opener) for line in (*old, *added)):
        return None
    if not all(line == "" or _is_plain(line, opener) for line in lines[stop : stop + 1]):
        return None
    if any(heading.index <= stop and heading.stop > first for heading in outline.headings):
        return None
    shift = len(added) - (stop - start)

    def moved(index: int) -> int:
        return index + shift if index >= stop else index

    return replace(
        outline,
        visible=[*outline.visible[:start], *added, *outline.visible[stop:]],
        headings=tuple(replace(part, index=moved(part.index), stop=moved(part.stop)) for part in outline.headings),
        fences=tuple(replace(fence, start=moved(fence.start), stop=moved(fence.stop)) for fence in outline.fences),
        indented_code=set(map(moved, outline.indented_code)),
        end=outline.end + shift,
    )


def _is_plain(line: str, opener: str) -> bool:
    """Text follows the opener at once, so that it leaves the same indent in force for the lines below."""
    is_text = line[2:3].isalnum() or line[2:3] in ("[", "`", '"')
    is_numbered = line[2:].lstrip("0123456789")[:2] in (". ", ") ")
    return line.startswith(opener) and is_text and not is_numbered and not any(mark in line for mark in _HIDERS)
