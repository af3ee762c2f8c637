"""Memory as it will be once the pending Tier-1 captures are in, cited where each part can be read today."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from functools import cached_property

from memtend.consolidation.overlay import with_pending
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.ledger import read_ledger
from memtend.memory.snapshot import Snapshot
from memtend.recall.kinds import is_searched
from memtend.recall.passages import Passage, seal_of
from memtend.recall.splitting import passages_of
from memtend.safety.provenance import Provenance
from memtend.text.words import text_terms

# A passage is looked for only among the lines that hold one of its rarest words.
_RARE_WORDS = 3
_MOST_HOLDERS = 200


def pending_passages(snapshot: Snapshot, today: date) -> dict[str, list[Passage]]:
    """For each file that the pending captures change, all that it will then hold."""
    future = with_pending(snapshot, today)
    paths = [path for path in future.changes_since(snapshot) if is_searched(path)]
    places = _Places(snapshot, [passage for passages in _read(snapshot, paths).values() for passage in passages])
    return {path: list(map(places.cite, passages)) for path, passages in _read(future, paths).items()}


def _read(snapshot: Snapshot, paths: list[str]) -> dict[str, list[Passage]]:
    provenance = Provenance(snapshot)
    documents = {path: snapshot.document(path) for path in paths}
    return {path: passages_of(document, provenance) if document else [] for path, document in documents.items()}


class _Places:
    """Finds a passage of the future in the files as they are: in memory, or else in the capture that brings it."""

    def __init__(self, snapshot: Snapshot, present: list[Passage]) -> None:
        self._snapshot = snapshot
        self._present = present
        self._anywhere = {(passage.text, passage.date): passage for passage in present}
        self._at_home = {(passage.home, passage.text, passage.date): passage for passage in present}

    def cite(self, passage: Passage) -> Passage:
        key = (passage.text, passage.date)
        if same := self._at_home.get((passage.home, *key)) or self._anywhere.get(key):
            return replace(passage, path=same.path, line=same.line, span=same.span, seal=same.seal)
        path, line, text = self._closest(passage.text)
        seal = seal_of(passage.text, [text])
        return replace(passage, path=path, line=line, span=1, seal=seal, is_pending=not layout.is_memory(path))

    def _closest(self, text: str) -> tuple[str, int, str]:
        """The line that has most of its words; among equals a capture, and the one with least else on it."""
        wanted = set(text_terms(text.partition(" :: ")[2] or text))
        rarest = sorted(filter(None, map(self._holders.get, sorted(wanted))), key=len)[:_RARE_WORDS]
        numbers = {number for holders in rarest for number in holders[:_MOST_HOLDERS]}
        lines = [self._lines[number] for number in sorted(numbers)] or self._lines
        _, place = max(lines, key=lambda line: (len(wanted & line[0]), line[1][0] in self._inputs, -len(line[0])))
        return place

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        holders = defaultdict(list)
        for number, (words, _) in enumerate(self._lines):
            for word in words:
                holders[word].append(number)
        return holders

    @cached_property
    def _inputs(self) -> dict[str, Document]:
        ledger = read_ledger(self._snapshot)
        runs = [run for run in self._snapshot.documents_under(layout.RUNS) if not ledger.covers(run)]
        return {document.path: document for document in [*runs, *self._snapshot.documents_at([layout.CORRECTIONS])]}

    @cached_property
    def _lines(self) -> list[tuple[set[str], tuple[str, int, str]]]:
        memory = self._snapshot.documents_at(dict.fromkeys(passage.path for passage in self._present))
        documents: Iterable[Document] = [*self._inputs.values(), *memory]
        return [
            (set(text_terms(text)), (document.path, number, text))
            for document in documents
            for number, text in enumerate(document.lines, 1)
        ]
