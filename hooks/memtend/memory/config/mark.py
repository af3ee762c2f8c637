"""What config.md's header says, read without YAML or the settings, which the secrets hook does without."""

import re

from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.document import Document

SCHEMA = 1


def is_config(document: Document) -> bool:
    """Needs no YAML, so a header that is broken elsewhere still marks its instance."""
    return any(
        re.match(r"(?i)type\s*:\s*\W?config\b(?!-)", line) for line in document.lines[: document.body_start or 20]
    )


def refuse_newer_schema(document: Document, prefix: str = "") -> None:
    for number, line in enumerate(document.lines[: document.body_start], 1):
        found = re.match(r"(?i)schema\s*:\s*\W?([0-9]{1,9})\b", line)
        if found and int(found[1]) > SCHEMA:
            raise MemtendError(newer_schema(found[1]), "Upgrade memtend.", path=prefix + layout.CONFIG, line=number)


def newer_schema(schema: str) -> str:
    return f"schema {schema} is newer than this memtend, which reads schema {SCHEMA}"
