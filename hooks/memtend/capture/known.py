"""What memory already holds, with the captures that wait for consolidation laid over it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from memtend.capture.instructions import Instructions
from memtend.matching.index import FactGroup, FactIndex
from memtend.matching.lookup import look_up, stored_key, the_one_named
from memtend.matching.sameness import same_fact
from memtend.memory import archive, layout
from memtend.memory.captures.capture import Capture
from memtend.memory.captures.items import CapturedFact, Item, TypedOperation
from memtend.memory.captures.lineage import Lineage
from memtend.memory.captures.reader import read_captures
from memtend.memory.copies import copies_named
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact
from memtend.memory.ledger import read_ledger
from memtend.memory.links import bare_name
from memtend.memory.path_scope import scoped_path
from memtend.memory.snapshot import Snapshot
from memtend.safety.provenance import Provenance
from memtend.text.dates import date_in
from memtend.text.names import slug, stem_of
from memtend.text.stems import content_words

PROJECT = "project"
USER = "user"
_MOST_CANDIDATES = 5
_OPERATION_FILES = {"upsert_environment_fact": "environment.md", "append_correction": "corrections.md"}


@dataclass(frozen=True, slots=True)
class KnownFact:
    """A fact in memory, or one that is only captured so far and has no line yet."""

    fact: Fact
    is_source_derived: bool

    @property
    def text(self) -> str:
        return self.fact.text

    @property
    def is_stored(self) -> bool:
        return self.fact.line > 0

    @property
    def home(self) -> str:
        """Who it is for or about: the project, the user, one agent, one entity."""
        path = self.fact.path
        scope = layout.scope_of(path)
        if scope == "agents":
            return f"agents/{slug(stem_of(layout.within_scope(path).partition('/')[0]))}"
        return {"semantic": path, "shared": "shared", "user": USER}.get(scope or "", PROJECT)

    @property
    def file(self) -> str:
        return self.fact.path.rpartition("/")[2]

    @property
    def trust(self) -> int:
        return 0 if self.is_source_derived else self.fact.trust

    @property
    def reference(self) -> str:
        return f"{self.file}:{self.fact.key}" if self.fact.key else self.file


class Known:
    """An entity's file is read only once something names it, since there may be thousands."""

    def __init__(
        self, snapshot: Snapshot, instructions: Instructions | None = None, *, with_pending: bool = True
    ) -> None:
        self._snapshot = snapshot
        self.instructions = instructions or Instructions({})
        self._index = FactIndex(snapshot)
        self._provenance = Provenance(snapshot)
        self._about_entities: list[tuple[Item, str]] = []
        for document in snapshot.documents_in("core", "project", "shared", "procedural", "agents", "user"):
            self._around(document.path)
        self._captures: dict[str, Capture] = {}  # of the facts that wait, by their text
        for item, capture in _pending(snapshot) if with_pending else ():
            if isinstance(item, CapturedFact | TypedOperation) and not self._provenance.of_item(item, capture):
                self._captures[item.claim if isinstance(item, CapturedFact) else item.value] = capture
            if isinstance(item, CapturedFact) and item.entity:
                self._about_entities.append((item, capture.agent))
            else:
                self.learn(item, capture.agent)

    def entries(self) -> list[KnownFact]:
        return [self._entry(fact) for fact in self._index.loaded_facts() if not layout.is_archived(fact.path)]

    def entry_for(self, item: Item, agent: str) -> KnownFact | None:
        """What the item would add to memory, if it states a fact."""
        if isinstance(item, TypedOperation) and item.op not in ("remove_memory", "noop"):
            text, path = item.value, self._snapshot.layout.path("project", _OPERATION_FILES.get(item.op, "project.md"))
        elif isinstance(item, CapturedFact):
            text, path = item.claim, self._path_for(item, agent)
        else:
            return None
        fact = Fact(text, item.key, item.origin, source_derived=item.source_derived, path=path, lines=(item.key, text))
        return KnownFact(fact, item.source_derived)

    def beside(self, new: CapturedFact, agent: str) -> list[KnownFact]:
        """The lines that it could name, past ones too. One that waits has its capture's place, or is from outside."""
        entries = []
        for fact in self._index.beside(self._path_for(new, agent), self._snapshot):
            if fact.line or not fact.is_live:
                entries.append(self._entry(fact))
            elif capture := self._captures.get(fact.text):
                entries.append(KnownFact(replace(fact, path=capture.path, line=capture.line), False))
        return entries

    def twin_of(self, new: KnownFact) -> KnownFact | None:
        """The most trusted entry that says the same."""
        twins = map(self._entry, self._index.restated_by(new.fact, self._snapshot))
        return max(twins, key=lambda entry: (entry.trust, entry.is_stored), default=None)

    def was_forgotten(self, new: KnownFact) -> bool:
        return new.home == PROJECT and self._index.refusal_of(new.fact, self._snapshot) is not None

    def instruction_file_with(self, new: KnownFact) -> str | None:
        if new.home not in (PROJECT, "shared") or self._with_key_of(new):
            return None
        return self.instructions.stating(new.text)

    def exactly(self, query: str) -> list[KnownFact]:
        """The entries with just this key or text. The project's come before any other's."""
        if in_project := [entry for entry in self._matching(query) if entry.home == PROJECT]:
            return in_project
        self._learn_about_entities()
        found = look_up(query, self._snapshot.documents_in("semantic"))
        for fact in (*found.exact, *found.partial):
            self._around(fact.path)
        return self._matching(query)

    def copies(self, query: str) -> list[Document]:
        """The imported files that have this path, or came from it."""
        return copies_named(self._snapshot, query)

    def holds(self, text: str) -> bool:
        return bool(self.instructions.stating(text)) or any(same_fact(entry.text, text) for entry in self.entries())

    def resembling(self, query: str) -> list[KnownFact]:
        wanted = content_words(query.replace("_", " "))
        scored = [
            (len(wanted & content_words(entry.fact.statement.replace("_", " "))), entry) for entry in self.entries()
        ]
        scored.sort(key=lambda pair: -pair[0])
        return [entry for shared, entry in scored[:_MOST_CANDIDATES] if shared]

    def learn(self, item: Item, agent: str) -> None:
        """Take in an item that has been captured."""
        if isinstance(item, TypedOperation) and item.op == "remove_memory":
            for entry in self.exactly(item.query or item.key):
                self._remove(entry)
                forgotten = replace(entry.fact, struck=True, archive_reason=archive.FORGOTTEN)
                self._around(self._snapshot.layout.archive_of(entry.fact.path)).add(forgotten)
        elif new := self.entry_for(item, agent):
            if isinstance(item, CapturedFact) and item.supersedes:
                self._remove_named(item.supersedes, new)
            twin = self.twin_of(new)
            if twin and twin.trust >= new.trust:
                return
            for entry in {*self._with_key_of(new), *([twin] if twin else [])}:
                if entry.trust <= new.trust:
                    self._remove(entry)
            self._around(new.fact.path).add(new.fact)

    def _remove_named(self, name: str, new: KnownFact) -> None:
        old = the_one_named(name, new.fact, self._index.beside(new.fact.path, self._snapshot))
        if old and self._entry(old).trust <= new.trust and layout.scope_of(old.path) != "core":
            self._remove(self._entry(old))
            self._around(old.path).add(replace(old, struck=True))

    def _learn_about_entities(self) -> None:
        """Put off until needed, as a name that matches no file has every header searched for an alias."""
        waiting, self._about_entities = self._about_entities, []
        for item, agent in waiting:
            self.learn(item, agent)

    def _path_for(self, item: CapturedFact, agent: str) -> str:
        place = self._snapshot.layout.path
        if item.entity:
            self._learn_about_entities()
            name = slug(stem_of(bare_name(item.entity)))
            path = self._snapshot.links.resolve(item.entity) or place("semantic", f"new/{name}.md")
            self._around(path)
            return path
        everywhere = {
            "agent": place("agents", f"{slug(agent)}/lessons.md"),
            "user": place("user", layout.USER_CANDIDATES),
            "shared": place("shared", "shared.md"),
        }.get(item.scope, place("project", "project.md"))
        return scoped_path(everywhere, item.applies_to)

    def _entry(self, fact: Fact) -> KnownFact:
        return KnownFact(fact, self._provenance.is_source_derived(fact))

    def _around(self, path: str) -> FactGroup:
        return self._index.around(path, self._snapshot)

    def _matching(self, query: str) -> list[KnownFact]:
        entries = self.entries()
        key, separator, text = query.partition(" :: ")
        folded = stored_key(key, (entry.fact for entry in entries))
        keyed = [entry for entry in entries if folded and entry.fact.key == folded]
        if separator:
            return [entry for entry in keyed if same_fact(entry.text, text)]
        return keyed or [entry for entry in entries if same_fact(entry.text, query)]

    def _with_key_of(self, new: KnownFact) -> list[KnownFact]:
        return [self._entry(fact) for fact in self._around(new.fact.path).live_with_key(new.fact.key)]

    def _remove(self, entry: KnownFact) -> None:
        self._around(entry.fact.path).remove(entry.fact.path, entry.fact.lines)


def _pending(snapshot: Snapshot) -> Iterator[tuple[Item, Capture]]:
    ledger = read_ledger(snapshot)
    changelogs = [] if ledger.exists else snapshot.paths_under(layout.MAINTENANCE)
    done_before = max(filter(None, map(date_in, changelogs)), default=date.min)
    lineage = Lineage(snapshot, ledger)
    for document in snapshot.documents_under(layout.RUNS):
        if ledger.covers(document):
            continue
        for each in lineage.items(read_captures(document).captures):
            if each.digest not in ledger.done and (each.capture.date or date.max) >= done_before:
                yield each.item, each.capture
