"""Decide, for everything that one call offers, what is saved and why the rest is not."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from memtend.capture.guards import TextKind, screen, screen_guess, skip
from memtend.capture.known import PROJECT, USER, Known, KnownFact
from memtend.capture.skips import FORGOTTEN_FACT, Reason, Skip
from memtend.matching.sameness import same_fact
from memtend.memory import layout
from memtend.memory.captures.items import (
    CapturedCorrection,
    CapturedFact,
    Item,
    SkippedNote,
    Sourced,
    Summary,
    TypedOperation,
)
from memtend.memory.facts.trust import TRUST, at_most
from memtend.safety.outside_texts import SourceFiles
from memtend.safety.provenance import Provenance
from memtend.safety.secrets.scanner import find_secrets
from memtend.text.names import slug
from memtend.text.path_globs import with_globs

MOST_OPERATIONS = 16
_URGENT = ("append_correction", "remove_memory")


@dataclass(slots=True)
class Admission:
    saved: list[Item] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)
    echoes: list[Item] = field(default_factory=list)
    """Skipped, but consolidation acts on them: restatements reinforce, team rules are proposed for AGENTS.md."""


class Gatekeeper:
    def __init__(self, known: Known, provenance: Provenance, sources: SourceFiles, agent: str) -> None:
        self._known = known
        self._provenance = provenance
        self._sources = sources
        self._agent = agent

    def admit(self, items: Iterable[Item]) -> Admission:
        """Corrections and removals go first, so that the limit falls on new facts."""
        admission = Admission()
        operations = 0
        for offered in sorted(items, key=lambda item: not (isinstance(item, TypedOperation) and item.op in _URGENT)):
            item = self._with_provenance(offered)
            is_operation = isinstance(item, TypedOperation)
            if refusal := self._screen(item) or self._against_memory(item):
                admission.skipped.append(refusal)
                admission.echoes += self._echoes(item, refusal)
            elif is_operation and operations == MOST_OPERATIONS:
                admission.skipped.append(skip(Reason.QUOTA_GUARD, text_of(item)))
            else:
                operations += is_operation
                admission.saved.append(item)
                self._known.learn(item, self._agent)
        return admission

    def _with_provenance(self, item: Item) -> Item:
        if isinstance(item, Sourced) and self._provenance.of_item(item):
            return item.model_copy(
                update={"source_derived": True, "origin": at_most(item.origin or "observed", "observed")}
            )
        return item

    def _screen(self, item: Item) -> Skip | None:
        text = text_of(item)
        if _fields_hold_a_secret(item):
            return Skip(Reason.SECRET, "An item with a secret in its key, source or name (not recorded)")
        if _is_removal(item):
            return screen(text, "record")
        if self._sources.is_verbatim(text):
            return Skip(Reason.UNSUPPORTED, "Text copied word for word from a source (not recorded)")
        origin = item.origin if isinstance(item, Sourced) else None
        refusal = screen(text, _kind_of(item), confirmed=origin == "confirmed")
        return refusal or (screen_guess(text) if _is_offered_as_fact(item) else None)

    def _against_memory(self, item: Item) -> Skip | None:
        if _is_removal(item):
            return self._unless_it_names_one_thing(item)
        new = self._known.entry_for(item, self._agent)
        if new is None:
            return None
        twin = self._known.twin_of(new)
        # A caller who was shown a similar line says the same again, now with what it replaces.
        names_a_line = isinstance(item, CapturedFact) and bool(item.supersedes)
        if twin and (twin.is_stored or twin.trust >= new.trust) and not names_a_line:
            return skip(Reason.DUPLICATE, new.text, twin.reference)
        if not twin and self._known.was_forgotten(new):
            return skip(Reason.DUPLICATE, new.text, FORGOTTEN_FACT)
        file = None if names_a_line else self._known.instruction_file_with(new)
        return skip(Reason.DUPLICATE, new.text, file) if file else None

    def _unless_it_names_one_thing(self, item: Item) -> Skip | None:
        query = text_of(item)
        copies = self._known.copies(query)
        if any(layout.scope_of(copy.path) != USER for copy in copies):
            return None
        matches = self._known.exactly(query)
        if copies or any(entry.home == USER for entry in matches):
            return Skip(Reason.OUT_OF_SCOPE, "That is user memory, which only `memtend forget` removes")
        if not all(map(self._is_own, matches)):
            return skip(Reason.OUT_OF_SCOPE, f'"{query}" is a lesson of another agent')
        if matches and all(same_fact(entry.text, matches[0].text) for entry in matches):
            return None
        near = matches or [entry for entry in self._known.resembling(query) if entry.home != USER]
        problem = "More than one fact has" if matches else "No fact has exactly"
        refusal = skip(Reason.UNSUPPORTED, f'{problem} the key or text "{query}", so nothing was removed')
        return Skip(refusal.reason, refusal.text, candidates=tuple(f"{e.fact.statement} ({e.file})" for e in near))

    def _is_own(self, entry: KnownFact) -> bool:
        return not self._agent or not entry.home.startswith("agents/") or entry.home == f"agents/{slug(self._agent)}"

    def _echoes(self, item: Item, refusal: Skip) -> list[Item]:
        """Source-derived text, and an assistant repeating what it was told, add weight to nothing."""
        new = self._known.entry_for(item, self._agent)
        if new is None or new.home == USER or new.trust < TRUST["observed"]:
            return []
        if refusal.reason is Reason.POLICY_BELONGS_IN_DOCS:
            globs = item.applies_to if isinstance(item, CapturedFact) else ""
            return [note_of(replace(refusal, text=with_globs(refusal.text, globs)))]
        twin = self._known.twin_of(new) if refusal.reason is Reason.DUPLICATE else None
        if twin is None or not twin.is_stored:
            return []
        # The item says who restated the fact, which may raise its origin. Filed in another scope, it would be a copy.
        is_elsewhere = new.home == PROJECT and layout.scope_of(twin.fact.path) != "project"
        return [note_of(refusal) if is_elsewhere else item]


def note_of(refusal: Skip) -> SkippedNote:
    """A skip as the log keeps it. The log is committed, so nothing about the person goes in."""
    is_private = refusal.reason in (Reason.OUT_OF_SCOPE, Reason.SECRET)
    text = "(not recorded)" if is_private else refusal.text
    return SkippedNote(reason=refusal.reason.value, text=text, duplicate_of=refusal.duplicate_of or "")


def text_of(item: Item) -> str:
    match item:
        case TypedOperation(op="remove_memory"):
            return item.query or item.key
        case TypedOperation():
            return item.value
        case CapturedFact():
            return item.claim
        case CapturedCorrection():
            return item.delta
        case Summary():
            return item.text
    raise TypeError(f"{type(item).__name__} is not captured through this path")


def _is_removal(item: Item) -> bool:
    return isinstance(item, TypedOperation) and item.op == "remove_memory"


def _kind_of(item: Item) -> TextKind:
    if isinstance(item, CapturedFact):
        return "entity" if item.entity else item.scope
    if isinstance(item, CapturedCorrection):
        return "correction"
    return "project" if isinstance(item, TypedOperation) else "record"


def _is_offered_as_fact(item: Item) -> bool:
    if isinstance(item, TypedOperation):
        return item.origin != "confirmed"
    return isinstance(item, CapturedFact) and _kind_of(item) in ("project", "shared") and item.origin == "observed"


def _fields_hold_a_secret(item: Item) -> bool:
    """A harmless value becomes a credential under a key such as `db_password`."""
    text = text_of(item)
    fields = {name: value for name, value in item if isinstance(value, str) and value != text}
    beside_key = [f"{key} :: {text}", f"{key}: {text}"] if (key := fields.get("key")) else []
    return not find_secrets(text) and any(map(find_secrets, [*fields.values(), *beside_key]))
