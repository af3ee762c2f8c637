"""Core changes only by approval."""

from collections import Counter
from collections.abc import Iterator

from memtend.checks.approvals import Approvals
from memtend.checks.change import Change
from memtend.checks.finding import Finding
from memtend.checks.leaks import is_redaction, leaking_lines
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.edit import fingerprint

_REMEDY = "If the edit is yours, stage it and run `memtend approve --staged`; otherwise take it back."


def check_core(change: Change, approvals: Approvals) -> Iterator[Finding]:
    # A config.md that comes or moves makes core of files that the change does not touch.
    paths = {*change.before.paths, *change.after.paths} if layout.CONFIG in change.paths else set()
    for path in sorted(paths.union(change.paths)):
        if layout.scope_of(path) != "core":
            continue
        old, new = change.before.document(path), change.after.document(path)
        if fault := _unapproved(path, old, new, approvals):
            line, what = fault
            yield Finding("policy/core-unapproved", "error", path, line, f"{what} with no approval", _REMEDY, mark=path)
        elif change.after.is_symlinked(path) and not change.before.is_symlinked(path):
            message = "what a link leads to can change with no approval, so it cannot be core"
            yield Finding("policy/core-unapproved", "error", path, 1, message, "Put the file itself here.", mark=path)


def _unapproved(path: str, old: Document | None, new: Document | None, approvals: Approvals) -> tuple[int, str] | None:
    """The first line that no approval covers, and what happened to it."""
    if old and approvals.deleted.get(path) == fingerprint(old.raw):
        old = None
    if new and approvals.restored.get(path) == fingerprint(new.raw):
        return None
    old_lines, new_lines = _content(old), _content(new)
    if old_lines == new_lines:
        is_same = _body(old) == _body(new) or approvals.added[path] or approvals.removed[path]
        return None if is_same else (1, "the header of a core file ends elsewhere")
    leaked = [old.lines[number - 1].rstrip() for number in leaking_lines(old)] if old else []
    added = Counter(new_lines) - Counter(old_lines) - approvals.added[path]
    removed = Counter(old_lines) - Counter(new_lines) - approvals.removed[path] - Counter(leaked)
    still_there = set(new_lines)
    replaceable = [line for line in leaked if line not in still_there]
    for number, line in enumerate(new.lines if new else (), 1):
        if line.rstrip() not in added:
            continue
        redacted = next((earlier for earlier in replaceable if is_redaction(earlier, line)), None)
        if redacted is None:
            return number, "this line of core is new or changed"
        replaceable.remove(redacted)
    if removed:
        return _first_difference(old, new), "a line of core is removed" if new else "a file of core is deleted"
    # Under another heading, or out of a comment, the same line says something else.
    counts = Counter(old_lines), Counter(new_lines)
    touched = {*approvals.added[path], *approvals.removed[path], *(counts[0] - counts[1]), *(counts[1] - counts[0])}
    if [line for line in old_lines if line not in touched] != [line for line in new_lines if line not in touched]:
        return _first_difference(old, new), "lines of core are moved"
    return None


def _content(document: Document | None) -> list[str]:
    """Blank lines and line ends say nothing to an agent, and formatters change them."""
    return [line.rstrip() for line in document.lines if line.strip()] if document else []


def _body(document: Document | None) -> list[str]:
    return [line.rstrip() for line in document.lines[document.body_start :] if line.strip()] if document else []


def _first_difference(old: Document | None, new: Document | None) -> int:
    if old is None or new is None:
        return 1
    pairs = enumerate(zip(old.lines, new.lines, strict=False), 1)
    return next((number for number, (was, now) in pairs if was != now), max(len(new.lines), 1))
