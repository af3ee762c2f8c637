"""Which facts a change takes away and which it brings. A fact that only moves is neither."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cached_property

from memtend.checks.change import Change
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact, Identity
from memtend.text.stems import content_words
from memtend.text.words import Tokens, normalized_tokens

_MOST_COMPARED = 50


class FactChanges:
    def __init__(self, change: Change, inherited: Container[tuple[str, ...]] = ()) -> None:
        """In a merge, `inherited` are the lines of the other side's facts, which reword none of this side's."""
        self._change = change
        self.old = _facts_in(change.old)
        self.new = _facts_in(change.new)
        self.gone = self._missing(self.old, self.new)
        self.brought = [fact for fact in self._missing(self.new, self.old) if fact.lines not in inherited]

    def _missing(self, facts: list[Fact], others: list[Fact]) -> list[Fact]:
        """Most lines are untouched and need no identity, and only a fact of the same day can share one."""
        untouched = {other.lines for other in others}
        touched = [fact for fact in facts if fact.lines not in untouched]
        days = {fact.date for fact in touched}
        present = {self.identity(other) for other in others if other.date in days}
        return [fact for fact in touched if self.identity(fact) not in present]

    def identity(self, fact: Fact) -> Identity:
        """A merge of entities redirects links, so a link counts as the file that it now leads to."""
        return fact.identity(lambda name: self._change.after.links.resolve(name))

    def restatements(self, fact: Fact) -> list[Fact]:
        """The new facts that have its words."""
        return self._brought_by_words.get(normalized_tokens(fact.text), [])

    def successor(self, fact: Fact) -> Fact | None:
        """The new fact that is this one rewritten: the same words with another bracket, or the reverse."""
        if same_words := self.restatements(fact):
            return next((other for other in same_words if other.date or not other.is_readable), None)
        same_day = self._brought_by_day.get(fact.date, []) if fact.date else []
        place = bisect_left(same_day, (fact.path, fact.line), key=lambda new: (new.path, new.line))
        around = same_day[max(place - _MOST_COMPARED, 0) : place + _MOST_COMPARED]
        nearest = sorted(around, key=lambda new: (new.path != fact.path, abs(new.line - fact.line)))
        return next((other for other in nearest if _is_rewording(fact, other)), None)

    def is_on_record(self, fact: Fact) -> bool:
        """Whether files that the change leaves alone already keep it. Asked only on the way to an error."""
        return self.identity(fact) in self._on_record

    @cached_property
    def _on_record(self) -> set[Identity]:
        after = self._change.after
        keeping = (path for path in after.paths if layout.is_history(path) or layout.scope_of(path) == "episodic")
        return {self.identity(fact) for fact in _facts_in(after.documents_at(keeping))}

    @cached_property
    def _brought_by_words(self) -> dict[Tokens, list[Fact]]:
        grouped = defaultdict(list)
        for fact in self.brought:
            grouped[normalized_tokens(fact.text)].append(fact)
        return grouped

    @cached_property
    def _brought_by_day(self) -> dict[object, list[Fact]]:
        grouped: dict[object, list[Fact]] = defaultdict(list)
        for fact in self.brought:
            grouped[fact.date].append(fact)
        return grouped


def _facts_in(documents: Iterable[Document]) -> list[Fact]:
    """Sources are not our facts, and candidates for user memory are not facts yet."""
    return [
        fact
        for document in documents
        if layout.is_markdown(document.path)
        and layout.is_memory(document.path)
        and layout.scope_of(document.path) != "sources"
        and not layout.is_candidates(document.path)
        and (layout.is_archived(document.path) or not layout.is_history(document.path))
        for fact in document.facts
    ]


def _is_rewording(fact: Fact, other: Fact) -> bool:
    if fact.key and fact.key == other.key:
        return True
    if (fact.path, fact.line, fact.source) == (other.path, other.line, other.source):
        return True
    words, other_words = content_words(fact.text), content_words(other.text)
    return len(words & other_words) * 2 >= max(min(len(words), len(other_words)), 1)
