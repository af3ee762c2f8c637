"""Edits of a person's YAML file that keep its comments and its layout."""

import re
import textwrap
from dataclasses import dataclass

import yaml


class NotEditable(Exception):
    """The place is written in a style that a line cannot be added to."""


@dataclass(frozen=True, slots=True)
class YamlText:
    """A place is the keys that lead to it, with a number for an item of a list."""

    text: str

    def has(self, *place: str | int) -> bool:
        return self._node(place) is not None

    def value(self, *place: str | int) -> str:
        """Empty unless there is plain text."""
        node = self._node(place)
        return str(node.value) if isinstance(node, yaml.ScalarNode) else ""

    def with_entry(self, place: tuple[str | int, ...], entry: str, after: str = "") -> "YamlText":
        """The mapping with these lines after one of its keys, or else at its end."""
        mapping = self._node(place)
        if not isinstance(mapping, yaml.MappingNode) or mapping.flow_style:
            raise NotEditable
        key, value = next((pair for pair in mapping.value if pair[0].value == after), mapping.value[-1])
        text = self.text if self.text.endswith("\n") else f"{self.text}\n"
        last_character = len(text[: max(_end_of(value), key.end_mark.index)].rstrip())
        end = text.index("\n", last_character) + 1
        return _checked(text[:end] + textwrap.indent(f"{entry}\n", " " * key.start_mark.column) + text[end:])

    def with_replaced(self, place: tuple[str | int, ...], pattern: str, replacement: str) -> "YamlText":
        """The first match in the value, as it is written there."""
        node = self._node(place)
        if node is None:
            raise NotEditable
        start, end = node.start_mark.index, node.end_mark.index
        written, count = re.subn(pattern, replacement, self.text[start:end], count=1)
        if not count:
            raise NotEditable
        return _checked(self.text[:start] + written + self.text[end:])

    def _node(self, place: tuple[str | int, ...]) -> yaml.Node | None:
        node: yaml.Node | None = yaml.compose(self.text, yaml.BaseLoader)
        for step in place:
            if isinstance(node, yaml.MappingNode):
                node = next((value for key, value in node.value if key.value == step), None)
            elif isinstance(node, yaml.SequenceNode):
                node = next((item for index, item in enumerate(node.value) if index == step), None)
            else:
                return None
        return node


def _end_of(node: yaml.Node) -> int:
    """A block's own end lies past the comments that follow it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        return _end_of(node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1])
    return int(node.end_mark.index)


def _checked(text: str) -> YamlText:
    try:
        yaml.compose(text, yaml.BaseLoader)
    except yaml.YAMLError:
        raise NotEditable from None
    return YamlText(text)
