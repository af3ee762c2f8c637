"""The last day on which a statement holds, where its own words give one: "frozen until 20 March"."""

import calendar
import re
from collections.abc import Iterator
from datetime import date, timedelta

from memtend.text.cues import Cue, find, has, may_have
from memtend.text.dates import WEEKDAYS, date_in, find_date

_ADDED_END = re.compile(r" \(until (\d{4}-\d\d-\d\d)\)$")
_WEEKDAY = "|".join(WEEKDAYS)
_BEFORE_A_DATE = re.compile(rf"(?i)\s*(?:(?:the|{_WEEKDAY}),? )*")
_NO_YEAR = re.compile(r"(?i)(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?([a-z]{3,9})|([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?)\b")
_NAMED_DAY = re.compile(rf"(?i)\s*(?:(next) |this )?({_WEEKDAY})\b(?!['’])")
_END_OF = re.compile(r"(?i)\s*(?:the )?end of (?:the |this )?(week|month|year)\b(?! (?:in|of|that)\b)")
_RECURS = re.compile(
    rf"(?i)\b(?:every|each|always|usually|weekly|monthly|yearly|(?:{_WEEKDAY})s? (?:through|thru|until|till))\b"
)
_LIKE_A_DAY = rf"\s*(?:th(?:e|is)\s+)?(?:\d|\w+[.,]?\s+\d|{_WEEKDAY}|next\b|end\b|tomorrow)"
_ANOTHER_SENTENCE = re.compile(r"[a-z0-9)][.!?;] +[^\W\d]")
_FURTHEST_WITH_NO_YEAR = timedelta(days=270)  # one that is further off more likely lies just behind


def with_end(text: str, last_day: date) -> str:
    """The end is kept in the words, where every reader of the line sees it."""
    return f"{without_end(text)} (until {last_day})"


def without_end(text: str) -> str:
    return _ADDED_END.sub("", text.strip())


def may_give_an_end(text: str) -> bool:
    """A quick look at a whole file, to spare asking `last_day` of each of its facts."""
    return may_have(Cue.UNTIL, text, followed_by=_LIKE_A_DAY)


def last_day(text: str, said_on: date | None) -> date | None:
    """None unless all of the text ends then: not for history, nor for a text that says what follows."""
    if added := _ADDED_END.search(text):
        return _unless_past(date_in(added[1]), said_on)
    if not has(Cue.UNTIL, text):
        return None
    # "Monday through Friday" and "until Friday every week" come round again.
    reckoned_from = None if _RECURS.search(text) else said_on
    days = [day for rest in _after_until(text) if (day := _day_at_start(rest, reckoned_from))]
    if len(days) != 1 or has(Cue.OUTLASTS, text) or _ANOTHER_SENTENCE.search(text):
        return None
    return _unless_past(days[0], said_on)


def _unless_past(day: date | None, said_on: date | None) -> date | None:
    return None if day and said_on and day < said_on else day


def _after_until(text: str) -> Iterator[str]:
    while found := find(Cue.UNTIL, text):
        text = text[found.end() :]
        yield text


def _day_at_start(text: str, said_on: date | None) -> date | None:
    lead = _BEFORE_A_DATE.match(text)
    rest = text[lead.end() if lead else 0 :]
    if (written := find_date(rest)) and not written.start():
        return date_in(written[0])
    return said_on and (_next_such_date(rest, said_on) or _relative_day(text, said_on))


def _next_such_date(text: str, said_on: date) -> date | None:
    found = _NO_YEAR.match(text)
    if not found:
        return None
    day_and_month = f"{found[1] or found[4]} {found[2] or found[3]}"
    days = filter(None, (date_in(f"{day_and_month} {year}") for year in (said_on.year, said_on.year + 1)))
    return next((day for day in days if timedelta() <= day - said_on <= _FURTHEST_WITH_NO_YEAR), None)


def _relative_day(text: str, said_on: date) -> date | None:
    """Of two readings, the later: "next Friday" is that of next week."""
    monday = said_on - timedelta(days=said_on.weekday())
    if named := _NAMED_DAY.match(text):
        day = monday + timedelta(days=WEEKDAYS.index(named[2].lower()))
        return day + timedelta(weeks=1) if named[1] or day <= said_on else day
    if period := _END_OF.match(text):
        month_end = said_on.replace(day=calendar.monthrange(said_on.year, said_on.month)[1])
        ends = {"week": monday + timedelta(days=6), "month": month_end, "year": date(said_on.year, 12, 31)}
        return ends[period[1].lower()]
    if re.match(r"(?i)\s*next week\b", text):
        return monday + timedelta(days=13)
    return said_on + timedelta(days=1) if re.match(r"(?i)\s*tomorrow\b", text) else None
