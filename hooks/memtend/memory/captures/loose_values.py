"""The keys, lines and text values that the block and flow styles of a capture share."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from memtend.memory.faults import Fault, Unreadable

MAX_DEPTH = 32
KEY = re.compile(r"""[*"']*+([A-Za-z_][\w-]{0,40}+)[*"']*+[ \t]*+:\**+(?:[ \t]++|$|(?=["\[{]))""", re.MULTILINE)
QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'|“[^”]*+”|‘[^’]*+’""", re.DOTALL)
BLANK = re.compile(r"(?:\s|(?<!\S)#(?:[ \t][^\n]*)?(?=\n|$))*+")


@dataclass(frozen=True, slots=True)
class Vocabulary:
    collections: frozenset[str]  # keys whose value is a list or a mapping
    texts: frozenset[str]  # keys whose value is free text, in which `#` and `,` mean nothing
    words: frozenset[str]  # the other known keys

    def knows(self, key: str) -> bool:
        return key in self.collections or key in self.texts or key in self.words


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    indent: int
    text: str


@dataclass(slots=True)
class LooseMapping:
    """A mapping that knows its line."""

    line: int
    values: dict[str, Any] = field(default_factory=dict)


def line_of(number: int, raw: str) -> Line:
    text = raw.replace("\xa0", " ").lstrip()
    return Line(number, len(raw[: len(raw) - len(text)].expandtabs(4)), text.rstrip())


def key_in(text: str) -> str:
    found = KEY.match(text)
    return folded(found[1]) if found else ""


def text_value(key: str, parts: list[str], vocabulary: Vocabulary) -> str:
    if parts and re.fullmatch(r"[|>][-+]?", parts[0]):
        return " ".join(parts[1:])
    text = " ".join(part for part in [*parts[:1], *(p for p in parts[1:] if not BLANK.fullmatch(p))] if part)
    quoted = QUOTED.match(text)
    if quoted and BLANK.fullmatch(text, quoted.end()):
        return unquoted(quoted[0])
    return re.sub(r"(?:^|\s+)#(?:\s.*)?$", "", text) if key in vocabulary.words else text


def unquoted(text: str) -> str:
    if text[0] == '"':
        try:
            return str(json.loads(text, strict=False))
        except ValueError:
            return text[1:-1].replace('\\"', '"')  # a Windows path, most likely
    return text[1:-1].replace("''", "'")


def folded(key: str) -> str:
    return key.lower().replace("-", "_")


def too_deep(line: int) -> Unreadable:
    return Unreadable(Fault(line, f"nested more than {MAX_DEPTH} deep", "Write it flat.", is_limit=True))
