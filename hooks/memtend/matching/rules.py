"""Whether two rules teach the same, or the opposite, as far as their words show. Asked through `relate`."""

import re

from memtend.matching.sameness import NUMBER_WORDS, is_number, same_fact, same_specifics, specifics
from memtend.text.dates import WEEKDAYS
from memtend.text.stems import content_in_order, content_words, is_negative, stem
from memtend.text.words import normalized_tokens

_ORDERING = frozenset("before after above below over under".split())
_ORDER_MATTERS = _ORDERING | frozenset("than then instead from into not rather".split())


def restates(one: str, other: str) -> bool:
    """Whether two rules teach the same: one may add a little, but neither swaps a word for another."""
    if same_fact(one, other):
        return True
    if not (content_words(one) <= content_words(other) or content_words(other) <= content_words(one)):
        return False
    shorter, longer = sorted((content_in_order(one), content_in_order(other)), key=len)
    extra = set(longer) - set(shorter)
    added = extra - {"more"}  # "be more concise" only says "be concise" again
    if not shorter or not set(shorter) <= set(longer) or len(added) * 3 > len(shorter) or extra & _ORDER_MATTERS:
        return False
    in_order = [word for word in longer if word not in extra] == list(shorter)
    has_direction = _ORDER_MATTERS & {*normalized_tokens(one), *normalized_tokens(other)} or (
        "to" in normalized_tokens(one) and specifics(one)
    )
    return (in_order or not has_direction) and same_specifics(one, other)


def contradicts(one: str, other: str) -> bool:
    """Whether two rules are about the same thing and differ in a negation, a number or an order."""
    if restates(one, other):
        return False
    first, second = content_in_order(one), content_in_order(other)
    if not first or not second:
        return False
    if _rules_out(one, other) or _rules_out(other, one):
        return True
    if is_negative(one) != is_negative(other):
        shared = set(first) & set(second)
        return len(shared) * 3 >= max(len(set(first)), len(set(second))) * 2 and len(shared) == min(
            len(set(first)), len(set(second))
        )
    if not is_negative(one):  # two days can both be forbidden, but a thing is done on one
        first, second = (tuple("#" if word in WEEKDAYS else word for word in words) for words in (first, second))
    return len(first) > 1 and sorted(map(_blurred, first)) == sorted(map(_blurred, second))


def firm_words(text: str) -> frozenset[str]:
    """Of two rules that contradict each other, one has all of the other's."""
    return frozenset(word for word in content_words(text) if _blurred(word) == word and word not in WEEKDAYS)


def _rules_out(rule: str, other: str) -> bool:
    """Whether one clause of the rule turns down what the other asks for, and the rule speaks of all of that."""
    asked = content_words(other)
    if is_negative(other) or not asked <= content_words(rule):
        return False
    refused = [clause for clause in re.split(r"[,;—–]\s", rule) if is_negative(clause)]
    refused += re.findall(r"(?i)\b(?:instead of|rather than) (\S+)", rule)
    return any(content_words(clause) and content_words(clause) <= asked for clause in refused)


def _blurred(word: str) -> str:
    """One mark for all numbers, and one for all the words that put things in order."""
    if is_number(word) or word in map(stem, NUMBER_WORDS):
        return "#"
    return "<" if word in _ORDERING else word
