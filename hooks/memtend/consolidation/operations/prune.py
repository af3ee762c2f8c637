"""Prune: finished rows leave state/ for episodic memory, and sources past their retention are offered for deletion."""

from dataclasses import replace

from memtend.consolidation.draft import Draft
from memtend.consolidation.operation import Operation
from memtend.consolidation.targets import append_edit
from memtend.memory import layout
from memtend.memory.edit import Edit, deletion_of
from memtend.memory.facts.fact import Fact, fact_line
from memtend.memory.state.tables import KINDS, Row, read_state
from memtend.text.quoting import code


def plan_pruning(draft: Draft) -> None:
    for path in layout.TABLES:
        draft.faults += (replace(fault, path=path) for fault in read_state(draft.base.document(path)).faults)
        for row in read_state(draft.snapshot.document(path)).rows:
            if row.is_finished:
                draft.submit(_retiring(draft, row))
    for source in draft.snapshot.documents_in("sources"):
        kept_until = source.header.date("retention_until")
        if kept_until and kept_until < draft.today:
            title = f"Delete {code(source.path)}, which is past its retention"
            subject = (source.path, str(kept_until))
            draft.submit(
                Operation("prune", title, (deletion_of(source),), subject, (f"retention_until: {kept_until}",))
            )


def _retiring(draft: Draft, row: Row) -> Operation:
    noun = KINDS[row.path].noun
    path = draft.layout.path("episodic", f"closed-{noun}s.md")
    details = "; ".join(f"{column}: {text}" for column, text in row.cells.items() if text and text != row.subject)
    text = f"{row.subject} — {details}" if details else row.subject
    removal = Edit(row.path, remove=row.lines)
    if draft.facts_around(path).saying(text):  # an approved proposal, or a row just like it, put it there
        return Operation(
            "prune", f"Drop a finished {noun} that {code(path)} already holds", (removal,), (row.path, *row.lines)
        )
    is_derived = draft.provenance.leads_outside(row.cells.get("source", ""))
    fact = Fact(text, origin="observed", date=draft.today, source=row.path, source_derived=is_derived)
    edits = (removal, append_edit(path, f"{draft.today:%Y-%m}", fact_line(fact)))
    return Operation("prune", f"Move a finished {noun} to {code(path)}", edits, (path, *row.lines))
