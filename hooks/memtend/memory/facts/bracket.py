"""The bracket that ends a fact: `(origin, date, source: …, confidence: …)`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from memtend.memory.facts.trust import ORIGINS, parse_confidence, parse_origin
from memtend.text.dates import find_date, parse_date
from memtend.text.spelling import nearest

_FIELDS = r"source_derived|source|said_by|confidence|last[_ ]touched|flagged|valid[_ ]until"
_DATE_START = r"\d{1,4}[-/. ‐‑–]\w|\d{8}|[a-z]{3,9}\.?\s\d"
_OPENING = re.compile(
    rf"\(\s*+(?:(?:origin:\s*+)?(?:{'|'.join(ORIGINS)})(?:\s*+\)|[,;\s]++(?:{_DATE_START}|(?:{_FIELDS}|date)\s*:))"
    rf"|(?P<unknown>[^\W\d]{{2,20}}+)\s*+,\s*+(?:{_DATE_START}))",
    re.IGNORECASE,
)
FIELD = re.compile(rf"[,;]\s*+({_FIELDS})\s*:[ \t]*+", re.IGNORECASE)
_PARENTHESIS = re.compile(r"[()]")
_HEAD = re.compile(r"\s*(?:origin:\s*)?(\w+)[,;\s]*(?:date:\s*)?(.*)", re.IGNORECASE | re.DOTALL)
_READERS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "origin": ("origin", parse_origin),
    "date": ("date", parse_date),
    "source": ("source", str),
    "said_by": ("said_by", str),
    "confidence": ("stated_confidence", parse_confidence),
    "source_derived": ("source_derived", lambda text: text.lower() not in ("false", "no")),
    "last_touched": ("last_touched", parse_date),
    "flagged": ("flagged", parse_date),
    "valid_until": ("valid_until", parse_date),
}


@dataclass(frozen=True, slots=True)
class Bracket:
    values: Mapping[str, Any]  # by the name of Fact's field
    problems: tuple[str, ...]  # each a cause and its remedy


def find_bracket(text: str) -> tuple[int, int] | None:
    """The span of the last provenance bracket, parentheses included."""
    last = text.rfind("(")
    if last < 0:
        return None
    if text.endswith(")") and _is_whole_bracket(text[last:]):
        return last, len(text)
    return _search(text)


@lru_cache(maxsize=8192)
def _is_whole_bracket(text: str) -> bool:
    """Nearly every fact ends in a plain bracket, and many in the very same one."""
    return _search(text) == (0, len(text))


def _search(text: str) -> tuple[int, int] | None:
    stop = len(text)
    for opening in reversed(list(_OPENING.finditer(text))):
        start = opening.start()
        close = _closing(text, start, stop)
        if close and _is_provenance(opening["unknown"], text[start:close]):
            return start, close
        if not close:
            stop = start  # keeps the search linear on a line of unclosed brackets
    return None


@lru_cache(maxsize=8192)
def read_bracket(inside: str) -> Bracket:
    head, *rest = FIELD.split(inside)
    found = _HEAD.match(head)
    assert found, "find_bracket saw a word here"
    texts = {"origin": found[1], **_date_and_remark(found[2])}
    texts |= {name.lower().replace(" ", "_"): value for name, value in zip(rest[::2], rest[1::2], strict=True)}
    values, problems = {}, []
    for name, text in texts.items():
        attribute, read = _READERS[name]
        value = text.strip() if name in ("source", "said_by") else re.split(r"[,;] +(?=\D)", text)[0].strip(" ,;")
        try:
            if value:
                values[attribute] = read(value)
        except ValueError as error:
            problems.append(str(error))
    return Bracket(values, tuple(problems))


def _date_and_remark(text: str) -> dict[str, str]:
    """`2026-06-02, kickoff call`: an unlabelled remark after the date is its source."""
    found = find_date(text)
    if not found or found.start():
        return {"date": text}
    return {"date": found[0], "source": text[found.end() :].strip(" ,;—–-")}


def _closing(text: str, start: int, stop: int) -> int:
    depth = 0
    for parenthesis in _PARENTHESIS.finditer(text, start, stop):
        depth += 1 if parenthesis[0] == "(" else -1
        if not depth:
            return parenthesis.end()
    return 0


def _is_provenance(unknown_origin: str | None, bracket: str) -> bool:
    """`(Berlin, 2026-06-01)` is prose. With a source, or a near miss of an origin, it is a bracket with a mistake."""
    if unknown_origin is None:
        return bool(find_date(bracket) or FIELD.search(bracket) or not re.search(r"\d", bracket))
    return bool(FIELD.search(bracket)) or bool(find_date(bracket) and nearest(unknown_origin, ORIGINS, cutoff=0.85))
