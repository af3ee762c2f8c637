"""What the places of two lines say about them, beyond their words."""

from memtend.consolidation.operations.pairs.lines import Line
from memtend.matching.disagreement import disagree, forbid_different_things, is_covered
from memtend.matching.judge import Match
from memtend.matching.wording import wording_of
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
    if not stands_in_for(newer, older):
        return disagree(older.text, newer.text)
    if not older.is_in_document or (is_news and older.is_beside(newer)):
        return True
    # An author repeats a point under another heading on purpose, and a list has like items.
    is_repeated = (is_news or older.is_beside(newer)) and is_covered(older.text, by=newer.text)
    return match.score >= _SURE and (is_repeated or disagree(older.text, newer.text))


def stands_in_for(kept: Line, other: Line) -> bool:
    """Whether all who read the other line also read this one. If not, to say it twice is to mirror it."""
    if kept.path == other.path:
        return True
    if other.is_in_document or kept.reader not in ("", other.reader):
        return False
    return layout.scope_of(other.path) != "core" or layout.scope_of(kept.path) == "core"
