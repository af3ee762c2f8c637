"""A MEMORY.md as an index: the lines that stand for a file, and the files that it names in any way."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from urllib.parse import unquote

from memtend.memory.document import Document
from memtend.text.lines import indent_of
from memtend.text.links import LINK, linked_path, target_group
from memtend.text.names import stem_of

ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+|\|\s*")
# An entry opens with its file, after any emphasis or emoji. A line that cites a file further on says more than that.
_OPENING = re.compile(rf"[^\w\[`]*+(?:{LINK}|(?P<tick>`?)(?P<bare>[\w./-]+\.md)(?P=tick)(?![\w/]))")
_BETWEEN_ENTRIES = re.compile(r"(\s+[·•|]\s+|[,;]\s+)(?=[^\w\s\[]*\[)")
_NOT_A_LOCAL_FILE = re.compile(r"[:{}<>$*…]|\.\.\.|^[/~]")
_NAME = re.compile(r"[\w*-]+(?:\.[\w*-]+)*")
_RANGE = re.compile(r"([\w-]+)\*`?\s*(?:…|\.\.\.?|–|to|through)\s*`?([\w-]+)\*")


@dataclass(frozen=True, slots=True)
class IndexLine:
    """The text that stands for one file: a whole item, or its share of a line that lists several."""

    path: str
    line: int  # from 1
    span: int  # lines of its item
    start: int  # of its text in the first line
    stop: int
    opening: re.Match[str]
    is_alone: bool

    @property
    def target(self) -> str:
        return self.opening[self.target_group]

    @property
    def target_group(self) -> str:
        return target_group(self.opening) or "bare"

    @property
    def numbers(self) -> range:
        return range(self.line, self.line + self.span)


class Index:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.path = document.path
        self.folder = posixpath.dirname(document.path)
        self.lines = document.lines

    @cached_property
    def entries(self) -> list[IndexLine]:
        outline = self.document.outline
        lines = ((index, line) for index, line in enumerate(outline.visible) if index not in outline.indented_code)
        return [entry for index, line in lines for entry in self._entries_on(index + 1, line)]

    def text_of(self, entry: IndexLine) -> str:
        below = self.lines[entry.line : entry.line - 1 + entry.span] if entry.is_alone else []
        return " ".join([self.lines[entry.line - 1][entry.start : entry.stop], *map(str.strip, below)])

    def without(self, entries: list[IndexLine]) -> dict[int, list[str]]:
        """What each line becomes, by its number, when these entries go."""
        changes: dict[int, list[str]] = {}
        for number in {entry.line for entry in entries}:
            on_line = [entry for entry in self.entries if entry.line == number]
            kept = [entry for entry in on_line if entry not in entries]
            if not kept:
                changes |= {each: [] for each in on_line[0].numbers}
                continue
            line = self.lines[number - 1]
            between = line[on_line[0].stop : on_line[1].start]
            changes[number] = [line[: on_line[0].start] + between.join(line[e.start : e.stop] for e in kept)]
        return changes

    def _entries_on(self, number: int, line: str) -> Iterator[IndexLine]:
        marker = ITEM.match(line)
        if not marker:
            return
        is_row = line.startswith("|")
        parts = [line[marker.end() :]] if is_row else _BETWEEN_ENTRIES.split(line[marker.end() :])
        if not all(_OPENING.match(part) for part in parts[::2]):
            parts = ["".join(parts)]
        start, span = marker.end(), 1 if is_row else self._span(number)
        for part, between in zip(parts[::2], [*parts[1::2], ""], strict=True):
            opening = _OPENING.match(line, start, start + len(part))
            if opening and (path := self._path_of(opening)):
                yield IndexLine(path, number, span, start, start + len(part), opening, is_alone=len(parts) == 1)
            elif len(parts) > 1:
                yield IndexLine("", number, span, start, start + len(part), opening or marker, is_alone=False)
            start += len(part) + len(between)

    def _path_of(self, opening: re.Match[str]) -> str:
        wiki = opening["wiki"] and f"{opening['wiki'].strip().removesuffix('.md')}.md"
        target = wiki or opening["angled"] or opening["plain"] or opening["bare"]
        is_local_page = target.endswith(".md") and not _NOT_A_LOCAL_FILE.search(target)
        return linked_path(self.path, target) if is_local_page else ""

    def _span(self, number: int) -> int:
        """With the lines that are indented under it."""
        depth, stop = indent_of(self.lines[number - 1]), number
        while stop < len(self.lines) and self.lines[stop].strip() and indent_of(self.lines[stop]) > depth:
            stop += 1
        return stop - number + 1


def names_file(text: str, path: str) -> bool:
    """By its name, with or without `.md`, or by a pattern or a range of patterns. A plain word is no name."""
    text, name, stem = unquote(text), posixpath.basename(path), stem_of(path)
    if re.search(rf"(?<![\w-]){re.escape(name)}|[`\[/]{re.escape(stem)}(?:`|\]\]|\||#)", text):
        return True
    if re.search("[-_]", stem) and re.search(rf"(?<![\w-]){re.escape(stem)}(?![\w-])", text):
        return True
    quoted = (word for span in re.findall(r"`([^`\n]*\*[^`\n]*)`", text) for word in _NAME.findall(span))
    if any(fnmatchcase(name, word) for word in quoted if word[0] != "*" and "*" in word):
        return True
    ranges = ((_natural(first), _natural(last).rstrip("-_")) for first, last in _RANGE.findall(text))
    return any(first <= _natural(stem) and _natural(stem)[: len(last)] <= last for first, last in ranges)


def _natural(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)
