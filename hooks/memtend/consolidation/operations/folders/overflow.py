"""An index past its agent's load limit. Text moves to topic files that the index points to, and none is dropped."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, pairwise

from memtend.checks.load_limits import first_line_cut
from memtend.consolidation.operation import Operation, OperationKind
from memtend.consolidation.operations.folders.folder import Folder
from memtend.consolidation.operations.folders.index import ITEM
from memtend.memory.document import Document
from memtend.memory.edit import Edit
from memtend.memory.tending import change_lines_edits
from memtend.text.names import slug
from memtend.text.quoting import code, counted
from memtend.text.tables import is_rule

_FILL = 0.85  # of the limit, so that the next few notes do not bring the question back
_LEAST_MOVED = 8  # lines of a section; a smaller one is not worth a file
_NAME_WORDS = 6
_BOLD_LEAD = re.compile(r"[-*+] [^\w*\[]*\*\*([^*]+?)[.:]?\*\*")
_MORE = "More memory"
_MOVE: OperationKind = "merge"


@dataclass(frozen=True, slots=True)
class _Move:
    numbers: tuple[int, ...]
    title: str
    summary: str
    path: str


def plan_overflow(folder: Folder) -> None:
    draft, index = folder.draft, folder.index
    files = folder.files
    cut = first_line_cut(index.document, files)
    if not cut or not first_line_cut(folder.as_if_approved(), files):
        return
    line, limit = cut
    if not limit.reads_topics:
        return
    moves = _moves(folder)
    if not moves or not all(draft.snapshot.may_edit(move.path) for move in moves):
        return
    changes = {number: lines for move in moves for number, lines in _changes(folder, move).items()}
    edits = [_topic(folder, move) for move in moves]
    # The text stays in memory, so the archive needs no copy.
    edits += (edit for edit in change_lines_edits(draft.snapshot, index.path, changes, draft.today, "") if edit.near)
    moved = f"{counted(len(changes), 'line')} of {code(folder.shown)} to {counted(len(moves), 'topic file')}"
    lost = "it cuts the middle" if limit.tail else f"nothing from line {line} of {len(index.lines)} on"
    evidence = f"{limit.agent} loads {limit.size:,} {limit.unit}, so {lost}"
    # Once approved, the question may come again when the index has grown back.
    approved = (p for p in draft.earlier.values() if p.op == _MOVE and p.status == "approved" and index.path in p.paths)
    subject = (index.path, "load limit", *sorted(proposal.id for proposal in approved))
    draft.submit(Operation(_MOVE, f"Move {moved}, so that all of it is loaded", tuple(edits), subject, (evidence,)))


def _moves(folder: Folder) -> list[_Move]:
    """Notes go first, as an index is for pointers. They go from the bottom, as people put what matters on top."""
    moves: list[_Move] = []
    sections = _sections_of_notes(folder)
    for title, numbers in reversed(sections):
        whole = _Move(numbers, title, _summary(folder, numbers), _free_path(folder, title, moves))
        if not _is_too_long(folder, [*moves, whole]):
            is_topmost = numbers == sections[0][1]
            return [*moves, _end_of(folder, whole, moves) if is_topmost else whole]
        moves.append(whole)
    return _with_end_of_index(folder, moves)


def _end_of(folder: Folder, whole: _Move, others: list[_Move]) -> _Move:
    """As little of a section as will do."""
    for start in reversed([start for start in _starts(folder) if start in whole.numbers]):
        numbers = tuple(range(start, whole.numbers[-1] + 1))
        end = _Move(numbers, f"{whole.title}, continued", _summary(folder, numbers), whole.path)
        if not _is_too_long(folder, [*others, end]):
            return end
    return whole


def _with_end_of_index(folder: Folder, moves: list[_Move]) -> list[_Move]:
    """The end is not loaded as it is, so nothing is lost by it. Lines that other proposals edit stay for them."""
    taken = folder.taken_lines()
    path = _free_path(folder, _MORE, moves)
    for start in reversed(_starts(folder)):
        if start in taken or any(start in move.numbers for move in moves):
            continue
        above = [move for move in moves if move.numbers[0] < start]
        numbers = tuple(number for number in range(start, len(folder.index.lines) + 1) if number not in taken)
        end = _Move(numbers, _MORE, "the rest of this index; read it when nothing here fits", path)
        if not _is_too_long(folder, [*above, end]):
            return [*above, end]
    return []


def _sections_of_notes(folder: Folder) -> list[tuple[str, tuple[int, ...]]]:
    index = folder.index
    headings = [heading for heading in index.document.outline.headings if heading.level > 1]
    level = min((heading.level for heading in headings), default=0)
    bounds = [heading for heading in index.document.outline.headings if heading.level <= level]
    sections = []
    for heading, stop in zip(bounds, [*(other.index for other in bounds[1:]), len(index.lines)], strict=False):
        written = [number for number in range(heading.stop + 1, stop + 1) if index.lines[number - 1].strip()]
        pointers = {number for entry in index.entries if entry.line in written for number in entry.numbers}
        is_notes = len(written) >= _LEAST_MOVED and len(pointers) * 3 < len(written)
        if heading.level == level and is_notes and folder.is_free(written):
            sections.append((heading.title, tuple(range(written[0], written[-1] + 1))))
    return sections


def _starts(folder: Folder) -> list[int]:
    """The lines at which the index can be cut without parting an item, a table or a heading from what follows."""
    outline = folder.index.document.outline
    lines, headings = outline.visible, {heading.index: heading for heading in outline.headings}
    in_headings = {index for heading in outline.headings for index in range(heading.index, heading.stop)}
    written = [index for index, line in enumerate(lines) if line.strip()]
    starts = []
    for previous, index in pairwise(written):
        line, above = lines[index], lines[previous]
        is_item = ITEM.match(line) and not line.startswith("|")
        is_start = not line[0].isspace() and (is_item or index in headings or previous < index - 1)
        is_row = line.startswith("|") and above.startswith("|") and not (is_rule(line) or is_rule(above))
        if (is_start or is_row) and previous not in in_headings:
            starts.append(index + 1)
    return starts


def _is_too_long(folder: Folder, moves: list[_Move]) -> bool:
    changes = {number: lines for move in moves for number, lines in _changes(folder, move).items()}
    lines = (new for number, line in enumerate(folder.index.lines, 1) for new in changes.get(number, [line]))
    shorter = Document(folder.index.path, "".join(f"{line}\n" for line in lines).encode())
    return bool(first_line_cut(shorter, folder.files, _FILL))


def _changes(folder: Folder, move: _Move) -> dict[int, list[str]]:
    pointer = folder.style.line(move.title, posixpath.basename(move.path), move.summary)
    return {number: [pointer] if number == move.numbers[0] else [] for number in move.numbers}


def _topic(folder: Folder, move: _Move) -> Edit:
    lines = [folder.index.lines[number - 1] for number in move.numbers]
    return Edit(move.path, add=("", *_table_head(folder, move.numbers[0]), *lines), preamble=(f"# {move.title}",))


def _table_head(folder: Folder, number: int) -> list[str]:
    """Rows that leave in the middle of a table take a copy of its head along."""
    lines, first = folder.index.lines, number - 1
    while first and lines[first].startswith("|") and lines[first - 1].startswith("|"):
        first -= 1
    return lines[first : first + 2] if first < number - 1 else []


def _summary(folder: Folder, numbers: tuple[int, ...]) -> str:
    headings = [heading.title for heading in folder.index.document.outline.headings if heading.index + 1 in numbers]
    leads = [found[1] for number in numbers if (found := _BOLD_LEAD.match(folder.index.lines[number - 1]))]
    return "; ".join(headings or leads) or "notes that outgrew this index"


def _free_path(folder: Folder, title: str, moves: list[_Move]) -> str:
    first_clause = re.split(r" [-–—] |[(:]", title)[0]
    stem = "-".join(slug(first_clause).split("-")[:_NAME_WORDS]) or "notes"
    taken = {move.path for move in moves}
    return next(path for path in _paths(folder, stem) if path not in taken and path not in folder.draft.snapshot)


def _paths(folder: Folder, stem: str) -> Iterator[str]:
    for number in count(1):
        yield posixpath.join(folder.index.folder, f"{stem}-{number}.md" if number > 1 else f"{stem}.md")
