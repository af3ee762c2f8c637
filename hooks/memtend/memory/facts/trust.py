"""Origins and confidence: how far a fact is believed."""

import re
from typing import Literal, get_args

from memtend.text.spelling import one_of

Origin = Literal["confirmed", "observed", "imported", "derived", "inferred"]
ORIGINS: tuple[Origin, ...] = get_args(Origin)
TRUST: dict[Origin, int] = {"confirmed": 4, "observed": 3, "imported": 3, "derived": 2, "inferred": 1}
DEFAULT_CONFIDENCE: dict[Origin, int] = {
    "confirmed": 100,
    "observed": 75,
    "imported": 75,
    "derived": 50,
    "inferred": 50,
}
_CONFIDENCE_WORDS = {"high": 75, "medium": 50, "low": 25}
_BY_NAME: dict[str, Origin] = {origin: origin for origin in ORIGINS}


def origin_named(word: str) -> Origin | None:
    return _BY_NAME.get(word.strip().lower())


def parse_origin(word: str) -> Origin:
    if origin := origin_named(word):
        return origin
    raise ValueError(f'"{word[:40]}" is not an origin. {one_of(word, ORIGINS)}')


def at_most(origin: Origin, ceiling: Origin) -> Origin:
    return ceiling if TRUST[origin] > TRUST[ceiling] else origin


def parse_confidence(text: str) -> int:
    """0 to 100, from `80`, `80%`, `0.8` or `high`."""
    if named := _CONFIDENCE_WORDS.get(text.strip().lower()):
        return named
    found = re.fullmatch(r"(\d{0,3}[.,]\d{1,17}|\d{1,3}) ?(%?)", text.strip())
    if found:
        number = float(found[1].replace(",", "."))
        is_fraction = not found[1].isdecimal() and not found[2] and number <= 1
        if (value := round(number * 100 if is_fraction else number)) <= 100:
            return value
    raise ValueError(f'"{text[:40]}" is not a confidence. Write a number from 0 to 100, or high, medium or low.')
