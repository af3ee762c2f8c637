"""Takes in what a capture records rather than states: summaries, loops and commitments."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from memtend.capture.guards import skip
from memtend.capture.skips import Reason
from memtend.consolidation.draft import Draft
from memtend.consolidation.operation import Operation
from memtend.consolidation.pending_item import PendingItem, is_source_derived, refusal
from memtend.consolidation.targets import SESSIONS, append_edit
from memtend.matching.relate import relate
from memtend.matching.sameness import same_fact
from memtend.memory import layout
from memtend.memory.captures.items import Commitment, Loop, Summary
from memtend.memory.edit import Edit
from memtend.memory.facts.fact import Fact, fact_line
from memtend.memory.state.tables import Row, add_row_edit, read_state, set_cells_edit
from memtend.text.links import WIKILINK
from memtend.text.quoting import code
from memtend.text.stems import content_words


def take_summary(draft: Draft, entry: PendingItem, summary: Summary) -> None:
    if refused := refusal(draft, summary.text, "record"):
        draft.skip(refused, entry.where)
        return
    others = (replace(entry, item=item) for item in entry.capture.items)
    used_sources = any(is_source_derived(draft, other) for other in others) or draft.outside.is_repeated_by(
        summary.text
    )
    path = draft.layout.path("episodic", f"sessions/{entry.day:%Y-%m}.md")
    if any(fact.date == entry.day for fact in draft.facts_around(path).saying(summary.text)):
        draft.skip(skip(Reason.DUPLICATE, summary.text, path), entry.where)
        return
    fact = Fact(summary.text, origin="observed", date=entry.day, source=entry.default_source)
    edit = append_edit(path, SESSIONS, fact_line(replace(fact, source_derived=used_sources)))
    draft.submit(_adding(entry, f"Add a session summary to {code(path)}", edit))


def take_loop(draft: Draft, entry: PendingItem, loop: Loop) -> None:
    if refused := refusal(draft, loop.what, "record", loop.owner):
        draft.skip(refused, entry.where)
        return
    day = str(entry.day)
    row = _open_row(draft, loop)
    if row and loop.is_closed:
        edit = set_cells_edit(row, {"status": "closed", "last update": day})
        draft.submit(_adding(entry, f"Close a row in {code(row.path)}", edit))
    elif row and row.cells.get("last update", day) < day:
        operation = _adding(entry, f"Update a loop in {code(row.path)}", set_cells_edit(row, {"last update": day}))
        draft.submit(replace(operation, op="reinforce"))
    elif row:
        draft.skip(skip(Reason.DUPLICATE, loop.what, row.path), entry.where)
    else:
        status = "closed" if loop.is_closed else "open"
        cells = {"loop": loop.what, "owner": loop.owner, "opened": day, "last update": day, "status": status}
        _add_row(draft, entry, layout.LOOPS, "closed loop that no row held" if loop.is_closed else "loop", cells)


def take_commitment(draft: Draft, entry: PendingItem, commitment: Commitment) -> None:
    if refused := refusal(draft, commitment.what, "record", commitment.who, commitment.due, commitment.source):
        draft.skip(refused, entry.where)
        return
    rows = _open_rows_like(draft, layout.COMMITMENTS, commitment.what)
    same = [row for row in rows if same_fact(row.subject, commitment.what)]
    row = next((row for row in same if same_fact(row.cells.get("who", commitment.who), commitment.who)), None)
    if row is None:
        cells = {"who": commitment.who, "what": commitment.what, "due": commitment.due, "source": commitment.source}
        _add_row(draft, entry, layout.COMMITMENTS, "commitment", cells | {"status": "open"})
    elif commitment.due and row.cells.get("due", commitment.due) != commitment.due:
        title = f"Move a due date in {code(row.path)}"
        draft.submit(replace(_adding(entry, title, set_cells_edit(row, {"due": commitment.due})), op="supersede"))
    else:
        draft.skip(skip(Reason.DUPLICATE, commitment.what, row.path), entry.where)


def _open_row(draft: Draft, loop: Loop) -> Row | None:
    """A loop is often closed in fewer words than it was opened in; that counts when one row alone has them all."""
    paths = layout.TABLES if loop.is_closed else (layout.LOOPS,)
    rows = [row for path in paths for row in _open_rows_like(draft, path, loop.what)]
    if exact := next((row for row in rows if same_fact(row.subject, loop.what)), None):
        return exact
    what = _without_trimmings(loop.what)
    fitting = [row for row in rows if relate(_without_trimmings(row.subject), what).is_same]
    if not fitting and loop.is_closed and len(words := content_words(what)) > 1:
        fitting = [row for row in rows if words <= content_words(_without_trimmings(row.subject))]
    return fitting[0] if len(fitting) == 1 else None


def _open_rows_like(draft: Draft, path: str, subject: str) -> list[Row]:
    """Only a row that has all of these words, or no others, is worth comparing."""
    rows = read_state(draft.snapshot.document(path)).rows
    tables_read, by_words = draft.row_subjects
    if path not in tables_read:
        tables_read.add(path)
        _note_subjects(draft, rows)
    alike = set(by_words.nested_with(content_words(_without_trimmings(subject))))
    return [row for row in rows if row.subject in alike and not row.is_finished] if alike else []


def _note_subjects(draft: Draft, rows: Iterable[Row]) -> None:
    _, by_words = draft.row_subjects
    for row in rows:
        by_words.add(content_words(_without_trimmings(row.subject)), row.subject)


def _without_trimmings(subject: str) -> str:
    """Links as they read, and no remark such as `(owner: Kim)` or `— sent on Monday`."""
    shown = re.sub(WIKILINK, lambda link: link["rest"].partition("|")[2] or link["wiki"], subject)
    return re.split(r" \(\w[\w ]*: | [—–] ", shown)[0]


def _add_row(draft: Draft, entry: PendingItem, path: str, noun: str, cells: dict[str, str]) -> None:
    edit = add_row_edit(path, draft.snapshot.document(path), cells)
    draft.submit(_adding(entry, f"Add a {noun} to {code(path)}", edit))
    rows = read_state(draft.snapshot.document(path)).rows
    _note_subjects(draft, islice((row for row in reversed(rows) if row.lines[0] == edit.add[-1]), 1))


def _adding(entry: PendingItem, title: str, edit: Edit) -> Operation:
    return Operation("add", title, (edit,), (edit.path, entry.digest), entry.evidence, items=(entry.digest,))
