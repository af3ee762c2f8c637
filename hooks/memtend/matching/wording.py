"""A line taken apart once, for all the comparisons that it will be in."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from memtend.matching.rivals import choices_in
from memtend.matching.sameness import NUMBER_WORDS
from memtend.text.cues import Cue, has
from memtend.text.dates import MONTHS, WEEKDAYS
from memtend.text.english import COMMON_WORDS, STOP_WORDS
from memtend.text.stems import is_negation, is_negative, stem
from memtend.text.words import Tokens, normalized_tokens, terms_of, tokens, word_parts

Terms = frozenset[str]

_LONGEST = 600  # characters; what a longer line is about shows before that
_SMALL_WORDS = COMMON_WORDS | STOP_WORDS
_CODE = re.compile(r"`[^`]+`|(?<![^\s(])[\w.~@-]*/[\w./*<>-]+")
_DIVIDER = re.compile(r":[*_]*\s|\s[-–—→]+\s|：")
_ACRONYM = re.compile(r"\b([A-Z]{2,4})s?\b")
_NUMBER = re.compile(r"\d+(?:[.:,]\d+)*")
_DIGITS = {word: str(value) for value, word in enumerate(NUMBER_WORDS)}
_CALENDAR = frozenset((*MONTHS, *WEEKDAYS)) - {"may"}


@dataclass(frozen=True, slots=True)
class Wording:
    text: str
    tokens: Tokens  # a path or a version is one
    in_order: Tokens  # stems of the words that carry meaning, with paths taken apart
    terms: Terms
    label: Terms  # before the first colon or dash; empty if there is none
    value: Terms
    spans: Terms  # each piece of code, and each path, as written
    code: Terms
    prose: Terms
    names: Terms
    acronyms: Terms
    frame: Tokens  # its small words, with a blank for each run of others
    amounts: Terms  # numbers, versions, weekdays and months
    choices: dict[str, set[str]]  # by kind, the things that are used one at a time
    is_negative: bool
    tells_of_change: bool


@lru_cache(maxsize=32768)
def wording_of(whole_text: str) -> Wording:
    text = whole_text[:_LONGEST]
    in_order = terms_in(text)
    halves = _DIVIDER.split(text, maxsplit=1)
    label, value = halves if len(halves) == 2 else ("", "")
    words, spans = word_parts(text), _CODE.findall(text)
    capitalised = [token for token in tokens(text)[1:] if token[0].isupper()]
    spelt_out = [_DIGITS.get(word, word) for word in words if word in _DIGITS or word.removesuffix("s") in _CALENDAR]
    return Wording(
        text=text,
        tokens=normalized_tokens(text),
        in_order=in_order,
        terms=frozenset(in_order),
        label=frozenset(terms_in(label)),
        value=frozenset(terms_in(value)),
        spans=frozenset(span.strip("`./") for span in spans),
        code=frozenset(terms_in(" ".join(spans))),
        prose=frozenset(terms_in(_CODE.sub(" ", text))),
        names=frozenset(terms_in(" ".join(capitalised))),
        acronyms=frozenset(acronym.lower() for acronym in _ACRONYM.findall(text)),
        frame=_frame_of(text),
        amounts=frozenset((*_NUMBER.findall(text), *map(stem, spelt_out))),
        choices=choices_in(words),
        is_negative=is_negative(text),
        tells_of_change=has(Cue.CHANGE, text),
    )


@lru_cache(maxsize=32768)
def terms_in(text: str) -> Tokens:
    words = terms_of(word_parts(_ACRONYM.sub(r"\1", text)))
    return tuple(_DIGITS.get(word) or stem(word) for word in words if not (word in _SMALL_WORDS or is_negation(word)))


def _frame_of(text: str) -> Tokens:
    words = (word if word in _SMALL_WORDS else "" for word in text.lower().split())
    return tuple(word for word, _ in groupby(words))
