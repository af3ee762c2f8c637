"""Edits of agents' own files. They keep the file's style, and what they take out goes to the instance's archive."""

from collections.abc import Mapping, Sequence
from datetime import date

from memtend.memory.document import Document
from memtend.memory.edit import Edit, StaleEdit, deletion_of
from memtend.memory.neighbours import neighbours_at
from memtend.memory.snapshot import Snapshot
from memtend.text.lines import one_line
from memtend.text.names import slug
from memtend.text.quoting import code, fenced

_SECTION = "Retired text"


def change_lines_edits(
    snapshot: Snapshot, path: str, changes: Mapping[int, Sequence[str]], on: date, reason: str
) -> list[Edit]:
    """`changes` gives, for line numbers from 1, the lines that take their place. No lines removes it."""
    lines = list(_document(snapshot, path).lines)
    numbers = sorted(number for number, new in changes.items() if list(new) != [lines[number - 1]])
    retired = [lines[number - 1] for number in numbers]
    edits, shift = [], 0
    for run in _runs(numbers):
        start, stop = run[0] - 1 + shift, run[-1] + shift
        new = tuple(line for number in run for line in changes[number])
        edits.append(Edit(path, remove=tuple(lines[start:stop]), add=new, near=neighbours_at(lines, start, stop)))
        lines[start:stop] = new
        shift += len(new) - len(run)
    return [*edits, _archiving(snapshot, path, retired, on, reason)] if "".join(retired).strip() else edits


def insert_lines_edits(snapshot: Snapshot, path: str, after: int, lines: Sequence[str]) -> list[Edit]:
    """`after` is a line number from 1, or 0 for the top."""
    return [Edit(path, add=tuple(lines), near=neighbours_at(_document(snapshot, path).lines, after, after))]


def retire_file_edits(snapshot: Snapshot, path: str, on: date, reason: str) -> list[Edit]:
    document = _document(snapshot, path)
    return [deletion_of(document), _archiving(snapshot, path, document.lines, on, reason)]


def archive_of(snapshot: Snapshot, path: str) -> str:
    """One flat name, since an agent would load an AGENTS.md or a `.claude/rules` folder in the archive too."""
    return snapshot.layout.path("archive", f"repository/{slug(path.removesuffix('.md'))}-retired.md")


def _archiving(snapshot: Snapshot, path: str, lines: Sequence[str], on: date, reason: str) -> Edit:
    """In a code block, where no line passes for a fact, a link or an include."""
    preamble = ("---", "type: archive", "---", "", f"# Retired from {code(path[1:])}", "", f"## {_SECTION}")
    entry = ("", f"On {on}: {one_line(reason).rstrip('.')}.", "", *fenced("\n".join(lines) + "\n", "text"))
    return Edit(archive_of(snapshot, path), _SECTION, add=entry, preamble=preamble)


def _document(snapshot: Snapshot, path: str) -> Document:
    document = snapshot.document(path)
    if document is None:
        raise StaleEdit(path, "the file is gone")
    return document


def _runs(numbers: Sequence[int]) -> list[list[int]]:
    """The numbers, with those that follow one another together."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return runs
