"""What can be measured of an older line and a newer one. `likeness.py` weighs it."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel, LCSseq, Levenshtein, Prefix

from memtend.matching.wording import Terms, Wording

Signs = dict[str, float]
Rarity = Mapping[str, float]

_SHORTEST_ROOT = 4
_COPULAS = ("is", "are")
_BEFORE_A_VALUE = frozenset("at in on to by of as from".split())
_PREFIX = re.compile(r"^(?:dis|un|non|in|ex|en|de|a)(?=[a-z]{3})")


def signs_of(old: Wording, new: Wording, rarity: Rarity) -> Signs:
    pair = _Pair(old, new, rarity)
    return pair.overlap() | pair.edits() | pair.halves() | pair.subjects() | pair.values()


class _Pair:
    def __init__(self, old: Wording, new: Wording, rarity: Rarity) -> None:
        self.old, self.new = old, new
        self._rarity = rarity
        abbreviated = _abbreviated(old, new) | _abbreviated(new, old)
        self.gone = _unmatched(old.terms, new.terms) - abbreviated
        self.come = _unmatched(new.terms, old.terms) - abbreviated

    def overlap(self) -> Signs:
        old, new = self.old, self.new
        old_kept, new_known = self._share(old.terms, self.gone), self._share(new.terms, self.come)
        shared = old.terms & new.terms
        return {
            "old kept": old_kept,
            "new known": new_known,
            "most contained": max(old_kept, new_known),
            "shared": math.log1p(self._weight(old.terms - self.gone)),
            "gone": math.log1p(self._weight(self.gone)),
            "come": math.log1p(self._weight(self.come)),
            "nothing gone": not self.gone,
            "nothing come": not self.come,
            "shared rarity": self._weight(shared) / max(len(shared), 1),
            "same tokens": _overlap(frozenset(old.tokens), frozenset(new.tokens)),
            "same letters": fuzz.ratio(old.text.lower(), new.text.lower()) / 100,
            "reordered": 1 - min(LCSseq.similarity(old.in_order, new.in_order) / max(len(shared), 1), 1),
        }

    def edits(self) -> Signs:
        """A value changes in one place, mostly the last. A sibling in a list changes in several, or at the start."""
        before, after = self.old.tokens, self.new.tokens
        blocks = Levenshtein.opcodes(before, after).as_matching_blocks()
        same = [block for block in blocks if block.size]
        start = same[0].size if same and same[0].a == same[0].b == 0 else 0
        ends_alike = before[-1] == after[-1]
        gaps = len(same) + 1 - bool(start) - ends_alike
        longest = max(len(before), len(after))
        lead_in = _word_before_the_difference(self.old, self.new)
        return {
            "same start": start / longest,
            "starts alike": bool(start),
            "same end": same[-1].size / longest if same and ends_alike else 0,
            "ends alike": ends_alike,
            "gaps": min(gaps, 4) / 4,
            "one gap": gaps == 1,
            "only the end differs": gaps == 1 and bool(start) and not ends_alike,
            "only the start differs": gaps == 1 and not start,
            "differs after is": lead_in in _COPULAS or lead_in.endswith(":"),
            "differs after a preposition": lead_in in _BEFORE_A_VALUE,
            "plain new value": gaps == 1 and not ends_alike and lead_in in _COPULAS and bool(self.gone and self.come),
            "in step": sum(block.size for block in same) / longest,
            "rare start": max((self._rarity[term] for term in self._opening_terms()), default=0),
        }

    def halves(self) -> Signs:
        """A label and its value, or code and prose. One half changes in an update, and both between siblings."""
        old, new = self.old, self.new
        labels, values = _overlap(old.label, new.label), _overlap(old.value, new.value)
        code, prose = _overlap(old.code, new.code), _overlap(old.prose, new.prose)
        has_labels, has_code = bool(old.label and new.label), bool(old.code and new.code)
        return {
            "labelled": has_labels,
            "labels": labels,
            "values": values,
            "same label": labels == 1,
            "same value": values == 1,
            "both halves differ": has_labels and labels < 1 and values < 1,
            "coded": has_code,
            "one coded": bool(old.code) != bool(new.code),
            "code": code,
            "prose": prose if has_code else 0,
            "same code": code == 1,
            "same prose": has_code and prose == 1,
            "code and prose differ": has_code and code < 1 and prose < 1,
            "code grew": bool(old.code) and old.code < new.code,
            "code shrank": bool(new.code) and new.code < old.code,
            "prose swapped": has_code and bool(old.prose & self.gone and new.prose & self.come),
            "code swapped": bool(old.code & self.gone and new.code & self.come),
            "gone from both halves": _in_both_halves(old, self.gone),
            "come in both halves": _in_both_halves(new, self.come),
        }

    def subjects(self) -> Signs:
        """A statement opens with what it is about."""
        old, new = self.old, self.new
        old_kept = [term not in self.gone for term in old.in_order]
        new_known = [term not in self.come for term in new.in_order]
        return {
            "old first kept": all(old_kept[:1]),
            "new first known": all(new_known[:1]),
            "old opening kept": all(old_kept[:2]),
            "new opening known": all(new_known[:2]),
            "old last kept": all(old_kept[-1:]),
            "new last known": all(new_known[-1:]),
            "both firsts differ": not any(old_kept[:1] + new_known[:1]),
            "qualified": _is_qualified(old, new, self.come) or _is_qualified(new, old, self.gone),
            "same frame": _same_frame(old, new),
            "swapped within": _is_swapped_within(old, new),
        }

    def values(self) -> Signs:
        old, new = self.old, self.new
        kinds = [(old.choices[kind], new.choices[kind]) for kind in old.choices.keys() & new.choices.keys()]
        repeats = Counter(term for term in new.in_order if term in self.come)
        return {
            "other amount": bool(old.amounts - new.amounts and new.amounts - old.amounts),
            "same amounts": bool(old.amounts) and old.amounts == new.amounts,
            "amounts changed": min(len(old.amounts - new.amounts), len(new.amounts - old.amounts)) > 1,
            "words gone": math.log1p(sum(not term[0].isdigit() for term in self.gone - old.names)),
            "words come": math.log1p(sum(not term[0].isdigit() for term in self.come - new.names)),
            "name gone": bool(old.names & self.gone),
            "name come": bool(new.names & self.come),
            "name kept": bool(old.names - self.gone or new.names - self.come),
            "rival": any(theirs - ours for ours, theirs in kinds),
            "same choice": any(ours == theirs for ours, theirs in kinds),
            "repeated newcomer": max(repeats.values(), default=0) > 1,
            "other prefix": any(_differ_in_a_prefix(ours, theirs) for ours in self.gone for theirs in self.come),
            "negated": old.is_negative != new.is_negative,
            "tells of change": new.tells_of_change and not old.tells_of_change,
        }

    def _opening_terms(self) -> list[str]:
        opening = []
        for ours, theirs in zip(self.old.in_order, self.new.in_order, strict=False):
            if ours != theirs:
                break
            opening.append(ours)
        return opening

    def _weight(self, terms: Iterable[str]) -> float:
        return math.fsum(self._rarity[term] for term in terms)

    def _share(self, terms: Terms, missing: Terms) -> float:
        return self._weight(terms - missing) / self._weight(terms) if terms else 0


def _unmatched(terms: Terms, others: Terms) -> Terms:
    """A word that starts another matches it, as "config" does "configuration"."""
    rest = [other for other in others - terms if other.isalpha() and len(other) >= _SHORTEST_ROOT]
    return frozenset(term for term in terms - others if not any(_share_a_root(term, other) for other in rest))


def _abbreviated(short: Wording, long: Wording) -> Terms:
    """An acronym in one line and the words that it stands for in the other, as "PR" and "pull request"."""
    found: set[str] = set()
    for acronym in short.acronyms - long.terms:
        initials = "".join(term[0] for term in long.in_order)
        if (start := initials.find(acronym)) >= 0:
            found |= {acronym, *long.in_order[start : start + len(acronym)]}
    return frozenset(found)


def _share_a_root(term: str, other: str) -> bool:
    return len(term) >= _SHORTEST_ROOT and (term.startswith(other) or other.startswith(term))


def _differ_in_a_prefix(one: str, other: str) -> bool:
    """As "enable" and "disable" do."""
    return not {one, _PREFIX.sub("", one)}.isdisjoint({other, _PREFIX.sub("", other)})


def _word_before_the_difference(old: Wording, new: Wording) -> str:
    same_start = old.text.lower()[: Prefix.similarity(old.text.lower(), new.text.lower())]
    whole_words = same_start.split(" ")[:-1]
    return whole_words[-1] if whole_words else ""


def _overlap(one: Terms, other: Terms) -> float:
    return len(one & other) / len(one | other) if one and other else 0


def _in_both_halves(wording: Wording, terms: Terms) -> bool:
    return bool(terms & wording.label & wording.value or terms & wording.code & wording.prose)


def _is_qualified(plain: Wording, other: Wording, extra: Terms) -> bool:
    """Whether a word is put before the subject, as in "the test config" beside "the config"."""
    return len(other.in_order) > 2 and other.in_order[0] in extra and other.in_order[1:3] == plain.in_order[:2]


def _same_frame(old: Wording, new: Wording) -> float:
    """How alike the sentences are built, whatever fills the places between their small words."""
    return Indel.normalized_similarity(old.frame, new.frame)


def _is_swapped_within(old: Wording, new: Wording) -> bool:
    """Whether the first difference is followed by the same words again, as a subject is by its verb."""
    steps = Levenshtein.opcodes(old.in_order, new.in_order)
    first = next((step for step in steps if step.tag != "equal"), None)
    if first is None or first.src_start > 2:
        return False
    return any(step.tag == "equal" and step.src_start >= first.src_end for step in steps)
