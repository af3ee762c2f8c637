"""What people have been asked about pairs of lines. The proposals are the record, so every clone knows it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from memtend.matching.index import facts_in
from memtend.matching.sameness import without_subject
from memtend.memory import layout
from memtend.memory.facts.fact import Fact
from memtend.memory.facts.reader import parse_fact
from memtend.memory.proposals import Proposal
from memtend.text.lines import digest
from memtend.text.words import normalized_tokens


def wording_id(fact: Fact) -> str:
    """The same wherever and whenever these words are said, except that each entity's facts are its own."""
    about = fact.path if layout.scope_of(fact.path) == "semantic" else ""
    return digest(about, *normalized_tokens(without_subject(fact.text, fact.path)))


class Questions:
    def __init__(self, proposals: Iterable[Proposal]) -> None:
        self._raised: set[frozenset[str]] = set()
        self._closed: dict[str, list[str]] = defaultdict(list)
        for proposal in proposals:
            pair = proposal.pair or _unmarked_pair(proposal)
            if pair and proposal.status in ("pending", "rejected"):
                self._raised.add(frozenset(pair))
            if pair and not proposal.is_waiting:
                for name in (pair[0], *proposal.paths):
                    self._closed[name].append(proposal.id)

    def is_raised(self, one: Fact, other: Fact) -> bool:
        """Whether the pair waits for an answer or was kept apart, whichever of the two was doubted."""
        return bool(self._raised) and frozenset((wording_id(one), wording_id(other))) in self._raised

    def closed_on(self, name: str) -> list[str]:
        """The questions that once doubted this wording, or a line of this file, and wait no longer."""
        return sorted(self._closed.get(name, ()))


def _unmarked_pair(proposal: Proposal) -> tuple[str, ...]:
    """The first release wrote no `pair`. Its diff has the doubted line, and its evidence the other."""
    if not (proposal.title.startswith("Retire a fact in") and proposal.evidence and proposal.edits):
        return ()
    edit = proposal.edits[0]
    newer = parse_fact(proposal.evidence[0].replace("Newer:", "-", 1))
    older = facts_in(edit.remove, edit)
    return (wording_id(older[0]), wording_id(replace(newer, path=edit.path))) if older and newer else ()
