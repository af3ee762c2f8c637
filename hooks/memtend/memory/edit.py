"""The one way in which memory changes: an Edit, anchored by section and content, and its applier."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field

from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.facts.reader import BULLET
from memtend.memory.markdown.outline import heading_in
from memtend.memory.neighbours import Neighbours, locate
from memtend.text.lines import decode, is_editable, splice

HEADER = "---"  # the section name of the front matter


@dataclass(frozen=True, slots=True)
class Edit:
    """`add` takes the place of the lines in `remove`, or with none goes at the end of the section.

    The empty section is the whole file. `preamble` opens the file if it does not exist yet. `deletes` is the
    fingerprint of a file to delete whole, which lets a diff do so without repeating its text. In an agent's own
    file, `near` finds the place instead of a section.
    """

    path: str
    section: str = ""
    remove: tuple[str, ...] = ()
    add: tuple[str, ...] = ()
    preamble: tuple[str, ...] = ()
    deletes: str = ""
    near: Neighbours | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Placement:
    """Where an edit lands: `lines` take the place of `start` to `stop`, counted from 0."""

    start: int
    stop: int
    lines: tuple[str, ...]


class StaleEdit(Exception):
    """The file is no longer what the edit was made for."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.path = path
        self.cause = cause


def deletion_of(document: Document) -> Edit:
    return Edit(document.path, deletes=fingerprint(document.raw))


def fingerprint(raw: bytes) -> str:
    """Size and hash, the same on a clone that checks out other line ends."""
    content = decode(raw).encode() if is_editable(raw) else raw
    return f"{len(content)} bytes, sha256 {hashlib.sha256(content).hexdigest()}"


def apply_edit(document: Document | None, edit: Edit) -> bytes | None:
    """The file's new bytes, or None when the edit deletes it. Raises StaleEdit."""
    if edit.deletes:
        if document is None or fingerprint(document.raw) != edit.deletes:
            raise StaleEdit(edit.path, "the file to delete has changed or is gone")
        return None
    placement = place(document, edit)
    return splice(document.raw if document else b"", placement.start, placement.stop, placement.lines)


def edited(document: Document | None, edit: Edit) -> Document | None:
    """As `apply_edit`, for a file that may be read or edited again."""
    if document is None or edit.deletes:
        raw = apply_edit(document, edit)
        return None if raw is None else Document(edit.path, raw)
    placement = place(document, edit)
    return document.spliced(placement.start, placement.stop, placement.lines)


def place(document: Document | None, edit: Edit) -> Placement:
    if document is None:
        if edit.remove or ((edit.section or layout.is_in_repository(edit.path)) and not edit.preamble):
            raise StaleEdit(edit.path, "the file is gone")
        if layout.is_in_repository(edit.path):
            return Placement(0, 0, (*edit.preamble, *edit.add))
        opening = place(Document(edit.path, "\n".join(edit.preamble).encode()), edit)
        return Placement(0, 0, (*edit.preamble[: opening.start], *opening.lines, *edit.preamble[opening.stop :]))
    if document.is_too_large or not is_editable(document.raw):
        raise StaleEdit(edit.path, "the file is not UTF-8 text of a size that can be edited")
    if layout.is_in_repository(edit.path):
        return _among_neighbours(document, edit)
    if edit.remove:
        start = _find(document, edit)
        return Placement(start, start + len(edit.remove), edit.add)
    if edit.section == HEADER:
        return _in_header(document, edit)
    return _at_section_end(document, edit)


def _among_neighbours(document: Document, edit: Edit) -> Placement:
    if joined := _in_section_it_opens(document, edit):
        return joined
    if edit.preamble:
        raise StaleEdit(edit.path, "the file that the edit creates is there already")
    start = locate(document.lines, edit.remove, edit.near)
    if start is None:
        raise StaleEdit(edit.path, "the lines that the edit was made for have changed")
    return Placement(start, start + len(edit.remove), edit.add)


def _in_section_it_opens(document: Document, edit: Edit) -> Placement | None:
    """Two waiting edits may each open the same section. The later one joins it."""
    added = [line for line in edit.add if line]
    heading = heading_in(added[0]) if len(added) > 1 and not edit.remove else None
    found = document.outline.section(heading.title) if heading else None
    if not found or found[0].level == 1:
        return None
    stop = found[1]
    while stop > found[0].stop and not document.outline.visible[stop - 1].strip():
        stop -= 1
    return Placement(stop, stop, tuple(added[1:]))


def _find(document: Document, edit: Edit) -> int:
    for start, stop in _ranges(document, edit.section):
        with suppress(ValueError):
            index = document.lines.index(edit.remove[0], start, stop)
            while not _is_match(document, index, edit):
                index = document.lines.index(edit.remove[0], index + 1, stop)
            return index
    raise StaleEdit(edit.path, "a line that the edit replaces has changed")


def _is_match(document: Document, index: int, edit: Edit) -> bool:
    """A copy of a fact or task inside a code fence or a comment is an example, not the target."""
    if tuple(document.lines[index : index + len(edit.remove)]) != edit.remove:
        return False
    is_fact = edit.path != layout.CORRECTIONS and BULLET.match(edit.remove[0])
    can_hide = is_fact and any(mark in document.raw for mark in (b"`", b"~", b"<"))
    return not (can_hide and index >= document.body_start and not document.outline.visible[index].strip())


def _ranges(document: Document, section: str) -> list[tuple[int, int]]:
    if section == HEADER:
        return [(0, document.body_start)]
    if not section:
        return [(0, len(document.lines))]
    return [(heading.index, stop) for heading, stop in document.outline.ranges(section)]


def _in_header(document: Document, edit: Edit) -> Placement:
    if not document.body_start:
        return Placement(0, 0, ("---", *edit.add, "---", ""))
    return Placement(document.body_start - 1, document.body_start - 1, edit.add)


def _at_section_end(document: Document, edit: Edit) -> Placement:
    lines, outline = document.lines, document.outline
    if not edit.section:
        return Placement(outline.end, outline.end, edit.add)
    found = outline.section(edit.section)
    start, stop = (found[0].stop, found[1]) if found else (0, outline.end)
    while stop > start and lines[stop - 1].strip() in ("", "---" if found else ""):
        stop -= 1
    if not found:
        return Placement(stop, stop, (*([""] if stop else []), f"## {edit.section}", *edit.add))
    # Right below a bullet, an underlined heading would read as more of that bullet.
    touches_heading = any(heading.index == stop and heading.is_underlined for heading in outline.headings)
    return Placement(stop, stop, (*edit.add, "") if touches_heading else edit.add)
