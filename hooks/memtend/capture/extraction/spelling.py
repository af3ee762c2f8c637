"""Mend the spelling of a sentence that was typed in a hurry."""

import re

from rapidfuzz.distance import OSA

from memtend.text.english import SHORTHAND, SIGNAL_WORDS
from memtend.text.sentences import blank_quotations

_WORD = re.compile(r"(?<![\w'’./@-])[A-Za-z]+(?![\w'’/-]|\.\w)")
_SPACED_COMMA = re.compile(r"(?<=\w) +, +(?=\w)")
_SHORTEST_WITH_A_GAP = 6  # "sick" is not a slip for "stick"


def with_plain_commas(sentence: str) -> str:
    return _SPACED_COMMA.sub(", ", sentence)


def respelled(sentence: str) -> str:
    """Only the words that the rules go by are mended, and nothing in quotes or code."""
    for word in reversed(list(_WORD.finditer(blank_quotations(sentence)))):
        if meant := _meant(word[0].lower()):
            meant = meant.capitalize() if word[0][0].isupper() else meant
            sentence = sentence[: word.start()] + meant + sentence[word.end() :]
    return sentence


def _meant(word: str) -> str | None:
    if word in SHORTHAND:
        return SHORTHAND[word]
    return next((signal for signal in SIGNAL_WORDS if _is_slip_for(word, signal)), None)


def _is_slip_for(word: str, signal: str) -> bool:
    """Two letters swapped, or one left out or doubled. A wrong letter, or another ending, often makes a real word."""
    if word[0] != signal[0] or signal.startswith(word) or OSA.distance(word, signal, score_cutoff=1) != 1:
        return False
    if len(word) == len(signal):
        return sorted(word) == sorted(signal)
    return len(signal) >= _SHORTEST_WITH_A_GAP and set(word) <= set(signal)
