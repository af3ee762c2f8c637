"""What memory already holds, with the captures that wait for consolidation laid over it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from memtend.capture.instructions import Instructions
from memtend.importing.copies import copies_named
from memtend.matching.lookup import look_up
from memtend.matching.sameness import Gist, content_words, normalized_tokens
from memtend.memory import archive, layout
from memtend.memory.captures.items import CapturedFact, Item, Sourced, TypedOperation
from memtend.memory.captures.reader import read_captures
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact
from memtend.memory.facts.trust import TRUST
from memtend.memory.ledger import read_ledger
from memtend.memory.links import bare_name
from memtend.memory.snapshot import Snapshot
from memtend.safety.provenance import says_source_derived
from memtend.text.dates import date_in
from memtend.text.names import fold_key, slug, stem_of

PROJECT = "project"
USER = "user"
_MOST_CANDIDATES = 5
_OPERATION_FILES = {"upsert_environment_fact": "environment.md", "append_correction": "corrections.md"}


@dataclass(frozen=True, slots=True)
class KnownFact:
    text: str
    key: str
    home: str
    """Who it is for or about: the project, the user, one agent, one entity."""
    file: str
    trust: int
    fact: Fact | None = None
    """Its line in memory; None while it is only captured."""

    @property
    def reference(self) -> str:
        return f"{self.file}:{self.key}" if self.key else self.file

    @property
    def statement(self) -> str:
        return f"{self.key} :: {self.text}" if self.key else self.text


class Known:
    """An entity's file is read only once something names it, since there may be thousands."""

    def __init__(
        self, snapshot: Snapshot, instructions: Instructions | None = None, *, with_pending: bool = True
    ) -> None:
        self._snapshot = snapshot
        self.instructions = instructions or Instructions({})
        self._by_gist: dict[Gist, list[KnownFact]] = {}
        self._by_key: dict[str, list[KnownFact]] = {}
        self._removed: list[KnownFact] = []
        self._loaded: set[str] = set()
        self._about_entities: list[tuple[Item, str]] = []
        self._load(
            document.path
            for document in snapshot.documents_in("core", "project", "shared", "procedural", "agents", "user")
        )
        for item, agent in _pending(snapshot) if with_pending else ():
            if isinstance(item, CapturedFact) and item.entity:
                self._about_entities.append((item, agent))
            else:
                self.learn(item, agent)

    def entries(self) -> list[KnownFact]:
        return [entry for entries in self._by_gist.values() for entry in entries]

    def entry_for(self, item: Item, agent: str) -> KnownFact | None:
        """What the item would add to memory, if it states a fact."""
        if isinstance(item, TypedOperation) and item.op not in ("remove_memory", "noop"):
            return KnownFact(item.value, item.key, PROJECT, _OPERATION_FILES.get(item.op, "project.md"), _trust(item))
        if not isinstance(item, CapturedFact):
            return None
        if item.entity:
            self._learn_about_entities()
            path = self._snapshot.links.resolve(item.entity)
            self._load([path] if path else [])
            name = slug(stem_of(bare_name(item.entity)))
            return KnownFact(
                item.claim, item.key, path or f"new/{name}", _file_name(path or f"{name}.md"), _trust(item)
            )
        home, file = {
            "agent": (f"agents/{slug(agent)}", "lessons.md"),
            "user": (USER, layout.USER_CANDIDATES),
            "shared": ("shared", "shared"),
        }.get(item.scope, (PROJECT, "project.md"))
        return KnownFact(item.claim, item.key, home, file, _trust(item))

    def twin_of(self, new: KnownFact) -> KnownFact | None:
        """The entry that says the same. A new value for a key is news, whoever else says it."""
        homes = {new.home, "shared"} if new.home == PROJECT else {new.home}
        twins = [entry for entry in self._by_gist.get(normalized_tokens(new.text), ()) if entry.home in homes]
        if any(entry not in twins for entry in self._with_key_of(new)):
            return None
        return max(twins, key=lambda entry: (entry.trust, entry.fact is not None), default=None)

    def was_forgotten(self, new: KnownFact) -> bool:
        """Whether the project once held this fact and it was removed, which only the person's word undoes."""
        if new.home != PROJECT or new.trust >= TRUST["confirmed"]:
            return False
        same = (
            old
            for old in (*self._removed, *self._archived)
            if normalized_tokens(old.text) == normalized_tokens(new.text)
        )
        return any(old.home == PROJECT and (old.key == new.key or not (old.key and new.key)) for old in same)

    @cached_property
    def _archived(self) -> list[KnownFact]:
        archives = (self._snapshot.layout.archive_of(live.path) for live in self._snapshot.documents_in("project"))
        facts = (fact for document in self._snapshot.documents_at(archives) for fact in document.facts)
        return [_entry_of_fact(fact) for fact in facts if fact.archive_reason == archive.FORGOTTEN]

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
        self._load(fact.path for fact in (*found.exact, *found.partial))
        return self._matching(query)

    def copies(self, query: str) -> list[Document]:
        """The imported files that have this path, or came from it."""
        return copies_named(self._snapshot, query)

    def holds(self, text: str) -> bool:
        return bool(self._by_gist.get(normalized_tokens(text)) or self.instructions.stating(text))

    def resembling(self, query: str) -> list[KnownFact]:
        wanted = content_words(query.replace("_", " "))
        scored = [(len(wanted & content_words(entry.statement.replace("_", " "))), entry) for entry in self.entries()]
        scored.sort(key=lambda pair: -pair[0])
        return [entry for shared, entry in scored[:_MOST_CANDIDATES] if shared]

    def learn(self, item: Item, agent: str) -> None:
        """Take in an item that has been captured."""
        if isinstance(item, TypedOperation) and item.op == "remove_memory":
            for entry in self.exactly(item.query or item.key):
                self._remove(entry)
                self._removed.append(entry)
        elif new := self.entry_for(item, agent):
            twin = self.twin_of(new)
            if twin and twin.trust >= new.trust:
                return
            for entry in {*self._with_key_of(new), *([twin] if twin else [])}:
                if entry.trust <= new.trust:
                    self._remove(entry)
            self._add(new)

    def _learn_about_entities(self) -> None:
        """Put off until needed, as a name that matches no file has every header searched for an alias."""
        waiting, self._about_entities = self._about_entities, []
        for item, agent in waiting:
            self.learn(item, agent)

    def _load(self, paths: Iterable[str]) -> None:
        fresh = [path for path in dict.fromkeys(paths) if path not in self._loaded]
        self._loaded.update(fresh)
        for document in self._snapshot.documents_at(fresh):
            for fact in document.live_facts:
                self._add(_entry_of_fact(fact))

    def _matching(self, query: str) -> list[KnownFact]:
        key, separator, text = query.partition(" :: ")
        if separator:
            return [entry for entry in self._by_gist.get(normalized_tokens(text), ()) if entry.key == fold_key(key)]
        return list(self._by_key.get(fold_key(query)) or self._by_gist.get(normalized_tokens(query), []))

    def _with_key_of(self, new: KnownFact) -> list[KnownFact]:
        return [entry for entry in self._by_key.get(new.key, ()) if entry.home == new.home]

    def _add(self, entry: KnownFact) -> None:
        self._by_gist.setdefault(normalized_tokens(entry.text), []).append(entry)
        if entry.key:
            self._by_key.setdefault(entry.key, []).append(entry)

    def _remove(self, entry: KnownFact) -> None:
        self._by_gist[normalized_tokens(entry.text)].remove(entry)
        if entry.key:
            self._by_key[entry.key].remove(entry)


def _pending(snapshot: Snapshot) -> Iterator[tuple[Item, str]]:
    ledger = read_ledger(snapshot)
    changelogs = [] if ledger.exists else snapshot.paths_under(layout.MAINTENANCE)
    done_before = max(filter(None, map(date_in, changelogs)), default=date.min)
    for document in snapshot.documents_under(layout.RUNS):
        if ledger.covers(document):
            continue
        for capture in read_captures(document).captures:
            if not capture.is_own and (capture.date or date.max) >= done_before:
                fresh = (item for item in capture.items if capture.digest_of(item) not in ledger.done)
                yield from ((item, capture.agent) for item in fresh)


def _entry_of_fact(fact: Fact) -> KnownFact:
    scope = layout.scope_of(fact.path)
    homes = {
        "agents": f"agents/{slug(stem_of(layout.within_scope(fact.path).partition('/')[0]))}",
        "semantic": fact.path,
        "shared": "shared",
        "user": USER,
    }
    trust = 0 if says_source_derived(fact) else fact.trust
    return KnownFact(fact.text, fold_key(fact.key), homes.get(scope or "", PROJECT), _file_name(fact.path), trust, fact)


def _trust(item: Sourced) -> int:
    return 0 if item.source_derived else TRUST[item.origin or "observed"]


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]
