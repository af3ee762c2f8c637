"""Dates as people type them. One that could mean two days is refused, never guessed."""

import re
from datetime import date
from functools import lru_cache

MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_SEPARATOR = r"[-/.‐‑–]"
_DATE = (
    rf"\d{{4}}{_SEPARATOR}\d{{1,2}}{_SEPARATOR}\d{{1,2}}|\d{{1,2}}{_SEPARATOR}\d{{1,2}}{_SEPARATOR}\d{{4}}"
    rf"|{_DAY}[ -]{_MONTH},?[ -]\d{{4}}|{_MONTH} {_DAY},? \d{{4}}|(?:19|20)\d{{6}}"
)
_TIME = r"(?:[T ]\d{1,2}[:h]?\d{2}[\d:.]*(?: ?(?:Z|UTC|[+-]\d{2}:?\d{0,2}))?)?"
DATE_PATTERN = rf"(?<!\d)({_DATE})(?!\d){_TIME}"
_DATE_AND_TIME = re.compile(DATE_PATTERN, re.IGNORECASE)


class BadDate(ValueError):
    def __init__(self, cause: str, remedy: str = "Write it as YYYY-MM-DD.") -> None:
        super().__init__(f"{cause}. {remedy}")
        self.cause = cause
        self.remedy = remedy


@lru_cache(maxsize=4096)
def parse_date(text: str) -> date:
    """The day of a date or a timestamp."""
    found = _DATE_AND_TIME.fullmatch(text.strip().strip("\"'“”‘’`"))
    if not found:
        raise BadDate(f'"{text[:40]}" is not a date')
    year, month, day = _year_month_day(found[1])
    try:
        return date(year, month, day)
    except ValueError:
        raise BadDate(f'"{found[1]}" is not a day of the calendar') from None


def find_date(text: str) -> re.Match[str] | None:
    return _DATE_AND_TIME.search(text)


@lru_cache(maxsize=4096)
def date_in(text: str) -> date | None:
    """The first date anywhere in the text, if it is a clear one."""
    found = find_date(text)
    try:
        return parse_date(found[1]) if found else None
    except BadDate:
        return None


def _year_month_day(text: str) -> tuple[int, int, int]:
    numbers = re.findall(r"\d+", text)
    if len(numbers) == 1:
        return int(text[:4]), int(text[4:6]), int(text[6:])
    if len(numbers) == 2:
        return int(numbers[1]), _month_named_in(text), int(numbers[0])
    first, second, third = map(int, numbers)
    if len(numbers[0]) == 4:
        return first, second, third
    # Those who write dots put the day first; with slashes and dashes both orders are common.
    if "." not in text and first != second and 0 < first <= 12 and 0 < second <= 12:
        raise BadDate(
            f'"{text}" is ambiguous: it could be {first} {MONTHS[second - 1].title()} '
            f"or {second} {MONTHS[first - 1].title()}",
            f"Write {third}-{second:02}-{first:02} or {third}-{first:02}-{second:02}.",
        )
    return (third, second, first) if second <= 12 else (third, first, second)


def _month_named_in(text: str) -> int:
    word = max(re.findall(r"[a-z]+", text.lower()), key=len, default="")
    return next((number for number, name in enumerate(MONTHS, 1) if word and name.startswith(word)), 0)
