"""Cuts a foreign file into blocks in our format, each of which knows the lines that it came from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact
from memtend.memory.facts.reader import BULLET

SEPARATOR = "§"  # on a line of its own, it ends an entry of Hermes's


class BlockKind(Enum):
    HEADER = auto()
    HEADING = auto()
    FACT = auto()
    PROSE = auto()
    CODE = auto()
    SPACE = auto()


@dataclass(frozen=True, slots=True)
class Block:
    shape: BlockKind
    lines: tuple[str, ...]
    line: int  # in the source, from 1
    size: int  # how many of the source's lines it stands for, blank ones aside
    section: str = ""
    fact: Fact | None = None
    is_source_derived: bool = False

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def blocks_of(document: Document) -> list[Block]:
    """Every line is in exactly one block, and the blocks are in order."""
    headings = {heading.index: heading for heading in document.outline.headings}
    facts = {fact.line - 1: fact for fact in document.facts}
    fence_ends = {fence.start - 1: fence.stop + 1 for fence in document.outline.fences}
    starts = {*headings, *facts, *fence_ends}
    blocks, section, index = [], "", 0
    while index < len(document.lines):
        if index < document.body_start:
            shape, stop = BlockKind.HEADER, document.body_start
        elif index in headings:
            shape, stop, section = BlockKind.HEADING, headings[index].stop, headings[index].title
        elif index in facts:
            shape, stop = BlockKind.FACT, index + len(facts[index].lines)
        elif index in fence_ends:
            shape, stop = BlockKind.CODE, fence_ends[index]
        else:
            shape = BlockKind.PROSE if document.lines[index].strip() else BlockKind.SPACE
            stop = _run_end(document.lines, index, starts)
        lines = tuple(document.lines[index:stop])
        blocks.append(Block(shape, lines, index + 1, count_lines(lines), section, facts.get(index)))
        index = stop
    return blocks


def count_lines(lines: Iterable[str]) -> int:
    return sum(1 for line in lines if line.strip())


def with_entries_as_bullets(document: Document) -> Document:
    """Hermes's entries become bullets, and its separators blank lines. No line changes its number."""
    lines = list(document.lines)
    for start, stop in _entries(document):
        written = [index for index in range(start, stop) if lines[index].strip()]
        if written and not lines[written[0]].lstrip().startswith(("#", "```", "~~~", "|", "<!--", ">")):
            _as_bullet(lines, written[0], stop)
        if stop < len(lines):
            lines[stop] = ""
    return Document(document.path, "\n".join(lines).encode())


def has_entries(document: Document) -> bool:
    return any(line.strip() == SEPARATOR for line in document.outline.visible)


def _run_end(lines: list[str], start: int, starts: set[int]) -> int:
    is_blank = not lines[start].strip()
    stop = start + 1
    while stop < len(lines) and stop not in starts and (not lines[stop].strip()) == is_blank:
        stop += 1
    return stop


def _entries(document: Document) -> Iterator[tuple[int, int]]:
    ends = [index for index, line in enumerate(document.outline.visible) if line.strip() == SEPARATOR]
    return zip([document.body_start, *(end + 1 for end in ends)], [*ends, len(document.lines)], strict=True)


def _as_bullet(lines: list[str], first: int, stop: int) -> None:
    """The entry's opening paragraph; any list or code below it is Markdown already."""
    if BULLET.match(lines[first]):
        return
    lines[first] = f"- {lines[first].strip()}"
    for index in range(first + 1, stop):
        line = lines[index].strip()
        if not line or BULLET.match(line) or line.startswith(("#", "```", "~~~", "|")):
            break
        lines[index] = f"  {line}"
