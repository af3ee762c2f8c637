"""The words that carry a text's meaning, by their stems, and whether it is negated."""

import re
from functools import lru_cache

from memtend.text.cues import Cue, count, find
from memtend.text.english import COMMON_WORDS, STOP_WORDS
from memtend.text.words import Tokens, normalized_tokens, without_possessives

_CYRILLIC = re.compile("[\u0400-\u04ff]")
_MAKE_SURE = re.compile(r"(?i)\bmake sure\b")  # `make` alone is a program


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """Snowball's stem of a lower-case word. Paths, versions and common words stay as they are."""
    if not word.isalpha() or word in COMMON_WORDS:
        return word
    import snowballstemmer  # loads every language, which would cost a hook 35 ms

    stemmer = snowballstemmer.stemmer("russian" if _CYRILLIC.match(word) else "english")  # has state: not shared
    return str(stemmer.stemWord(word))


def stem_start(word_stem: str) -> str:
    """Letters that every word with this stem holds. A stem's last two may differ, as "die" from "dying"."""
    return word_stem[: max(len(word_stem) - 2, 1)] if word_stem.isalpha() else word_stem


@lru_cache(maxsize=65536)
def content_in_order(text: str) -> Tokens:
    words = without_possessives(normalized_tokens(_MAKE_SURE.sub("sure", text)))
    return tuple(stem(word) for word in words if is_content(word))


@lru_cache(maxsize=65536)
def content_words(text: str) -> frozenset[str]:
    return frozenset(content_in_order(text))


def is_content(word: str) -> bool:
    return word not in STOP_WORDS and not is_negation(word)


@lru_cache(maxsize=65536)
def is_negation(word: str) -> bool:
    found = find(Cue.NEGATION, word)
    return found is not None and len(found[0]) == len(word)


@lru_cache(maxsize=65536)
def is_negative(text: str) -> bool:
    """Two negations cancel out."""
    return count(Cue.NEGATION, text) % 2 == 1
