"""Folds old bookkeeping into a file a month, so that an instance does not fill up with small files.

It goes along with a run that has other work, and is never a reason for a commit.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from memtend.checks.gate import check_change
from memtend.memory import layout
from memtend.memory.captures.reader import read_captures
from memtend.memory.document import Document
from memtend.memory.edit import Edit
from memtend.memory.folded import files_of, is_month_file, month_bytes, month_path, read_month
from memtend.memory.ledger import Ledger, LedgerEntry, capture_name, entries_in, entry_line, file_digest
from memtend.memory.snapshot import Changes, Snapshot
from memtend.text.dates import date_in
from memtend.text.links import find_links, target_group
from memtend.text.names import stem_of

AGE = timedelta(days=30)


def folded(
    snapshot: Snapshot, known: Ledger, new_entries: Iterable[LedgerEntry], today: date
) -> tuple[Snapshot, list[LedgerEntry]]:
    """The instance with its old files folded, and what the ledger must add. `new_entries` are this run's."""
    latest = {entry.name: entry.marks.get("file", ()) for entry in new_entries}
    last_day = today - AGE
    by_month: defaultdict[str, list[Document]] = defaultdict(list)
    for folder, old in ((layout.RUNS, _taken_in(snapshot, known, set(latest))), (layout.PROPOSALS, _decided(snapshot))):
        for day, document in old:
            if day <= last_day and not document.text_obstacle and not snapshot.is_symlinked(document.path):
                by_month[month_path(folder, day)].append(document)
    linked = _linked_names(snapshot) if by_month else set()
    entries: list[LedgerEntry] = []
    for path, documents in sorted(by_month.items()):
        month, is_of_captures = snapshot.document(path), path.startswith(layout.RUNS)
        if month and is_of_captures and file_digest(month) not in latest.get(capture_name(path), known.whole_files):
            continue  # something in it still waits
        changes = _into_month(snapshot, path, [each for each in documents if stem_of(each.path) not in linked])
        after = snapshot.with_changes(changes)
        if changes and not any(finding.blocks for finding in check_change(snapshot, after, changes)):
            snapshot = after
            whole = after.documents_at([path] if is_of_captures else [])
            entries += (LedgerEntry(capture_name(path), {"file": [file_digest(each)]}) for each in whole)
    return _with_ledger_joined(snapshot, last_day), entries


def _taken_in(snapshot: Snapshot, known: Ledger, reopened: set[str]) -> Iterator[tuple[date, Document]]:
    """Captures with nothing left in them. One stays loose while a reviewer may look it up."""
    cited = {line.rpartition(":")[0] for proposal in snapshot.queue.having("pending") for line in proposal.evidence}
    for document in snapshot.documents_under(layout.RUNS):
        is_in_use = document.path in cited or capture_name(document.path) in reopened
        if not is_in_use and not is_month_file(document.path) and known.covers(document):
            days = (date_in(document.path), *(capture.date for capture in read_captures(document).captures))
            if newest := max(filter(None, days), default=None):
                yield newest, document


def _decided(snapshot: Snapshot) -> Iterator[tuple[date, Document]]:
    for proposal in snapshot.queue.having("approved", "rejected", "stale"):
        if (document := snapshot.document(proposal.path)) and (day := proposal.decided or proposal.date) > date.min:
            yield day, document


def _linked_names(snapshot: Snapshot) -> set[str]:
    """What memory links to. Folding one of these would leave a dead link."""
    documents = snapshot.documents_at(p for p in snapshot.paths if layout.is_memory(p) or p.startswith("state/"))
    lines = (line for document in documents if b"]" in document.raw for line in document.lines if "]" in line)
    return {stem_of(link[target_group(link)].strip()) for line in lines for link in find_links(line)}


def _into_month(snapshot: Snapshot, path: str, documents: list[Document]) -> Changes:
    """Only the files that read back as they were are folded."""
    month = snapshot.document(path)
    if snapshot.is_symlinked(path) or (month and (month.text_obstacle or read_month(month)[1])):
        return {}
    files = {document.path: document for document in documents} | files_of(month)
    raw = month_bytes(path, files)
    read_back = files_of(Document(path, raw))
    if read_back.keys() != files.keys():
        return {}
    moved = [document.path for document in documents if read_back[document.path].lines == document.lines]
    return {path: raw, **dict.fromkeys(moved)} if moved else {}


def _with_ledger_joined(snapshot: Snapshot, last_day: date) -> Snapshot:
    """Whole months only: two branches then write the same file, and merge wherever they did before."""
    by_month: defaultdict[str, list[Document]] = defaultdict(list)
    for document in snapshot.documents_under(layout.CONSOLIDATED):
        month, _, name = document.path.removeprefix(f"{layout.CONSOLIDATED}/").partition("/")
        if name and date_in(f"{month}-01") and month < f"{last_day:%Y-%m}":
            by_month[month].append(document)
    for month, documents in by_month.items():
        path = f"{layout.CONSOLIDATED}/{month}.md"
        touched = [*snapshot.documents_at([path]), *documents]
        if snapshot.is_symlinked(path) or any(each.obstacle or snapshot.is_symlinked(each.path) for each in touched):
            continue
        opening = () if path in snapshot else (f"# Consolidated in {month}", "", "Digests. Do not edit.", "")
        joined = snapshot.with_edits([Edit(path, add=(*opening, *map(entry_line, entries_in(documents))))])
        snapshot = joined.with_changes(dict.fromkeys(document.path for document in documents))
    return snapshot
