"""Clauses that only have the form of a choice, a ban or a description: "let's use X", "don't commit Y".

Talk about a task has the same forms. What tells them apart is the subject: a tool or a way of working outlasts the
task, and a button or a step does not.
"""

from memtend.capture.extraction.clauses import first_clause
from memtend.capture.extraction.said import Said, Statement
from memtend.capture.extraction.wording import cut, tidy, without
from memtend.text.cues import Cue, find, has
from memtend.text.sentences import own_words
from memtend.text.words import word_count

FEWEST_WORDS = 3
_MOST_WORDS = 30


def plausible(text: str) -> Statement | None:
    aside = cut(Cue.ASIDE, text)
    words = own_words(aside or text)
    if _is_about_the_task(words):
        return None
    if aside:
        is_lasting = word_count(words) >= FEWEST_WORDS and not has(Cue.OCCASION, words)
        return Statement(Said.FACT, tidy(aside), is_certain=False) if is_lasting else None
    topic = find(Cue.TOPIC, text)
    clause = without(Cue.TOPIC, text)
    kind = _kind(own_words(clause), is_named=names_what_lasts(clause))
    worded = f"{topic[0]}, {without(Cue.PROPOSAL, clause)}" if topic else text
    return Statement(kind, tidy(worded), is_certain=False) if kind else None


def names_what_lasts(text: str) -> bool:
    """Code spans count here, as that is where people put a package or a command."""
    return has(Cue.TOOL, text) or has(Cue.PRACTICE, text)


def rambles(text: str) -> bool:
    return word_count(text) > _MOST_WORDS


def _is_about_the_task(words: str) -> bool:
    if rambles(words) or has(Cue.PASSING, words) or has(Cue.UNSURE, words) or has(Cue.VENTING, words):
        return True
    return has(Cue.PARTICULAR, first_clause(words))


def _kind(words: str, *, is_named: bool) -> Said | None:
    if has(Cue.CHOICE, words) and is_named:
        return Said.DECISION
    is_rule = any(has(cue, words) for cue in (Cue.BAN, Cue.NORM, Cue.ROUTINE))
    if is_rule and (is_named or has(Cue.WEIGHT, words)):
        return Said.CONSTRAINT
    return Said.FACT if has(Cue.DESCRIPTION, words) else None
