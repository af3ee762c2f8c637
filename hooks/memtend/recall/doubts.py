"""The lines that a waiting proposal would replace or retire. An agent is still given them, with a warning."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from memtend.matching.index import facts_in
from memtend.memory import layout
from memtend.memory.proposals import Proposal
from memtend.memory.snapshot import Snapshot
from memtend.recall.passages import Passage

Doubts = Mapping[str, str]  # for a fact's statement or a line of prose, the reason

_REASONS = {
    "supersede": "another line may replace it",
    "mend": "the code has changed",
    "forget": "asked to be forgotten",
}
_ANY_REASON = "proposed for retirement"


def doubts_in(snapshot: Snapshot) -> dict[str, Doubts]:
    """By file. Source-derived text casts none, or a web page could talk an agent out of a rule."""
    doubts: dict[str, dict[str, str]] = {}
    for proposal in snapshot.queue.having("pending"):
        if not proposal.source_derived and proposal.op != "merge":  # a merge only moves facts
            for path, text in _taken_out(proposal):
                doubts.setdefault(path, {}).setdefault(text, _REASONS.get(proposal.op, _ANY_REASON))
    return dict(doubts)


def with_doubt(passage: Passage, doubts: Doubts) -> Passage:
    texts = [passage.text] if passage.is_fact else passage.text.split("\n")
    reason = next(filter(None, map(doubts.get, texts)), "")
    return replace(passage, doubt=reason) if reason and not passage.is_retired else passage


def _taken_out(proposal: Proposal) -> Iterator[tuple[str, str]]:
    """Not a fact that is only restamped."""
    edits = [edit for edit in proposal.edits if layout.is_memory(edit.path) and not layout.is_history(edit.path)]
    kept = {fact.statement for edit in edits for fact in facts_in(edit.add, edit) if fact.is_live}
    for edit in edits:
        facts = facts_in(edit.remove, edit)
        yield from ((edit.path, fact.statement) for fact in facts if fact.is_live and fact.statement not in kept)
        if not facts:
            yield from ((edit.path, line.strip()) for line in edit.remove if line.strip() and line not in edit.add)
