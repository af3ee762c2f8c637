"""Merging a server entry into TOML or YAML settings, and files that are ours alone."""

import json
from collections.abc import Collection, Sequence
from typing import Any

import tomlkit
import yaml
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from memtend.agents.settings import SettingsEntry, UnreadableSettingsError


class TomlSettings:
    """Entries are tables two keys deep, as in `[mcp_servers.memtend]`."""

    def load(self, text: str) -> Any:
        return _toml(text).unwrap()

    def add(self, text: str, entries: Sequence[SettingsEntry]) -> str:
        for entry in entries:
            text = _add_table(text, entry)
        return text

    def remove(self, text: str, entries: Sequence[SettingsEntry], keep: Collection[str]) -> str:
        for entry in entries:
            text = _remove_table(text, entry)
        return text


class YamlSettings:
    """Entries are mappings two keys deep, each written on one line."""

    def load(self, text: str) -> Any:
        root = _yaml(text)
        return {key.value: {} for key, _ in root.value} if root else {}

    def add(self, text: str, entries: Sequence[SettingsEntry]) -> str:
        for entry in entries:
            text = _add_mapping(_remove_mapping(text, entry, keep=entry.keys[:1]), entry)
        return text

    def remove(self, text: str, entries: Sequence[SettingsEntry], keep: Collection[str]) -> str:
        for entry in entries:
            text = _remove_mapping(text, entry, keep)
        return text


class OwnFile:
    """A file that bears memtend's name; each entry is one line of it."""

    def load(self, text: str) -> Any:
        return text.strip()

    def add(self, text: str, entries: Sequence[SettingsEntry]) -> str:
        missing = [entry.value for entry in entries if entry.value not in text.splitlines()]
        return _append(text, missing) if missing else text

    def remove(self, text: str, entries: Sequence[SettingsEntry], keep: Collection[str]) -> str:
        ours = {entry.value for entry in entries}
        return "".join(line for line in text.splitlines(True) if line.rstrip("\r\n") not in ours)


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _append(text: str, lines: Sequence[str]) -> str:
    """Adds lines at the end. A file without a final line end still has none afterwards."""
    newline = _newline(text)
    if text and not text.endswith("\n"):
        return text + newline + newline.join(lines)
    return text + newline.join(lines) + newline


def _toml(text: str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(text)
    except TOMLKitError as error:
        line = getattr(error, "line", None)
        raise UnreadableSettingsError(f"not valid TOML: {error}", line) from error


def _add_table(text: str, entry: SettingsEntry) -> str:
    document = _toml(text)
    section, name = entry.keys
    servers = document.get(section)
    if servers is not None and not isinstance(servers, dict):
        raise UnreadableSettingsError(f'"{section}" is not a table')
    if servers is not None and isinstance(servers.get(name), dict):
        servers[name].update(entry.value)
        return document.as_string()
    if isinstance(servers, InlineTable):
        servers[name] = entry.value
        return document.as_string()
    table = tomlkit.dumps({section: {name: entry.value}}).splitlines()
    return _append(text, ["", *table] if text else table)


def _remove_table(text: str, entry: SettingsEntry) -> str:
    document = _toml(text)
    section, name = entry.keys
    servers = document.get(section)
    if not isinstance(servers, dict) or name not in servers:
        return text
    del servers[name]
    rest = document.as_string()
    if not text.startswith(rest):
        return rest
    # The table was last: the blank line above it goes too, and the file ends as it did.
    rest = rest.removesuffix(_newline(text)) if rest.endswith(_newline(text) * 2) else rest
    return rest if text.endswith("\n") else rest.removesuffix(_newline(text))


def _yaml(text: str) -> yaml.MappingNode | None:
    try:
        root = yaml.compose(text, Loader=yaml.SafeLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"not valid YAML: {getattr(error, 'problem', 'unreadable text')}"
        raise UnreadableSettingsError(cause, mark.line + 1 if mark else None) from error
    if root is not None and (not isinstance(root, yaml.MappingNode) or root.flow_style):
        raise UnreadableSettingsError("the settings are not a block of `key: value` lines", 1)
    return root


def _member(mapping: yaml.Node | None, name: str) -> tuple[yaml.Node, yaml.Node] | None:
    members = mapping.value if isinstance(mapping, yaml.MappingNode) else ()
    return next(((key, value) for key, value in members if key.value == name), None)


def _add_mapping(text: str, entry: SettingsEntry) -> str:
    section, name = entry.keys
    member = f"{name}: {json.dumps(entry.value, ensure_ascii=False)}"
    found = _member(_yaml(text), section)
    if found is None:
        return _append(text, [f"{section}:", f"  {member}"])
    key, servers = found
    start, end = servers.start_mark.index, servers.end_mark.index
    if isinstance(servers, yaml.MappingNode) and servers.flow_style:
        comma = ", " if servers.value else ""
        return text[: start + 1] + member + comma + text[start + 1 :]
    if isinstance(servers, yaml.MappingNode):
        indent = " " * servers.value[0][0].start_mark.column
    elif servers.tag.endswith(":null"):
        indent, text = "  ", text[:start].rstrip(" ") + text[end:]
    else:
        raise UnreadableSettingsError(f'"{section}" is not a mapping', key.start_mark.line + 1)
    below = text.find("\n", key.end_mark.index) + 1 or len(text)
    return _append(text[:below], [indent + member]) + text[below:]


def _remove_mapping(text: str, entry: SettingsEntry, keep: Collection[str]) -> str:
    section, name = entry.keys
    found = _member(_yaml(text), section)
    ours = _member(found[1], name) if found else None
    if found is None or ours is None:
        return text
    key, servers = found
    start, end = ours[0].start_mark.index, _end_of(ours[1])
    if getattr(servers, "flow_style", False):
        return text[:start] + text[end:].removeprefix(",").lstrip(" ")
    if len(servers.value) == 1 and section not in keep:
        start = key.start_mark.index
    above, below = text[: text.rfind("\n", 0, start) + 1], text.find("\n", end) + 1
    return above + text[below:] if below else above.removesuffix(_newline(text))


def _end_of(node: yaml.Node) -> int:
    """Where a value's own text ends; a block's end mark runs on over the comments below it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        node = last[1] if isinstance(node, yaml.MappingNode) else last
    return int(node.end_mark.index)
