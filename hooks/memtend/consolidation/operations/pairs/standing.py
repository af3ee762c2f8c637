"""What the places of two lines say about them, beyond their words."""

from memtend.agents.table import ROWS
from memtend.consolidation.operations.pairs.lines import Line
from memtend.matching.disagreement import (
    are_entries_apart,
    disagree,
    forbid_different_things,
    is_covered,
    says_much_more,
)
from memtend.matching.judge import Match
from memtend.matching.wording import terms_in, wording_of
from memtend.memory import layout

_SURE = 0.85


def may_replace(newer: Line, older: Line) -> bool:
    """Each key has a value of its own, each agent its own notes, and a skill may make an exception to any rule."""
    if older.fact.key and newer.fact.key and older.fact.key != newer.fact.key:
        return False
    if (older.is_nested or newer.is_nested) and not older.is_beside(newer) and older.path == newer.path:
        return False  # each is about the bullet above it
    if older.is_step and older.is_beside(newer):
        return False
    if newer.reader in ("", older.reader):
        return True
    return not older.reader and not newer.reader.startswith("skill")


def is_worth_asking(older: Line, newer: Line, match: Match, *, is_of_one_time: bool) -> bool:
    """Two things that were said at one time are more often both true."""
    is_news = not is_of_one_time or wording_of(newer.text).tells_of_change
    if not (is_news or match.score >= _SURE) or forbid_different_things(older.text, newer.text):
        return False
    if stands_in_for(newer, older) and not older.is_in_document:
        return True
    if says_much_more(older.text, than=newer.text) or are_entries_apart(older.text, newer.text):
        return False
    if older.path != newer.path:
        return disagree(older.text, newer.text) and not _is_adapted(older, newer)
    if older.is_beside(newer) and not is_of_one_time:
        return True
    if is_of_one_time and not is_news and wording_of(older.text).spans != wording_of(newer.text).spans:
        return False  # a list of commands, or one for each part of the project
    # An author repeats a point under another heading on purpose, and a list has like items.
    return match.score >= _SURE and (_is_repeated(older, newer, is_news=is_news) or disagree(older.text, newer.text))


def _is_repeated(older: Line, newer: Line, *, is_news: bool) -> bool:
    """An entry may stand in several lists."""
    old, new = wording_of(older.text), wording_of(newer.text)
    is_near = older.is_beside(newer) or (is_news and not (old.label or new.label))
    return is_near and old.spans == new.spans and is_covered(older.text, by=newer.text)


def _is_adapted(one: Line, other: Line) -> bool:
    """Whether one is the other's copy for another agent, and differs only where it names that agent or its files."""
    first, second = wording_of(one.text).terms, wording_of(other.text).terms
    agents = {term for name, row in ROWS.items() for term in terms_in(f"{name} {row.title}")}
    return first ^ second <= {*agents, *terms_in(f"{one.path} {other.path} md")}


def stands_in_for(kept: Line, other: Line) -> bool:
    """Whether all who read the other line also read this one. If not, to say it twice is to mirror it."""
    if kept.path == other.path:
        return True
    if other.is_in_document or kept.reader not in ("", other.reader):
        return False
    return layout.scope_of(other.path) != "core" or layout.scope_of(kept.path) == "core"
