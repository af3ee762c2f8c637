"""A plan in the making. Every operation goes through `submit`, which applies, proposes or defers it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum, auto
from functools import cached_property

from memtend.capture.guards import skip
from memtend.capture.instructions import Instructions
from memtend.capture.skips import Reason, Skip
from memtend.checks.gate import check_change
from memtend.consolidation.operation import Deferred, Inputs, Operation, OperationKind, Plan, Skipped, Step
from memtend.consolidation.proposing import proposal_for, proposal_id
from memtend.consolidation.questions import Questions
from memtend.consolidation.stale_lines import Leftover
from memtend.consolidation.targets import Targets
from memtend.consolidation.tiers import tier_two_reasons
from memtend.matching.index import FactGroup, FactIndex
from memtend.matching.judge import Judge
from memtend.matching.word_sets import WordSets
from memtend.memory.edit import Edit, StaleEdit
from memtend.memory.faults import Fault
from memtend.memory.ledger import Ledger, read_ledger
from memtend.memory.proposals import Proposal, create_proposal_edit
from memtend.memory.roles import Role, role_of
from memtend.memory.snapshot import Snapshot
from memtend.safety.outside_texts import OutsideTexts
from memtend.safety.provenance import Provenance
from memtend.safety.secrets.scanner import find_secrets
from memtend.text.quoting import code


class Submission(Enum):
    APPLIED = auto()
    PROPOSED = auto()
    DEFERRED = auto()
    DECLINED = auto()  # a person has already turned it down, or undone it


@dataclass(frozen=True, slots=True)
class Limits:
    """What an earlier attempt at the same plan found out."""

    guarded: frozenset[str] = frozenset()  # paths that failed the gate: each operation on them is checked alone
    within_cap: frozenset[str] | None = None  # the source-derived operations that may go out; None for all


class Draft:
    def __init__(self, base: Snapshot, today: date, inputs: Inputs | None = None, limits: Limits | None = None) -> None:
        self.base = base
        self.snapshot = base  # with what has been applied so far
        self.today = today
        self.inputs = inputs or Inputs()
        self.limits = limits or Limits()
        self.config = base.config
        self.layout = base.layout
        self.targets = Targets(base)
        self.provenance = Provenance(base)
        self.judge = Judge(self.inputs.opinions)
        self.outside = OutsideTexts(base, self.provenance)
        self.steps: list[Step] = []
        self.skipped: list[Skipped] = []
        self.deferred: dict[str, Deferred] = {}
        self.bookkeeping: list[str] = []
        self.faults: list[Fault] = []
        self.leftovers: dict[tuple[str, int], Leftover] = {}  # by id and line
        self.capped: dict[str, date] = {}  # the operations that count towards the cap, and the day of their evidence
        self.replan: set[str] = set()  # proposals that went stale, and the items and corrections they held
        self.index = FactIndex(base)
        self.row_subjects: tuple[set[str], WordSets[str]] = set(), WordSets()  # of the state tables, as far as read
        self._proposed: dict[str, Step] = {}

    @cached_property
    def ledger(self) -> Ledger:
        return read_ledger(self.base)

    @cached_property
    def earlier(self) -> dict[str, Proposal]:
        """The proposals of earlier runs, by id."""
        return dict(self.base.queue.proposals)

    @cached_property
    def questions(self) -> Questions:
        return Questions(self.earlier.values())

    @cached_property
    def instructions(self) -> Instructions:
        return Instructions(self.inputs.instructions)

    def facts_around(self, path: str) -> FactGroup:
        return self.index.around(path, self.snapshot)

    def reasons_for(self, operation: Operation) -> tuple[str, ...]:
        return tier_two_reasons(operation, self.config)

    def has_settled(self, operation: Operation) -> bool:
        """Whether it is already waiting, was decided or was undone, which saves working out its edits."""
        name = proposal_id(operation, self.earlier)
        return operation.id in self.ledger.undone or operation.id in self._proposed or name in self.earlier

    def paths_in_waiting(self, op: OperationKind) -> set[str]:
        """The files that waiting proposals of this kind would delete, or edit first."""
        earlier = (proposal.edits for proposal in self.earlier.values() if proposal.is_waiting and proposal.op == op)
        current = (step.operation.edits for step in self._proposed.values() if step.operation.op == op)
        return {edit.path for edits in (*earlier, *current) for edit in edits if edit.deletes or edit is edits[0]}

    def lines_held(self, apart_from: OperationKind | None = None) -> set[tuple[str, str]]:
        """The lines that a proposal would change, each with its path. Two that changed one could not both pass."""
        earlier = [each.edits for each in self.earlier.values() if each.is_waiting and each.op != apart_from]
        current = [step.operation.edits for step in self._proposed.values()]
        edits = [edit for each in (*earlier, *current) for edit in each]
        deleted = self.snapshot.documents_at(edit.path for edit in edits if edit.deletes)
        held = {(edit.path, line) for edit in edits for line in edit.remove if line not in edit.add}
        return held | {(document.path, line) for document in deleted for line in document.lines}

    def submit(self, operation: Operation) -> Submission:
        reasons = self.reasons_for(operation)
        if outcome := self._known_outcome(operation, is_tier_two=bool(reasons)):
            return outcome
        edits = operation.tiered_edits if reasons else operation.edits
        after = self._try(operation, edits, is_tier_two=bool(reasons))
        if isinstance(after, str):
            return self.defer(operation, after)
        if operation.source_derived and operation.day and (reasons or operation.corrections):
            if self.limits.within_cap is not None and operation.id not in self.limits.within_cap:
                return self.defer(operation, "today's cap on source-derived promotions is reached")
            self.capped[operation.id] = operation.day
        self.deferred.pop(operation.id, None)
        if reasons:
            step = Step(replace(operation, edits=edits), reasons, proposal_id(operation, self.earlier))
            self._proposed[operation.id] = step
            self.steps.append(step)
            return Submission.PROPOSED
        self._advance(after, edits)
        self.steps.append(Step(operation))
        return Submission.APPLIED

    def keep_books(self, *edits: Edit) -> None:
        """Apply edits to state/, log/ and queue/, which record what happened and so have no tier."""
        self._advance(self.snapshot.with_edits(edits), edits)

    def skip(self, skipped: Skip, where: str) -> None:
        self.skipped.append(Skipped(skipped, where))

    def defer(self, operation: Operation, why: str) -> Submission:
        self.deferred[operation.id] = Deferred(operation, why, is_news=operation.id not in self.ledger.deferred)
        return Submission.DEFERRED

    def withdraw(self, step: Step) -> None:
        """Take back a proposal of this run that a later edit has overtaken."""
        self.steps.remove(step)
        del self._proposed[step.operation.id]
        self.capped.pop(step.operation.id, None)

    def obstacle(self, paths: Iterable[str]) -> str | None:
        """Why one of these files cannot be edited now."""
        for path in paths:
            if self.base.is_symlinked(path):
                return f"{code(path)} is reached through a symlink or a submodule; put a real file there"
            document = self.base.document(path)
            if document is None and (folder := path.rpartition("/")[0]) in self.base:
                return f"{code(folder)} is a file, where a folder is needed; rename it"
            if document and (fault := document.obstacle):
                self.faults.append(replace(fault, path=path))
                return f"{code(f'{path}:{fault.line}')} must be mended first: {code(fault.cause)}"
        return None

    def finish(self) -> Plan:
        """File the proposals, with diffs against the final state."""
        proposals = tuple(proposal_for(step, self.snapshot, self.today) for step in self.steps if step.proposal)
        self.keep_books(*map(create_proposal_edit, proposals))
        return Plan(
            today=self.today,
            before=self.base,
            after=self.snapshot,
            steps=tuple(self.steps),
            proposals=proposals,
            skipped=tuple(dict.fromkeys(self.skipped)),
            deferred=tuple(self.deferred.values()),
            bookkeeping=tuple(self.bookkeeping),
            faults=tuple(dict.fromkeys(self.faults)),
            leftovers=tuple(self.leftovers.values()),
            open_pairs=self.judge.open_pairs,
        )

    def _known_outcome(self, operation: Operation, *, is_tier_two: bool) -> Submission | None:
        if not operation.items and operation.id in self.ledger.undone:
            return Submission.DECLINED
        if not is_tier_two and operation.items:
            return None
        step = self._proposed.get(operation.id)
        earlier = self.earlier.get(proposal_id(operation, self.earlier))
        if not step and (not earlier or (earlier.status == "approved" and not is_tier_two)):
            return None
        name, status = (earlier.id, earlier.status) if earlier else (step and step.proposal, "pending")
        if operation.items and not (step and step.operation.items == operation.items):
            text = next((line for edit in operation.edits for line in edit.add[-1:] or edit.remove), "")
            self.skip(
                skip(Reason.DUPLICATE, text.removeprefix("- "), f"proposal {name}, {status}"), operation.evidence[0]
            )
        return Submission.PROPOSED if status == "pending" else Submission.DECLINED

    def _try(self, operation: Operation, edits: tuple[Edit, ...], *, is_tier_two: bool) -> Snapshot | str:
        """The snapshot after the edits, or why they must wait."""
        paths = [edit.path for edit in edits]
        if is_tier_two and (other := next((p for p in paths if role_of(p) not in (Role.FACTS, Role.AGENT)), None)):
            return f"{code(other)} is neither memory nor an agent's own file, so no proposal may change it"
        if why := self.obstacle(edit.path for edit in edits if not edit.deletes or self.base.is_symlinked(edit.path)):
            return why
        if not self.inputs.has_user_memory and any(map(self.base.is_private, paths)):
            return "it is for user memory, which only a run on the person's own machine can write"
        try:
            after = self.snapshot.with_edits(edits)
        except StaleEdit as error:
            return f"{code(error.path)}: {error.cause}"
        if is_tier_two:
            if any(map(self.base.is_private, paths)):
                return "it needs approval, and ignored user memory is never put in a proposal"
            if find_secrets("\n".join(line for edit in edits for line in (*edit.remove, *edit.add))):
                return "its diff would repeat a secret; remove the secret from memory first"
        elif not operation.items and find_secrets("\n".join(line for e in edits if not e.remove for line in e.add)):
            return "it would copy a secret to another file; remove the secret first"
        elif not self.limits.guarded.isdisjoint(paths):
            for finding in check_change(self.snapshot, after, paths):
                if finding.blocks:
                    return (
                        f"it would fail the gate in {code(finding.path)}: {code(f'{finding.rule} {finding.message}')}"
                    )
        return after

    def _advance(self, after: Snapshot, edits: Iterable[Edit]) -> None:
        self.snapshot = after
        for edit in edits:
            self.index.follow(edit)
