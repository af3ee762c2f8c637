"""The extractor that needs no model: which sentences of a message count, given what kind of message it is."""

import re
from collections.abc import Iterator

from memtend.agents.transcripts.turns import Author, Turn
from memtend.capture.extraction.forms import LONGEST_SENTENCE, in_sentence
from memtend.capture.extraction.plausible import FEWEST_WORDS, rambles
from memtend.capture.extraction.said import Said, Statement
from memtend.capture.extraction.wording import cut, tidy, without
from memtend.text.cues import Cue, find, has
from memtend.text.sentences import is_bullet, prose_lines, sentences, split_line
from memtend.text.words import word_count

_LONGEST_TYPED = 4000
_MOST_IN_A_MESSAGE = 10
_LONGEST_CHAT = 1500
_OPENING = 60
_LESSON_OPENING = re.compile(r"^[\s:,*]+")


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
    announced = listing = objected = False
    for number, line in enumerate(_typed_lines(turn)):
        # Whatever was pasted below it, a short first line is chat.
        is_chat = len(turn.text) <= _LONGEST_CHAT or (number == 0 and not rambles(line))
        listing = announced or (listing and is_bullet(line))
        for sentence in split_line(line):
            for statement in in_sentence(sentence, asked=listing, objected=objected):
                if listing or _counts_in(turn, statement, sentence, is_chat=is_chat):
                    yield statement
            objected = cut(Cue.OBJECTION, sentence) == ""
        introduces = line.endswith((":", "："))
        announced = introduces and has(Cue.REMEMBER, without(Cue.FILLER, line))
        if introduces and not announced and turn.author is Author.PERSON and _introduces_material(line):
            return


def _counts_in(turn: Turn, statement: Statement, sentence: str, *, is_chat: bool) -> bool:
    """A long message is the brief for one task, and even its "always" and "never" end with it."""
    if turn.author is Author.NOTE:
        return statement.is_certain
    if is_chat:
        return True
    says_it_lasts = has(Cue.LASTING, sentence) or has(Cue.REMEMBER, without(Cue.FILLER, sentence))
    return statement.is_certain and (says_it_lasts or statement.kind is not Said.CONSTRAINT)


def _introduces_material(line: str) -> bool:
    """What follows "summarise this mail:" or "write a checklist:" is something to work on, and no rule."""
    return has(Cue.PASTE, line) or has(Cue.TASK, line)


def _typed_lines(turn: Turn) -> Iterator[str]:
    """Nobody types pages: of a long message, only a short opening or closing line is the person's own."""
    if turn.author is Author.PERSON and len(turn.text) > _LONGEST_TYPED:
        lines = list(prose_lines(turn.text))
        return (line for line in dict.fromkeys(lines[:1] + lines[-1:]) if not rambles(line))
    return prose_lines(turn.text)


def _lesson(sentence: str) -> Statement | None:
    sentence = sentence.lstrip("*_ ")
    cue = find(Cue.LESSON, sentence[:_OPENING])
    if cue is None or cue.start() or len(sentence) > LONGEST_SENTENCE:
        return None
    lesson = _LESSON_OPENING.sub("", sentence[cue.end() :])
    if word_count(lesson) < FEWEST_WORDS or has(Cue.PASSING, lesson) or has(Cue.WISH, lesson):
        return None
    return Statement(Said.LESSON, tidy(lesson))
