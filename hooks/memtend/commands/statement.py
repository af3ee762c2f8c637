"""Captures one fact or correction, and asks its caller, who knows best, whether it replaces a line."""

from dataclasses import replace

from memtend.capture.known import KnownFact
from memtend.capture.result import CaptureResult, SimilarLine
from memtend.capture.skips import Reason
from memtend.commands.capture import Recorder
from memtend.matching.lookup import named_by, the_one_named
from memtend.matching.nearby import Nearby
from memtend.matching.sameness import is_one_fact, without_subject
from memtend.memory.captures.items import CapturedCorrection, CapturedFact
from memtend.memory.facts.fact import Fact

_MOST_SIMILAR = 4
_LEAST_CLOSENESS = 0.12


def capture_statement(
    recorder: Recorder, item: CapturedFact | CapturedCorrection, supersedes: str, agent: str
) -> CaptureResult:
    """A name that fits no one line is left out with a warning, so that the statement itself is not lost."""
    if isinstance(item, CapturedFact):
        trigger, stated = "remember", item
    else:
        trigger, stated = "correct", CapturedFact(claim=item.delta, entity=item.entity, applies_to=item.applies_to)
    new = recorder.known.entry_for(stated, agent)
    assert new, "a fact has an entry"
    beside = [] if stated.scope == "user" else recorder.known.beside(stated, agent)
    named, warnings = _resolved(supersedes.strip(), new.fact, [entry.fact for entry in beside])
    if named:
        item = item.model_copy(update={"supersedes": named.statement})
    outcome = recorder.capture([item], trigger=trigger, agent=agent)
    if not (outcome.saved or any(skip.reason is Reason.DUPLICATE for skip in outcome.skipped)):
        return replace(outcome, similar=())
    similar = (
        SimilarLine(entry.text, recorder.workspace.shown(entry.fact.path), entry.fact.line, entry.is_source_derived)
        for entry in _nearest(new.fact, [entry for entry in beside if entry.fact.is_live])
        if entry.fact != named
    )
    return outcome + CaptureResult(warnings=warnings, similar=tuple(similar))


def _resolved(name: str, new: Fact, facts: list[Fact]) -> tuple[Fact | None, tuple[str, ...]]:
    if not name:
        return None, ()
    if named := the_one_named(name, new, facts):
        return named, ()
    how_many = "more than one live line" if len(named_by(name, facts)) > 1 else "no other live line"
    return None, (f'nothing is replaced, since {how_many} has "{name}". Repeat it with the whole text of one line.',)


def _nearest(new: Fact, live: list[KnownFact]) -> list[KnownFact]:
    """Without the lines that it only repeats."""
    by_text = {without_subject(entry.text, entry.fact.path): entry for entry in reversed(live)}
    nearest = Nearby(by_text).nearest(without_subject(new.text, new.path), _MOST_SIMILAR)
    close = (by_text[other] for other, closeness in nearest if closeness >= _LEAST_CLOSENESS)
    return [entry for entry in close if not is_one_fact(entry.fact, new)]
