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
from memtend.safety.provenance import Provenance
from memtend.text.stems import content_words
from memtend.text.words import normalized_tokens

_RULE = "policy/origin-raised"
_FEW = 50
_APPROVE = "stage the edit and run `memtend approve --staged`"


def check_origins(change: Change, facts: FactChanges, approvals: Approvals) -> Iterator[Finding]:
    confirmations = Confirmations(change.after)
    for fact, earlier in _with_predecessors(facts):
        if layout.is_history(fact.path) or not fact.is_readable or approvals.adds(fact.path, fact.lines):
            continue
        best = max(earlier, key=lambda old: old.trust)
        if fact.trust > best.trust and not confirmations.cover(fact):
            what = f"the origin rises from {best.origin or 'none'} to {fact.origin or 'none, which reads as observed'}"
            remedy = f"Put it back. To confirm the fact, use `memtend remember TEXT --origin confirmed`, or {_APPROVE}."
            yield Finding(_RULE, "error", fact.path, fact.line, f"{what}, with no confirmation", remedy)
    for document in change.new:
        yield from _check_header_origin(change, document, approvals)


def _with_predecessors(facts: FactChanges) -> Iterator[tuple[Fact, list[Fact]]]:
    """Each new fact that restates or rewrites older ones, with those."""
    live = _grouped(_possibly_restated(facts), lambda old: (old.path, normalized_tokens(old.statement)))
    restated = _grouped(facts.gone, lambda old: normalized_tokens(old.text))
    reworded = _grouped((old for old in facts.gone if not facts.restatements(old)), facts.successor)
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


def _grouped(old: Iterable[Fact], key: Callable[[Fact], object]) -> defaultdict[object, list[Fact]]:
    """Facts that are trusted alike stand for each other, so that a group stays small however many repeat it."""
    kinds = {(key(fact), fact.trust): fact for fact in old}
    groups = defaultdict(list)
    for (group, _), fact in kinds.items():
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


class Confirmations:
    """What the person has stated, in captures and corrections. Read only on the way to an error."""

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
            if record.origin in (None, "confirmed") and not provenance.is_source_derived(record):
                texts |= {record.lesson, record.new_value}
        logs = map(read_captures, self._snapshot.documents_under(layout.RUNS))
        for capture, item in ((each, item) for log in logs for each in log.captures for item in each.items):
            if not isinstance(item, CapturedFact | TypedOperation | CapturedCorrection):
                continue
            if provenance.of_item(item, capture):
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
