"""The YAML-like text that agents type in captures.

A YAML parser loses text here: it cuts `See PR #12` at the `#`, splits `{claim: a, b}` at the comma, and refuses
`delta: Charts: no SVG`. This reader knows which keys hold collections, and reads every other value as text.
"""

import re
from collections.abc import Callable
from typing import Any

from memtend.memory.captures.loose_flow import Flow
from memtend.memory.captures.loose_values import (
    BLANK,
    KEY,
    MAX_DEPTH,
    Line,
    LooseMapping,
    Vocabulary,
    folded,
    key_in,
    text_value,
    too_deep,
)
from memtend.memory.faults import Unreadable

_DASH = re.compile(r"[-*+](?:[ \t]+|$)")


def read_entry(lines: list[Line], vocabulary: Vocabulary, depth: int = 0) -> tuple[str, Any]:
    """A `key: value` line and the lines below it. Raises Unreadable."""
    first = lines[0]
    found = KEY.match(first.text)
    assert found, "the caller split the lines at keys"
    key, rest = folded(found[1]), first.text[found.end() :]
    if key not in vocabulary.collections:
        return key, text_value(key, [rest, *(line.text for line in lines[1:])], vocabulary)
    below = [line for line in lines[1:] if not BLANK.fullmatch(line.text)]
    if BLANK.fullmatch(rest):
        return key, _read_block(below, vocabulary, depth + 1)
    return key, Flow([Line(first.number, 0, rest), *below], vocabulary).whole()


def _read_block(lines: list[Line], vocabulary: Vocabulary, depth: int) -> Any:
    if not lines:
        return []
    if depth > MAX_DEPTH:
        raise too_deep(lines[0].number)
    first = lines[0]
    if _DASH.match(first.text):
        items = _split(lines, lambda line: line.indent <= first.indent and bool(_DASH.match(line.text)))
        return [_read_item(item, vocabulary, depth) for item in items]
    if key_in(first.text):
        return _read_record(lines, vocabulary, depth)
    return Flow(lines, vocabulary).whole()


def _read_item(lines: list[Line], vocabulary: Vocabulary, depth: int) -> Any:
    """One unreadable item comes back as its Fault, so that its neighbours are still read."""
    first = lines[0]
    text = _DASH.sub("", first.text, count=1)
    lines = [Line(first.number, first.indent + len(first.text) - len(text), text), *lines[1:]] if text else lines[1:]
    try:
        if lines and lines[0].text.startswith("{"):
            return Flow(lines, vocabulary).whole()
        keys = [key_in(line.text) for line in lines]
        if lines and keys[0] and any(map(vocabulary.knows, keys)):
            return _read_record(lines, vocabulary, depth)
    except Unreadable as error:
        return error.fault
    return text_value("", [line.text for line in lines], vocabulary)


def _read_record(lines: list[Line], vocabulary: Vocabulary, depth: int) -> LooseMapping:
    # Tabs leave no way to line keys up under the first, so the second key sets the indent if it is a known one.
    indent = lines[0].indent
    if (
        len(lines) > 1
        and vocabulary.knows(key_in(lines[1].text))
        and key_in(lines[0].text) not in vocabulary.collections
    ):
        indent = max(indent, lines[1].indent) if not re.search(r"[|>][-+]?$", lines[0].text) else indent
    entries = _split(lines, lambda line: line.indent <= indent and bool(key_in(line.text)))
    return LooseMapping(lines[0].number, dict(read_entry(entry, vocabulary, depth) for entry in entries))


def _split(lines: list[Line], starts: Callable[[Line], bool]) -> list[list[Line]]:
    groups: list[list[Line]] = []
    for line in lines:
        if not groups or starts(line):
            groups.append([])
        groups[-1].append(line)
    return groups
