"""What the planner decides, as frozen data. The dry run, changelog, brief and JSON all render one Plan."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from memtend.capture.advice import Advice
from memtend.capture.skips import Skip
from memtend.consolidation.ages import AgeOf, no_history
from memtend.consolidation.stale_lines import Leftover, StaleLine
from memtend.matching.judge import Opinion, Pair
from memtend.memory.edit import Edit
from memtend.memory.facts.fact import Fact
from memtend.memory.faults import Fault
from memtend.memory.proposals import Proposal
from memtend.memory.roles import Role, role_of
from memtend.memory.snapshot import Snapshot
from memtend.text.lines import digest
from memtend.text.names import unsigned_key

OperationKind = Literal["add", "reinforce", "promote", "merge", "supersede", "decay", "prune", "forget", "mend"]


@dataclass(frozen=True, slots=True)
class Operation:
    op: OperationKind
    title: str  # our own words; any name in it is in a code span
    edits: tuple[Edit, ...]
    subject: tuple[str, ...]  # its target, evidence and removed facts, but no wording: the same on every clone
    evidence: tuple[str, ...] = ()  # memory text
    concerns: tuple[str, ...] = ()  # what its planner saw that needs a person
    notes: tuple[str, ...] = ()
    source_derived: bool = False  # it brings source-derived text into memory
    day: dt.date | None = None  # of its evidence
    corrections: tuple[str, ...] = ()
    items: tuple[str, ...] = ()
    pair: tuple[str, ...] = ()  # this and `likeness` are as in a Proposal
    likeness: int = 0

    @property
    def id(self) -> str:
        return digest(self.op, *self.subject)

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(edit.path for edit in self.edits))

    @property
    def tiered_edits(self) -> tuple[Edit, ...]:
        """All but the bookkeeping, which catches up on the run after an approval."""
        return tuple(edit for edit in self.edits if role_of(edit.path) is not Role.BOOKKEEPING)


def subject_of(fact: Fact) -> str:
    """A fact as part of an operation's subject."""
    key, *rest = fact.identity()
    return " ".join(map(str, (fact.path, unsigned_key(key), *rest)))


@dataclass(frozen=True, slots=True)
class Step:
    operation: Operation
    reasons: tuple[str, ...] = ()  # why it is Tier 2; none for Tier 1
    proposal: str | None = None

    @property
    def tier(self) -> int:
        return 2 if self.reasons else 1


@dataclass(frozen=True, slots=True)
class Skipped:
    skip: Skip
    where: str  # the capture's path or the correction's id


@dataclass(frozen=True, slots=True)
class Deferred:
    operation: Operation
    why: str
    is_news: bool  # false once a changelog has listed it


@dataclass(frozen=True, slots=True)
class Inputs:
    """What was gathered outside the instance, before planning."""

    advice: Advice = field(default_factory=Advice)
    instructions: Mapping[str, str] = field(default_factory=dict)  # AGENTS.md and its kin, by path
    all_captures: bool = False
    has_user_memory: bool = True  # false when planning on a commit, which lacks the ignored folder
    stale: tuple[StaleLine, ...] = ()
    has_history: bool = False  # whether `stale` is all that there is to find
    opinions: Mapping[Pair, Opinion] = field(default_factory=dict)  # on the `open_pairs` of an earlier plan
    age_of: AgeOf = no_history


@dataclass(frozen=True, slots=True)
class Plan:
    today: dt.date
    before: Snapshot
    after: Snapshot  # with Tier 1 applied, the proposals filed and the books kept
    steps: tuple[Step, ...] = ()
    proposals: tuple[Proposal, ...] = ()  # the new ones
    skipped: tuple[Skipped, ...] = ()
    deferred: tuple[Deferred, ...] = ()
    bookkeeping: tuple[str, ...] = ()  # sentences on records that were filed or closed
    faults: tuple[Fault, ...] = ()
    leftovers: tuple[Leftover, ...] = ()  # those that no earlier run has listed
    open_pairs: Mapping[Pair, float] = field(default_factory=dict)  # what vectors, a model or the code could settle

    @property
    def is_empty(self) -> bool:
        """Whether there is nothing to commit. Upkeep of ignored user memory may still be due."""
        is_public = any(step.operation.items or not self.is_private(step) for step in self.steps)
        has_news = self.skipped or self.bookkeeping or self.leftovers or any(item.is_news for item in self.deferred)
        return not (is_public or has_news)

    def is_private(self, step: Step) -> bool:
        return any(map(self.before.is_private, step.operation.paths))
