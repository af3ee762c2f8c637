"""Memory text inside Markdown that memtend writes: shown as it is, and unable to act."""

import re

from memtend.text.lines import one_line


def code(text: str) -> str:
    """An inline code span, in which no mention, closing keyword, link, image or HTML is live."""
    content = one_line(text).replace("<!--", "<\\!--")  # a comment could pass for one of our markers
    ticks = "`" * (_longest_run(content) + 1)
    padding = " " if "`" in content or not content else ""
    return f"{ticks}{padding}{content}{padding}{ticks}"


def uncoded(span: str) -> str:
    found = re.fullmatch(r"(`+) ?(.*?) ?\1", span)
    return found[2].replace("<\\!--", "<!--") if found else span


def fenced(text: str, language: str = "") -> list[str]:
    """The lines of a code block that nothing in the text can close."""
    fence = "`" * max(3, _longest_run(text) + 1)
    return [f"{fence}{language}", *text.removesuffix("\n").split("\n"), fence]


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _longest_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
