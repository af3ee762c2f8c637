"""The facts that a new one is compared with. Capture and consolidation both ask here, so they cannot disagree."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import cached_property
from itertools import count, pairwise

from memtend.matching.contrast import label_of
from memtend.matching.nearby import Nearby
from memtend.matching.sameness import is_one_fact, without_subject
from memtend.matching.word_sets import WordSets
from memtend.memory import archive, layout
from memtend.memory.edit import HEADER, Edit
from memtend.memory.facts.fact import Fact
from memtend.memory.facts.reader import read_facts
from memtend.memory.markdown.outline import read_outline
from memtend.memory.path_scope import is_scoped
from memtend.memory.snapshot import Snapshot
from memtend.text.names import fold_key, slug, stem_of
from memtend.text.stems import content_words
from memtend.text.words import normalized_tokens

_REFUSALS = (archive.FORGOTTEN, archive.UNDONE, archive.REJECTED)
_KeysOf = Callable[[Fact], Iterable[Hashable]]
_WordsOf = Callable[[str], frozenset[str]]


class FactGroup:
    """The facts of one entity, skill or agent, or of a whole scope such as the project's. Past ones are included.

    Each way to find them is built on first use, and kept up: thousands of captures may each ask once.
    """

    def __init__(self, name: str, facts: Iterable[Fact]) -> None:
        self._name = name
        self._numbers = count()
        self._facts = {next(self._numbers): fact for fact in facts}
        self._nearby: Nearby | None = None
        self._lookups: dict[_KeysOf, dict[Hashable, list[int]]] = {}
        self._word_sets: dict[_WordsOf, WordSets[int]] = {}

    @property
    def all(self) -> list[Fact]:
        return list(self._facts.values())

    @property
    def live(self) -> list[Fact]:
        return [fact for fact in self._facts.values() if fact.is_live]

    @property
    def nearby(self) -> Nearby:
        """Its live facts, as `plain` texts."""
        if self._nearby is None:
            self._nearby = Nearby(self.plain(fact.text) for fact in self.live)
        return self._nearby

    def plain(self, text: str) -> str:
        """The text as it is compared here: an entity's facts may or may not start with its name."""
        return without_subject(text, self._name)

    def saying(self, text: str) -> list[Fact]:
        return self._having(self._tokens, normalized_tokens(self.plain(text)))

    def live_worded(self, plain_text: str) -> list[Fact]:
        """The facts behind a text that `nearby` gave."""
        alike = self._having(self._tokens, normalized_tokens(plain_text))
        return [fact for fact in alike if fact.is_live and self.plain(fact.text) == plain_text]

    def live_with_key(self, key: str) -> list[Fact]:
        return [fact for fact in self.live_named_like(key) if fact.key == key] if key else []

    def live_named_like(self, key: str) -> list[Fact]:
        """Under `node.version` or the label `Node version:`, for the key `node_version`."""
        return [fact for fact in self._having(_label, _spaced(key)) if fact.is_live]

    def live_near_field(self, field: str) -> list[Fact]:
        """Those with it as their key or label, or with its last word before an "is"."""
        lookup = self._lookup(_fields)
        numbers = {*lookup[fold_key(field)], *lookup[field.lower().rpartition(" ")[2]]}
        return [fact for fact in self._at(sorted(numbers)) if fact.is_live]

    def live_nested_with(self, text: str, words_of: _WordsOf = content_words) -> list[Fact]:
        """Those that have all of the text's words, or none but its words."""
        if words_of not in self._word_sets:
            self._word_sets[words_of] = WordSets()
            for number, fact in self._facts.items():
                self._word_sets[words_of].add(words_of(fact.text), number)
        return [fact for fact in self._at(self._word_sets[words_of].nested_with(words_of(text))) if fact.is_live]

    def add(self, fact: Fact) -> None:
        number = next(self._numbers)
        self._facts[number] = fact
        for keys_of, lookup in self._lookups.items():
            for key in keys_of(fact):
                lookup[key].append(number)
        for words_of, word_sets in self._word_sets.items():
            word_sets.add(words_of(fact.text), number)
        if self._nearby and fact.is_live:
            self._nearby.add(self.plain(fact.text))

    def remove(self, path: str, lines: tuple[str, ...]) -> None:
        if numbers := self._lookup(_place)[path, lines]:
            fact = self._facts.pop(numbers.pop(0))
            if self._nearby and fact.is_live:
                self._nearby.remove(self.plain(fact.text))

    def _tokens(self, fact: Fact) -> Iterable[Hashable]:
        return [normalized_tokens(self.plain(fact.text))]

    def _having(self, keys_of: _KeysOf, key: Hashable) -> list[Fact]:
        return self._at(self._lookup(keys_of)[key])

    def _at(self, numbers: list[int]) -> list[Fact]:
        return [self._facts[number] for number in numbers if number in self._facts]

    def _lookup(self, keys_of: _KeysOf) -> dict[Hashable, list[int]]:
        if keys_of not in self._lookups:
            self._lookups[keys_of] = defaultdict(list)
            for number, fact in self._facts.items():
                for key in keys_of(fact):
                    self._lookups[keys_of][key].append(number)
        return self._lookups[keys_of]


def _place(fact: Fact) -> Iterable[Hashable]:
    return [(fact.path, fact.lines)]


def _fields(fact: Fact) -> Iterable[Hashable]:
    before_is = (word for word, following in pairwise(fact.text.lower().split(" ")) if following == "is")
    return {fact.key, fold_key(label_of(fact.text)[0]), *before_is}


def _label(fact: Fact) -> Iterable[Hashable]:
    label, colon, _ = fact.text.casefold().replace("*", "").partition(":")
    return [_spaced(fact.key) if fact.key else label if colon else None]


def _spaced(key: str) -> str:
    return key.replace("_", " ").replace(".", " ")


class FactIndex:
    """Parsing a file again after each of a thousand edits would be quadratic, so edits are replayed on its group."""

    def __init__(self, base: Snapshot) -> None:
        self._base = base
        self._loaded: dict[str, FactGroup] = {}
        self._created: dict[str, set[str]] = defaultdict(set)

    def around(self, path: str, snapshot: Snapshot) -> FactGroup:
        name = self._name(path)
        if name not in self._loaded:
            paths = sorted({path, *self._shared.get(name, ()), *self._created[name]})
            documents = snapshot.documents_at(other for other in paths if self._name(other) == name)
            self._loaded[name] = FactGroup(name, (fact for document in documents for fact in document.facts))
        return self._loaded[name]

    def beside(self, path: str, snapshot: Snapshot) -> list[Fact]:
        """What a fact for this path may name: its group's facts, then those that all agents load. Past ones too."""
        paths = [path, self._base.layout.path("project", "project.md"), *self._loaded_with_project]
        by_group = {self._name(each): each for each in paths}
        return [fact for each in by_group.values() for fact in self.around(each, snapshot).all]

    def restated_by(self, new: Fact, snapshot: Snapshot) -> list[Fact]:
        """The live facts that the new one only repeats. A new value for a key is news, whoever else says it."""
        group = self.around(new.path, snapshot)
        alike = [fact for fact in group.saying(new.text) if fact.is_live]
        if keyed := group.live_with_key(new.key):
            return [fact for fact in keyed if fact in alike]
        if layout.scope_of(new.path) == "project":
            for path in self._loaded_with_project:
                alike += (fact for fact in self.around(path, snapshot).saying(new.text) if fact.is_live)
        return [fact for fact in alike if _keys_agree(fact, new)]

    def refusal_of(self, new: Fact, snapshot: Snapshot) -> Fact | None:
        """The same fact, forgotten, undone or rejected earlier. Only the person's later word brings it back."""
        homes = [new.path]
        if layout.is_steering(new.path):
            homes += (self._base.layout.path("project", "project.md"), self._base.layout.path("shared", "shared.md"))
        for home in homes:
            for past in self.around(self._base.layout.archive_of(home), snapshot).saying(new.text):
                is_older = new.date and past.archived and new.date < past.archived
                is_persons_word = new.origin == "confirmed" and not is_older
                if past.archive_reason in _REFUSALS and _keys_agree(past, new) and not is_persons_word:
                    return past
        return None

    def loaded_facts(self) -> list[Fact]:
        """The live facts of every group that has been asked for."""
        return [fact for group in self._loaded.values() for fact in group.live]

    def follow(self, edit: Edit) -> None:
        if not layout.is_memory(edit.path) or edit.section == HEADER:
            return
        name = self._name(edit.path)
        self._created[name].add(edit.path)
        if not edit.section or name not in self._loaded:
            self._loaded.pop(name, None)
            return
        for fact in facts_in(edit.remove, edit):
            self._loaded[name].remove(edit.path, fact.lines)
        for fact in facts_in(edit.add, edit):
            self._loaded[name].add(fact)

    def _name(self, path: str) -> str:
        if layout.is_archived(path):
            return f"archive of {self._name(self._base.layout.home_of(path))}"
        if is_scoped(path):
            return path  # a key has a value of its own for each part of the repository
        scope, below = layout.scope_of(path), layout.within_scope(path)
        if scope == "agents":
            return f"agent {slug(stem_of(below.partition('/')[0]))}"
        is_shared = (
            scope in ("project", "shared", "user") and below != layout.STATUS_FILE and not layout.is_history(path)
        )
        return str(scope) if is_shared else path

    @cached_property
    def _loaded_with_project(self) -> list[str]:
        """A path in each group that an agent loads along with the project's facts."""
        documents = self._base.documents_in("shared", "core", "procedural")
        paths = [self._base.layout.path("shared", "shared.md"), *(document.path for document in documents)]
        return list({self._name(path): path for path in paths if not is_scoped(path)}.values())

    @cached_property
    def _shared(self) -> dict[str, list[str]]:
        grouped = defaultdict(list)
        for path in self._base.paths:
            if layout.scope_of(path) not in (None, "semantic", "sources", "episodic"):
                grouped[self._name(path)].append(path)
        return grouped


def _keys_agree(old: Fact, new: Fact) -> bool:
    return not (old.key and new.key) or old.key == new.key or is_one_fact(old, new)


def facts_in(lines: tuple[str, ...], edit: Edit) -> list[Fact]:
    """The facts among an edit's removed or added lines."""
    facts = read_facts(edit.path, list(lines), read_outline(list(lines), 0))[0]
    return [replace(fact, section=fact.section or edit.section) for fact in facts]
