"""Whether a correction is about the same thing as a rule that was promoted."""

from memtend.matching.relate import relate
from memtend.text.english import COMMON_WORDS
from memtend.text.stems import content_in_order

_LEAST_SHARED = 2


def is_about(rule: str, correction: str) -> bool:
    """It restates the rule, or has most of the shorter one's words and is not its pattern with another subject."""
    if relate(rule, correction).is_same:
        return True
    shorter, longer = sorted((_subject_words(rule), _subject_words(correction)), key=len)
    shared = len(set(shorter) & set(longer))
    is_swap = len(shorter) == len(longer) and sum(a != b for a, b in zip(shorter, longer, strict=True)) == 1
    return shared >= _LEAST_SHARED and shared * 2 > len(set(shorter)) and not is_swap


def _subject_words(text: str) -> tuple[str, ...]:
    return tuple(content_in_order(" ".join(word for word in text.split() if word.lower() not in COMMON_WORDS)))
