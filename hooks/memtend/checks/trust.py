"""Trust is not raised by editing: that takes the person's word, in a capture or an approval."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from memtend.checks.approvals import Approvals
from memtend.checks.change import Change
from memtend.checks.fact_changes import FactChanges
from memtend.checks.finding import Finding
from memtend.matching.sameness import prefilter_token, same_specifics, without_subject
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact
from memtend.memory.facts.trust import TRUST, origin_named
from memtend.memory.snapshot import Snapshot
from memtend.safety.provenance import Provenance, says_source_derived
from memtend.text.stems import content_words
from memtend.text.words import normalized_tokens

_RULE = "policy/origin-raised"
_FEW = 50
_APPROVE = "stage the edit and run `memtend approve --staged`"


def check_origins(change: Change, facts: FactChanges, approvals: Approvals) -> Iterator[Finding]:
    confirmations = _Confirmations(change.after)
    gone = set(facts.gone)
    for fact, earlier in _with_predecessors(facts, gone):
        if layout.is_history(fact.path) or not fact.is_readable or approvals.adds(fact.path, fact.lines):
            continue
        best = max(earlier, key=lambda old: old.trust)
        # The same thing seen first-hand, beside a source-derived claim that stays, launders nothing.
        if all(map(says_source_derived, earlier)) and not says_source_derived(fact) and not gone.isdisjoint(earlier):
            what = "the fact loses the mark of its outside source"
        elif fact.trust > best.trust:
            what = f"the origin rises from {best.origin or 'none'} to {fact.origin or 'none, which reads as observed'}"
        else:
            continue
        if not confirmations.cover(fact):
            remedy = f"Put it back. To confirm the fact, use `memtend remember TEXT --origin confirmed`, or {_APPROVE}."
            yield Finding(_RULE, "error", fact.path, fact.line, f"{what}, with no confirmation", remedy)
    for document in change.new:
        yield from _check_header_origin(change, document, approvals)


def _with_predecessors(facts: FactChanges, gone: set[Fact]) -> Iterator[tuple[Fact, list[Fact]]]:
    """Each new fact that restates or rewrites older ones, with those."""
    live = _grouped(_possibly_restated(facts), lambda old: (old.path, normalized_tokens(old.statement)), gone)
    restated = _grouped(facts.gone, lambda old: normalized_tokens(old.text), gone)
    reworded = _grouped((old for old in facts.gone if not facts.restatements(old)), facts.successor, gone)
    for fact in facts.brought:
        if earlier := [
            *live[fact.path, normalized_tokens(fact.statement)],
            *restated[normalized_tokens(fact.text)],
            *reworded[fact],
        ]:
            yield fact, earlier


def _possibly_restated(facts: FactChanges) -> Iterator[Fact]:
    """The live facts of files that gain some. Most gain few, and then a look at the letters rules out most."""
    telltales = defaultdict(set)
    for fact in facts.brought:
        telltales[fact.path].add(prefilter_token(fact.statement))
    for old in facts.old:
        if old.is_live and (wanted := telltales.get(old.path)):
            statement = old.statement.casefold()
            if len(wanted) > _FEW or any(letters in statement for letters in wanted):
                yield old


def _grouped(old: Iterable[Fact], key: Callable[[Fact], object], gone: set[Fact]) -> defaultdict[object, list[Fact]]:
    """Facts that are trusted alike stand for each other, so that a group stays small however many repeat it."""
    kinds = {(key(fact), fact.trust, says_source_derived(fact), fact in gone): fact for fact in old}
    groups = defaultdict(list)
    for (group, *_), fact in kinds.items():
        groups[group].append(fact)
    return groups


def _check_header_origin(change: Change, document: Document, approvals: Approvals) -> Iterator[Finding]:
    if not layout.is_memory(document.path) or layout.is_history(document.path) or not layout.is_markdown(document.path):
        return
    now = origin_named(document.header.text("origin"))
    earlier = change.earlier(document) if now else None
    was = origin_named(earlier.header.text("origin")) if earlier else None
    line = document.header.lines.get("origin", 1)
    if now and was and TRUST[now] > TRUST[was] and not approvals.adds(document.path, [document.lines[line - 1]]):
        message = f"the file's origin rises from {was} to {now}, with no approval"
        yield Finding(_RULE, "error", document.path, line, message, f"Put it back, or {_APPROVE}.")


class _Confirmations:
    """What the person has stated, in captures and corrections. Read only when an origin has risen."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def cover(self, fact: Fact) -> bool:
        wordings = {fact.text, fact.statement, without_subject(fact.text, fact.path)}
        stated = self._texts | {without_subject(text, fact.path) for text in self._texts}
        return any(_says_the_same(text, own) for text in stated for own in wordings)

    @cached_property
    def _texts(self) -> set[str]:
        from memtend.memory.captures.items import CapturedCorrection, CapturedFact, TypedOperation
        from memtend.memory.captures.reader import read_captures

        provenance = Provenance(self._snapshot)
        texts = set()
        for record in self._snapshot.corrections.records:
            if record.origin in (None, "confirmed") and not provenance.of_correction(record):
                texts |= {record.lesson, record.new_value}
        logs = map(read_captures, self._snapshot.documents_under(layout.RUNS))
        for item in (item for log in logs for capture in log.captures for item in capture.items):
            if not isinstance(item, CapturedFact | TypedOperation | CapturedCorrection):
                continue
            if item.source_derived or provenance.is_source_derived(item.source):
                continue
            if isinstance(item, CapturedCorrection):
                texts |= {item.delta or item.what_you_wanted} if item.origin in (None, "confirmed") else set()
            elif item.origin == "confirmed":
                texts.add(item.claim if isinstance(item, CapturedFact) else item.value)
        return texts - {""}


def _says_the_same(stated: str, text: str) -> bool:
    """Loosely, as consolidation may have had a model's advice that two wordings are one fact."""
    if normalized_tokens(stated) == normalized_tokens(text):
        return True
    one, other = content_words(stated), content_words(text)
    return len(one & other) * 2 >= max(len(one), len(other), 1) and same_specifics(stated, text)
