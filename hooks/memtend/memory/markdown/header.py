"""Front matter, read as text and never written back whole."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from memtend.memory.faults import Fault, Unreadable
from memtend.memory.markdown.header_span import FIELD, header_span
from memtend.text.dates import date_in
from memtend.text.lines import unquote
from memtend.text.links import WIKILINK, wikilinks_in

_NEEDS_QUOTES = re.compile(r"""^([ \t]*[\w-]+:[ \t]+)(?![\["'{|>&#])(?=[*@`%!]|.*:(?: |$))(.+)$""", re.MULTILINE)
_PARTLY_QUOTED = re.compile(r"""^([ \t]*[\w-]+:[ \t]+)((?:"[^"\\\n]*+"|'[^'\n]*+')[ \t]*+[^\s#].*)$""", re.MULTILINE)
_BARE_LINKS = re.compile(rf"^([ \t]*[\w-]+:[ \t]+)((?:{WIKILINK}(?:[, ]+(?=\[))?){{2,}})[ \t]*$", re.MULTILINE)
_HASHTAGS = re.compile(r"^([ \t]*[\w-]+:[ \t]+)\[((?:[ ,]*+#?[\w/-]++)++) *\]", re.MULTILINE)
_PLACEHOLDER = re.compile(r"^([ \t]*[\w-]+:[ \t]+)\{\{.*\}\}", re.MULTILINE)
_PLAIN_VALUE = re.compile(r"[^\W_][\w .@/()'+&-]*(?<! )")
_FLAT_FIELD = re.compile(r"([A-Za-z][A-Za-z0-9_-]{0,60}): ([A-Za-z0-9][A-Za-z0-9_ ./-]{0,200}(?<! ))")
_UNSET = ("", "~", "null", "yyyy-mm-dd")


@dataclass(frozen=True, slots=True)
class Header:
    """Keys are in lower case. When the YAML is broken, `fields` holds the lines that can be read alone."""

    fields: Mapping[str, Any] = field(default_factory=dict)
    lines: Mapping[str, int] = field(default_factory=dict)  # the line of each top-level key, from 1
    fault: Fault | None = None

    def text(self, key: str) -> str:
        """A single value; empty when unset."""
        value = self.fields.get(key)
        return unquote(value.strip()) if isinstance(value, str) and value.strip().lower() not in _UNSET else ""

    def texts(self, key: str) -> list[str]:
        """A list, or a single value as a list of one."""
        return [unquote(text) for text in _flatten(self.fields.get(key, "")) if text.lower() not in _UNSET]

    def date(self, key: str) -> date | None:
        return date_in(self.text(key))

    def is_true(self, key: str) -> bool:
        return self.text(key).lower() in ("true", "yes", "on")


def read_header(lines: list[str]) -> Header:
    span = header_span(lines)
    if span is None:
        return Header()
    opening, closing = span
    if closing < 0:
        return Header(fault=Fault(opening + 1, "the header is never closed", "End it with a line of `---`."))
    block = lines[opening + 1 : closing]
    found = [(number, match) for number, line in enumerate(block, opening + 2) if (match := FIELD.match(line))]
    numbers = {match[1].lower(): number for number, match in found}
    try:
        return Header(_load("\n".join(block), opening + 2), numbers)
    except Unreadable as error:
        alone = {match[1].lower(): (match[2] or "").split(" #")[0] for _, match in found}
        return Header({} if error.fault.is_limit else alone, numbers, error.fault)


def yaml_value(text: str) -> str:
    return text if _PLAIN_VALUE.fullmatch(text) else json.dumps(text, ensure_ascii=False)


def with_value(line: str, value: str) -> str:
    """A `key: value` line with another value. Its spacing, quotes and comment stay."""
    parts = re.match(r"""([^:]*:(?:(?=[ \t]+#)|[ \t]*))("[^"]*"|'[^']*'|[^#]*?|.*?)((?:[ \t]+#.*)?[ \t]*)$""", line)
    assert parts, "the caller found a key on this line"
    head, old, tail = parts.groups()
    quote = old[:1] if old[:1] in ('"', "'") and not re.search(r"""["'\\]""", value) else ""
    return f"{head if old else head.rstrip() + ' '}{quote + value + quote if quote else yaml_value(value)}{tail}"


def _load(text: str, first_line: int) -> dict[str, Any]:
    flat = [_FLAT_FIELD.fullmatch(line) for line in text.split("\n")]
    if all(flat):  # most headers; the YAML loader would take ten times as long to say the same
        return {found[1].lower(): found[2] for found in flat if found}
    from memtend.memory.markdown.yaml_text import load_yaml

    try:
        loaded = load_yaml(text, first_line)
    except Unreadable as error:
        repaired = _quote_what_agents_leave_bare(text)
        if error.fault.is_limit or repaired == text:
            raise
        loaded = load_yaml(repaired, first_line)
    if loaded and not isinstance(loaded, dict):
        raise Unreadable(Fault(first_line, "the header is not a list of fields", "Write one `key: value` a line."))
    return {key.lower(): value for key, value in (loaded or {}).items()}


def _quote_what_agents_leave_bare(text: str) -> str:
    text = _PLACEHOLDER.sub(r"\1", text)
    text = _BARE_LINKS.sub(lambda found: found[1] + json.dumps(wikilinks_in(found[2])), text)
    text = _HASHTAGS.sub(lambda found: found[1] + json.dumps(re.split(r" *, *", found[2].strip())), text)
    for pattern in (_PARTLY_QUOTED, _NEEDS_QUOTES):
        text = pattern.sub(lambda found: found[1] + json.dumps(found[2].rstrip(), ensure_ascii=False), text)
    return text


def _flatten(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value.strip()
    elif isinstance(value, list):
        for item in value:
            yield from _flatten(item)
