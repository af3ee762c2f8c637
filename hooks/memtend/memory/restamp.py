"""Edits that change one part of a fact's line and keep the rest as it was typed."""

import re
from collections.abc import Mapping
from datetime import date
from itertools import islice, takewhile

from memtend.memory.document import Document
from memtend.memory.edit import Edit
from memtend.memory.facts.bracket import FIELD, find_bracket
from memtend.memory.facts.fact import Fact
from memtend.memory.facts.trust import ORIGINS, Origin
from memtend.memory.markdown.outline import read_outline
from memtend.text.lines import indent_of

_ORIGIN = re.compile("|".join(ORIGINS), re.IGNORECASE)


def replace_fact_edit(fact: Fact, *lines: str) -> Edit:
    return Edit(fact.path, fact.section, fact.lines, lines)


def nested_lines(fact: Fact, document: Document | None) -> tuple[str, ...]:
    """The deeper bullets below a fact, which would pass to another parent if it moved without them."""
    if document is None or fact.lines[0] not in document.lines:
        return ()
    below = islice(document.lines, document.lines.index(fact.lines[0]) + len(fact.lines), None)
    return tuple(takewhile(lambda line: line.strip() and indent_of(line) > indent_of(fact.lines[0]), below))


def superseded_lines(fact: Fact, on: date) -> tuple[str, ...]:
    return with_suffix(fact.lines, f"; valid_until: {on}")


def with_suffix(lines: tuple[str, ...], suffix: str) -> tuple[str, ...]:
    last = lines[-1].rstrip()
    if last.rfind("<!--") > last.rfind("-->") and len(_shown(lines)[-1].rstrip()) < len(last):
        head, _, comment = last.rpartition("<!--")  # after it, the suffix would be part of the comment
        return (*lines[:-1], f"{head.rstrip()}{suffix} <!--{comment}")
    return (*lines[:-1], last + suffix)


def with_fields(fact: Fact, fields: Mapping[str, object], origin: Origin | None = None) -> tuple[str, ...]:
    """The fact's lines with these fields of its bracket set; None removes one. A bare fact stays as it is."""
    raw = "\n".join(fact.lines)
    shown = "\n".join(_shown(fact.lines))
    span = find_bracket(re.split(r"(?i)\)\W*valid[_ ]until", shown)[0] + ")") or find_bracket(shown)
    if span is None:
        return fact.lines
    inside = raw[span[0] + 1 : span[1] - 1]
    for name, value in fields.items():
        inside = _with_field(inside, name, value)
    if origin:
        inside = _ORIGIN.sub(origin, inside, count=1)
    return tuple(f"{raw[: span[0] + 1]}{inside}{raw[span[1] - 1 :]}".split("\n"))


def _with_field(inside: str, name: str, value: object) -> str:
    found = list(FIELD.finditer(inside))
    stops = [*(match.start() for match in found[1:]), len(inside)]
    for match, stop in zip(found, stops, strict=False):
        if match[1].lower().replace(" ", "_") == name:
            return inside[: match.start()] + ("" if value is None else f"{match[0]}{value}") + inside[stop:]
    return inside if value is None else f"{inside}, {name}: {value}"


def _shown(lines: tuple[str, ...]) -> list[str]:
    return read_outline([*lines, "-->"], 0).visible[:-1]
