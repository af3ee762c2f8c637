"""Search a text for many keywords at once, with no compiled dependency."""

from collections.abc import Iterable, Iterator

_OPENING = 3  # characters by which a clue is looked up
_MOST_WORDS_KEPT = 200_000


class Keywords:
    """Exact strings to look for, inside words too.

    One search a keyword is too slow for hundreds of them, and a pattern of them all is too slow to compile in a hook.
    But texts repeat their words. So each distinct word is asked once which keywords it could be part of, and only
    those are searched for.
    """

    def __init__(self, keywords: Iterable[str]) -> None:
        self._too_short: set[str] = set()
        self._clues: dict[tuple[str, ...], list[tuple[str, str]]] = {}
        for keyword in keywords:
            clue = _clue(keyword)
            if len(clue) < _OPENING:
                self._too_short.add(keyword)
            else:
                self._clues.setdefault(tuple(clue[:_OPENING]), []).append((clue, keyword))
        self._suggestions: dict[str, tuple[str, ...]] = {}

    def any_in(self, text: str) -> bool:
        return any(keyword in text for keyword in self._likely_in(text))

    def find_all(self, text: str) -> Iterator[tuple[str, int]]:
        """Each keyword with where it starts, overlapping ones too, in no set order."""
        for keyword in self._likely_in(text):
            start = text.find(keyword)
            while start >= 0:
                yield keyword, start
                start = text.find(keyword, start + 1)

    def _likely_in(self, text: str) -> set[str]:
        if len(self._suggestions) > _MOST_WORDS_KEPT:
            self._suggestions = {}  # not cleared, as another thread may be reading it
        known = self._suggestions
        words = set(text.split())
        if new_words := words.difference(known):
            known.update(self._suggest(new_words))
        return self._too_short.union(*filter(None, map(known.__getitem__, words)))

    def _suggest(self, words: set[str]) -> dict[str, tuple[str, ...]]:
        """The keywords that each word could be part of."""
        suggestions: dict[str, tuple[str, ...]] = dict.fromkeys(words, ())
        listed = f" {' '.join(words)} "
        for opening in self._clues.keys() & zip(listed, listed[1:], listed[2:], strict=False):
            for clue, keyword in self._clues[opening]:
                for word in _words_holding(clue, listed):
                    suggestions[word] += (keyword,)
        return suggestions


def _clue(keyword: str) -> str:
    """Its longest word, with a space on each side where the keyword has one: a word of the text must end there too."""
    longest = max(keyword.split(), key=len, default=keyword)
    before, _, after = keyword.partition(longest)
    return f"{' ' if before else ''}{longest}{' ' if after else ''}"


def _words_holding(clue: str, listed: str) -> Iterator[str]:
    end = 0
    while (start := listed.find(clue, end)) >= 0:
        inside = start + 1  # the clue may begin with the space before its word
        end = listed.index(" ", inside)
        yield listed[listed.rindex(" ", 0, inside) + 1 : end]
