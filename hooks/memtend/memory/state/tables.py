"""The state tables and task lists: loops, commitments and questions."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile, zip_longest

from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.edit import Edit
from memtend.memory.faults import Fault
from memtend.memory.markdown.outline import fold_title
from memtend.text.tables import as_cell, cell_spans, cells_of, is_rule

FINISHED = frozenset("closed done resolved answered dismissed fulfilled cancelled canceled complete completed".split())
_TASK = re.compile(r"((?:[-*+]|\d+[.)])[ \t]+\[)([ xX])\][ \t]+(.*)")


@dataclass(frozen=True, slots=True)
class TableKind:
    title: str
    noun: str
    columns: tuple[str, ...]
    subject: str  # the column that says what a row is about


KINDS = {
    layout.LOOPS: TableKind("Open loops", "loop", ("Loop", "Owner", "Opened", "Last update", "Status"), "loop"),
    layout.COMMITMENTS: TableKind("Commitments", "commitment", ("Who", "What", "Due", "Source", "Status"), "what"),
    layout.QUESTIONS: TableKind(
        "Pending questions", "question", ("Question", "Why it matters", "Raised", "Status"), "question"
    ),
}


@dataclass(frozen=True, slots=True)
class Row:
    path: str
    line: int
    lines: tuple[str, ...]
    subject: str
    cells: Mapping[str, str]  # by folded column name; empty for a task
    is_finished: bool


@dataclass(frozen=True, slots=True)
class Table:
    columns: tuple[str, ...]  # folded
    last_line: str
    section: str


@dataclass(frozen=True, slots=True)
class StateFile:
    rows: tuple[Row, ...] = ()
    tables: tuple[Table, ...] = ()
    faults: tuple[Fault, ...] = ()


@lru_cache(maxsize=8)
def read_state(document: Document | None) -> StateFile:
    if document is None:
        return StateFile()
    if patched := _patched_state(document):
        return patched
    kind = KINDS[document.path]
    rows, tables, faults = list(_tasks(document)), [], []
    for start, rule, *indexes in _tables(document.outline.visible):
        columns = tuple(fold_title(cell) for cell in cells_of(document.outline.visible[start]))
        if kind.subject not in columns and "status" not in columns:
            continue  # somebody's other table
        if kind.subject not in columns or "status" not in columns:
            missing = "Status" if kind.subject in columns else kind.subject.title()
            remedy = f"Name the columns {', '.join(kind.columns)}."
            faults.append(Fault(start + 1, f"the table has no {missing} column", remedy, is_warning=True))
        titles = [heading.title for heading in document.outline.headings if heading.index < start]
        tables.append(Table(columns, document.lines[max([rule, *indexes])], titles[-1] if titles else ""))
        for index in indexes:
            row = _row(document, index, columns, kind)
            if isinstance(row, Fault):
                faults.append(row)
            elif row:
                rows.append(row)
    return StateFile(tuple(sorted(rows, key=lambda row: row.line)), tuple(tables), tuple(faults))


def _patched_state(document: Document) -> StateFile | None:
    """From the earlier document's, when an edit only rewrote a row or added below it. A run may make thousands."""
    if document.patch is None:
        return None
    reference, start, removed = document.patch
    earlier = reference()
    if earlier is None or removed != 1 or not earlier.lines[start].startswith("|"):
        return None
    state, shift = read_state(earlier), len(document.lines) - len(earlier.lines)
    position = bisect_left(state.rows, start + 1, key=lambda row: row.line)
    old = state.rows[position] if position < len(state.rows) else None
    if state.faults or old is None or old.line != start + 1 or earlier.lines.count(old.lines[0]) > 1:
        return None
    columns = tuple(old.cells)
    found = [_row(document, index, columns, KINDS[document.path]) for index in range(start, start + shift + 1)]
    new = [row for row in found if isinstance(row, Row)]
    if len(new) < len(found) or any(table.columns != columns for table in state.tables):
        return None
    below = state.rows[position + 1 :]
    if shift:
        below = tuple(replace(row, line=row.line + shift) for row in below)
    tables = (
        replace(table, last_line=new[-1].lines[0]) if table.last_line == old.lines[0] else table
        for table in state.tables
    )
    return StateFile((*state.rows[:position], *new, *below), tuple(tables))


def add_row_edit(path: str, document: Document | None, cells: Mapping[str, str]) -> Edit:
    """Append to the file's table in its own column order; a file of tasks gets a task."""
    kind, state = KINDS[path], read_state(document)
    tables = [table for table in state.tables if kind.subject in table.columns] or list(state.tables)
    if tables:
        table = min(tables, key=lambda table: is_finished(table.section))
        subject = kind.subject if kind.subject in table.columns else _first_free(table.columns)
        line = _row_line(table.columns, {**cells, subject: cells[kind.subject]})
        return Edit(path, table.section, (table.last_line,), (table.last_line, line))
    if state.rows:
        details = "; ".join(
            f"{name}: {text}" for name, text in cells.items() if text and name not in (kind.subject, "status")
        )
        task = f"- [{'x' if cells.get('status') in FINISHED else ' '}] {as_cell(cells[kind.subject])}" + (
            f" ({as_cell(details)})" if details else ""
        )
        return Edit(path, remove=state.rows[-1].lines, add=(*state.rows[-1].lines, task))
    head = (f"| {' | '.join(kind.columns)} |", "|" + "---|" * len(kind.columns))
    line = _row_line(tuple(map(fold_title, kind.columns)), cells)
    headings = document.outline.headings if document else ()
    has_finished_part = any(is_finished(heading.title) for heading in headings)
    open_parts = [heading.title for heading in takewhile(lambda heading: not is_finished(heading.title), headings)]
    section = open_parts[-1] if has_finished_part and open_parts else ""
    return Edit(path, section, add=("", *head, line), preamble=(f"# {kind.title}",))


def set_cells_edit(row: Row, cells: Mapping[str, str]) -> Edit:
    """Set the cells that the row has; a task is ticked instead."""
    first = row.lines[0]
    if not row.cells:
        return Edit(row.path, remove=row.lines, add=(_TASK.sub(r"\1x] \3", first), *row.lines[1:]))
    for position, column in enumerate(row.cells):
        if column in cells:
            while len(cell_spans(first)) <= position:
                first += " |"
            start, stop = cell_spans(first)[position]
            first = f"{first[:start]} {as_cell(cells[column])} {first[stop:]}"
    return Edit(row.path, remove=row.lines, add=(first,))


def _tables(visible: list[str]) -> Iterator[list[int]]:
    """The lines of each table: its header, the rule, then its rows. Blank lines do not end a table."""
    filled = [index for index, line in enumerate(visible) if line.strip()]
    table: list[int] = []
    for index, following in zip_longest(filled, filled[1:]):
        line = visible[index]
        below = "" if following is None else visible[following]
        is_header = "|" in line and is_rule(below) and not is_rule(line) and not (table and _is_empty_row(below))
        is_row = line.lstrip().startswith("|") or ("|" in line and bool(visible[index - 1].strip()))
        if table and (is_header or not (is_row or is_rule(line))):
            yield table
            table = []
        if table or is_header:
            table.append(index)
    if table:
        yield table


def _is_empty_row(line: str) -> bool:
    """A placeholder such as `| - | - |`, which is not the rule under a header."""
    return all(cell in ("-", "—", "–") for cell in cells_of(line)) and " " in line.strip()


def _row(document: Document, index: int, columns: tuple[str, ...], kind: TableKind) -> Row | Fault | None:
    values = cells_of(document.outline.visible[index])
    if any(values[len(columns) :]):
        cause = f"the row has {len(values)} cells and its table has {len(columns)} columns"
        return Fault(index + 1, cause, "Write a `|` inside a cell as `\\|`.")
    if not any(values):
        return None
    cells = dict(zip(columns, [*values, *[""] * len(columns)], strict=False))
    subject = cells.get(kind.subject) or cells[_first_free(columns)]
    return Row(document.path, index + 1, (document.lines[index],), subject, cells, is_finished(cells.get("status", "")))


def _tasks(document: Document) -> Iterator[Row]:
    visible = document.outline.visible
    for index, line in enumerate(visible):
        if task := _TASK.match(line):
            stop = index + 1
            while stop < len(visible) and visible[stop][:1] in (" ", "\t") and visible[stop].strip():
                stop += 1
            nested = [part.strip() for part in visible[index + 1 : stop]]
            has_open_part = any((part := _TASK.match(text)) and part[2] == " " for text in nested)
            subject = " ".join([task[3].strip(), *nested])
            lines = tuple(document.lines[index:stop])
            yield Row(document.path, index + 1, lines, subject, {}, task[2] != " " and not has_open_part)


@lru_cache(maxsize=1024)
def is_finished(status: str) -> bool:
    first_word = re.search(r"[^\W\d_]+", status.lower())
    return bool(first_word and first_word[0] in FINISHED)


def _first_free(columns: tuple[str, ...]) -> str:
    return next((column for column in columns if column not in ("status", "id", "#", "")), columns[0])


def _row_line(columns: tuple[str, ...], cells: Mapping[str, str]) -> str:
    return f"| {' | '.join(as_cell(cells.get(column, '')) for column in columns)} |"
