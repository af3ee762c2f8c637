"""Removing a secret is always allowed, so the policy check has to know which lines held one."""

import re
from functools import lru_cache

from memtend.memory.document import Document
from memtend.safety.secrets.scanner import MASK, find_secrets, mask_secrets

_REPLACEMENT = r".{0,40}?"
_MOST_SECRETS_A_LINE = 3


@lru_cache(maxsize=64)
def leaking_lines(document: Document) -> frozenset[int]:
    """The lines, from 1, that hold some of a secret."""
    text = document.text
    spans = ((secret.line, text.count("\n", secret.start, secret.end)) for secret in find_secrets(text))
    return frozenset(line for first, more in spans for line in range(first, first + more + 1))


def leaks(document: Document, first_line: int, count: int = 1) -> bool:
    return not leaking_lines(document).isdisjoint(range(first_line, first_line + count))


def is_redaction(old: str, new: str) -> bool:
    """Whether a line is an older one with a few other words in place of its secret."""
    kept = _around_secrets(old)
    if len(kept) == 1 or kept[0] not in new:
        return False
    return re.fullmatch(_REPLACEMENT.join(map(re.escape, kept)), new.strip()) is not None


@lru_cache(maxsize=65536)
def _around_secrets(line: str) -> list[str]:
    return [part.strip("`\"' ") for part in mask_secrets(line).split(MASK, _MOST_SECRETS_A_LINE)]


def is_redacted(old: Document | None, line: str) -> bool:
    """Whether the line is one that the file had, with its secret taken out."""
    return old is not None and any(is_redaction(old.lines[number - 1], line) for number in leaking_lines(old))
