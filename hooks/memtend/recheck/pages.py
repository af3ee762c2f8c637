"""The memory files under recheck, and the places in them that name something."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from memtend.memory.document import Document
from memtend.recheck import wording
from memtend.text.keywords import Keywords


class Page:
    """`home` is the folder that the file's relative paths may start from."""

    def __init__(self, path: str, home: str, document: Document) -> None:
        self.path = path
        self.home = home
        self.document = document

    @cached_property
    def fenced(self) -> Collection[int]:
        return self.document.outline.fenced_lines().keys()

    @cached_property
    def about_the_past(self) -> set[int]:
        """The indexes of the lines under a heading such as "Changelog"."""
        indexes: set[int] = set()
        headings = self.document.outline.headings
        for number, heading in enumerate(headings):
            if wording.is_heading_of_the_past(heading.title):
                ends = (later.index for later in headings[number + 1 :] if later.level <= heading.level)
                indexes.update(range(heading.index, next(ends, len(self.document.lines))))
        return indexes


@dataclass(frozen=True, slots=True)
class Mention:
    page: Page
    index: int  # of the line, from 0
    start: int
    end: int

    @property
    def line(self) -> str:
        return self.page.document.lines[self.index]

    @property
    def text(self) -> str:
        return self.line[self.start : self.end]

    @property
    def before(self) -> str:
        return self.line[: self.start]

    @property
    def after(self) -> str:
        return self.line[self.end :]

    @property
    def is_fenced(self) -> bool:
        return self.index in self.page.fenced

    @property
    def is_code(self) -> bool:
        return self.is_fenced or self.before.count("`") % 2 == 1

    @property
    def is_a_claim(self) -> bool:
        """Whether the line takes the thing to be there today."""
        page = self.page
        if self.index in page.about_the_past:
            return False
        is_commented_out = self.index >= page.document.body_start and not (
            self.is_fenced or page.document.outline.visible[self.index][self.start : self.end].strip()
        )
        return not is_commented_out and wording.takes_as_present(self._lead_in(), self.before, self.after)

    def _lead_in(self) -> str:
        """The line above, if this one carries on its sentence or is an item of the list that it opens."""
        if self.is_fenced:
            return ""
        lines, index = self.page.document.lines, self.index - 1
        if not wording.is_item(self.line):
            is_wrapped = index >= 0 and not self.line.lstrip().startswith(("|", "#"))
            return f"{lines[index]} " if is_wrapped and not lines[index].startswith(("#", "```")) else ""
        while index >= 0 and (not lines[index].strip() or wording.is_item_beside(lines[index], self.line)):
            index -= 1
        return f"{lines[index]} " if index >= 0 and lines[index].rstrip("*_ ").endswith(":") else ""


class Pages:
    """Names are first picked from the distinct words of all files, so that only a few lines are ever parsed."""

    _LONGEST_LINE = 5000  # anything longer is data

    def __init__(self, pages: Sequence[Page]) -> None:
        self.all = pages

    @cached_property
    def words(self) -> str:
        """Each distinct word, on a line of its own."""
        distinct: set[str] = set()
        for page in self.all:
            distinct.update(page.document.text.split())
        return "\n".join(distinct)

    def matches(self, pattern: re.Pattern[str], needles: Collection[str]) -> Iterator[tuple[Mention, re.Match[str]]]:
        """The matches on each line that holds a needle, in any case. The mention is the pattern's group `it`."""
        if not needles:
            return
        searcher = Keywords({needle.lower() for needle in needles if needle})
        for page in self.all:
            if not searcher.any_in(page.document.text.lower()):
                continue
            for index, line in enumerate(page.document.lines):
                if len(line) <= self._LONGEST_LINE and searcher.any_in(line.lower()):
                    for found in pattern.finditer(line):
                        yield Mention(page, index, *found.span("it")), found
