"""The syntax of Markdown tables."""

import re
from functools import lru_cache
from itertools import pairwise

from memtend.text.lines import one_line
from memtend.text.links import WIKILINK

_PIPE = rf"{WIKILINK}|(?<!\\)\|"  # a wikilink is matched only to pass over the pipe before its label


def cell_spans(line: str) -> list[tuple[int, int]]:
    """Where each cell starts and stops. The pipes at either end of a row are optional."""
    pipes = [found.start() for found in re.finditer(_PIPE, line) if found[0] == "|"]
    spans = [(left + 1, right) for left, right in pairwise([-1, *pipes, len(line)])]
    if len(spans) > 1 and line.lstrip().startswith("|"):
        del spans[0]
    if len(spans) > 1 and not line[spans[-1][0] :].strip():
        del spans[-1]
    return spans


@lru_cache(maxsize=8192)
def cells_of(line: str) -> tuple[str, ...]:
    cells = (line[start:stop].strip() for start, stop in cell_spans(line))
    return tuple(cell.replace("\\|", "|").replace("<\\!--", "<!--") for cell in cells)


@lru_cache(maxsize=8192)
def is_rule(line: str) -> bool:
    """Whether this is the row of dashes under a table's header."""
    return "|" in line and all(re.fullmatch(r":?[-—–]+:?", cell) for cell in cells_of(line))


def as_cell(text: str) -> str:
    return one_line(text).replace("|", "\\|").replace("<!--", "<\\!--")
