"""The structure of a Markdown body: what is code or a comment, and where the headings are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from memtend.memory.markdown.indentation import code_and_titles
from memtend.text.lines import nfc

_FENCE = re.compile(r"[ \t>]*(?:[-*+] +|\d+[.)] +)?(`{3,}+(?=[^`]*$)|~{3,}+)[ \t]*([\w-]*)")
MARKER = re.compile(r"\s*<!-- memtend:(begin|end)\b[^>]*-->\s*")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_HASH_AT_LINE_START = re.compile(r"\n {0,3}#")
_UNDERLINE_OR_INDENT = re.compile(r"\n(?: {0,3}[-=]+[ \t]*$| {4}| {0,3}\t)", re.MULTILINE)
_CODE_SPAN_OR_COMMENT = re.compile(r"`[^`]*+`|<!--")


@dataclass(frozen=True, slots=True)
class Heading:
    index: int  # of its first line, from 0
    stop: int  # where the lines under it start
    level: int
    title: str

    @property
    def is_underlined(self) -> bool:
        return self.stop > self.index + 1


@dataclass(frozen=True, slots=True)
class Fence:
    start: int  # index of the first line inside
    stop: int
    language: str


@dataclass(frozen=True, slots=True)
class Outline:
    visible: list[str]  # the lines, with header and fenced lines emptied and comments blanked out in place
    headings: tuple[Heading, ...]
    fences: tuple[Fence, ...]
    indented_code: set[int]  # the indexes of its lines, which stay visible
    end: int  # where an unclosed fence or comment starts to swallow the file; else the number of lines
    blocks: tuple[range, ...] = ()  # what `publish` wrote, with its markers. It is hidden as a comment is.
    lone_markers: tuple[int, ...] = ()

    def section(self, title: str) -> tuple[Heading, int] | None:
        """The heading with this title, and where its own lines stop. A section outranks a title of the same name."""
        wanted = fold_title(title)
        matches = [number for number, heading in enumerate(self.headings) if fold_title(heading.title) == wanted]
        if not matches:
            return None
        number = min(matches, key=lambda number: self.headings[number].level == 1)
        following = self.headings[number + 1 : number + 2]
        return self.headings[number], following[0].index if following else self.end

    def ranges(self, title: str) -> Iterator[tuple[Heading, int]]:
        """Each such heading and the next `#` heading's index: to their writer, a row of dashes may be a separator."""
        for number, heading in enumerate(self.headings):
            if fold_title(heading.title) == fold_title(title):
                stops = (later.index for later in self.headings[number + 1 :] if not later.is_underlined)
                yield heading, next(stops, len(self.visible))

    def fenced_lines(self) -> dict[int, Fence]:
        """The index of each line inside a fence, in order, with that fence."""
        return {index: fence for fence in self.fences for index in range(fence.start, fence.stop)}


def fold_title(title: str) -> str:
    return " ".join(nfc(title).casefold().strip("*_: ").split())


def heading_in(line: str, index: int = 0) -> Heading | None:
    found = _HEADING.match(line)
    if not found:
        return None
    title = found[2].rstrip()
    closed = title.rstrip("#")
    return Heading(index, index + 1, len(found[1]), closed.rstrip() if closed.endswith(" ") else title)


def read_outline(lines: list[str], body_start: int, *, in_instance: bool = True) -> Outline:
    """As CommonMark has it, except that in an instance `---` is a separator, and code needs a blank line above it."""
    visible = [""] * body_start + lines[body_start:]
    text = "\n".join(visible)
    fences: list[Fence] = []
    blocks: list[range] = []
    lone_markers: list[int] = []
    end = len(lines)
    if "```" in text or "~~~" in text or "<!--" in text:
        end = _hide(visible, fences, blocks, lone_markers)
        text = "\n".join(visible)
    text = f"\n{text}"
    headings = list(_headings(visible, text))
    code, titles = code_and_titles(lines, visible, body_start) if _UNDERLINE_OR_INDENT.search(text) else ([], [])
    for *above, last in titles:
        underline = visible[last].strip()
        if not (in_instance and underline in "---"):
            title = " ".join(visible[index].strip() for index in above)
            headings.append(Heading(above[0], last + 1, 1 if underline[0] == "=" else 2, title))
    headings.sort(key=lambda heading: heading.index)
    indented_code = _set_off(code, lines) if in_instance else set(code)
    return Outline(visible, tuple(headings), tuple(fences), indented_code, end, tuple(blocks), tuple(lone_markers))


def _set_off(code: list[int], lines: list[str]) -> set[int]:
    """Without the lines that are indented right under a heading, which people mean as a list."""
    kept: set[int] = set()
    for index in code:
        if index - 1 in kept or (index and not lines[index - 1].strip()):
            kept.add(index)
    return kept


def _headings(lines: list[str], text: str) -> Iterator[Heading]:
    """Searches the text rather than each line, as a long file is outlined again after every edit."""
    index, position = -1, 0
    for found in _HASH_AT_LINE_START.finditer(text):
        index, position = index + text.count("\n", position, found.end()), found.end()
        if heading := heading_in(lines[index], index):
            yield heading


def _hide(lines: list[str], fences: list[Fence], blocks: list[range], lone_markers: list[int]) -> int:
    """Blank out fences, comments and generated blocks in place; returns where an unclosed one starts."""
    last_closer = max((index for index, line in enumerate(lines) if "-->" in line), default=-1)
    comment_start: int | None = None
    index = 0
    while index < len(lines):
        opening = None if comment_start is not None else _FENCE.match(lines[index])
        if opening:
            stop = _fence_end(lines, index + 1, opening[1])
            fences.append(Fence(index + 1, stop, opening[2].lower()))
            closed = stop < len(lines)
            lines[index : stop + 1] = [""] * (stop + closed - index)
            if not closed:
                return index
            index = stop
        elif comment_start is None and "<!-- memtend:" in lines[index] and MARKER.fullmatch(lines[index]):
            stop = _block_end(lines, index)
            if stop > index + 1:
                blocks.append(range(index, stop))
            else:
                lone_markers.append(index)
            lines[index:stop] = [""] * (stop - index)
            index = stop - 1
        elif comment_start is not None or "<!--" in lines[index]:
            lines[index], still_open = _blank_comments(lines[index], comment_start is not None, index < last_closer)
            comment_start = (index if comment_start is None else comment_start) if still_open else None
        index += 1
    return len(lines) if comment_start is None else comment_start


def _block_end(lines: list[str], start: int) -> int:
    """Just past the marker at `start`, unless that begins a block and the next marker ends one."""
    markers = ((index, found[1]) for index in range(start, len(lines)) if (found := MARKER.fullmatch(lines[index])))
    match list(islice(markers, 2)):
        case [(_, "begin"), (index, "end")]:
            return index + 1
    return start + 1


def _fence_end(lines: list[str], start: int, marker: str) -> int:
    for index in range(start, len(lines)):
        line = lines[index].strip(" \t>")
        if line.startswith(marker) and not line.strip(marker[0]):
            return index
    return len(lines)


def _blank_comments(line: str, inside: bool, closes_later: bool) -> tuple[str, bool]:
    """The line with its comments as spaces, and whether one is still open at its end."""
    parts: list[str] = []
    position = 0
    while True:
        start = position if inside else _comment_start(line, position)
        if start < 0:
            break
        close = line.find("-->", start)
        if close < 0:
            if not (inside or closes_later or not line[:start].strip()):
                break  # a `<!--` in the middle of a line that nothing closes is only text
            return "".join([*parts, line[position:start]]).ljust(len(line)), True
        parts += [line[position:start], " " * (close + 3 - start)]
        position, inside = close + 3, False
    return "".join([*parts, line[position:]]), False


def _comment_start(line: str, position: int) -> int:
    return next((found.start() for found in _CODE_SPAN_OR_COMMENT.finditer(line, position) if found[0] == "<!--"), -1)
