"""Says whether a line came from outside: the web, mail, or anything else that the person did not write.

The gate, the planner and all that an agent is shown ask here, so that they cannot disagree.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from memtend.memory import layout
from memtend.memory.copies import SOURCE_FIELD
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact, Identity, plain_source
from memtend.memory.facts.reader import parse_fact
from memtend.memory.snapshot import Snapshot
from memtend.memory.sourcing import has_marked_header, sources_in_header
from memtend.safety.citations import Citations, Reach

if TYPE_CHECKING:
    from memtend.memory.captures.capture import Capture
    from memtend.memory.captures.items import Item
    from memtend.memory.state.corrections import Correction


@dataclass(frozen=True, slots=True)
class Prose:
    """Lines of a file that are no fact. They have no bracket, so they are what their file is."""

    path: str
    lines: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _File:
    """What a file's place and header say of all its lines."""

    is_source: bool = False
    is_marked: bool = False
    cites_outside: bool = False
    imported_from: str = ""


class Provenance:
    """The verdicts of one snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._files: dict[str, _File] = {}
        self.citations = Citations(snapshot)

    def is_source_derived(self, line: "Fact | Prose | Correction") -> bool:
        """By its own mark, by where its source leads, or by the file that it stands in."""
        if isinstance(line, Prose):
            file = self._file(line.path)
            return file.is_marked or file.cites_outside
        if not isinstance(line, Fact):
            return line.source_derived or self.leads_outside(line.source) or self.citations.is_source(line.entity)
        if line.source_derived or _is_among_sources(line.path):
            return True
        # The person's own word stays theirs when a file that it cites, or stands in, also holds outside text.
        is_persons = line.origin == "confirmed"
        if self.citations.reach(line.source) >= (Reach.OUTSIDE if is_persons else Reach.INDIRECT):
            return True
        file = self._file(line.path)
        if file.is_source:
            return True
        if line.archived and layout.is_archived(line.path):  # it left its file's header behind
            file = self._file(self._snapshot.layout.home_of(line.path))
        has_own_source = line.source not in ("", file.imported_from)
        if file.is_marked:
            return not (is_persons and has_own_source)
        return file.cites_outside and not (is_persons or has_own_source)

    def may_steer(self, line: Fact | Prose) -> bool:
        """Whether an agent may be given the line as an instruction: it is not source-derived, or was approved."""
        if not self.is_source_derived(line):
            return True
        facts, lines = self._approved
        if isinstance(line, Fact) and line.identity() in facts:
            return True
        return bool(line.lines) and all(text.strip() in lines for text in line.lines if text.strip())

    def of_item(self, item: "Item", capture: "Capture | None" = None) -> bool:
        """For what is captured and not yet a line. An item that names no source of its own has its capture's."""
        source, entity = getattr(item, "source", ""), getattr(item, "entity", "")
        if getattr(item, "source_derived", False) or self.leads_outside(source) or self.citations.is_source(entity):
            return True
        if source or capture is None:
            return False
        if getattr(item, "origin", None) == "confirmed":
            return self.leads_outside(capture.source)
        return self.citations.read_outside(capture)

    def leads_outside(self, source: str) -> bool:
        return self.citations.reach(source) is not Reach.INSIDE

    def read_header_of(self, document: Document) -> None:
        """For a caller that has the file at hand, which then is not read and kept a second time."""
        is_imported = document.body_start and SOURCE_FIELD.encode() in document.raw
        is_source = _is_among_sources(document.path) or self._links_to_a_source(document)
        self._files[document.path] = _File(
            is_source=is_source,
            is_marked=is_source or has_marked_header(document),
            cites_outside=any(self.citations.reach(source) is Reach.OUTSIDE for source in sources_in_header(document)),
            imported_from=plain_source(document.header.text(SOURCE_FIELD)) if is_imported else "",
        )

    def _links_to_a_source(self, document: Document) -> bool:
        """A symlink is what it leads to. Its content tells, however many links lie between."""
        return bool(document.raw) and self._snapshot.is_symlinked(document.path) and document.raw in self._unreviewed

    @cached_property
    def _unreviewed(self) -> set[bytes | None]:
        """Captures, logs and proposals quote outside text too."""
        paths = self._snapshot.paths
        return {self._snapshot.read(path) for path in paths if _is_among_sources(path) or not layout.is_memory(path)}

    def _file(self, path: str) -> _File:
        if path not in self._files:
            self.read_header_of(self._snapshot.document(path) or Document(path, b""))
        return self._files[path]

    @cached_property
    def _approved(self) -> tuple[set[Identity], set[str]]:
        """What a person let in. To approve a line's merging, restamping or archiving is not to vouch for it."""
        facts: set[Identity] = set()
        lines: set[str] = set()
        for proposal in self._snapshot.queue.having("approved"):
            if proposal.is_tending or proposal.op == "merge":
                continue
            for edit in (edit for edit in proposal.edits if not layout.is_history(edit.path)):
                were_there = {fact.identity() for fact in map(parse_fact, edit.remove) if fact}
                for line in set(edit.add) - set(edit.remove):
                    fact = parse_fact(line)
                    if not (fact and fact.identity() in were_there):
                        lines.add(line.strip())
                        facts.update([fact.identity()] if fact else [])
        return facts, lines


def statement_of(item: "Item") -> str:
    """What a captured fact, operation, correction or summary says."""
    texts = (getattr(item, name, "") for name in ("claim", "value", "delta", "what_you_wanted", "text"))
    return next(filter(None, texts), "")


def _is_among_sources(path: str) -> bool:
    scope = layout.scope_of(path)
    if scope == "archive":
        scope = layout.scope_of(f"memory/{layout.within_scope(path)}")
    return scope == "sources"
