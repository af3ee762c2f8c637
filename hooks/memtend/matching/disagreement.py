"""Of two like lines: whether they give different values, and whether one says all that the other does."""

from rapidfuzz.distance import Levenshtein

from memtend.matching.wording import Wording, wording_of

_LONGEST_VALUE = 2  # words
_ONE_CLAUSE = 6  # words
_NEARLY_ALL = 0.85


def is_covered(text: str, by: str) -> bool:
    terms = wording_of(text).terms
    return len(terms & wording_of(by).terms) >= _NEARLY_ALL * len(terms)


def disagree(older: str, newer: str) -> bool:
    old, new = wording_of(older), wording_of(newer)
    gone, come = old.terms - new.terms, new.terms - old.terms
    if old.is_negative != new.is_negative and not (gone and come):
        return len(gone | come) <= 1
    if not (gone and come):
        return False
    has_other_amount = bool(old.amounts - new.amounts and new.amounts - old.amounts)
    has_rival = any(names - new.choices.get(kind, names) for kind, names in old.choices.items())
    is_news = new.tells_of_change and not old.tells_of_change and len(old.terms & new.terms) > 1
    return has_other_amount or has_rival or is_news or _has_one_swap(old, new)


def forbid_different_things(older: str, newer: str) -> bool:
    """As "Never deploy on Fridays" and "Never deploy on Sundays", which both hold. Two limits would not."""
    old, new = wording_of(older), wording_of(newer)
    gone, come = old.terms - new.terms, new.terms - old.terms
    if not ((old.is_negative or new.is_negative) and gone and come) or len(old.terms | new.terms) > _ONE_CLAUSE:
        return False
    return _has_one_swap(old, new) and not any(term[0].isdigit() for term in gone | come)


def _has_one_swap(old: Wording, new: Wording) -> bool:
    """As "single quotes" and "double quotes", in lines that are otherwise the same."""
    changes = [step for step in Levenshtein.opcodes(old.in_order, new.in_order) if step.tag != "equal"]
    first, last = changes[0], changes[-1]
    return max(last.src_end - first.src_start, last.dest_end - first.dest_start) <= _LONGEST_VALUE
