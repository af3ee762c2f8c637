"""The text of a boot, and what each part of it costs."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from memtend.checks.sizes import estimate_tokens
from memtend.memory.markdown.outline import fold_title
from memtend.recall.passages import Passage, PassageKind
from memtend.text.boot_frame import FIRST_LINE, LAST_LINE
from memtend.text.lines import one_line

OPENING = (
    FIRST_LINE,
    "The person, AGENTS.md and the repository outrank this memory.",
    "For more, use `memtend recall`; cite a fact's file when you rely on it.",
)
_PLAIN_SECTIONS = ("", "facts", "rules", "lessons", "corrections")
_UNSURE_ORIGINS = ("inferred", "derived")
_PIECE = re.compile(r"[A-Za-z]{1,10}|\d{1,3}|[!-/:-@\[-`{-~]{1,2}|[^ \t]")
_FRAME_OPENER = re.compile(r"\[(?=\s*memtend memory)", re.IGNORECASE)


def cost(*lines: str) -> float:
    """Tokens, erring high: paths, hashes, Greek and emoji take more than their length suggests."""
    text = "".join(f"{line}\n" for line in lines)
    beyond_the_bmp = 0 if text.isascii() else sum(character > "\uffff" for character in text)
    return max(estimate_tokens(text), len(_PIECE.findall(text)) + beyond_the_bmp * 2)


def file_heading(passage: Passage, prefix: str) -> str:
    return f"## {one_line(prefix + passage.home)}"


def section_heading(passage: Passage) -> str:
    """Empty for a section that says nothing about its lines. "Open Questions" or "Never" does."""
    is_plain = fold_title(passage.section) in (*_PLAIN_SECTIONS, fold_title(passage.about))
    return "" if is_plain else f"### {_disarmed(passage.section)}"


def passage_lines(passage: Passage) -> list[str]:
    text = _disarmed(passage.text)
    if not passage.is_fact:
        return [f" {line}" if line.startswith("#") else line for line in text.split("\n")]
    doubt = f" ({passage.origin})" if passage.origin in _UNSURE_ORIGINS else ""
    return [f"{'  ' if passage.is_nested else ''}- {text}{doubt}"]


def left_out_line(left_out: Mapping[PassageKind, int], *, by_kind: bool) -> str:
    if by_kind:
        return f"Left out: {', '.join(f'{kind} {count}' for kind, count in left_out.items())}."
    return f"Left out: {sum(left_out.values())} more."


def render(passages: Sequence[Passage], closing: str, prefix: str) -> str:
    lines = list(OPENING)
    for heading, of_file in groupby(passages, lambda passage: file_heading(passage, prefix)):
        lines.append(heading)
        for section, of_section in groupby(of_file, section_heading):
            lines += filter(None, [section])
            lines += (line for passage in _without_false_nesting(of_section) for line in passage_lines(passage))
    return "\n".join([*lines, *filter(None, [closing]), LAST_LINE])


def _without_false_nesting(passages: Iterable[Passage]) -> Iterator[Passage]:
    """A bullet whose parent was left out must not seem to belong to the unrelated one above it."""
    attaches_at = None
    for passage in passages:
        if passage.is_nested and passage.position != attaches_at:
            yield replace(passage, is_nested=False)
        else:
            attaches_at = passage.position + 1
            yield passage


def _disarmed(text: str) -> str:
    """Memory must not be able to end the frame early, or `extract` would read the rest as the person's words."""
    return _FRAME_OPENER.sub("(", text)
