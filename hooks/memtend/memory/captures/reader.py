"""Reads the captures in a run log. A bad item is a fault with its line, and the rest is still read."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from memtend.memory.captures.blocks import HEADING, TOP_KEYS, TYPED_JSON, capture_blocks, entries_of
from memtend.memory.captures.capture import Capture
from memtend.memory.captures.items import (
    CapturedCorrection,
    CapturedFact,
    Commitment,
    Item,
    Loop,
    SkippedNote,
    Summary,
    TypedOperation,
)
from memtend.memory.captures.loose_values import Line, LooseMapping, Vocabulary, key_in
from memtend.memory.captures.loose_yaml import read_entry
from memtend.memory.document import Document
from memtend.memory.facts.reader import fault_from, parse_fact
from memtend.memory.faults import Fault, Unreadable
from memtend.memory.folded import is_month_file, read_month
from memtend.memory.links import names_in
from memtend.memory.sourcing import has_marked_header, sources_in_header
from memtend.memory.state.tables import is_finished
from memtend.text.dates import BadDate, date_in, find_date, parse_date
from memtend.text.spelling import nearest

_NOTHING = re.compile(r"(?i)\W*+(?:(?:none|nothing|null|n/?a)\W*+)?|\(none\b.*")
# The model for each list's items, and the key that an item given as plain text stands for.
_LISTS: dict[str, tuple[type[Item], str]] = {
    "facts": (CapturedFact, "claim"),
    "commitments": (Commitment, "what"),
    "corrections": (CapturedCorrection, "delta"),
    "operations": (TypedOperation, "op"),
    "skipped": (SkippedNote, "text"),
}
_VOCABULARY = Vocabulary(
    collections=frozenset({*_LISTS, "loops", "opened", "closed", "entities", "tags", "sources"}),
    texts=frozenset(
        "summary claim text fact value query delta what_i_did what_you_wanted what loop source supersedes "
        "from to applies_to said_by".split()
    ),
    words=frozenset(
        "trigger agent source_derived entity key scope section confidence origin restores op tag strength skill id "
        "field who due owner reason duplicateof duplicate_of date status".split()
    ),
)


@dataclass(frozen=True, slots=True)
class RunLog:
    captures: tuple[Capture, ...]
    faults: tuple[Fault, ...]


def read_captures(document: Document) -> RunLog:
    if is_month_file(document.path):
        return _read_folded(document)
    if document.is_too_large or document.conflict_line:
        assert document.obstacle
        return RunLog((), (replace(document.obstacle, path=document.path),))
    captures, faults = [], list[Fault]()
    for heading, lines in capture_blocks(document):
        try:
            captures.append(_read_block(document, heading, lines, faults))
        except BadDate as error:
            faults.append(Fault(heading.number, error.cause, error.remedy))
    if not captures and not faults:
        faults += _headless_block(document)
    return RunLog(tuple(captures), tuple(replace(fault, path=document.path) for fault in faults))


def _read_folded(month: Document) -> RunLog:
    """Each capture has the path of its own file, and its line in the month's."""
    files, damage = read_month(month)
    captures, faults = list[Capture](), list(damage)
    for each in files:
        log = read_captures(each.document)
        captures += (replace(capture, line=capture.line + each.offset) for capture in log.captures)
        faults += (replace(fault, path=month.path, line=fault.line + each.offset) for fault in log.faults)
    return RunLog(tuple(captures), tuple(faults))


def _headless_block(document: Document) -> list[Fault]:
    """A run log may be all prose. One that lists facts under no heading was meant as a capture."""
    keyed = (
        number
        for number, line in enumerate(document.lines, 1)
        if line.partition(":")[0] in ("facts", "operations") or TYPED_JSON.match(line)
    )
    remedy = "Put `## Capture — SKILL — YYYY-MM-DD` above it."
    return [
        Fault(number, "this is under no capture heading, and is not read", remedy, is_warning=True) for number in keyed
    ][:1]


def _read_block(document: Document, heading: Line, lines: list[Line], faults: list[Fault]) -> Capture:
    skill, when = _skill_and_time(heading.text, document)
    values: dict[str, Any] = {}
    items: list[Item] = []
    for entry in entries_of(lines):
        key = key_in(entry[0].text)
        if key not in TOP_KEYS:
            if close := nearest(key, TOP_KEYS, cutoff=0.8):
                cause = f"`{key}` is not a key of a capture, and is ignored"
                faults.append(Fault(entry[0].number, cause, f"Did you mean `{close}`?", is_warning=True))
            continue
        try:
            values[key] = read_entry(entry, _VOCABULARY)[1]
        except Unreadable as error:
            faults.append(error.fault)
            continue
        for result in _items(key, values[key], entry[0].number):
            if isinstance(result, Fault):
                faults.append(result)
            else:
                items.append(result)
    return Capture(
        skill=skill,
        when=when,
        items=tuple(items),
        trigger=values.get("trigger", ""),
        agent=values.get("agent") or document.header.text("agent"),
        said_by=values.get("said_by", ""),
        entities=tuple(name for name in _listed(values.get("entities", [])) if isinstance(name, str)),
        source_derived=values.get("source_derived", "").lower() in ("true", "yes") or has_marked_header(document),
        source=", ".join(_sources(values) or sources_in_header(document)),
        path=document.path,
        line=heading.number,
    )


def _sources(values: dict[str, Any]) -> list[str]:
    given = [values.get("source", ""), *_listed(values.get("sources", []))]
    return [source for source in given if isinstance(source, str) and not _NOTHING.fullmatch(source)]


def _skill_and_time(heading: str, document: Document) -> tuple[str, dt.datetime | None]:
    found = HEADING.match(heading)
    title = found[2] if found else ""
    stamp = find_date(title)
    skill = (title[: stamp.start()] if stamp else title).strip(" \t—–-:|(),")
    day = parse_date(stamp[1]) if stamp else date_in(document.path) or document.header.date("date")
    if day is None:
        return skill, None
    try:
        time = dt.time.fromisoformat(
            stamp[0][len(stamp[1]) + 1 :].replace(" ", "").replace("UTC", "Z") if stamp else ""
        )
    except ValueError:
        time = dt.time()
    return skill, dt.datetime.combine(day, time)


def _items(key: str, value: Any, line: int) -> Iterator[Item | Fault]:
    if key == "summary" and not _NOTHING.fullmatch(value):
        yield Summary(text=value)
    elif key == "loops":
        yield from _loops(value, line)
    elif key in _LISTS:
        for entry in _listed(value):
            yield from (_item(*_LISTS[key], part, line) for part in _by_entity(entry))


def _by_entity(entry: Any) -> list[Any]:
    """An item about several entities is one item for each."""
    entity = entry.values.get("entity") if isinstance(entry, LooseMapping) else None
    if not isinstance(entity, str) or len(names := names_in(entity)) < 2:
        return [entry]
    return [LooseMapping(entry.line, entry.values | {"entity": name}) for name in names]


def _loops(value: Any, line: int) -> Iterator[Item | Fault]:
    for group in _listed(value):
        is_grouped = isinstance(group, LooseMapping) and bool({"opened", "closed"} & set(group.values))
        for state, entries in (group.values if is_grouped else {"opened": [group]}).items():
            if state in ("opened", "closed"):
                for entry in _listed(entries):
                    yield _item(Loop, "what", entry, line, is_closed=state == "closed")


def _listed(value: Any) -> list[Any]:
    entries = value if isinstance(value, list) else [value]
    return [entry for entry in entries if not (isinstance(entry, str) and _NOTHING.fullmatch(entry))]


def _item(model: type[Item], text_key: str, entry: Any, line: int, **extra: object) -> Item | Fault:
    if isinstance(entry, Fault):
        return entry
    if isinstance(entry, LooseMapping):
        values, line = entry.values, entry.line
        if model in (Loop, Commitment) and is_finished(str(values.get("status", ""))):
            model, extra = Loop, {"is_closed": True}  # which closes a row of any table
    elif model is CapturedFact and isinstance(entry, str) and (fact := parse_fact(f"- {entry}")):
        values = {"claim": fact.text, "key": fact.key, "origin": fact.origin, "source": fact.source}
        values |= {"confidence": fact.stated_confidence, "source_derived": fact.source_derived}
    else:
        values = {text_key: entry}
    try:
        return model.model_validate({**values, **extra})
    except ValidationError as error:
        return fault_from(describe(error), line)


def describe(error: ValidationError) -> str:
    """The first problem, as a cause and a remedy."""
    detail = error.errors()[0]
    name = detail["loc"][0] if detail["loc"] else "item"
    if detail["type"] == "value_error":
        return detail["msg"].removeprefix("Value error, ")
    if detail["type"] in ("missing", "string_too_short", "too_short"):
        return f"this item has no `{name}`. Give it one, or remove the item."
    return (
        f"`{name}` cannot be read. Write it as {'true or false' if 'bool' in detail['type'] else 'one line of text'}."
    )
