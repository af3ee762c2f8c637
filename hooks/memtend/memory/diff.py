"""Edits as a unified diff and back. Each hunk's header names its section, so the diff is the whole edit."""

from collections.abc import Iterable
from itertools import takewhile
from typing import TYPE_CHECKING

from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.edit import HEADER, Edit, apply_edit, place
from memtend.memory.markdown.outline import fold_title, heading_in
from memtend.memory.neighbours import Neighbours, neighbours_at

if TYPE_CHECKING:
    from memtend.memory.snapshot import Snapshot

_REPOSITORY = "repository/"  # in place of `a/` and `b/`, before a path from the repository's root
_REPEATED = "one of several like it"
_NO_FILE = "/dev/null"
_DELETED_WHOLE = "whole file; its text is not shown"


class BadDiff(ValueError):
    pass


def render_diff(snapshot: "Snapshot", edits: Iterable[Edit]) -> str:
    """One file patch an edit, each against what the earlier ones leave. Raises StaleEdit."""
    current: dict[str, Document | None] = {}
    lines: list[str] = []
    for edit in edits:
        document = current[edit.path] if edit.path in current else snapshot.document(edit.path)
        raw = apply_edit(document, edit)
        lines += _patch(document, edit)
        current[edit.path] = None if raw is None else Document(edit.path, raw)
    return "".join(f"{line}\n" for line in lines)


def parse_diff(diff: str) -> tuple[Edit, ...]:
    """Raises BadDiff. The caller decides which paths may be touched."""
    from unidiff.errors import UnidiffParseError
    from unidiff.patch import PatchSet  # only proposals need it

    try:
        patches = PatchSet(f"{line}\n" for line in diff.removesuffix("\n").split("\n"))
    except UnidiffParseError as error:
        raise BadDiff(f"the diff cannot be read ({str(error).strip()[:80]})") from None
    edits = []
    for patch in patches:
        source, target = _path_in(patch.source_file, "a/"), _path_in(patch.target_file, "b/")
        if _NO_FILE not in (source, target) and source != target:
            raise BadDiff(f"the diff renames {source} to {target}")
        for hunk in patch:
            body = [(line.line_type, line.value.removesuffix("\n")) for line in hunk if line.line_type != "\\"]
            edits.append(_edit_of(source, target, hunk.section_header.strip(), body, hunk.source_start))
    if not edits:
        raise BadDiff("the diff changes nothing")
    return tuple(edits)


def with_prefix(diff: str, prefix: str) -> str:
    """The diff with paths from the repository's root. Stored diffs have none, so that an instance can be moved."""
    lines = diff.split("\n")
    for index in range(len(lines) - 2):
        if lines[index].startswith("--- ") and lines[index + 1].startswith("+++ ") and lines[index + 2][:2] == "@@":
            lines[index] = _from_root(lines[index], "--- ", "a/", prefix)
            lines[index + 1] = _from_root(lines[index + 1], "+++ ", "b/", prefix)
    return "\n".join(lines)


def _from_root(line: str, mark: str, side: str, prefix: str) -> str:
    if line.startswith(mark + _REPOSITORY):
        return mark + side + line.removeprefix(mark + _REPOSITORY)
    return line.replace(mark + side, mark + side + prefix, 1)


def _name(path: str, side: str) -> str:
    return _REPOSITORY + path[1:] if layout.is_in_repository(path) else side + path


def _path_in(name: str, side: str) -> str:
    if name.startswith(_REPOSITORY):
        return layout.in_repository(name.removeprefix(_REPOSITORY))
    path = name.removeprefix(side)
    if name != _NO_FILE and layout.is_in_repository(path):
        raise BadDiff(f"the diff reaches {path}, which is outside the repository")
    return path


def _patch(document: Document | None, edit: Edit) -> list[str]:
    source, target = _name(edit.path, "a/"), _name(edit.path, "b/")
    if edit.deletes:
        return [f"--- {source}", f"+++ {_NO_FILE}", f"@@ -1 +0,0 @@ {_DELETED_WHOLE}", f"-{edit.deletes}"]
    placement = place(document, edit)
    near = neighbours_at(document.lines if document else [], placement.start, placement.stop)
    before, after = near.above, near.below
    first, context = placement.start - len(before), len(before) + len(after)
    spans = f"-{_span(first, context + len(edit.remove))} +{_span(first, context + len(placement.lines))}"
    section = _REPEATED if near.is_repeated and layout.is_in_repository(edit.path) else edit.section
    return [
        f"--- {source if document else _NO_FILE}",
        f"+++ {target}",
        f"@@ {spans} @@ {section}".rstrip(),
        *(f" {line}" for line in before),
        *(f"-{line}" for line in edit.remove),
        *(f"+{line}" for line in placement.lines),
        *(f" {line}" for line in after),
    ]


def _span(first: int, count: int) -> str:
    return f"{first + 1 if count else first},{count}"


def _neighbours_in(body: list[tuple[str, str]], line: int, *, is_repeated: bool) -> Neighbours:
    above = tuple(text for _, text in takewhile(lambda row: row[0] not in ("-", "+"), body))
    below = tuple(text for kind, text in body[len(above) :] if kind not in ("-", "+"))
    return Neighbours(max(line - 1, 0) + len(above), above, below, is_repeated)


def _edit_of(source: str, target: str, section: str, body: list[tuple[str, str]], line: int) -> Edit:
    remove = tuple(text for kind, text in body if kind == "-")
    add = tuple(text for kind, text in body if kind == "+")
    if target == _NO_FILE:
        if len(remove) != 1 or not remove[0]:
            raise BadDiff(f"the diff that deletes {source} does not give its size and hash")
        return Edit(source, deletes=remove[0])
    if " " in "".join(kind or " " for kind, _ in body).strip():
        raise BadDiff(f"a hunk for {target} changes two separate places")
    if layout.is_in_repository(target) and source == _NO_FILE:
        return Edit(target, add=add[1:], preamble=add[:1])
    if layout.is_in_repository(target):
        return Edit(target, remove=remove, add=add, near=_neighbours_in(body, line, is_repeated=section == _REPEATED))
    if remove:
        return Edit(target, section, remove, add)
    if section == HEADER:
        return Edit(target, section, add=add[1:-2] if add[:1] == ("---",) else add)
    # Lines up to the section's heading are scaffolding, which another proposal may have added by now.
    headings = (heading_in(line, index) for index, line in enumerate(add))
    own = [heading for heading in headings if heading and fold_title(heading.title) == fold_title(section)]
    if not own:
        return Edit(target, section, add=add)
    index = min(own, key=lambda heading: heading.level == 1).index
    return Edit(target, section, add=add[index + 1 :], preamble=add[: index + 1] if source == _NO_FILE else ())
