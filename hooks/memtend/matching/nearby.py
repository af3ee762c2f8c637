"""The lines nearest to a text, found through their rarer words, so that no text is compared with every other."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from memtend.matching.rivals import choices_in
from memtend.matching.wording import terms_in
from memtend.text.words import word_parts

_MOST_READ = 400  # lines that one search reads; the rarest words are followed first
_SHORTLIST = 12
_SMALLEST_MEMORY = 30  # in a handful of lines, a word that two of them hold is not yet common


class Nearby:
    """A set of texts. One that was added twice stays until it is removed twice."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._copies: Counter[str] = Counter()
        self._keys: dict[str, frozenset[str]] = {}
        self._holders: dict[str, dict[str, None]] = defaultdict(dict)  # in the order added, so that runs agree
        for text in texts:
            self.add(text)

    def add(self, text: str) -> None:
        self._copies[text] += 1
        if text not in self._keys:
            self._keys[text] = _keys_of(text)
            for key in self._keys[text]:
                self._holders[key][text] = None

    def remove(self, text: str) -> None:
        self._copies[text] -= 1
        if not self._copies[text]:
            for key in self._keys.pop(text):
                del self._holders[key][text]

    def rarity(self, term: str, *beside: str) -> float:
        """From 1, for a term that no line holds but those `beside`, to near 0 for one that all hold."""
        holders = self._holders.get(term, {})
        others = len(holders) - sum(text in holders for text in beside)
        return 1 - math.log1p(others) / math.log(len(self._keys) + _SMALLEST_MEMORY)

    def nearest(self, text: str, most: int) -> list[tuple[str, float]]:
        """Other texts that share a word with it, each with its closeness from 0 to 1, the closest first."""
        keys = _keys_of(text)
        weights = {key: self.rarity(key, text) for key in keys}
        shared: dict[str, float] = defaultdict(float)
        unread = _MOST_READ
        for key in sorted(keys, key=lambda key: (-weights[key], key)):
            holders = self._holders.get(key, {})
            if len(holders) > unread:
                break
            unread -= len(holders)
            for holder in holders:
                shared[holder] += weights[key]
        shared.pop(text, None)
        shortlist = heapq.nlargest(_SHORTLIST, shared, key=shared.__getitem__)
        closeness = {other: self._closeness(weights, other, text) for other in shortlist}
        return heapq.nlargest(most, closeness.items(), key=lambda found: found[1])

    def _closeness(self, weights: dict[str, float], other: str, text: str) -> float:
        theirs = self._keys[other]
        shared = math.fsum(weights[key] for key in theirs if key in weights)
        only_theirs = math.fsum(self.rarity(key, other) for key in theirs if key not in weights)
        return shared / math.sqrt(math.fsum(weights.values()) * (shared + only_theirs))


def _keys_of(text: str) -> frozenset[str]:
    """Its terms and the kinds of thing that it names, by which "pnpm" finds "npm"."""
    return frozenset((*terms_in(text), *(f"kind {kind}" for kind in choices_in(word_parts(text)))))
