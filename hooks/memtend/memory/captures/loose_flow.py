"""The flow style of a capture, in which a comma ends a value only where a key follows it."""

import re
from typing import Any

from memtend.memory.captures.loose_values import (
    BLANK,
    KEY,
    MAX_DEPTH,
    QUOTED,
    Line,
    LooseMapping,
    Vocabulary,
    folded,
    key_in,
    text_value,
    too_deep,
    unquoted,
)
from memtend.memory.faults import Fault, Unreadable
from memtend.text.links import WIKILINK

_PUNCTUATION = re.compile(r"[,\[\]{}()]|(?<=\s)(?:opened|closed):")
_WIKILINK = re.compile(rf"(?![^\],]*+,){WIKILINK}")  # with a comma, it is a list in a list


class Flow:
    """`[a, b]` and `{key: value}`, and a mapping whose braces were left out."""

    def __init__(self, lines: list[Line], vocabulary: Vocabulary) -> None:
        self._text = "\n".join(line.text for line in lines)
        self._numbers = [line.number for line in lines]
        self._vocabulary = vocabulary
        self._position = 0
        self._counted = (0, 0)  # a position and the line ends before it, so that counting stays linear

    def whole(self) -> Any:
        if self._text[0] not in "[{" or _WIKILINK.match(self._text):
            if self._vocabulary.knows(key_in(self._text)):
                return self._mapping("", 0)
            return text_value("", self._text.split("\n"), self._vocabulary)
        value = self._collection(0)
        if self._skip_blanks():
            raise self._fault("there is text after the closing bracket", "Put it inside, or on a line of its own.")
        return value

    def _collection(self, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise too_deep(self._line())
        opening = self._text[self._position]
        self._position += 1
        return self._sequence(depth) if opening == "[" else self._mapping("}", depth)

    def _sequence(self, depth: int) -> list[Any]:
        line, items = self._line(), []
        while (char := self._skip_blanks(",")) != "]":
            if char in ("", "}"):
                raise Unreadable(Fault(line, "a `[` is never closed", "Add the `]`."))
            is_nested = char in "[{" and not _WIKILINK.match(self._text, self._position)
            items.append(self._collection(depth + 1) if is_nested else self._scalar("]", None))
        self._position += 1
        return items

    def _mapping(self, closing: str, depth: int) -> LooseMapping:
        record = LooseMapping(self._line())
        while (char := self._skip_blanks(",;")) != closing:
            found = KEY.match(self._text, self._position)
            if not found:
                if char in ("", "]"):
                    raise Unreadable(Fault(record.line, "a `{` is never closed", "Add the `}`."))
                raise self._fault("a `key: value` was expected", "Give each value a key, as in {claim: …}.")
            key, self._position = folded(found[1]), found.end()
            is_nested = self._text[self._position : self._position + 1] in ("[", "{") and (
                key in self._vocabulary.collections or not self._vocabulary.knows(key)
            )
            record.values[key] = self._collection(depth + 1) if is_nested else self._scalar(closing, key)
        self._position += 1
        return record

    def _scalar(self, closing: str, key: str | None) -> str:
        start = self._position
        quoted = QUOTED.match(self._text, start)
        if quoted and re.compile(r"\s*(?:[,\]}]|$)").match(self._text, quoted.end()):
            self._position = quoted.end()
            return unquoted(quoted[0])
        self._position = self._plain_end(closing, key)
        return " ".join(self._text[start : self._position].split()).rstrip(",;" if key in ("opened", "closed") else ",")

    def _plain_end(self, closing: str, key: str | None) -> int:
        brackets = parentheses = 0
        for mark in _PUNCTUATION.finditer(self._text, self._position):
            char = mark[0]
            if len(char) > 1:
                if key in ("opened", "closed") and not brackets:
                    return mark.start()
            elif char == ",":
                if not brackets and (self._starts_entry(mark.end(), key) if key else not parentheses):
                    return mark.start()
            elif char in "()":
                parentheses = max(parentheses + (1 if char == "(" else -1), 0)
            elif char in "[{":
                brackets += 1
            elif brackets:
                brackets -= 1
            elif char == closing or not key:
                return mark.start()
        return len(self._text)

    def _starts_entry(self, position: int, after_key: str) -> bool:
        """In free text only a known key ends the value, since `web: 80, db: 5432` may be what it says."""
        blank = BLANK.match(self._text, position)
        found = KEY.match(self._text, blank.end() if blank else position)
        return bool(found and (after_key not in self._vocabulary.texts or self._vocabulary.knows(folded(found[1]))))

    def _skip_blanks(self, separators: str = "") -> str:
        """The next character that matters, or "" at the end."""
        while True:
            blank = BLANK.match(self._text, self._position)
            self._position = blank.end() if blank else self._position
            char = self._text[self._position : self._position + 1]
            if not char or char not in separators:
                return char
            self._position += 1

    def _line(self) -> int:
        position, count = self._counted
        self._counted = (self._position, count + self._text.count("\n", position, self._position))
        return self._numbers[self._counted[1]]

    def _fault(self, cause: str, remedy: str) -> Unreadable:
        return Unreadable(Fault(self._line(), cause, remedy))
