"""How large a memory file is, as budgets count it."""

import re
from collections.abc import Iterable
from itertools import accumulate

from memtend.memory.document import Document
from memtend.memory.facts.trust import origin_named
from memtend.text.boot_frame import fact_line
from memtend.text.lines import nfc
from memtend.text.token_estimate import estimate_tokens

_CODE_OR_COMMENT = r"(?s)`[^`\n]*`|<!--.*?(?:-->|\Z)"
_REMOVED = "\0"


def body_lines(document: Document) -> list[str]:
    """What counts of each line, with its line end. The header, comments and a published block count for nothing."""
    start = document.body_start
    lines = [f"{line}\n" for line in document.lines[start:]]
    if any("<!--" in line for line in lines):
        lines = _without_comments(document, lines)
        for block in document.outline.blocks:
            lines[block.start - start : block.stop - start] = [""] * len(block)
    if lines and not document.text.endswith("\n"):
        lines[-1] = lines[-1].removesuffix("\n")
    return [""] * start + lines


def body_chars(document: Document) -> int:
    return sum(map(chars_in, body_lines(document)))


def chars_in(text: str) -> int:
    """An accent counts with its letter, however the file spells it."""
    return len(nfc(text))


def booted_tokens(document: Document) -> list[float]:
    """What `boot` spends on each line of a core file, or a little more."""
    printed = [line.rstrip() for line in body_lines(document)]
    for heading in document.outline.headings:
        printed[heading.index] = f"### {heading.title}"
    file_origin = origin_named(document.header.text("origin")) or ""
    for fact in document.facts:
        line = fact_line(fact.statement, fact.origin or file_origin, is_nested=fact.lines[0][0].isspace())
        printed[fact.line - 1 : fact.line - 1 + len(fact.lines)] = [line] + [""] * (len(fact.lines) - 1)
    return [estimate_tokens(line) if line else 0 for line in printed]


def first_line_past(sizes: Iterable[float], limit: float) -> int:
    """The first line, from 1, that does not fit whole; 0 if they all fit."""
    return next((number for number, total in enumerate(accumulate(sizes), 1) if total > limit), 0)


def _without_comments(document: Document, lines: list[str]) -> list[str]:
    start = document.body_start
    fenced = {index - start for fence in document.outline.fences for index in range(fence.start - 1, fence.stop + 1)}
    prose = "".join("\n" if index in fenced else line for index, line in enumerate(lines))
    marked = re.sub(_CODE_OR_COMMENT, _mark_comment, prose).split("\n")
    return [line if index in fenced else _unmarked(marked[index]) for index, line in enumerate(lines)]


def _mark_comment(found: re.Match[str]) -> str:
    """Keep the comment's line ends, each marked as removed, so that line numbers hold."""
    is_comment = found[0].startswith("<") and found[0].endswith("-->")
    return f"{_REMOVED}\n" * found[0].count("\n") if is_comment else found[0]


def _unmarked(line: str) -> str:
    return line.removesuffix(_REMOVED) if line.endswith(_REMOVED) else f"{line}\n"
