"""log/consolidated/: what earlier runs did, as digests. Each run adds a file, and a later line overrides.

    - `2026-06-01-build.md` file:3fa9… 9c1d… deferred:51b2…
    - `run 2026-06-07` applied:77e0… outside:0c4f…

A capture's line lists its items: bare when taken in, `deferred:` when waiting, `assumed:` when it predates the
ledger. `file:` marks a file with nothing left in it, which saves parsing it again. A run's line lists operations:
`applied:` and `undone:` for upkeep, `deferred:`, and `outside:` for those that count towards that day's cap.
`listed:` is for the stale mentions that a person has been told of. `wrote:` and `cut:` are the lines of memory
that the run changed, by which `undo` tells them from a person's in the same commit. `secret:` is for a capture
that held one. `compared:` is for a line, or an entity's file, that was compared with those nearest to it. The files
in log/erasures/ have the same form, and are read with these.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.edit import Edit
from memtend.memory.snapshot import Snapshot
from memtend.text.lines import digest, nfc
from memtend.text.quoting import code, uncoded

RUN = "run"
WROTE, CUT = "wrote", "cut"
COMPARED = "compared"
_ENTRY = re.compile(r"[-*+] (`.*`)((?: (?:\w+:)?[0-9a-f]{12})*)\s*$")


@dataclass(frozen=True, slots=True)
class LedgerEntry:
    name: str
    marks: Mapping[str, Sequence[str]]  # digests by their mark; "" is for items taken in


@dataclass(slots=True)
class Ledger:
    exists: bool = False
    done: set[str] = field(default_factory=set)
    deferred: set[str] = field(default_factory=set)  # already listed in a changelog as waiting
    assumed: set[str] = field(default_factory=set)
    listed: set[str] = field(default_factory=set)
    undone: set[str] = field(default_factory=set)
    compared: set[str] = field(default_factory=set)
    whole_files: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)  # of the capture files that it mentions
    entries: list[LedgerEntry] = field(default_factory=list)

    def covers(self, capture: Document) -> bool:
        return file_digest(capture) in self.whole_files

    def source_derived_on(self, day: date) -> int:
        return sum(len(entry.marks.get("outside", ())) for entry in self.entries if entry.name == run_name(day))


def capture_name(path: str) -> str:
    return nfc(path.removeprefix(f"{layout.RUNS}/"))


def is_ledger(path: str) -> bool:
    return path.startswith((f"{layout.CONSOLIDATED}/", f"{layout.ERASURES}/")) and layout.is_markdown(path)


def run_name(day: date) -> str:
    return f"{RUN} {day}"


def file_digest(capture: Document) -> str:
    return digest(capture_name(capture.path), capture.text)


def read_ledger(snapshot: Snapshot) -> Ledger:
    documents = list(snapshot.documents_under(layout.CONSOLIDATED))
    ledger = Ledger(exists=bool(documents))
    of_runs = entries_in(documents)
    ledger.entries = [*of_runs, *entries_in(snapshot.documents_under(layout.ERASURES))]
    for entry in ledger.entries:
        taken, waiting = entry.marks.get("", ()), entry.marks.get("deferred", ())
        ledger.done.update(taken)
        ledger.done.difference_update(waiting)
        ledger.deferred.update(waiting)
        ledger.assumed.update(entry.marks.get("assumed", ()))
        ledger.listed.update(entry.marks.get("listed", ()))
        ledger.undone.update(entry.marks.get("undone", ()))
        ledger.compared.update(entry.marks.get(COMPARED, ()))
    ledger.names = {entry.name for entry in ledger.entries}
    latest = {entry.name: entry for entry in of_runs}  # an erasure is read last, and would hide what a later run saw
    ledger.whole_files = {value for entry in latest.values() for value in entry.marks.get("file", ())}
    return ledger


def entries_in(documents: Iterable[Document]) -> list[LedgerEntry]:
    return [entry for document in documents for line in document.lines if (entry := _entry(line))]


def append_to_ledger_edit(snapshot: Snapshot, entries: Iterable[LedgerEntry], today: date) -> Edit:
    """A new file, so that runs on two branches merge. Its number keeps a day's runs in order."""
    lines = tuple(map(entry_line, entries))
    start = f"{layout.CONSOLIDATED}/{today:%Y-%m/%d}-"
    number = 1 + sum(path.startswith(start) for path in snapshot.paths)
    opening = (f"# Consolidated on {today}", "", "Digests of what memtend has taken in. Do not edit.", "")
    return Edit(f"{start}{number:03}-{digest(*lines, length=6)}.md", add=(*opening, *lines))


def entry_line(entry: LedgerEntry) -> str:
    words = (f"{mark}:{value}" if mark else value for mark, values in entry.marks.items() for value in values)
    return " ".join(["-", code(entry.name), *words])


def _entry(line: str) -> LedgerEntry | None:
    found = _ENTRY.match(line)
    if not found:
        return None
    marks: dict[str, list[str]] = {}
    for word in found[2].split():
        mark, _, value = word.rpartition(":")
        marks.setdefault(mark, []).append(value)
    return LedgerEntry(uncoded(found[1]), marks)
