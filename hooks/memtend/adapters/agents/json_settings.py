"""Merging entries into JSON settings, and taking them out again."""

import json
import re
from collections.abc import Collection, Sequence
from typing import Any

from memtend.adapters.agents import jsonc
from memtend.agents.settings import EntryPosition, SettingsEntry, UnreadableSettingsError, dotted

_OUR_HOOK = re.compile(r"memtend(?:\.exe)?[\"']? hook (?:start|prompt|end|shell)\b")


class JsonSettings:
    def load(self, text: str) -> Any:
        return _root(text).value if text.strip() else {}

    def add(self, text: str, entries: Sequence[SettingsEntry]) -> str:
        text = text if text.strip() else "{}\n"
        for entry in entries:
            text = _add(text, entry)
        return text

    def remove(self, text: str, entries: Sequence[SettingsEntry], keep: Collection[str]) -> str:
        if not text.strip():
            return text
        for entry in reversed(entries):
            if entry.place is EntryPosition.DEFAULT and len(_root(text).children) > 1:
                continue
            if entry.place is EntryPosition.LIST_ITEM:
                text = _remove_items(text, entry)
            elif entry.place is EntryPosition.VALUE or dotted(entry.keys) not in keep:
                text = _remove_member(text, entry.keys)
            text = _prune(text, entry.keys, keep)
        return text


def _root(text: str) -> jsonc.Node:
    try:
        root = jsonc.parse(text)
    except json.JSONDecodeError as error:
        raise UnreadableSettingsError(f"not valid JSON: {error.msg}", error.lineno) from error
    except RecursionError as error:
        raise UnreadableSettingsError("nested too deeply to read") from error
    if not isinstance(root.value, dict):
        raise UnreadableSettingsError("the settings are not a JSON object", 1)
    return root


def _descend(text: str, keys: Sequence[str]) -> list[jsonc.Node]:
    """The root, then the nodes along `keys` for as far as they exist."""
    nodes = [_root(text)]
    for key in keys:
        child = nodes[-1].member(key)
        if child is None:
            break
        nodes.append(child)
    return nodes


def _add(text: str, entry: SettingsEntry) -> str:
    nodes = _descend(text, entry.keys)
    deepest, missing = nodes[-1], entry.keys[len(nodes) - 1 :]
    if missing:
        _require(text, deepest, dict, "an object")
        value = [entry.value] if entry.place is EntryPosition.LIST_ITEM else entry.value
        for key in reversed(missing[1:]):
            value = {key: value}
        return jsonc.append(text, deepest, missing[0], value)
    if entry.place is EntryPosition.LIST_ITEM:
        _require(text, deepest, list, "a list")
        if entry.value in deepest.value:
            return text
        text = _remove_items(text, entry)
        return jsonc.append(text, _descend(text, entry.keys)[-1], None, entry.value)
    if entry.place is EntryPosition.DEFAULT or not isinstance(deepest.value, dict):
        return text
    return _update_members(text, entry, deepest.value)


def _update_members(text: str, entry: SettingsEntry, current: dict[str, Any]) -> str:
    """Refreshes our own keys; those that the person added, such as `env`, stay."""
    updated = current | entry.value
    if updated == current:
        return text
    return _add(_remove_member(text, entry.keys), SettingsEntry(entry.keys, updated))


def _require(text: str, node: jsonc.Node, kind: type, name: str) -> None:
    if not isinstance(node.value, kind):
        line = text.count("\n", 0, node.lead) + 1
        raise UnreadableSettingsError(f'"{node.key}" is not {name}', line)


def _remove_member(text: str, keys: Sequence[str]) -> str:
    nodes = _descend(text, keys)
    return jsonc.remove(text, nodes[-2], nodes[-1]) if len(nodes) > len(keys) else text


def _remove_items(text: str, entry: SettingsEntry) -> str:
    while len(nodes := _descend(text, entry.keys)) > len(entry.keys):
        found = _find_ours(nodes[-1], entry)
        if found is None:
            break
        text = jsonc.remove(text, *found)
    return text


def _find_ours(items: jsonc.Node, entry: SettingsEntry) -> tuple[jsonc.Node, jsonc.Node] | None:
    """Our next item and its list. In a group that also holds the person's hooks, only ours."""
    for item in items.children:
        if item.value == entry.value or _is_our_hook(item):
            return items, item
        group = item.member("hooks")
        ours = next(filter(_is_our_hook, group.children), None) if group else None
        if group and ours:
            return (items, item) if len(group.children) == 1 else (group, ours)
    return None


def _is_our_hook(node: jsonc.Node) -> bool:
    command = node.member("command")
    return command is not None and bool(_OUR_HOOK.search(str(command.value)))


def _prune(text: str, keys: Sequence[str], keep: Collection[str]) -> str:
    for depth in range(len(keys), 0, -1):
        nodes = _descend(text, keys[:depth])
        if len(nodes) > depth and nodes[-1].value in ({}, []) and dotted(keys[:depth]) not in keep:
            text = jsonc.remove(text, nodes[-2], nodes[-1])
    return text
