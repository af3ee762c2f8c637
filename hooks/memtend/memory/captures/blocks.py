"""Finds the capture blocks among a run log's prose, and the lines of each key in them."""

import json
import re
from collections.abc import Iterator

from memtend.memory.captures.loose_values import Line, key_in, line_of
from memtend.memory.document import Document
from memtend.memory.markdown.outline import Fence, fold_title, heading_in
from memtend.text.dates import find_date

HEADING = re.compile(r"#{1,6}[ \t]+capture\b([ \t]*+[—–:(|]++|[ \t]++-++|[ \t]++|$)(.*)", re.IGNORECASE)
TYPED_JSON = re.compile(r'\s*+\{?\s*+"operations"\s*+:')
_CAPTURE_LANGUAGES = ("", "yaml", "yml", "text", "txt", "markdown", "md")
TOP_KEYS = (
    "facts", "commitments", "corrections", "operations", "skipped",
    "loops", "entities", "summary", "trigger", "agent", "source", "sources", "source_derived", "said_by",
)  # fmt: skip


def capture_blocks(document: Document) -> Iterator[tuple[Line, list[Line]]]:
    """A block runs to the next heading of its level, or to the end of the fence that it starts in."""
    fences = document.outline.fenced_lines()
    # Fenced lines are read; fence rules, comments and the header are not.
    shown = zip(document.lines, document.outline.visible, strict=True)
    lines = [
        line_of(index + 1, line)
        for index, (line, visible) in enumerate(shown)
        if visible.strip() or (index in fences and line.strip())
    ]
    for position, heading in enumerate(lines):
        if _starts_capture(heading.text):
            yield heading, list(_block(document, lines, position, fences))


def _block(document: Document, lines: list[Line], position: int, fences: dict[int, Fence]) -> Iterator[Line]:
    own_fence = fences.get(lines[position].number - 1)
    level = len(lines[position].text) - len(lines[position].text.lstrip("#"))
    is_aside = False  # under a subheading that is not one of the keys
    for at in range(position + 1, len(lines)):
        line, fence = lines[at], fences.get(lines[at].number - 1)
        if _starts_capture(line.text) or (own_fence and fence is not own_fence):
            return
        if not fence and not line.indent and (title := heading_in(line.text)):
            if fold_title(title.title) in TOP_KEYS:
                is_aside = False
                yield Line(line.number, 0, f"{fold_title(title.title)}:")
            elif title.level > level:
                is_aside = True
            elif title.level > 1 or not _is_comment(lines[at + 1 : at + 2]):
                return
        elif fence and fence is not own_fence and not _holds_keys(document, fence):
            if line.number == fence.start + 1:
                yield from _typed_json(line.number, "\n".join(document.lines[fence.start : fence.stop]))
        elif not is_aside:
            yield line


def _holds_keys(document: Document, fence: Fence) -> bool:
    return fence.language in _CAPTURE_LANGUAGES and not document.lines[fence.start].lstrip().startswith("{")


def _typed_json(number: int, text: str) -> Iterator[Line]:
    """A model's answer pasted as it came, `{"operations": […], "skipped": […]}`, as the same keys of the block."""
    if not TYPED_JSON.match(text):
        return
    try:
        answer = json.loads(text)
        entries = [f"{key}: {json.dumps(answer[key])}" for key in ("operations", "skipped") if key in answer]
    except (ValueError, RecursionError):
        entries = [f"operations: {' '.join(text.partition(':')[2].split())}"]  # for the reader to say what is wrong
    yield from (Line(number, 0, entry) for entry in entries)


def _starts_capture(text: str) -> bool:
    """`## Capture notes` is prose, unless it has a date."""
    found = HEADING.match(text)
    return bool(found and (found[1].strip() or not found[2] or find_date(found[2])))


def _is_comment(following: list[Line]) -> bool:
    """Whether the line after a `# …` goes on with the block, which makes that a comment and not a title."""
    return any(line.indent or key_in(line.text) in TOP_KEYS or line.text.startswith("# ") for line in following)


def entries_of(lines: list[Line]) -> Iterator[list[Line]]:
    """Each top-level key with its lines. Prose between and after them is passed over."""
    first = next((line for line in lines if key_in(line.text.lstrip("-*+ ")) in TOP_KEYS), lines[0] if lines else None)
    if first is None:
        return
    is_bulleted = first.text[:2] in ("- ", "* ", "+ ")
    entry: list[Line] = []
    for line in lines:
        is_outermost = line.indent <= first.indent
        text = line.text[2:].lstrip() if is_bulleted and is_outermost and line.text[:2] == first.text[:2] else line.text
        key = key_in(text)
        if is_outermost and key and not (key in ("opened", "closed") and entry):
            yield from [entry] if entry else []
            entry = [Line(line.number, line.indent, text)]
        elif entry and (not is_outermost or key or _continues(entry, line)):
            entry.append(line)
        else:
            yield from [entry] if entry else []
            entry = []
    yield from [entry] if entry else []


def _continues(entry: list[Line], line: Line) -> bool:
    """Whether a line that is not indented still belongs to the key above it."""
    if line.text[0] in "]}{#":
        return True
    opens_list = entry[0].text.split(" #")[0].rstrip("* ").endswith(":")
    return opens_list and line.text[:2] in ("- ", "* ", "+ ")
