"""Keeps the source-derived mark on a text that an agent repeats or rewords without its source."""

from collections.abc import Iterator
from functools import cached_property

from memtend.matching.sameness import same_fact
from memtend.memory.facts.reader import parse_fact
from memtend.memory.snapshot import Snapshot
from memtend.safety.provenance import says_source_derived
from memtend.text.stems import content_words

_SIGNS_OF_A_MARK = ("source_derived", "://", "sources", "tool:", "www.")
_FEWEST_WORDS = 3
_SHARED_SHARE = 0.75  # a wrong match here only costs a review


class SourceDerivedTexts:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._seen: dict[str, frozenset[str]] = {}

    def add(self, text: str) -> None:
        self._seen[text] = content_words(text)

    def is_repeated_by(self, text: str) -> bool:
        words = content_words(text)
        for known, known_words in (*self._seen.items(), *self._in_memory.items()):
            shared = len(words & known_words)
            if shared >= max(_FEWEST_WORDS, _SHARED_SHARE * max(len(words), len(known_words))):
                return True
            if shared == len(words) and same_fact(text, known):
                return True
        return False

    @cached_property
    def _in_memory(self) -> dict[str, frozenset[str]]:
        return {text: content_words(text) for text in self._marked_texts()}

    def _marked_texts(self) -> Iterator[str]:
        for proposal in self._snapshot.queue.having("pending", "rejected", "stale"):
            if proposal.source_derived:
                facts = (parse_fact(line) for edit in proposal.edits for line in edit.add)
                yield from (fact.text for fact in facts if fact and says_source_derived(fact))
        for document in self._snapshot.documents_in("semantic", "episodic"):
            text = document.text
            if any(sign in text for sign in _SIGNS_OF_A_MARK):
                yield from (fact.text for fact in document.facts if says_source_derived(fact))
