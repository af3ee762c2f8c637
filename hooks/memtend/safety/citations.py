"""Where the `source` of a line leads: to the web, to a file of memory/sources/, or to something that came from one."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING

from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.folded import record_at
from memtend.memory.snapshot import Snapshot
from memtend.memory.sourcing import has_marked_header, sources_in_header
from memtend.text.addresses import holds_address, is_bare_name
from memtend.text.links import LINK, target_group
from memtend.text.names import slug, stem_of

if TYPE_CHECKING:
    from memtend.memory.captures.capture import Capture
    from memtend.memory.state.corrections import Correction

_TOOL = r"(?i)^tool:|(?<![\w/-])web[-_ ]?(?:fetch|search)\b(?![./]\w)"
# `Sources/` alone, with its capital, is where a Swift package keeps its code.
_FOLDER = r"(?:^|[\s\[(,;\"'`]|\./)(?:sources|\d+[-_](?i:sources))[/\\]|(?i:memory[/\\](?:\d+[-_])?sources)[/\\]"
_MARKED = "tool:"  # stands for the source of something that carries the mark
_LOOKS_LIKE_A_FILE = r"/|\d-|\w\.[A-Za-z]{2,4}$"
_CORRECTION_ID = r"(?i)corr-[\w-]+"


class Reach(IntEnum):
    INSIDE = 0
    INDIRECT = 1  # it cites a correction, a capture or an entity that holds something from outside
    OUTSIDE = 2


def names_outside(source: str) -> bool:
    """Whether a source is, on its face, a web address, an outside tool or a file of memory/sources/."""
    return bool(source) and (holds_address(source) or any(re.search(sign, source) for sign in (_TOOL, _FOLDER)))


def may_cite(source: str) -> bool:
    """Whether the source may name something else in the instance, on which its reach then depends."""
    return re.search(_CORRECTION_ID, source) is not None or any(_names_in(source))


class Citations:
    """Follows citations through one snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._reaches: dict[str, Reach] = {}
        self._chains: dict[str, bool] = {}

    def reach(self, source: str) -> Reach:
        if source not in self._reaches:
            if self._is_outside(source):
                self._reaches[source] = Reach.OUTSIDE
            else:
                self._reaches[source] = Reach.INDIRECT if self._ends_outside(source) else Reach.INSIDE
        return self._reaches[source]

    def is_source(self, name: str) -> bool:
        """Whether an entity's name, or a link, means a web page or a file of memory/sources/."""
        if not name or (names_outside(name) and not is_bare_name(name)):
            return bool(name)
        return self.is_cited_source(name) and layout.scope_of(self._snapshot.links.resolve(name) or "") != "semantic"

    def is_cited_source(self, name: str) -> bool:
        """As a citation, a name means the source even where an entity has the same."""
        if name_of(name) in self._source_names:
            return any(layout.scope_of(path) == "sources" for path in self._snapshot.links.candidates(name))
        return name_of(name) in self._deleted_names and name_of(name) not in self._entity_names

    def read_outside(self, capture: "Capture") -> bool:
        """Whether a capture says that its session read source-derived content."""
        return any(self.reach(source) for source in self._sources_of_session(capture))

    def _is_outside(self, source: str) -> bool:
        return names_outside(source) or any(map(self.is_cited_source, _names_in(source)))

    def _ends_outside(self, source: str) -> bool:
        """However long the chain is, and though it may run in a circle."""
        seen, waiting = {source}, [source]
        while waiting and not (self._chains.get(waiting[-1]) or self._is_outside(waiting[-1])):
            cited = set(self._sources_behind(waiting.pop())) - seen
            seen |= cited
            waiting += (other for other in cited if self._chains.get(other) is not False)
        self._chains |= {source: True} if waiting else dict.fromkeys(seen, False)
        return bool(waiting)

    def _sources_behind(self, source: str) -> Iterator[str]:
        """The sources of whatever this one cites."""
        for name in re.findall(_CORRECTION_ID, source):
            if correction := self._corrections.get(name.lower()):
                is_marked = correction.source_derived or self.is_source(correction.entity)
                yield _MARKED if is_marked else correction.source
        for name in _names_in(source):
            if run := record_at(self._snapshot, f"{layout.RUNS}/{stem_of(name.partition('#')[0])}.md"):
                yield from self._sources_of_run(run)
            elif name.startswith("[[") or name_of(name) in self._entity_names:
                yield from self._sources_of_entity(name)

    def _sources_of_entity(self, name: str) -> Iterator[str]:
        path = self._snapshot.links.resolve(name) or ""
        document = self._snapshot.document(path) if layout.scope_of(path) in ("semantic", "episodic") else None
        if document is None:
            return
        yield from (*sources_in_header(document), *document.header.texts("sources"))
        marked = (fact.source_derived or self._is_outside(fact.source) for fact in document.live_facts)
        if has_marked_header(document) or any(marked):
            yield _MARKED

    def _sources_of_run(self, run: Document) -> Iterator[str]:
        from memtend.memory.captures.items import Sourced
        from memtend.memory.captures.reader import read_captures

        for capture in read_captures(run).captures:
            yield from self._sources_of_session(capture)
            items = (item for item in capture.items if isinstance(item, Sourced))
            yield from (_MARKED if item.source_derived else item.source for item in items)

    def _sources_of_session(self, capture: "Capture") -> Iterator[str]:
        yield capture.source
        if capture.source_derived or any(map(self.is_source, capture.entities)):
            yield _MARKED

    @cached_property
    def _source_names(self) -> set[str]:
        return {name_of(path) for path in self._snapshot.paths if layout.scope_of(path) == "sources"}

    @cached_property
    def _deleted_names(self) -> set[str]:
        """Of sources that were deleted by approval. What cites one does not come to be trusted when it goes."""
        mentioning = [each for each in self._snapshot.documents_under(layout.PROPOSALS) if b"sources/" in each.raw]
        if not mentioning:
            return set()
        from memtend.memory.proposals import read_queue

        edits = (edit for proposal in read_queue(mentioning).having("approved") for edit in proposal.edits)
        return {name_of(edit.path) for edit in edits if edit.deletes and layout.scope_of(edit.path) == "sources"}

    @cached_property
    def _entity_names(self) -> set[str]:
        """A name that is none of these would have every header searched for an alias."""
        return {name_of(path) for path in self._snapshot.paths if layout.scope_of(path) in ("semantic", "episodic")}

    @cached_property
    def _corrections(self) -> dict[str, "Correction"]:
        return {record.id: record for record in self._snapshot.corrections.records}


def _names_in(source: str) -> Iterator[str]:
    """Its links, and the words that look like a file's name."""
    if "]" in source:
        for link in re.finditer(LINK, source):
            yield f"[[{link['wiki']}]]" if link["wiki"] else link[target_group(link)]
    words = (word.strip(".\"'`<>") for word in re.split(r"[\s,;\[\]()]+", source))
    yield from (word for word in words if re.search(_LOOKS_LIKE_A_FILE, word))


def name_of(name: str) -> str:
    """What a link and the path of its file have in common."""
    return slug(stem_of(re.split(r"[|#](?=.)", name.strip("[]"))[0]))
