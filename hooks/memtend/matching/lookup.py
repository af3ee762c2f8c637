"""Finds the facts that a person names by key or by text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from memtend.matching.sameness import is_one_fact, mentions, same_fact
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact
from memtend.text.lines import nfc
from memtend.text.names import fold_key, unsigned_key
from memtend.text.words import normalized_tokens


@dataclass(frozen=True, slots=True)
class Matches:
    exact: list[Fact]
    partial: list[Fact]


def look_up(query: str, documents: Iterable[Document]) -> Matches:
    """Live facts and past ones alike. A file that lacks a word of the query is not parsed."""
    words = {word for token in normalized_tokens(query) for word in re.findall(r"[^\W_]+", token.casefold())} - {
        "not",
        "will",
    }
    texts = ((document, nfc(document.text).casefold()) for document in documents)
    return matching(
        query, (fact for document, text in texts if all(w in text for w in words) for fact in document.facts)
    )


def named_by(name: str, facts: Iterable[Fact]) -> list[Fact]:
    """The live facts with this key or text. If no fact ever had it, those that hold these words in a row."""
    matches = matching(name, facts)
    named = matches.exact or [fact for fact in matches.partial if mentions(fact.text, name)]
    return [fact for fact in named if fact.is_live]


def the_one_named(name: str, new: Fact, facts: Iterable[Fact]) -> Fact | None:
    """The fact that a new one `supersedes`, if only one fits. Of copies in several files, it is the first."""
    named = [fact for fact in named_by(name, facts) if not is_one_fact(fact, new)]
    return named[0] if named and all(same_fact(fact.statement, named[0].statement) for fact in named) else None


def stored_key(name: str, facts: Iterable[Fact]) -> str:
    """With its signs if a fact has it so. Otherwise without, as the first release stored it."""
    signed, unsigned = fold_key(name), unsigned_key(name)
    return signed if signed == unsigned or any(fact.key == signed for fact in facts) else unsigned


def matching(query: str, facts: Iterable[Fact]) -> Matches:
    matches = Matches([], [])
    candidates = list(facts)
    key = stored_key(query, candidates)
    for fact in candidates:
        if (key and fact.key == key) or same_fact(fact.text, query) or same_fact(fact.statement, query):
            matches.exact.append(fact)
        elif mentions(fact.text, query) or (key and key in fact.key):
            matches.partial.append(fact)
    return matches
