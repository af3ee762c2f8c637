"""A fact, its identity, and the line that states it."""

import datetime as dt
import re
from collections.abc import Callable
from dataclasses import dataclass

from memtend.memory.facts.trust import DEFAULT_CONFIDENCE, TRUST, Origin
from memtend.text.lines import nfc, one_line
from memtend.text.links import with_targets
from memtend.text.names import fold_key

Identity = tuple[str, str, Origin | None, dt.date | None, str]

# Markdown shows `\:` as `:`, so a backslash disarms text that would read as our syntax and changes nothing on the page.
# Each pair is what comes before the backslash and what follows it. Text that has one there already gets a second.
_DISARMED = (
    (r"(?<=valid[_ ]until)", r" *:"),
    (r"(?<=archived)", r" *:"),
    (r"(?<=<)", r"!--"),
    (r"^", r"~~|```|\[.\] |#|>|[-*+] |[-*_ ]+$"),
)
_SYNTAX = re.compile("|".join(rf"{before}(?=\\*+(?:{after}))" for before, after in _DISARMED), re.IGNORECASE)
_ESCAPE = re.compile("|".join(rf"{before}\\(?=\\*+(?:{after}))" for before, after in _DISARMED), re.IGNORECASE)
_READS_AS_KEY = re.compile(r"^([^\s:\\]++ ?)(?=\\*+::(?:\s|$))")
_ESCAPED_KEY = re.compile(r"^([^\s:\\]++ ?)\\(?=\\*+::(?:\s|$))")
_FIELD_NAME = re.compile(
    r"(?i)\b(source|said_by|confidence|last_touched|flagged|valid[_ ]until|source_derived|archived)[\s:]*:"
)


@dataclass(frozen=True, slots=True)
class Fact:
    text: str
    key: str = ""
    origin: Origin | None = None
    date: dt.date | None = None
    source: str = ""
    stated_confidence: int | None = None
    source_derived: bool = False  # the explicit mark; safety.provenance also judges by the source
    said_by: str = ""  # who confirmed it
    last_touched: dt.date | None = None
    flagged: dt.date | None = None
    valid_until: dt.date | None = None
    struck: bool = False
    archived: dt.date | None = None
    archive_reason: str = ""
    is_readable: bool = True  # false when its bracket has a fault: such a line is never edited
    applies_to: str = ""  # on a fact that is yet to be written: the globs for its file's header
    # Where it was read; unset on a fact that is yet to be written.
    path: str = ""
    line: int = 0
    section: str = ""
    lines: tuple[str, ...] = ()

    @property
    def is_live(self) -> bool:
        return self.valid_until is None and not self.struck and self.archived is None

    @property
    def confidence(self) -> int:
        if self.stated_confidence is not None:
            return self.stated_confidence
        return DEFAULT_CONFIDENCE[self.origin or "observed"]

    @property
    def trust(self) -> int:
        return TRUST[self.origin or "observed"]

    @property
    def touched(self) -> dt.date | None:
        """The last day on which anyone stated it."""
        return max((day for day in (self.date, self.last_touched) if day), default=None)

    @property
    def statement(self) -> str:
        return f"{self.key} :: {self.text}" if self.key else self.text

    def identity(self, resolve: Callable[[str], str | None] | None = None) -> Identity:
        """What stays the same through upkeep. With `resolve`, also through a link's move to another of its names."""
        text = self.text
        if resolve and "]" in text:
            text = with_targets(text, resolve)
        return self.key, nfc(text), self.origin, self.date, nfc(self.source)


def fact_line(fact: Fact) -> str:
    """One line that reads back as this fact, whatever its text holds."""
    key = fold_key(fact.key)
    text = _SYNTAX.sub(r"\\", _READS_AS_KEY.sub(r"\1\\", one_line(fact.text)))
    statement = f"{key} :: {text}" if key else text
    fields = [
        fact.origin,
        fact.date,
        fact.source and f"source: {plain_source(fact.source)}",
        fact.said_by and f"said_by: {plain_source(fact.said_by)}",
        fact.stated_confidence is not None and f"confidence: {fact.stated_confidence}",
        fact.source_derived and "source_derived: true",
        fact.last_touched and f"last_touched: {fact.last_touched}",
    ]
    bracket = ", ".join(str(field) for field in fields if field)
    line = f"- {statement} ({bracket})" if bracket else f"- {statement}"
    return f"{line}; valid_until: {fact.valid_until}" if fact.valid_until else line


def plain_source(source: str) -> str:
    """A source that cannot close the bracket, add a field to it or open a comment."""
    text = one_line(source).replace("<!--", "")
    if "://" in text:
        text = text.replace("(", "%28").replace(")", "%29")
    return _FIELD_NAME.sub(r"\1", text.replace("(", "[").replace(")", "]")).strip(" ,;")


def unescaped(text: str) -> str:
    return _ESCAPED_KEY.sub(r"\1", _ESCAPE.sub("", text)) if "\\" in text else text
