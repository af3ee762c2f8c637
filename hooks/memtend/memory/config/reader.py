"""Reads config.md, which other tools share: only our sections are parsed, and only our keys in them."""

import dataclasses
import re
import textwrap
import typing
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.config.endpoints import endpoint_problems
from memtend.memory.config.mark import SCHEMA, newer_schema
from memtend.memory.config.plain import plain_config
from memtend.memory.config.settings import Config
from memtend.memory.document import Document
from memtend.memory.faults import Fault, Unreadable
from memtend.text.lines import unquote
from memtend.text.spelling import did_you_mean, nearest

_KEY = re.compile(r"([ \t]*)([\w.-]+)[ \t]*:")
_STATED = re.compile(r"\s*+(?:[-*+|] )?[*`]*+(?:\w+\.)?(\w+_\w+)[*`]*+ ?[:=|][*` ]*+\w+[*` |]*+(?:#.*)?$")
_UNSET = ("", "~", "null")
_SHARED_SECTIONS = ("autonomy", "write_back")  # other tools write these too, and not always in a `yaml` block
_CLOSE = 0.75  # a key less like ours than this belongs to another tool

Lines = list[tuple[int, str]]


def require_config(document: Document | None, prefix: str = "") -> Config:
    config, faults = read_config(document)
    for fault in faults:
        if not fault.is_warning:
            raise MemtendError(fault.cause, fault.remedy, path=prefix + layout.CONFIG, line=fault.line)
    return config


def read_config(document: Document | None) -> tuple[Config, tuple[Fault, ...]]:
    """The settings, which are the defaults when a fault is an error."""
    return _read(document.raw) if document else (Config(), ())


@lru_cache(maxsize=8)
def _read(raw: bytes) -> tuple[Config, tuple[Fault, ...]]:
    document = Document(layout.CONFIG, raw)
    faults = list(_file_faults(document))
    settings: dict[str, Any] = {}
    lines: Lines = []
    for block in _yaml_blocks(document):
        lines += block
        for name, section in _sections(block):
            _merge(settings, _read_section(name, section, faults))
    faults += _misplaced(document, lines)
    settings = _known(settings, Config, (), lines, faults)
    config = _validated(settings, lines, faults)
    for name, endpoint in config.llm.endpoints.items():
        for key, cause, remedy in endpoint_problems(endpoint):
            place = ("llm", "endpoints", name, key)
            faults.append(Fault(_line_of(place, lines), f"`{'.'.join(place)}` {cause}", remedy))
    return (config if all(fault.is_warning for fault in faults) else Config()), tuple(faults)


def _file_faults(document: Document) -> Iterator[Fault]:
    if document.is_too_large or document.conflict_line or document.header.fault:
        assert document.obstacle
        yield document.obstacle
    schema, line = document.header.text("schema") or str(SCHEMA), document.header.lines.get("schema", 1)
    if not re.fullmatch(r"[0-9]{1,9}(\.0)?", schema):
        yield Fault(line, f'schema "{schema[:20]}" is not a number', f"Write `schema: {SCHEMA}`.")
    elif float(schema) > SCHEMA:
        yield Fault(line, newer_schema(schema), "Upgrade memtend.", is_limit=True)


def _yaml_blocks(document: Document) -> Iterator[Lines]:
    """The header comes first, so that a block below it has the last word."""
    header = list(enumerate(document.lines[: max(document.body_start - 1, 0)], 1))
    for name, section in _sections(header):
        if name.partition(".")[0] in _SHARED_SECTIONS and (
            "." in name or isinstance(document.header.fields.get(name), dict)
        ):
            yield section
    for fence in document.outline.fences:
        if fence.language in ("yaml", "yml"):
            text = textwrap.dedent("\n".join(document.lines[fence.start : fence.stop]))
            yield list(enumerate(text.split("\n"), fence.start + 1))


def _misplaced(document: Document, read: Lines) -> Iterator[Fault]:
    """A setting in the prose, or without its section, would silently leave the default in force."""
    homes = {key: name for name in _SHARED_SECTIONS for key in _fields(_fields(Config)[name])}
    nested = {number for number, line in read if line[:1] in " \t" or "." in line.partition(":")[0]}
    fenced = document.outline.fenced_lines()
    for index, line in enumerate(document.lines):
        found = _STATED.match(line)
        is_shown = index in fenced or index < document.body_start or document.outline.visible[index].strip()
        if found and found[1] in homes and is_shown and index + 1 not in nested:
            remedy = f"Put it under `{homes[found[1]]}:` in a fenced `yaml` block."
            yield Fault(index + 1, f"`{found[1]}` is not read here", remedy, is_warning=True)


def _sections(lines: Lines) -> Iterator[tuple[str, Lines]]:
    """Each key at the outermost indent, with its lines."""
    keys = [(index, found) for index, (_, line) in enumerate(lines) if (found := _KEY.match(line))]
    starts = [(index, found[2]) for index, found in keys if found[1] == keys[0][1][1]]
    stops = [*(index for index, _ in starts[1:]), len(lines)]
    return ((_folded(name), lines[start:stop]) for (start, name), stop in zip(starts, stops, strict=False))


def _read_section(name: str, lines: Lines, faults: list[Fault]) -> dict[str, Any]:
    from memtend.memory.markdown.yaml_text import load_yaml

    name, *below = name.split(".")  # `write_back.decay_weeks: 6` is that key in its section
    kind = _fields(Config).get(name)
    if kind is None:
        return {name: "another tool's"}
    if dataclasses.is_dataclass(kind) and not below and not lines[0][1].partition(":")[2].split("#")[0].strip():
        # Another tool's keys inside our section need not parse, so only their names are kept.
        foreign = [part for key, part in _sections(lines[1:]) if key not in _fields(kind)]
        blanked = {number: "" for part in foreign for number, _ in part}
        blanked |= {part[0][0]: part[0][1].partition(":")[0] + ": x" for part in foreign}
        lines = [(number, blanked.get(number, line)) for number, line in lines]
    try:
        loaded = load_yaml("\n".join(line for _, line in lines), lines[0][0])
    except Unreadable as error:
        faults.append(error.fault)
        return {}
    if not isinstance(loaded, dict):
        return {}
    value = next(iter(loaded.values()))
    for key in reversed(below):
        value = {key: value}
    return {name: value}


def _merge(into: dict[str, Any], more: dict[str, Any]) -> None:
    for key, value in more.items():
        if isinstance(value, dict) and isinstance(into.get(key), dict):
            _merge(into[key], value)
        else:
            into[key] = value


def _known(value: Any, kind: Any, place: tuple[str, ...], lines: Lines, faults: list[Fault]) -> Any:
    """The value without blanks and unknown keys, in the spelling that validation expects."""
    origin = typing.get_origin(kind)
    if isinstance(value, str):
        text = unquote(value.strip())
        if origin is tuple:
            return [_known(word, typing.get_args(kind)[0], place, lines, faults) for word in text.split(",")]
        return text.lower() if origin is typing.Literal else text
    if not isinstance(value, dict) or not (origin is dict or dataclasses.is_dataclass(kind)):
        return value
    kept = {}
    for key, item in value.items():
        name = key if origin is dict else _folded(key)
        item_kind = typing.get_args(kind)[1] if origin is dict else _fields(kind).get(name)
        if item_kind is None:
            if close := nearest(name, _fields(kind), _CLOSE):
                cause = f"`{'.'.join((*place, key))}` is not a setting, and is ignored"
                faults.append(Fault(_line_of((*place, key), lines), cause, f"Did you mean `{close}`?", is_warning=True))
        elif not (isinstance(item, str) and item.lower() in _UNSET):
            kept[name] = _known(item, item_kind, (*place, name), lines, faults)
    return kept


def _validated(settings: dict[str, Any], lines: Lines, faults: list[Fault]) -> Config:
    zone = settings.get("timezone")
    if isinstance(zone, str) and (problem := _zone_problem(zone)):
        faults.append(Fault(_line_of(("timezone",), lines), *problem))
    if plain := plain_config(settings):
        return plain
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(Config).validate_python(settings)
    except ValidationError as error:
        for detail in error.errors():
            place = tuple(str(part) for part in detail["loc"])
            choices = re.findall(r"'(\w+)'", str(detail.get("ctx", {}).get("expected", "")))
            hint = did_you_mean(str(detail["input"]), choices)
            advice = f"{detail['msg'].replace('Input', 'It')}."
            if detail["type"] == "dataclass_type":
                advice = "It should hold `key: value` settings."
            cause = f'cannot be "{str(detail["input"])[:40]}"'
            faults.append(Fault(_line_of(place, lines), f"`{'.'.join(place)}` {cause}", hint + advice))
        return Config()


def _zone_problem(name: str) -> tuple[str, str] | None:
    import zoneinfo

    try:
        zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        names = {known.lower(): known for known in zoneinfo.available_timezones()}
        close = nearest(name, names)
        hint = f"Did you mean `{names[close]}`? " if close else ""
        return f'`timezone` cannot be "{name[:40]}"', f"{hint}Use a name such as Europe/Berlin, or null."
    return None


def _line_of(place: tuple[str, ...], lines: Lines) -> int:
    """The line of the deepest key of `place` that can be found, each below the one before."""
    index = 0
    for key in place:
        pattern = re.compile(rf"(?<![\w-]){re.escape(key)}\W?\s*:", re.IGNORECASE)
        index = next((at for at in range(index, len(lines)) if pattern.search(lines[at][1])), index)
    return lines[index][0] if lines else 1


def _fields(kind: Any) -> dict[str, Any]:
    return {field.name: field.type for field in dataclasses.fields(kind)}


def _folded(key: str) -> str:
    return key.lower().lstrip("#").replace("-", "_")
