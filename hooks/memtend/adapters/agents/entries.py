"""The entries that `connect` puts into a settings file, and the formats that can hold them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Protocol


class EntryPosition(Enum):
    """How an entry sits under its keys."""

    VALUE = auto()
    LIST_ITEM = auto()
    DEFAULT = auto()  # set only when missing, and removed only when nothing else is left


@dataclass(frozen=True, slots=True)
class SettingsEntry:
    keys: tuple[str, ...]
    value: Any
    place: EntryPosition = EntryPosition.VALUE


class UnreadableSettingsError(Exception):
    """The text cannot be merged into; the caller knows the file and words the remedy."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line


class SettingsFormat(Protocol):
    """A settings syntax. Both edits leave the rest of the text as it is."""

    def load(self, text: str) -> Any: ...

    def add(self, text: str, entries: Sequence[SettingsEntry]) -> str: ...

    def remove(self, text: str, entries: Sequence[SettingsEntry], keep: Collection[str]) -> str:
        """Sections left empty go too, except those whose dotted name is in `keep`."""


def dotted(keys: Sequence[str]) -> str:
    return ".".join(keys)


def present_sections(settings: Any, entries: Sequence[SettingsEntry]) -> set[str]:
    """The dotted names along the entries' keys that these settings already have."""
    found = set()
    for entry in entries:
        section = settings
        for depth, key in enumerate(entry.keys, start=1):
            if not isinstance(section, dict) or key not in section:
                break
            section = section[key]
            found.add(dotted(entry.keys[:depth]))
    return found
