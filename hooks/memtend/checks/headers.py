"""The schema of front matter."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from memtend.checks.budget import budget_chars_in
from memtend.memory.document import Document
from memtend.memory.facts.reader import fault_from
from memtend.memory.facts.trust import ORIGINS, parse_confidence, parse_origin
from memtend.memory.faults import Fault
from memtend.text.dates import parse_date
from memtend.text.spelling import nearest


@dataclass(frozen=True, slots=True)
class Field:
    """`read` raises ValueError for a wrong value. A field with none is a list."""

    meaning: str
    read: Callable[[str], object] | None
    json_types: tuple[str, ...] = ("string",)
    choices: tuple[str, ...] = ()


def _read_budget(text: str) -> int:
    if budget := budget_chars_in(text):
        return budget
    raise ValueError(f'"{text[:40]}" is not a budget. Write a whole number of characters, such as 1200.')


_LIST = ("array", "string")
FIELDS = {
    "type": Field("What the file is about; any word.", str),
    "status": Field("Its state; any word.", str),
    "origin": Field("How its content is known.", parse_origin, choices=ORIGINS),
    "confidence": Field(
        "0 to 100; 80%, 0.8, high, medium and low are read too.", parse_confidence, ("number", "string")
    ),
    "last_touched": Field("The day on which it was last stated.", parse_date),
    "date": Field("The day that it is about.", parse_date),
    "retention_until": Field("After this day, deleting the source is proposed.", parse_date),
    "budget_chars": Field("The most characters that its body may grow to.", _read_budget, ("integer",)),
    "relationships": Field("Links to related entities.", None, _LIST),
    "sources": Field("Where its content came from.", None, _LIST),
    "aliases": Field("Other names that links may use for it.", None, _LIST),
}
# A slip in one of these silently switches a safeguard off.
_WORTH_A_SPELLING_CHECK = ("budget_chars", "retention_until", "last_touched", "confidence")


def header_faults(document: Document) -> Iterator[Fault]:
    header = document.header
    if header.fault:
        yield header.fault
        return
    for key, value in header.fields.items():
        line = header.lines.get(key, 1)
        if key in FIELDS:
            yield from _value_faults(key, value, header.text(key), line)
        elif len(key) >= 9 and (close := nearest(key, _WORTH_A_SPELLING_CHECK, cutoff=0.88)):
            yield Fault(line, f"`{key}` is not a known field, and is ignored", f"Did you mean `{close}`?", True)


def _value_faults(key: str, value: object, text: str, line: int) -> Iterator[Fault]:
    read = FIELDS[key].read
    if read is None:
        if key == "aliases" and isinstance(value, dict) and value:
            yield Fault(line, f"`{key}` is not a list", f"Write it as `{key}: [one, another]`.")
    elif value and not isinstance(value, str):
        yield Fault(line, f"`{key}` holds several values", "Give it one, on the same line.")
    elif text:
        try:
            read(text)
        except ValueError as error:
            yield fault_from(f"`{key}`: {error}", line)
