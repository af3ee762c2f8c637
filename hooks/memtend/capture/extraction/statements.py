"""The extractor that needs no model. It goes by the form of a clause, and never by its subject.

A clause that says it is meant to last ("always", "we decided", "remember") is the person's word. One that only has
the form of a choice or a ban ("let's use X", "don't commit Y") is plausible, if nothing ties it to the task at hand.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from memtend.agents.transcripts.turns import Author, Turn
from memtend.capture import shapes
from memtend.capture.extraction.clauses import first_clause, readings, respelled, with_plain_commas, without_requests
from memtend.text.cues import Cue, find, has
from memtend.text.sentences import is_bullet, is_question, own_words, prose_lines, sentences, split_line
from memtend.text.words import word_count

_FEWEST_WORDS = 3
_LONGEST_SENTENCE = 400
_LONGEST_TYPED = 4000
_MOST_IN_A_MESSAGE = 10
_LONGEST_CHAT = 1500
_MOST_PLAUSIBLE_WORDS = 30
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


_PLAUSIBLE_KINDS = ((Cue.CHOICE, Said.DECISION), (Cue.BAN, Said.CONSTRAINT), (Cue.DESCRIPTION, Said.FACT))


@dataclass(frozen=True, slots=True)
class Statement:
    kind: Said
    text: str
    is_certain: bool = True


def statements(turn: Turn) -> Iterator[Statement]:
    """What this turn says that is meant to last. Tool output says nothing, however it is worded."""
    if turn.author in (Author.PERSON, Author.NOTE):
        found = list(_from_person(turn))
        if turn.author is Author.NOTE or not _is_a_document(turn, found):
            yield from found
    elif turn.author is Author.ASSISTANT and has(Cue.LESSON, turn.text):
        yield from filter(None, map(_lesson, sentences(turn.text)))


def _is_a_document(turn: Turn, found: list[Statement]) -> bool:
    """Dozens of rules at once were pasted, and have a file of their own."""
    return len(found) > _MOST_IN_A_MESSAGE and not any(has(Cue.REMEMBER, line) for line in _typed_lines(turn))


def _from_person(turn: Turn) -> Iterator[Statement]:
    # A long message is the brief for one task, and its dos and don'ts end with it.
    is_chat = turn.author is Author.PERSON and len(turn.text) <= _LONGEST_CHAT
    announced = listing = objected = False
    for line in _typed_lines(turn):
        listing = announced or (listing and is_bullet(line))
        for sentence in split_line(line):
            found = _in_sentence(sentence, asked=listing, objected=objected)
            yield from (statement for statement in found if statement.is_certain or is_chat)
            objected = _cut(Cue.OBJECTION, sentence) == ""
        introduces = line.endswith((":", "："))
        announced = introduces and has(Cue.REMEMBER, _without(Cue.FILLER, line))
        if introduces and not announced and turn.author is Author.PERSON and _introduces_material(line):
            return


def _introduces_material(line: str) -> bool:
    """What follows "summarise this mail:" or "write a checklist:" is something to work on, and no rule."""
    return has(Cue.PASTE, line) or has(Cue.TASK, line)


def _typed_lines(turn: Turn) -> Iterator[str]:
    """Nobody types pages: of a long message, only a short opening or closing line is the person's own."""
    if turn.author is Author.PERSON and len(turn.text) > _LONGEST_TYPED:
        lines = list(prose_lines(turn.text))
        return (line for line in dict.fromkeys(lines[:1] + lines[-1:]) if not _rambles(line))
    return prose_lines(turn.text)


@lru_cache(maxsize=4096)
def _in_sentence(sentence: str, *, asked: bool, objected: bool) -> tuple[Statement, ...]:
    if len(sentence) > _LONGEST_SENTENCE or shapes.is_printed(sentence):
        return ()
    # As typed comes first: what looks like a typo, such as "im" or "dont", may be a word of another language.
    as_typed = _in_text(with_plain_commas(sentence), asked=asked, objected=objected)
    mended = with_plain_commas(respelled(sentence))
    if as_typed or mended == sentence:
        return as_typed
    return _in_text(mended, asked=asked, objected=objected)


def _in_text(sentence: str, *, asked: bool, objected: bool) -> tuple[Statement, ...]:
    text = _without(Cue.FILLER, sentence)
    if (rest := _cut(Cue.OBJECTION, text)) is not None:
        text, objected = _without(Cue.FILLER, rest), True
    found = []
    for part in [text] if asked or has(Cue.WISH, text) else without_requests(text):
        candidates = (_in_clause(clause, asked=asked, objected=objected) for clause in readings(part))
        found.append(next(filter(None, candidates), None))
    return tuple(filter(None, found))


def _in_clause(text: str, *, asked: bool, objected: bool) -> Statement | None:
    if is_question(text):
        # "Can you remember that ...?" is a request. "Do you remember ...?" is not.
        if not (has(Cue.REMEMBER, text) and has(Cue.POLITE, text)):
            return Statement(Said.WISH, _tidy(text)) if has(Cue.WISH, text) else None
        text = text.rstrip("? ")
    if (rest := _cut(Cue.REMEMBER, text)) is not None:
        text, asked = rest, True
    elif query := _cut(Cue.FORGET, text):
        return Statement(Said.FORGET, query.rstrip(".!。"))
    if text.endswith(":"):
        return None
    kind = _kind(own_words(text), asked=asked, objected=objected)
    if kind in (None, Said.REMARK, Said.DENIAL) and (guess := _plausible(text)):
        return guess
    if kind is None or (kind is not Said.WISH and word_count(text) < _FEWEST_WORDS):
        return None
    return Statement(kind, _tidy(text))


def _plausible(text: str) -> Statement | None:
    aside = _cut(Cue.ASIDE, text)
    words = own_words(aside or text)
    if _rambles(words) or has(Cue.PASSING, words) or has(Cue.UNSURE, words):
        return None
    if has(Cue.PARTICULAR, first_clause(words)):
        return None
    if aside:
        is_lasting = word_count(words) >= _FEWEST_WORDS and not has(Cue.OCCASION, words)
        return Statement(Said.FACT, _tidy(aside), is_certain=False) if is_lasting else None
    kind = next((kind for cue, kind in _PLAUSIBLE_KINDS if has(cue, words)), None)
    return Statement(kind, _tidy(text), is_certain=False) if kind else None


def _rambles(text: str) -> bool:
    return word_count(text) > _MOST_PLAUSIBLE_WORDS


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
    return None if kind is Said.FACT and (has(Cue.TASK, text) or has(Cue.UNSURE, text) or _rambles(text)) else kind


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
    """Drop a "let's" and the full stop, and restore a capital only on a word that cannot be a command or a name."""
    text = _without(Cue.PROPOSAL, text).removesuffix("。").rstrip("!")
    if not text.endswith((" .", "..")):
        text = text.removesuffix(".")
    text = _without(Cue.TRAILER, text)
    return text[0].upper() + text[1:] if has(Cue.OPENER, text) else text
