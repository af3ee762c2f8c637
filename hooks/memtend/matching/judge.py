"""Which older lines a newer one may restate or outdate, and how surely. Its findings are proposed, never applied."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from memtend.matching.likeness import log_odds, probability
from memtend.matching.nearby import Nearby
from memtend.matching.sameness import shape
from memtend.matching.signs import Signs, signs_of
from memtend.matching.topic import adds_to
from memtend.matching.witness import Testimony
from memtend.matching.wording import wording_of

Pair = tuple[str, str]  # an older text and a newer one

WORTH_ASKING = 0.65
# What was just said is more often an update than a line that has long stood beside another, so less will do.
_WORTH_ASKING_OF_NEWS = 0.55
_WORTH_AN_OPINION = 0.04
_SHARE_OF_VECTORS = 0.7  # the two fits err on different pairs, so their mean is better than either
_CANDIDATES = 4
_LEAST_CLOSENESS = 0.1
_MODEL_ODDS = 3.6  # enough to overturn the words unless they are all but sure
_WITNESS_ODDS = 1.0


@dataclass(frozen=True, slots=True)
class Opinion:
    """What was found out about a pair beyond its words, before planning."""

    cosine: float | None = None
    model_agrees: bool | None = None  # that the newer line restates or outdates the older
    testimony: Testimony | None = None


@dataclass(frozen=True, slots=True)
class Match:
    old: str
    new: str
    score: float  # a probability
    grounds: tuple[str, ...] = ()  # sentences for the reviewer, from the judges other than words
    older_holds: bool = False  # the repository bears out the older line, so the newer is the one to doubt


class Judge:
    """A run plans by words, gathers opinions on the `open_pairs`, and plans again if there are any."""

    def __init__(self, opinions: Mapping[Pair, Opinion] | None = None) -> None:
        self._opinions = opinions or {}
        self.open_pairs: dict[Pair, float] = {}  # each with its score by words alone

    def matches(
        self, new: str, nearby: Nearby, is_eligible: Callable[[str], bool] = lambda _: True, *, is_news: bool = False
    ) -> list[Match]:
        """The surest first. Lines that are not eligible still show which words are common, and what is a list."""
        if adds_to(new):
            return []
        judged = (self._judged(old, new, signs) for old, signs in candidates(new, nearby, is_eligible))
        bar = _WORTH_ASKING_OF_NEWS if is_news else WORTH_ASKING
        return sorted((match for match in judged if match.score >= bar), key=lambda match: -match.score)

    def _judged(self, old: str, new: str, signs: Signs) -> Match:
        odds = log_odds(signs)
        if probability(odds) >= _WORTH_AN_OPINION:
            self.open_pairs[old, new] = probability(odds)
        opinion = self._opinions.get((old, new), Opinion())
        grounds = []
        if opinion.cosine is not None:
            odds += _SHARE_OF_VECTORS * (log_odds(signs, opinion.cosine) - odds)
        if opinion.model_agrees is not None:
            odds += _MODEL_ODDS if opinion.model_agrees else -_MODEL_ODDS
            grounds.append(f"A model thinks that {'one line is enough' if opinion.model_agrees else 'both hold'}.")
        if opinion.testimony:
            odds += _WITNESS_ODDS
            grounds.append(opinion.testimony.sentence)
        # "We moved to pnpm" may be said before the change is merged.
        is_for_older = bool(opinion.testimony and opinion.testimony.is_for_older)
        older_holds = is_for_older and not wording_of(new).tells_of_change
        return Match(old, new, probability(odds), tuple(grounds), older_holds)


def candidates(
    new: str, nearby: Nearby, is_eligible: Callable[[str], bool] = lambda _: True
) -> Iterator[tuple[str, Signs]]:
    """The few nearest lines, each with all that the weights are given."""
    nearest = nearby.nearest(new, _CANDIDATES)
    # Three lines that differ only in their numbers are a list, with a line for each port or shard.
    if sum(shape(old) == shape(new) for old, _ in nearest) > 1:
        return
    for old, closeness in nearest:
        if closeness < _LEAST_CLOSENESS or not is_eligible(old):
            continue
        older, newer = wording_of(old), wording_of(new)
        rarity = {term: nearby.rarity(term, old, new) for term in older.terms | newer.terms}
        next_best = max((value for other, value in nearest if other != old), default=0)
        yield old, signs_of(older, newer, rarity) | {"closeness": closeness, "lead": closeness - next_best}
