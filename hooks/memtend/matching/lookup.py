"""Finds the facts that a person names by key or by text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from memtend.matching.sameness import mentions, same_fact
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact
from memtend.text.lines import nfc
from memtend.text.names import fold_key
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


def matching(query: str, facts: Iterable[Fact]) -> Matches:
    matches = Matches([], [])
    key = fold_key(query)
    for fact in facts:
        if (key and fact.key == key) or same_fact(fact.text, query) or same_fact(fact.statement, query):
            matches.exact.append(fact)
        elif mentions(fact.text, query) or (key and key in fact.key):
            matches.partial.append(fact)
    return matches
