"""A line with stale mentions, and what it reads once they are mended."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from memtend.memory.document import Document
from memtend.memory.facts.bracket import find_bracket
from memtend.recheck.stale import Stale
from memtend.text.lines import digest

_REMARK_WITH_A_NUMBER = re.compile(r"[\s*`+]*\([^)]*\d")


@dataclass(frozen=True, slots=True)
class StaleLine:
    path: str  # as a Snapshot names it
    number: int
    text: str
    mentions: tuple[Stale, ...]

    @property
    def mended(self) -> str:
        text = self.text
        for mention in sorted(self.mends, key=lambda mention: mention.start, reverse=True):
            text = text[: mention.start] + mention.replacement + text[mention.end :]
        return text

    @property
    def mends(self) -> list[Stale]:
        """Not a version that the line goes on to explain: "SDK 35 (Android 15)" would be half mended, and false."""
        stated, _ = find_bracket(self.text) or (len(self.text), 0)  # a fact's bracket is no such remark
        return [
            mention
            for mention in self.mentions
            if mention.replacement
            and not (mention.kind == "version" and _REMARK_WITH_A_NUMBER.match(self.text, mention.end, stated))
        ]

    def keeping(self, mentions: Iterable[Stale]) -> "StaleLine":
        return replace(self, mentions=tuple(mentions))


@dataclass(frozen=True, slots=True)
class Leftover:
    """A stale mention on a line that only a person can rewrite."""

    line: StaleLine
    mention: Stale

    @property
    def place(self) -> str:
        return f"{self.mention.path}:{self.line.number}"

    @property
    def id(self) -> str:
        """Without the line's number or wording, so that it is listed once however the file changes."""
        return digest(self.line.path, self.mention.kind, self.mention.thing)


def lines_of(document: Document, mentions: Iterable[Stale]) -> list[StaleLine]:
    by_number: dict[int, list[Stale]] = {}
    for mention in mentions:
        by_number.setdefault(mention.line, []).append(mention)
    return [
        StaleLine(document.path, number, document.lines[number - 1], tuple(found))
        for number, found in by_number.items()
    ]


def located(lines: Sequence[StaleLine], document: Document) -> list[StaleLine]:
    """Those that the file still has, where they are now. A run's other edits may have moved them."""
    found: dict[int, StaleLine] = {}
    for line in lines:
        if document.lines[line.number - 1 : line.number] == [line.text]:
            found.setdefault(line.number, line)
            continue
        copies = [number for number, text in enumerate(document.lines, 1) if text == line.text and number not in found]
        if copies:
            nearest = min(copies, key=lambda number: abs(number - line.number))
            found[nearest] = replace(line, number=nearest)
    return [found[number] for number in sorted(found)]
