"""How a new statement stands to an old one. A new kind of judge, such as a model, goes behind `relate`."""

from dataclasses import dataclass
from enum import StrEnum, auto

from memtend.matching.index import FactGroup
from memtend.matching.outdated import Clues, find_outdated
from memtend.matching.rules import contradicts, restates
from memtend.matching.sameness import is_one_fact
from memtend.memory.facts.fact import Fact

_NO_CLUES = Clues()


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
        if replaced := replaced_among(FactGroup(old.path, [old]), new, clues):
            return replaced[old]
        if old.key and new.key and old.key != new.key:
            return Verdict(Relation.UNRELATED)
    if restates(old_fact.text, new_fact.text):
        return Verdict(Relation.SAME)
    if contradicts(old_fact.text, new_fact.text):
        return Verdict(Relation.CONTRADICTS)
    return Verdict(Relation.UNRELATED)


def replaced_among(group: FactGroup, new: Fact, clues: Clues) -> dict[Fact, Verdict]:
    """Asked of a whole group, since a fact is certain to be replaced only if no other fits as well."""
    outdated = find_outdated(new, clues, group)
    if outdated.certain:
        return {outdated.certain: Verdict(Relation.REPLACES, Certainty.CERTAIN)}
    return dict.fromkeys(outdated.doubtful, Verdict(Relation.REPLACES))
