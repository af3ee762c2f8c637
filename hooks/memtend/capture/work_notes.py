"""Tell a note on the state of some work from a statement that lasts.

What lasts is said in the simple present: "Failed jobs are retried". A note has a mark or a status, or another
mood or tense: "[x] Retries", "Retries: pending", "Add retries", "Adding retries", "Retried the failed jobs".
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from memtend.text.cues import Cue, find, has
from memtend.text.sentences import is_question, own_words
from memtend.text.words import word_count

_LONGEST_NAME = 3
_SHORTEST_LESSON = 3
_TICKS = "✅✔✓☑🎉🟢"
_OPEN_MARKS = "❌⏳⌛🔄🚧🔜⬜☐🔲⏸⏱"
_TICKED = re.compile(
    rf"^\[[xX✓✔]\]|^~~[^~]+~~\W*$|^\W*[{_TICKS}]|[{_TICKS}]\W*$|[:(–—-] ?[{_TICKS}]|[{_TICKS}] [A-Z]{{4}}"
)
_UNTICKED = re.compile(rf"^\[[ ~/-]?\] |^\W*[{_OPEN_MARKS}]|[{_OPEN_MARKS}]\W*$|[:(–—-] ?[{_OPEN_MARKS}]")
_DECORATION = re.compile(r"^(?:[-*+•]|\d+[.)]) |\*\*|__")
_DATE_STAMP = re.compile(r"^[\[(]?\d{4}[-/.]\d\d[-/.]\d\d[ T\d:]*[\])]?[ :：–—-]*")
_LABELLED = re.compile(r"(.{1,70}?)(?:: |：| [–—-] )(.+)")
_NAMES_CODE = re.compile(r"\bX\b|[/_(]|^[a-z]|^\w+$")  # `own_words` leaves an X for a code span
_SUBORDINATE = re.compile(r"\b(?:why|how|whether|if|what|where|that|which|when|to|for|with)\b|[,;(]| [–—-] |: ")


@dataclass(frozen=True, slots=True)
class _Line:
    """A line as memory files have them: "2026-03-01 **Label**: body"."""

    whole: str
    label: str
    body: str
    is_dated: bool

    @property
    def clauses(self) -> tuple[str, ...]:
        """Where a main verb may stand. A short label is a name, as in "Create user: POST /users"."""
        return (self.body, self.whole) if word_count(self.label) > _LONGEST_NAME else (self.body,)


def is_ticked_off(text: str) -> bool:
    return _has_mark(_TICKED, _parse(text))


def is_open(text: str) -> bool:
    """Work that is planned or under way, or a question that has no answer yet."""
    line = _parse(text)
    if _has_mark(_UNTICKED, line) or (is_question(line.whole) and not has(Cue.RULE, line.whole.partition(" ")[2])):
        return True
    if has(Cue.STANDING, text):
        return False
    has_status = line.label and (has(Cue.STATUS, line.label) or has(Cue.STATUS, line.body))
    if has_status and not has(Cue.DEFINITION, line.whole):
        return not has(Cue.RULE, line.body)
    if has(Cue.PROGRESS, line.whole):
        return True
    return not line.label and _opens_with(Cue.GERUND, line.whole) and teaches_nothing(text)


def is_to_do(text: str) -> bool:
    """As in "Add a login page", but not "Add a migration for each new column"."""
    line = _parse(text)
    if any(has(Cue.STANDING, part) or has(Cue.GENERAL, part) for part in (line.whole, line.body)):
        return False
    if _NAMES_CODE.search(line.label):
        return False  # the body says what a command or an endpoint does
    return any(_opens_with(Cue.TO_DO, clause) for clause in line.clauses)


def is_report(text: str) -> bool:
    """As in "Merged main into the branch", but not "Merged branches are deleted"."""
    line = _parse(text)
    if has(Cue.REPORT, line.whole) and teaches_nothing(text):
        return True
    if has(Cue.CHOSEN, line.body) or has(Cue.RULE, line.whole):
        return False
    if line.is_dated:
        return has(Cue.PAST, line.body) or (teaches_nothing(line.whole) and not has(Cue.PRESENT, line.whole))
    if line.label and has(Cue.ADJECTIVE, line.body):
        return False
    return any(_opens_with(Cue.PAST, clause) and teaches_nothing(clause) for clause in line.clauses)


def lesson_in(text: str) -> str:
    """A lesson lasts, though "today I learned that" does not."""
    occasion = find(Cue.LEARNED, text)
    lesson = (text[: occasion.start()] + text[occasion.end() :]).strip(" ,(") if occasion else text
    return lesson if word_count(lesson) >= _SHORTEST_LESSON else text


def teaches_nothing(text: str) -> bool:
    return not has(Cue.STANDING, text) and not has(Cue.FINDING, text)


@lru_cache(maxsize=16)
def _parse(text: str) -> _Line:
    plain = _DECORATION.sub("", own_words(text))
    whole = _DATE_STAMP.sub("", plain)
    parts = _LABELLED.fullmatch(whole)
    label, body = parts.groups() if parts else ("", whole)
    return _Line(whole, label, body, is_dated=whole != plain)


def _has_mark(mark: re.Pattern[str], line: _Line) -> bool:
    """Lists of dos and don'ts have ticks and crosses too."""
    words = re.sub(r"^\W+", "", line.whole)
    return mark.search(line.whole) is not None and (line.whole.startswith("[") or not has(Cue.RULE, words))


def _opens_with(cue: Cue, clause: str) -> bool:
    """And does not go on to state something."""
    main_clause = _SUBORDINATE.split(clause, maxsplit=1)[0]
    return has(cue, clause) and not has(Cue.PRESENT, main_clause)
