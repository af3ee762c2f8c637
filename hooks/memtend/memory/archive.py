"""The archive: whatever leaves memory is kept under its old path, with the date and the reason."""

from datetime import date

from memtend.memory.document import Document
from memtend.memory.edit import Edit, deletion_of
from memtend.memory.facts.fact import Fact
from memtend.memory.layout import Layout
from memtend.memory.restamp import replace_fact_edit, with_suffix
from memtend.text.quoting import code

FORGOTTEN = "forgotten"
DECAYED = "decayed"
SUPERSEDED = "superseded"
DUPLICATE = "duplicate"
STALE = "stale"
UNDONE = "undone"
REJECTED = "rejected"


def archive_fact_edits(fact: Fact, layout: Layout, on: date, reason: str) -> tuple[Edit, Edit]:
    """The edits that move a fact to the archive."""
    return replace_fact_edit(fact), archive_entry(fact, layout, on, reason)


def archive_entry(fact: Fact, layout: Layout, on: date, reason: str) -> Edit:
    lines = with_suffix(fact.lines, f"; archived: {on}, {reason}")
    return Edit(layout.archive_of(fact.path), fact.section or "Facts", add=lines, preamble=_preamble(fact.path))


def archive_text(path: str, lines: tuple[str, ...], layout: Layout, on: date, reason: str) -> Edit:
    """For prose and code, which have no line that could carry the date."""
    return Edit(
        layout.archive_of(path),
        "Text",
        add=("", *lines, "", f"> Archived on {on}: {reason}."),
        preamble=_preamble(path),
    )


def archive_file_edits(
    document: Document, layout: Layout, archived: Document | None, on: date, reason: str
) -> list[Edit]:
    """The edits that move a whole file to the archive, below anything that is already there."""
    note = ("", f"> Archived on {on}: {reason}.")
    lines = ("", *document.lines) if archived else tuple(document.lines)
    return [deletion_of(document), Edit(layout.archive_of(document.path), add=(*lines, *note))]


def _preamble(path: str) -> tuple[str, ...]:
    return ("---", "type: archive", "---", "", f"# Retired from {code(path)}")
