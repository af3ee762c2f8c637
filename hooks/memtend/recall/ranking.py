"""From the scores of words and of meaning to one order."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from memtend.memory import layout
from memtend.memory.config.settings import HalfLives
from memtend.recall.passages import Passage
from memtend.text.stems import stem
from memtend.text.words import text_terms

MEANING_WEIGHT = 0.6
MIN_SIMILARITY = 0.25  # below this, a passage that shares no word with the query is about something else
# The most that each can add to a score: enough to settle a near-tie, too little to lift a poor match.
_RECENCY, _CONFIDENCE, _PROJECT = 0.04, 0.04, 0.02
_RECENCY_HALF_LIFE_DAYS = 90
_SENTENCE_END = re.compile(r"[.!?:。！？][\"')\]*]*$")


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Passage
    score: float


@dataclass(frozen=True, slots=True)
class Similarities:
    """Cosines between the query and some passages, by id, and the mean over all of memory."""

    by_id: Mapping[int, float]
    mean: float


def common_term_credit(matches: int, total: int) -> float:
    """What FTS5's weight for a term falls short of Lucene's.

    FTS5 gives nothing for a term that is in half of all rows, which in a small memory is often the subject's name.
    """
    odds = (total - matches + 0.5) / (matches + 0.5)
    return math.log1p(odds) - max(math.log(odds), 0.0)


def relevance(words: Mapping[int, float], meaning: Similarities | None) -> dict[int, float]:
    """Scores of at most 1. Unlike a fusion of ranks, a weighted sum keeps how far ahead a clear match is."""
    best = max(words.values(), default=1.0)
    by_words = {id_: score / best for id_, score in words.items()}
    if meaning is None or not meaning.by_id:
        return by_words
    spread = max(max(meaning.by_id.values()) - meaning.mean, MIN_SIMILARITY)
    close = (id_ for id_, cosine in meaning.by_id.items() if cosine >= MIN_SIMILARITY)
    scores = {}
    for id_ in {*by_words, *close}:
        by_words_alone = by_words.get(id_, 0.0)
        # What was not embedded, such as user memory with an untrusted endpoint, stands on its words.
        by_meaning = (meaning.by_id[id_] - meaning.mean) / spread if id_ in meaning.by_id else by_words_alone
        scores[id_] = MEANING_WEIGHT * max(by_meaning, 0.0) + (1 - MEANING_WEIGHT) * by_words_alone
    return scores


def ranked(hits: Sequence[Hit], half_lives: HalfLives, today: date) -> list[Hit]:
    adjusted = [Hit(hit.passage, hit.score * _standing(hit.passage, half_lives, today)) for hit in hits]
    return sorted(adjusted, key=lambda hit: (-hit.score, hit.passage.path, hit.passage.line))


def without_copies(hits: Sequence[Hit]) -> list[Hit]:
    """An imported line gives way to its original, which is where the agent reads and edits it."""
    originals = {hit.passage.text for hit in hits if layout.is_in_repository(hit.passage.home)}
    return [hit for hit in hits if not (_is_copy(hit.passage) and hit.passage.text in originals)]


def _is_copy(passage: Passage) -> bool:
    is_imported = passage.origin == "imported" or passage.is_in_imported_document
    return is_imported and not layout.is_in_repository(passage.home)


def focused(passage: Passage, terms: Sequence[str]) -> Passage:
    """Prose from the sentence that matches best, so that the cited line is the one worth opening."""
    lines = passage.text.split("\n")
    if len(lines) == 1 or passage.is_pending:
        return passage
    wanted = set(map(stem, terms))
    matches = [len(wanted.intersection(map(stem, text_terms(line)))) for line in lines]
    start = matches.index(max(matches))
    while start and lines[start][:1].islower() and not _SENTENCE_END.search(lines[start - 1]):
        start -= 1
    return replace(passage, text="\n".join(lines[start:]), line=passage.line + start, span=passage.span - start)


def _standing(passage: Passage, half_lives: HalfLives, today: date) -> float:
    confidence = 0.0 if passage.source_derived else passage.aged_confidence(half_lives, today) / 100
    bonus = (
        _RECENCY * passage.freshness(today, _RECENCY_HALF_LIFE_DAYS)
        + _CONFIDENCE * confidence
        + _PROJECT * (layout.scope_of(passage.home) == "project")
    )
    return (1 + bonus) / (1 + _RECENCY + _CONFIDENCE + _PROJECT)
