"""Of two like lines: whether they give different values, and whether one says all that the other does."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from memtend.matching.wording import Terms, Wording, terms_in, wording_of
from memtend.text.cues import Cue, find
from memtend.text.words import Tokens, word_parts

_LONGEST_VALUE = 2  # words
_ONE_CLAUSE = 6  # words
_NEARLY_ALL = 0.85
_MOST = 0.5
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def is_covered(text: str, by: str) -> bool:
    old, new = wording_of(text), wording_of(by)
    return len(old.terms & new.terms) >= _NEARLY_ALL * len(old.terms) and old.is_negative == new.is_negative


def says_much_more(text: str, than: str) -> bool:
    """Then the other cannot take its place, whatever they have in common."""
    terms = frozenset(terms_in(text))
    return len(terms.difference(terms_in(than))) > max(_ONE_CLAUSE, _MOST * len(terms))


def are_entries_apart(one: str, other: str) -> bool:
    """As "`--id`: the task" and "`--after`: the task". A long description that stays the same shows a new name."""
    first, second = wording_of(one), wording_of(other)
    is_relabelled = bool(first.label - second.label and second.label - first.label)
    is_renamed = first.value == second.value and len(first.value) > _LONGEST_VALUE + 1
    return is_relabelled and not (is_renamed or _names_rivals(first, second) or _has_other_amount(one, other))


def disagree(older: str, newer: str) -> bool:
    """Other words alone are no disagreement: two authors describe one thing in two ways."""
    old, new = wording_of(older), wording_of(newer)
    if _names_rivals(old, new) or _denies(old, new) or _denies(new, old) or _has_other_code(old, new):
        return True
    if not (old.terms - new.terms and new.terms - old.terms):
        return False
    is_news = new.tells_of_change and not old.tells_of_change and len(old.terms & new.terms) > 1
    return is_news or _has_other_amount(older, newer) or _has_other_word(old, new)


def forbid_different_things(older: str, newer: str) -> bool:
    """As "Never deploy on Fridays" and "Never deploy on Sundays", which both hold. Two limits would not."""
    old, new = wording_of(older), wording_of(newer)
    gone, come = old.terms - new.terms, new.terms - old.terms
    if not ((old.is_negative or new.is_negative) and gone and come) or len(old.terms | new.terms) > _ONE_CLAUSE:
        return False
    if new.tells_of_change or any(map(_is_number, gone | come)):
        return False
    return _longest_change(old.in_order, new.in_order) <= _LONGEST_VALUE


def _denies(negative: Wording, plain: Wording) -> bool:
    """Not "Cache results to avoid delays", where what is denied is no part of the other line."""
    if not negative.is_negative or plain.is_negative:
        return False
    negation = find(Cue.NEGATION, negative.text)
    denied = terms_in(negative.text[negation.end() :]) if negation else ()
    leeway = 2 if negative.tells_of_change or plain.tells_of_change else 1
    return len(negative.terms ^ plain.terms) <= leeway and (not denied or not plain.terms.isdisjoint(denied))


def _names_rivals(old: Wording, new: Wording) -> bool:
    """A line that offers several to choose from says nothing against one of them."""
    shared = ((old.choices[kind], new.choices[kind]) for kind in old.choices.keys() & new.choices.keys())
    return any(were - are and are - were for were, are in shared)


def _has_other_amount(older: str, newer: str) -> bool:
    """Beside the same word, as in "Node 18" and "Node 22". A date only says when a line was written."""
    old, new = (wording_of(_DATE.sub("", text)) for text in (older, newer))
    if not (old.amounts - new.amounts and new.amounts - old.amounts):
        return False
    return not set(_beside_amounts(old, new.terms)).isdisjoint(_beside_amounts(new, old.terms))


def _beside_amounts(wording: Wording, unless_in: Terms) -> Iterator[str]:
    words = wording.in_order
    for position, word in enumerate(words):
        if (_is_number(word) or word in wording.amounts) and word not in unless_in:
            yield from words[max(position - _LONGEST_VALUE, 0) : position + _LONGEST_VALUE + 1]


def _has_other_code(old: Wording, new: Wording) -> bool:
    """The same sentence about another command or path. Code that is only spelt another way has the same words."""
    gone, come = ({word for span in spans for word in word_parts(span)} for spans in (old.spans, new.spans))
    is_replaced = bool(old.spans - new.spans and new.spans - old.spans) and gone != come
    return is_replaced and old.prose == new.prose and bool(old.prose) and old.is_negative == new.is_negative


def _has_other_word(old: Wording, new: Wording) -> bool:
    """The lines are the same but for one place, which holds a name, or is the point of a rule or a short field."""
    gone, come = old.terms - new.terms, new.terms - old.terms
    if gone <= old.code | old.names and come <= new.code | new.names:
        return _longest_change(old.in_order, new.in_order) <= _LONGEST_VALUE
    is_description = max(len(old.value), len(new.value)) > _LONGEST_VALUE + 1
    return not is_description and _longest_change(old.tokens, new.tokens) <= _LONGEST_VALUE


def _longest_change(old: Tokens, new: Tokens) -> int:
    """In words, from the first that differs to the last."""
    changes = [step for step in Levenshtein.opcodes(old, new) if step.tag != "equal"]
    if not changes:
        return 0
    first, last = changes[0], changes[-1]
    return max(last.src_end - first.src_start, last.dest_end - first.dest_start)


def _is_number(term: str) -> bool:
    return term[0].isdigit()
