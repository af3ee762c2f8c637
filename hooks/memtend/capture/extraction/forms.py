"""Tell from the form of a sentence what kind of statement it holds.

A clause that says it is meant to last ("always", "we decided", "remember") is the person's word. Any other is at most
plausible.
"""

from functools import lru_cache

from memtend.capture import shapes
from memtend.capture.extraction.clauses import readings, without_requests
from memtend.capture.extraction.plausible import FEWEST_WORDS, plausible, rambles
from memtend.capture.extraction.said import Said, Statement
from memtend.capture.extraction.spelling import respelled, with_plain_commas
from memtend.capture.extraction.wording import cut, plainly, tidy
from memtend.text.cues import Cue, has
from memtend.text.sentences import is_question, own_words
from memtend.text.words import word_count

LONGEST_SENTENCE = 400
_KINDS_BY_CUE = (
    (Cue.DIRECTIVE, Said.CONSTRAINT),
    (Cue.DECISION, Said.DECISION),
    (Cue.CONVENTION, Said.FACT),
    (Cue.STATEMENT, Said.REMARK),
)


@lru_cache(maxsize=4096)
def in_sentence(sentence: str, *, asked: bool, objected: bool) -> tuple[Statement, ...]:
    if len(sentence) > LONGEST_SENTENCE or shapes.is_printed(sentence):
        return ()
    # As typed comes first: what looks like a typo, such as "im" or "dont", may be a word of another language.
    as_typed = _in_text(with_plain_commas(sentence), asked=asked, objected=objected)
    mended = with_plain_commas(respelled(sentence))
    if as_typed or mended == sentence:
        return as_typed
    return _in_text(mended, asked=asked, objected=objected)


def _in_text(sentence: str, *, asked: bool, objected: bool) -> tuple[Statement, ...]:
    text = plainly(sentence)
    if (rest := cut(Cue.OBJECTION, text)) is not None:
        text, objected = plainly(rest), True
    found = []
    for part in [text] if asked or has(Cue.WISH, text) else without_requests(text):
        candidates = (_in_clause(clause, asked=asked, objected=objected) for clause in readings(part))
        found.append(next(filter(None, candidates), None))
    return tuple(filter(None, found))


def _in_clause(text: str, *, asked: bool, objected: bool) -> Statement | None:
    if is_question(text):
        # "Can you remember that ...?" is a request. "Do you remember ...?" is not.
        if not (has(Cue.REMEMBER, text) and has(Cue.POLITE, text)):
            return Statement(Said.WISH, tidy(text)) if has(Cue.WISH, text) else None
        text = text.rstrip("? ")
    if (rest := cut(Cue.REMEMBER, text)) is not None:
        text, asked = rest, True
    elif query := cut(Cue.FORGET, text):
        return Statement(Said.FORGET, query.rstrip(".!。"))
    if text.endswith(":"):
        return None
    kind = _kind(own_words(text), asked=asked, objected=objected)
    if kind in (None, Said.REMARK, Said.DENIAL) and (guess := plausible(text)):
        return guess
    if kind is None or (kind is not Said.WISH and word_count(text) < FEWEST_WORDS):
        return None
    return Statement(kind, tidy(text))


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
    if kind is Said.CONSTRAINT and _specifies_a_feature(text):
        return None
    return None if kind is None or has(Cue.PASSING, text) else kind


def _specifies_a_feature(text: str) -> bool:
    """As in "always show the total": that goes into the code, and the code then says it."""
    return has(Cue.BEHAVIOUR, text) and not has(Cue.LASTING, text)


def _project_kind(text: str, *, objected: bool) -> Said | None:
    if (objected and _sets_straight(text)) or has(Cue.AMENDMENT, text):
        return Said.CORRECTION
    kind = next((kind for cue, kind in _KINDS_BY_CUE if has(cue, text)), None)
    if kind is None and objected and has(Cue.CONTRAST, text):
        return Said.DENIAL
    # "In this repo" opens a request as often as a convention.
    return None if kind is Said.FACT and (has(Cue.TASK, text) or has(Cue.UNSURE, text) or rambles(text)) else kind


def _sets_straight(text: str) -> bool:
    """Most objections are about the task at hand. One about the setup outlasts it."""
    if has(Cue.CONVENTION, text) or has(Cue.STATEMENT, text):
        return True
    return has(Cue.CONTRAST, text) and has(Cue.SETUP, text)
