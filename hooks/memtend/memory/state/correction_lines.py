"""Splits state/corrections.md into records of keys and values. The values are free text, so this is not YAML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from memtend.memory.document import Document
from memtend.text.lines import unquote

_COMMENTED = ("id", "skill", "strength", "entity", "status", "origin", "source_derived")
_KEYS = frozenset(
    {*_COMMENTED, "what_i_did", "what_you_wanted", "delta", "tags", "source", "date", "supersedes"}
    | {"resolved", "resolution", "field", "from", "to", "applies_to", "said_by"}
)
KEY_LINE = re.compile(r"([ \t]*+)([-*+][ \t]++)?[*`]*+([A-Za-z][\w -]{0,30}?)[*`]*+[ \t]*+:[*`]{0,2}(?:[ \t]++(.*)|$)")
BLOCK_MARK = re.compile(r"[|>][-+]?\s*")
RECORD_HEADING = re.compile(
    r"(?:#{1,6}[ \t]+|[-*+][ \t]+(?=[*`]*+corr-[\w-]++[*`: ]*$))[*`]*(corr-[\w-]+)", re.IGNORECASE
)
REAL_RECORD = re.compile(r"(?i)[\s#|*`+-]*+(?:id[*`]*:[\s*`\"']*+)?corr-\d{4}-?\d\d-?\d\d")
_INTRODUCES_EXAMPLE = re.compile(r"(?i)\b(?:example|format|template|schema|sample|shape|like this|as follows|e\.g)")


@dataclass(slots=True)
class RawRecord:
    start: int
    stop: int
    is_headed: bool
    values: dict[str, str] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    last_key: str = ""
    key_indent: int | None = None

    def text(self, key: str) -> str:
        value = self.values.get(key, "")
        if key in _COMMENTED:
            value = re.sub(r"(?:^|\s)#.*", "", value).strip().strip("`")
        return unquote(" ".join(value.split())).replace("<\\!--", "<!--")


def key_of(found: re.Match[str]) -> str:
    key = found[3].lower().replace(" ", "_").replace("-", "_")
    return "tags" if key == "tag" else key


def raw_records(document: Document) -> Iterator[RawRecord]:
    record: RawRecord | None = None
    for index, shown in enumerate(_shown_lines(document)):
        if not shown.strip():
            continue
        # A comment inside a value is part of the lesson; it is made harmless when the lesson is written.
        line = shown if shown.startswith("    ") and "<!--" in document.lines[index] else document.lines[index]
        found = KEY_LINE.match(line)
        started = _started(line, found, index, record)
        if started or (record and not _belongs(record, line, found)):
            if record:
                yield record
            record = started
        if record:
            _take(record, index, line, shown, found)
    if record:
        yield record


def _shown_lines(document: Document) -> list[str]:
    """A fenced record is an example, unless fences are how this file keeps its records: it has several, unannounced."""
    visible = document.outline.visible
    kept: list[int] = []
    for fence in document.outline.fences:
        above = (line for line in reversed(visible[max(fence.start - 4, 0) : fence.start]) if line.strip())
        inside = range(fence.start, fence.stop)
        if any(REAL_RECORD.match(document.lines[at]) for at in inside) and not _INTRODUCES_EXAMPLE.search(
            next(above, "")
        ):
            kept += inside
    if sum(bool(REAL_RECORD.match(document.lines[index])) for index in kept) < 2:
        return visible
    shown = list(visible)
    for index in kept:
        shown[index] = document.lines[index]
    return shown


def _started(line: str, found: re.Match[str] | None, index: int, current: RawRecord | None) -> RawRecord | None:
    if heading := RECORD_HEADING.match(line):
        return RawRecord(index, index + 1, True, {"id": heading[1]}, {"id": index + 1})
    if not found or not found[2] or key_of(found) not in _KEYS:
        return None
    if current and current.is_headed and (key_of(found) != "id" or len(current.values) == 1):
        return None
    if current and found[1] and key_of(found) != "id":
        return None
    return RawRecord(index, index + 1, False)


def _belongs(record: RawRecord, line: str, found: re.Match[str] | None) -> bool:
    if line.startswith("#") or line.rstrip() == "---":
        return False
    return record.is_headed or line[0] in " \t" or bool(found and not found[2])


def _take(record: RawRecord, index: int, line: str, shown: str, found: re.Match[str] | None) -> None:
    if record.is_headed and (index == record.start or not (found or line[0] in " \t")):
        return  # the heading, or prose under it
    record.stop = index + 1
    indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
    if found and record.key_indent is None and index > record.start:
        record.key_indent = indent
    is_nested_key = bool(found and found[2] and key_of(found) in _KEYS)
    if found and (record.key_indent is None or indent <= record.key_indent or is_nested_key):
        record.last_key = key_of(found)
        is_token = record.last_key in (*_COMMENTED, "tags")
        value = shown[found.start(4) :] if found[4] and is_token else found[4] or ""
        record.values[record.last_key] = "" if BLOCK_MARK.fullmatch(value) else value
        record.lines[record.last_key] = index + 1
    elif record.last_key and not line.lstrip().startswith("# "):
        record.values[record.last_key] += f" {line.strip()}"
