"""The text of a boot."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from memtend.memory.markdown.outline import fold_title
from memtend.recall.passages import Passage, PassageKind
from memtend.text.boot_frame import fact_line, left_out_count
from memtend.text.lines import one_line

_PLAIN_SECTIONS = ("", "facts", "rules", "lessons", "corrections")
_FRAME_OPENER = re.compile(r"\[(?=\s*memtend memory)", re.IGNORECASE)


def file_heading(passage: Passage, prefix: str) -> str:
    """Summaries share their folder's, since a heading each would cost half as much as they do."""
    place = f"{passage.home.rpartition('/')[0]}/" if passage.is_summary else passage.home
    return f"## {one_line(prefix + place)}"


def section_heading(passage: Passage) -> str:
    """Empty for a section that says nothing about its lines. "Open Questions" or "Never" does."""
    is_plain = fold_title(passage.section) in (*_PLAIN_SECTIONS, fold_title(passage.about))
    return "" if is_plain else f"### {_disarmed(passage.section)}"


def passage_lines(passage: Passage) -> list[str]:
    text = _disarmed(passage.text)
    if passage.doubt:
        text += f" (doubted: {passage.doubt})"
    if passage.is_summary:
        return [f"- {text} ({_disarmed(one_line(passage.home.rpartition('/')[2]))})"]
    if not passage.is_fact:
        return [f" {line}" if line.startswith("#") else line for line in text.split("\n")]
    if passage.names_a_relative_day:
        text += f" (said on {passage.touched})"
    return [fact_line(text, passage.origin, is_nested=passage.is_nested)]


def left_out_line(left_out: Mapping[PassageKind, int], *, by_kind: bool) -> str:
    if by_kind:
        return f"Left out: {', '.join(f'{kind} {count}' for kind, count in left_out.items())}."
    return left_out_count(sum(left_out.values()))


def body_lines(passages: Sequence[Passage], prefix: str) -> list[str]:
    lines = []
    for heading, of_file in groupby(passages, lambda passage: file_heading(passage, prefix)):
        lines.append(heading)
        for number, (section, of_section) in enumerate(groupby(of_file, section_heading)):
            if section or number:  # without a heading of their own, lines would seem to be of the section above
                lines.append(section or heading)
            lines += (line for passage in _without_false_nesting(of_section) for line in passage_lines(passage))
    return lines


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
