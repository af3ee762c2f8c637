"""Split prose into sentences, in scripts with and without spaces."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

_FENCED = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)", re.DOTALL | re.MULTILINE)
_QUOTATION = re.compile(r'`[^`]*`|"[^"]*"|“[^”]*”|„[^“]*“|«[^»]*»|「[^」]*」')
_BULLET = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+")
_END = re.compile(r"(?<!\b[a-z]\.[a-z]\.)(?<!\bvs\.)(?<!\s\.)(?<!\.\.)(?<=[.!?])\s+|(?<=[。！？])")
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|\x00")
_BOLD = re.compile(r"(?<![\w/*])\*\*(?=[\w`])([^*\n]+)\*\*(?![/*])")
_WRAPPED_AT = 60


def prose_lines(text: str) -> Iterator[str]:
    """Lines outside code fences and quoted blocks, with hard-wrapped ones joined again."""
    held = ""
    for line in _FENCED.sub("", _plain(text)).splitlines():
        if len(held) >= _WRAPPED_AT and held[-1] not in ".!?:" and line.lstrip()[:1].islower():
            held = f"{held} {line.strip()}"
            continue
        if held:
            yield held
        held = "" if line.lstrip().startswith((">", "#", "|")) else line.strip()
    if held:
        yield held


def _plain(text: str) -> str:
    visible = _TERMINAL_CODES.sub("", unicodedata.normalize("NFC", text)).replace("\u00a0", " ")
    return _BOLD.sub(r"\1", visible)


def is_bullet(line: str) -> bool:
    return _BULLET.match(line) is not None


def split_line(line: str) -> list[str]:
    """The sentences of one line. A full stop inside a quotation or code span ends nothing."""
    bullet = _BULLET.match(line)
    line = line[bullet.end() :] if bullet else line
    cuts = [0, *(end.end() for end in _END.finditer(blank_quotations(line))), len(line)]
    return [piece for start, stop in pairwise(cuts) if (piece := line[start:stop].strip())]


def blank_quotations(text: str) -> str:
    """A text of the same length, in which nothing that is quoted can match."""
    return _QUOTATION.sub(lambda quoted: "X" * len(quoted[0]), text)


def sentences(text: str) -> Iterator[str]:
    for line in prose_lines(text):
        yield from split_line(line)


def is_question(sentence: str) -> bool:
    return sentence.rstrip(" !\"')").endswith(("?", "？", "؟", "吗", "ですか。", "ますか。"))


def own_words(text: str) -> str:
    """The text without what it quotes: a rule about `TODO` comments is not a to-do."""
    return _QUOTATION.sub("X", " ".join(text.split()))
