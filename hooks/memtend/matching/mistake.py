"""Which fact an agent went by when it made the mistake that a correction describes."""

import re

from memtend.matching.contrast import label_of
from memtend.matching.sameness import mentions, specifics, without_subject
from memtend.matching.topic import replaced_words, value_of
from memtend.memory.facts.fact import Fact
from memtend.text.names import stem_of
from memtend.text.stems import content_words

_OMISSION = re.compile(r"(?i)\b(?:only|besides|forgot|missed|omitted|left (?:out|off)|nur)\b")


class Mistake:
    def __init__(self, text: str, lesson: Fact) -> None:
        self._text = text
        self._lesson = without_subject(lesson.text, lesson.path)
        self._subject = content_words(f"{stem_of(lesson.path).replace('-', ' ')} she he her his him")
        self._taught = content_words(lesson.text) - self._subject
        self._said = content_words(text) - self._subject
        self._wrong_specifics = [
            word
            for word in specifics(text)
            if not mentions(lesson.text, word) and not content_words(word) & self._subject
        ]

    @property
    def is_omission(self) -> bool:
        """Then what the agent did say may be true."""
        return bool(_OMISSION.search(self._text))

    def touches(self, fact: Fact) -> bool:
        """Whether it repeats something of the fact that the lesson does not."""
        repeated = content_words(fact.statement) & self._said - self._taught
        return len(repeated) > 1 or bool(self._held_by(fact)) or self._quotes(fact) or self._is_swapped_in(fact)

    def names(self, fact: Fact) -> bool:
        """Whether it gives the fact's value, and the correction is about what the fact is about."""
        if self._is_swapped_in(fact):
            return True
        held = self._held_by(fact)
        rest = content_words(fact.statement) - self._subject - content_words(" ".join(held))
        topic = self._said & self._taught
        is_quoted = self._quotes(fact) or (len(held) > 1 and len(held) >= len(rest))
        if is_quoted and (not topic or topic & rest):
            return True
        return bool(is_quoted or held) and len(rest & self._taught) * 2 + bool(topic & rest) > len(rest)

    def _held_by(self, fact: Fact) -> list[str]:
        return [word for word in self._wrong_specifics if mentions(fact.text, word)]

    def _quotes(self, fact: Fact) -> bool:
        value = (value_of(fact) if label_of(fact.text)[0] else "") or without_subject(fact.text, fact.path)
        return mentions(self._text, value) and not mentions(self._lesson, value)

    def _is_swapped_in(self, fact: Fact) -> bool:
        """The lesson is the fact with other words in one place, and the mistake has the old ones."""
        replaced = replaced_words(without_subject(fact.text, fact.path), self._lesson)
        return bool(replaced) and replaced <= content_words(self._text)
