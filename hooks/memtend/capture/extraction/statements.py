"""The extractor that needs no model. It takes only what was said in so many words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from memtend.agents.transcripts.turns import Author, Turn
from memtend.text.cues import Cue, find, has
from memtend.text.sentences import is_bullet, is_question, own_words, prose_lines, sentences, split_line
from memtend.text.words import word_count

_FEWEST_WORDS = 3
_LONGEST_SENTENCE = 400
_LONGEST_TYPED = 6000
_OPENING = 60
_LESSON_OPENING = re.compile(r"^[\s:,*]+")


class Said(Enum):
    FACT = auto()
    DECISION = auto()
    CONSTRAINT = auto()
    CORRECTION = auto()
    DENIAL = auto()  # a correction only if memory says what it denies
    FORGET = auto()
    LESSON = auto()
    PREFERENCE = auto()
    WISH = auto()  # a preference only once it has been seen twice
    REMARK = auto()  # a fact only once it is in two summaries


@dataclass(frozen=True, slots=True)
class Statement:
    kind: Said
    text: str


def statements(turn: Turn) -> Iterator[Statement]:
    """What this turn says that is meant to last. Tool output says nothing, however it is worded."""
    if turn.author in (Author.PERSON, Author.NOTE):
        yield from _from_person(turn)
    elif turn.author is Author.ASSISTANT and has(Cue.LESSON, turn.text):
        yield from filter(None, map(_lesson, sentences(turn.text)))


def _from_person(turn: Turn) -> Iterator[Statement]:
    announced = listing = objected = False
    for line in _typed_lines(turn):
        listing = announced or (listing and is_bullet(line))
        for sentence in split_line(line):
            if found := _classify(sentence, asked=listing, objected=objected):
                yield found
            objected = _cut(Cue.OBJECTION, sentence) == ""
        introduces = line.endswith((":", "："))
        announced = introduces and has(Cue.REMEMBER, _without(Cue.FILLER, line))
        if introduces and not announced and turn.author is Author.PERSON and _introduces_material(line):
            return


def _introduces_material(line: str) -> bool:
    """What follows "summarise this mail:" or "write a checklist:" is something to work on, and no rule."""
    return has(Cue.PASTE, line) or has(Cue.TASK, line)


def _typed_lines(turn: Turn) -> Iterator[str]:
    """Nobody types pages: of a long message, only the opening and closing lines are the person's own."""
    if turn.author is Author.PERSON and len(turn.text) > _LONGEST_TYPED:
        lines = list(prose_lines(turn.text))
        return iter(dict.fromkeys(lines[:1] + lines[-1:]))
    return prose_lines(turn.text)


@lru_cache(maxsize=4096)
def _classify(sentence: str, *, asked: bool, objected: bool) -> Statement | None:
    if len(sentence) > _LONGEST_SENTENCE:
        return None
    text = _without(Cue.FILLER, sentence)
    if is_question(text):
        # "Can you remember that ...?" is a request. "Do you remember ...?" is not.
        if not (has(Cue.REMEMBER, text) and has(Cue.POLITE, text)):
            return Statement(Said.WISH, _tidy(text)) if has(Cue.WISH, text) else None
        text = text.rstrip("? ")
    if (rest := _cut(Cue.OBJECTION, text)) is not None:
        text, objected = _without(Cue.FILLER, rest), True
    if (rest := _cut(Cue.REMEMBER, text)) is not None:
        text, asked = rest, True
    elif query := _cut(Cue.FORGET, text):
        return Statement(Said.FORGET, query.rstrip(".!。"))
    kind = _kind(own_words(text), asked=asked, objected=objected)
    if kind is None or (kind is not Said.WISH and word_count(text) < _FEWEST_WORDS):
        return None
    return Statement(kind, _tidy(text))


def _kind(text: str, *, asked: bool, objected: bool) -> Said | None:
    if has(Cue.PREFERENCE, text) or (asked and has(Cue.PERSONAL, text)):
        return None if has(Cue.PASSING, text) else Said.PREFERENCE
    if has(Cue.WISH, text):
        return Said.PREFERENCE if asked else Said.WISH
    if has(Cue.OCCASION, text) and not has(Cue.DIRECTIVE, text):
        return None
    kind = _project_kind(text, objected=objected)
    if asked:
        return Said.FACT if kind in (None, Said.REMARK, Said.DENIAL) else kind
    return None if kind is None or has(Cue.PASSING, text) else kind


def _project_kind(text: str, *, objected: bool) -> Said | None:
    if (objected and _sets_straight(text)) or has(Cue.AMENDMENT, text):
        return Said.CORRECTION
    kind = next((kind for cue, kind in _KINDS_BY_CUE if has(cue, text)), None)
    if kind is None and objected and has(Cue.CONTRAST, text):
        return Said.DENIAL
    # "In this repo" opens a request as often as a convention.
    return None if kind is Said.FACT and has(Cue.TASK, text) else kind


_KINDS_BY_CUE = (
    (Cue.DIRECTIVE, Said.CONSTRAINT),
    (Cue.DECISION, Said.DECISION),
    (Cue.CONVENTION, Said.FACT),
    (Cue.STATEMENT, Said.REMARK),
)


def _sets_straight(text: str) -> bool:
    """Most objections are about the task at hand. One about the setup outlasts it."""
    if has(Cue.CONVENTION, text) or has(Cue.STATEMENT, text):
        return True
    return has(Cue.CONTRAST, text) and has(Cue.SETUP, text)


def _lesson(sentence: str) -> Statement | None:
    sentence = sentence.lstrip("*_ ")
    cue = find(Cue.LESSON, sentence[:_OPENING])
    if cue is None or cue.start() or len(sentence) > _LONGEST_SENTENCE:
        return None
    lesson = _LESSON_OPENING.sub("", sentence[cue.end() :])
    if word_count(lesson) < _FEWEST_WORDS or has(Cue.PASSING, lesson) or has(Cue.WISH, lesson):
        return None
    return Statement(Said.LESSON, _tidy(lesson))


def _cut(cue: Cue, text: str) -> str | None:
    """The text without the phrase, or None if it has no such phrase."""
    phrase = find(cue, text)
    return (text[: phrase.start()] + text[phrase.end() :]).strip(" ,:") if phrase else None


def _without(cue: Cue, text: str) -> str:
    rest = _cut(cue, text)
    return text if rest is None else rest


def _tidy(text: str) -> str:
    """Drop the full stop, and restore a capital only on a word that cannot be a command or a name."""
    text = text.removesuffix("。").rstrip("!")
    if not text.endswith((" .", "..")):
        text = text.removesuffix(".")
    return text[0].upper() + text[1:] if has(Cue.OPENER, text) else text
