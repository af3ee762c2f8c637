"""How a new statement stands to an old one. What is not certain here is for `judge.py` to weigh."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from memtend.matching.index import FactGroup
from memtend.matching.judge import Judge, Match
from memtend.matching.outdated import Clues, find_outdated
from memtend.matching.rules import contradicts, firm_words, restates
from memtend.matching.sameness import is_one_fact
from memtend.matching.wording import wording_of
from memtend.memory.facts.fact import Fact
from memtend.text.stems import content_words

_NO_CLUES = Clues()
_SURE_OF_ONE_DAY = 0.85  # two things said on one day are more often both true


class Relation(StrEnum):
    SAME = auto()
    REPLACES = auto()  # the new one takes the old one's place
    CONTRADICTS = auto()  # both cannot hold, and nothing tells which does
    UNRELATED = auto()


class Certainty(StrEnum):
    CERTAIN = auto()  # the same words, the same key, or the old fact is named
    LIKELY = auto()  # judged by the wording


@dataclass(frozen=True, slots=True)
class Verdict:
    relation: Relation
    certainty: Certainty = Certainty.LIKELY
    match: Match | None = field(default=None, compare=False)  # with its score, if likeness is all that there is

    @property
    def is_same(self) -> bool:
        return self.relation is Relation.SAME

    @property
    def is_contradiction(self) -> bool:
        return self.relation is Relation.CONTRADICTS


def relate(old: Fact | str, new: Fact | str, clues: Clues = _NO_CLUES) -> Verdict:
    """A bare text has no key, date or place, so only a fact can replace another."""
    old_fact = Fact(old) if isinstance(old, str) else old
    new_fact = Fact(new) if isinstance(new, str) else new
    if is_one_fact(old_fact, new_fact):
        return Verdict(Relation.SAME, Certainty.CERTAIN)
    if isinstance(old, Fact) and isinstance(new, Fact):
        replaced = replaced_among(FactGroup(old.path, [old]), new, clues, Judge())
        return replaced.get(old, Verdict(Relation.UNRELATED))
    if restates(old_fact.text, new_fact.text):
        return Verdict(Relation.SAME)
    if contradicts(old_fact.text, new_fact.text):
        return Verdict(Relation.CONTRADICTS)
    return Verdict(Relation.UNRELATED)


def replaced_among(group: FactGroup, new: Fact, clues: Clues, judge: Judge) -> dict[Fact, Verdict]:
    """Asked of a whole group, since a fact is certain to be replaced only if no other fits as well.

    A restatement in other words counts as a replacement: either way, one line is enough.
    """
    outdated = find_outdated(new, clues, group)
    if outdated.certain:
        return {outdated.certain: Verdict(Relation.REPLACES, Certainty.CERTAIN)}
    if outdated.doubtful:
        return dict.fromkeys(outdated.doubtful, Verdict(Relation.REPLACES))

    def rivals(text: str) -> list[Fact]:
        return [old for old in group.live_worded(text) if _can_replace(new, old)]

    tells_of_change = clues.corrects or wording_of(new.text).tells_of_change
    replaced = {}
    for match in judge.matches(group.plain(new.text), group.nearby, lambda text: bool(rivals(text)), is_news=True):
        for old in rivals(match.old):
            if tells_of_change or old.date is None or old.date != new.date or match.score >= _SURE_OF_ONE_DAY:
                replaced[old] = Verdict(Relation.REPLACES, match=match)
    return replaced


def opposed_among(group: FactGroup, rule: str) -> Fact | None:
    """The first rule in force that cannot hold beside this one."""
    words = content_words(rule)
    related = (fact for fact in group.live_nested_with(rule, firm_words) if words & content_words(fact.text))
    return next((fact for fact in related if fact.is_readable and relate(fact.text, rule).is_contradiction), None)


def _can_replace(new: Fact, old: Fact) -> bool:
    has_other_key = bool(old.key and new.key and old.key != new.key)
    is_older = bool(old.date and new.date and new.date < old.date)
    return not (has_other_key or is_older)
