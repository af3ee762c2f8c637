"""Finds the pairs worth a question among lines that are read together, starting from those not yet compared."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from memtend.consolidation.ages import Age
from memtend.consolidation.draft import Draft
from memtend.consolidation.operations.pairs.lines import Line
from memtend.consolidation.operations.pairs.standing import is_worth_asking, may_replace
from memtend.consolidation.questions import Questions
from memtend.matching.judge import Match
from memtend.matching.nearby import Nearby
from memtend.matching.sameness import same_fact
from memtend.matching.wording import wording_of

_NEIGHBOURS = 4


@dataclass(frozen=True, slots=True)
class Found:
    older: Line
    newer: Line
    match: Match


def _age_of(draft: Draft, line: Line) -> Age:
    if line.fact.touched:
        return Age(line.fact.touched)
    return draft.inputs.age_of(line.path, line.fact.lines[0]) or Age(draft.today)


class Search:
    """Lines with the same words count as one, so that files which mirror each other draw one question."""

    def __init__(self, draft: Draft, questions: Questions, lines: Sequence[Line], fresh: Collection[Line]) -> None:
        self._draft = draft
        self._questions = questions
        self.worded: dict[str, list[Line]] = defaultdict(list)
        for line in lines:
            self.worded[line.text].append(line)
        self._fresh = {line.text for line in fresh}
        self._nearby = Nearby(self.worded)

    def pairs(self) -> list[Found]:
        """The surest first."""
        return sorted(self._found(), key=lambda found: -found.match.score)

    def _found(self) -> Iterator[Found]:
        for text in self._perhaps_newer():
            for match in self._draft.judge.matches(text, self._nearby, partial(self._is_open, newer=text)):
                older, newer = self._first(match.old), self._first(text)
                is_of_one_time = _age_of(self._draft, older) == _age_of(self._draft, newer)
                if is_worth_asking(older, newer, match, is_of_one_time=is_of_one_time):
                    yield Found(older, newer, match)

    def _perhaps_newer(self) -> list[str]:
        """A line that was just added may bear an early date, so those near it are looked at too."""
        if 2 * len(self._fresh) > len(self.worded):
            return list(self.worded)
        near = {other for text in self._fresh for other, _ in self._nearby.nearest(text, _NEIGHBOURS)}
        return [text for text in self.worded if text in self._fresh or text in near]

    def _is_open(self, older: str, newer: str) -> bool:
        if self._fresh.isdisjoint((older, newer)) or same_fact(older, newer):
            return False
        old, new = self._first(older), self._first(newer)
        if not may_replace(new, old) or self._order(old) > self._order(new):
            return False
        is_outside = self._draft.provenance.is_source_derived
        if is_outside(new.fact) and not is_outside(old.fact):
            return False
        return not self._questions.is_raised(old.fact, new.fact)

    def _first(self, text: str) -> Line:
        """A copy is no news: the words are as old as their first use."""
        lines = self.worded[text]
        return min(lines, key=self._order) if len(lines) > 1 else lines[0]

    def _order(self, line: Line) -> tuple[Age, bool, str, int]:
        return _age_of(self._draft, line), wording_of(line.text).tells_of_change, line.path, line.fact.line
