"""Finds the items whose words all lie within a text's, or hold all of them, without going through the others."""

from collections import defaultdict
from typing import Generic, TypeVar

_T = TypeVar("_T")
_NO_WORD = ""


class WordSets(Generic[_T]):
    def __init__(self) -> None:
        self._items: list[tuple[frozenset[str], _T]] = []
        self._holders: dict[str, list[int]] = defaultdict(list)
        self._by_rarest: dict[str, list[int]] = defaultdict(list)  # each item once

    def add(self, words: frozenset[str], item: _T) -> None:
        number = len(self._items)
        self._items.append((words, item))
        self._by_rarest[self._rarest(words)].append(number)
        for word in (*words, _NO_WORD):
            self._holders[word].append(number)

    def nested_with(self, words: frozenset[str]) -> list[_T]:
        """In the order added."""
        numbers = set(self._holders[self._rarest(words)])
        for word in (*words, _NO_WORD):
            numbers.update(self._by_rarest[word])
        candidates = (self._items[number] for number in sorted(numbers))
        return [item for theirs, item in candidates if theirs <= words or words <= theirs]

    def _rarest(self, words: frozenset[str]) -> str:
        return min(words, key=lambda word: len(self._holders[word]), default=_NO_WORD)
