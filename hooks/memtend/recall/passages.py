"""The unit of search and of boot: one fact, table row or short stretch of prose, and where it stands."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from memtend.memory.aging import aged_confidence
from memtend.memory.config.settings import HalfLives
from memtend.memory.facts.fact import Fact
from memtend.memory.facts.trust import origin_named
from memtend.text.lines import digest


class PassageKind(StrEnum):
    """What a passage is to `boot`."""

    CORE = "core"
    RULE = "rules"  # that belong to no skill
    CORRECTION = "corrections"
    CONSTRAINT = "constraints"
    COMMAND = "commands"
    USER = "user memory"
    STATUS = "status"
    AGENT = "agent lessons"
    SKILL = "skill rules"
    LESSON = "lessons"  # the description of an essay
    PROJECT = "project facts"
    OTHER = "other facts"
    TOPIC = "topics"  # the description of any other file
    DETAIL = "details"  # a line of a described file, or the description of a plan
    NOTE = "notes"  # loaded only when the query asks for it
    RECORD = "records"  # never loaded: history, sources, user memory that nobody confirmed
    FIELD = "fields"  # never loaded, and keeps no history: a line of front matter


@dataclass(frozen=True, slots=True)
class Passage:
    """`path` and `line` are where it can be read now. `home` is its memory file, which differs while it is pending."""

    text: str
    home: str
    path: str
    line: int
    position: int = 0  # among the passages of its home
    span: int = 1  # lines
    seal: str = ""  # ties the text to those lines
    kind: PassageKind = PassageKind.RECORD
    owner: str = ""  # the agent or skill that it is for
    applies_to: str = ""  # the globs of the paths that it is for
    section: str = ""
    about: str = ""  # the title and aliases of its file
    is_fact: bool = False
    is_nested: bool = False  # a bullet under another
    is_summary: bool = False  # it stands for its whole file
    origin: str = ""
    confidence: int = 75
    date: dt.date | None = None
    touched: dt.date | None = None
    until: dt.date | None = None
    has_own_end: bool = False  # its words give `until`; the index retires it on that day only
    names_a_relative_day: bool = False
    is_retired: bool = False  # superseded, struck or archived
    source_derived: bool = False
    may_steer: bool = True  # false for source-derived text that nobody approved
    is_pending: bool = False
    doubt: str = ""  # why a waiting proposal would replace or retire it

    @property
    def is_in_imported_document(self) -> bool:
        return "/imported/" in self.home

    def is_at(self, lines: Sequence[str]) -> bool:
        """Whether these lines of its file still say it."""
        return self.seal == seal_of(self.text, lines[self.line - 1 : self.line - 1 + self.span])

    def aged_confidence(self, half_lives: HalfLives, today: dt.date) -> float:
        origin = origin_named(self.origin)
        fact = Fact(self.text, origin=origin, date=self.touched, stated_confidence=self.confidence, path=self.home)
        return aged_confidence(fact, today, half_lives)

    def freshness(self, today: dt.date, half_life_days: int) -> float:
        """1 for today, falling towards 0, which is also the value of undated text."""
        return 0.5 ** (max((today - self.touched).days, 0) / half_life_days) if self.touched else 0.0


def seal_of(text: str, lines: Sequence[str]) -> str:
    return digest(text, *lines)
