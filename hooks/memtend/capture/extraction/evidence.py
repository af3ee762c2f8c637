"""Find who in a transcript is behind a claim. A model's own word for that is never taken."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from memtend.agents.transcripts.turns import Author, Turn
from memtend.text.cues import Cue, has
from memtend.text.english import COMMON_WORDS, STOP_WORDS
from memtend.text.sentences import is_question, sentences
from memtend.text.stems import stem
from memtend.text.words import text_terms, tokens

_SAYS_IT = 0.6  # the share of a claim's terms that one turn must hold to be its source
_MENTIONS_IT = 0.34  # the share that the whole window must hold, or the claim is made up
_EXACT = re.compile(r"[\d/_.]")
_NUMBER = re.compile(r"\d+")
# A model frames a claim with these ("The project always uses pnpm"), whatever the person said.
_FRAMING = STOP_WORDS | frozenset("never project repo repository used uses".split())
# On equal evidence the earlier wins. Source-derived text comes before the assistant, who may only be repeating it.
_PRECEDENCE = (Author.PERSON, Author.NOTE, Author.SOURCE, Author.FILE, Author.COMMAND, Author.ASSISTANT, Author.TOOL)


@dataclass(frozen=True, slots=True)
class Support:
    author: Author
    source: str = ""


class Evidence:
    """The turns that a model was shown."""

    def __init__(self, turns: Iterable[Turn]) -> None:
        self._turns = [(turn, _terms_of(turn)) for turn in turns if turn.author in _PRECEDENCE]
        self._all_terms = frozenset[str]().union(*(terms for _, terms in self._turns))

    def support(self, claim: str) -> Support | None:
        """Who backs the claim, or None if the transcript does not."""
        terms = _terms(claim)
        exact = _exact_terms(claim)
        if not exact <= self._all_terms or _share(terms, self._all_terms) < _MENTIONS_IT:
            return None
        backers = [
            (turn, _share(terms, held))
            for turn, held in self._turns
            if exact <= held and _share(terms, held) >= _SAYS_IT
        ]
        outside = self._source_behind(terms)
        for turn, _ in sorted(backers, key=lambda backer: (_PRECEDENCE.index(backer[0].author), -backer[1])):
            if turn.author in (Author.PERSON, Author.NOTE) and not _asserts(turn, claim):
                continue
            return outside or Support(turn.author, turn.source)
        return outside or Support(Author.ASSISTANT)

    def is_raised_by_the_person(self, text: str) -> bool:
        """Whether the person brought the subject up, in whatever way."""
        terms = _terms(text.replace("_", " "))
        return any(turn.author is Author.PERSON and _share(terms, held) >= _MENTIONS_IT for turn, held in self._turns)

    def _source_behind(self, terms: frozenset[str]) -> Support | None:
        """Source-derived text that gave the claim words which the person and the repository did not."""
        trusted = (Author.PERSON, Author.NOTE, Author.FILE, Author.COMMAND)
        unexplained = terms.difference(*(held for turn, held in self._turns if turn.author in trusted))
        for turn, held in self._turns:
            if turn.author is Author.SOURCE and unexplained & held and _share(terms, held) >= _MENTIONS_IT:
                return Support(Author.SOURCE, turn.source)
        return None


def _asserts(turn: Turn, claim: str) -> bool:
    """Whether the writer stated it: not asked it, guessed it, quoted it or said the opposite."""
    terms = _terms(claim)
    stated = [text for text in sentences(turn.text) if not is_question(text) and not has(Cue.GUESS, text)]
    if _share(terms, _terms(" ".join(stated))) < _SAYS_IT:
        return False
    clauses = [clause for text in stated for clause in (text, *re.split(r"[,;，、]", text))]
    closest = max(clauses, key=lambda clause: (_share(terms, _terms(clause)), -len(clause)), default="")
    return has(Cue.NEGATION, closest) == has(Cue.NEGATION, claim)


def _terms_of(turn: Turn) -> frozenset[str]:
    """A turn also holds the numbers inside its words: "Python 3" is backed by "python3.12"."""
    text = f"{turn.source} {turn.text}"
    return _terms(text) | frozenset(_NUMBER.findall(text))


def _terms(text: str) -> frozenset[str]:
    return frozenset(stem(term) for term in text_terms(text) if term not in COMMON_WORDS and term not in _FRAMING)


def _exact_terms(claim: str) -> frozenset[str]:
    """Numbers, paths and identifiers, which no rewording changes."""
    literal = (token for token in tokens(claim) if _EXACT.search(token) and not token.endswith(("e.g", "i.e")))
    return _terms(" ".join(literal))


def _share(terms: frozenset[str], held: frozenset[str]) -> float:
    return len(terms & held) / len(terms) if terms else 0.0
