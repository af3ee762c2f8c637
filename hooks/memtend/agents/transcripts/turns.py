"""What every reader produces, and the helpers for records whose shape cannot be relied on."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, Protocol

Record = Mapping[str, Any]
# The sources of outside text that reaches a session at second hand.
SUB_AGENT = "tool:sub-agent"
RECALLED = "tool:recall"


class Author(StrEnum):
    PERSON = "person"
    NOTE = "note"  # from a file of notes, which does not say who wrote it
    ASSISTANT = "assistant"
    FILE = "file"  # the content of a file that was read
    EDIT = "edit"  # a file was changed; there is no text
    COMMAND = "command"  # a command that succeeded, with its output
    TOOL = "tool"  # a failed command, a search, a sub-agent's report: context, but no proof
    SOURCE = "source"  # the web, mail, or any tool that is not known to be local


@dataclass(frozen=True, slots=True)
class Turn:
    author: Author
    text: str
    source: str = ""
    """The path, command, URL or tool that the text came from."""
    when: datetime | None = field(default=None, compare=False)
    """When it was said, if the format tells. Without a zone, it is local time."""
    id: str = field(default="", compare=False)
    """The same in every fork of the session. Empty if the format has nothing of the kind."""


class Records(Protocol):
    """A transcript's records. They can be gone through twice, so no reader has to hold them all."""

    def __iter__(self) -> Iterator[Record]: ...

    def count_unknown(self) -> None:
        """The current record is of a kind, or in a state, that the reader cannot use."""


def mapping(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def decoded(data: str | bytes | None) -> Record:
    try:
        return mapping(json.loads(data or ""))
    except (ValueError, RecursionError):
        return {}


def mappings(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def moment(value: object) -> datetime | None:
    try:
        return datetime.fromisoformat(string(value).strip())
    except ValueError:
        return None


def text_of(content: object) -> str:
    """The text of a string, a block or a list of either. Images and reasoning have none."""
    if isinstance(content, list):
        return "\n\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        is_prose = string(content.get("type")) in ("", "text", "input_text", "output_text", "Text")
        return string(content.get("text")) if is_prose and not content.get("thought") else ""
    return string(content)


def spoken(author: Author, texts: Iterable[str]) -> Iterator[Turn]:
    """One turn from these pieces, or none if they are blank."""
    if text := "\n\n".join(filter(None, map(str.strip, texts))):
        yield Turn(author, text)


def working_directory(records: Iterable[Record]) -> str:
    directories = (string(record.get("cwd") or mapping(record.get("payload")).get("cwd")) for record in records)
    return next(filter(None, directories), "")


def folder_name(project: object) -> str:
    """A project's path, as the name of the folder that holds its sessions."""
    return re.sub(r"[^A-Za-z0-9]", "-", str(project))
