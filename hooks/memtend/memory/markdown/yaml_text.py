"""YAML read as text (`3.10` and `no` stay what was typed), within limits that keep a hostile file cheap."""

import re
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler

from memtend.memory.faults import Fault, Unreadable

MAX_DEPTH = 32
MAX_ALIASED_VALUES = 1000
MAX_YAML_CHARS = 500_000

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_LEADING_TABS = re.compile(r"^[ \t]*\t[ \t]*", re.MULTILINE)
_KEY_AND_TAB = re.compile(r"^([ \t]*(?:- )?[\w-]+:|[ \t]*-)\t+", re.MULTILINE)


def load_yaml(text: str, first_line: int = 1) -> Any:
    """Strings, lists and dicts. Raises Unreadable with the line, counted from `first_line`."""
    if len(text) > MAX_YAML_CHARS:
        raise _past_limit(first_line, f"is longer than {MAX_YAML_CHARS:,} characters")
    if "\t" in text:
        text = _KEY_AND_TAB.sub(r"\1 ", _LEADING_TABS.sub(lambda tabs: tabs[0].expandtabs(4), text))
    try:
        if "*" in text or sum(map(text.count, "[{-:?")) > MAX_DEPTH:
            _check_shape(text, first_line)
        return YAMLHandler().load(text, Loader=_LOADER)
    except (yaml.YAMLError, UnicodeError) as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "it holds a character that YAML does not allow"
        remedy = "Close each bracket and quote, and put quotes around a value that holds punctuation."
        raise Unreadable(Fault(first_line + (mark.line if mark else 0), f"not valid YAML: {problem}", remedy)) from None


def _check_shape(text: str, first_line: int) -> None:
    """Walk the events, which costs no recursion and expands no alias."""
    sizes: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    values = aliased = 0
    for event in yaml.parse(text, Loader=_LOADER):
        if isinstance(event, yaml.AliasEvent):
            size = sizes.get(event.anchor, 1)
            values, aliased = values + size, aliased + size
        elif isinstance(event, yaml.ScalarEvent):
            values += 1
        elif isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before = open_collections.pop()
            sizes[anchor] = values - values_before
        line = first_line + (event.start_mark.line if event.start_mark else 0)
        if len(open_collections) > MAX_DEPTH:
            raise _past_limit(line, f"is nested more than {MAX_DEPTH} deep")
        if aliased > MAX_ALIASED_VALUES:
            limit = f"expands through aliases to more than {MAX_ALIASED_VALUES:,} values"
            raise _past_limit(line, limit)


def _past_limit(line: int, what: str) -> Unreadable:
    return Unreadable(Fault(line, f"the YAML {what}", "Write the values out flat, or move them below.", is_limit=True))
