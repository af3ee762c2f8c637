"""What a proposal asks, read from its edits: they, and not its title, are what a merge applies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from memtend.consolidation.operations.team_rules import NEW_HEADING
from memtend.matching.index import facts_in
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.edit import HEADER, Edit
from memtend.memory.facts.fact import Fact
from memtend.memory.facts.reader import BULLET
from memtend.memory.markdown.outline import fold_title
from memtend.memory.path_scope import globs_of
from memtend.memory.proposals import Proposal
from memtend.memory.snapshot import Snapshot


class Kind(Enum):
    """In the order of asking."""

    PAIR = auto()
    RULE = auto()
    FACT = auto()
    MEND = auto()
    UPKEEP = auto()
    OUTSIDE = auto()


@dataclass(frozen=True, slots=True)
class Question:
    """With `new` or `gone`, one sentence says it. Each edit that this does not say is in `unsaid`."""

    proposal: Proposal
    unsaid: tuple[Edit, ...]
    new: Fact | None = None
    gone: Fact | None = None
    places: tuple[Fact, ...] = ()  # each line that it writes or ends: one wording may stand in several files
    examples: tuple[Fact, ...] = ()  # filed beside a rule on voice

    @property
    def subject(self) -> Fact | None:
        return self.new or self.gone

    @property
    def kind(self) -> Kind:
        proposal = self.proposal
        if proposal.source_derived:
            return Kind.OUTSIDE
        if proposal.pair:
            return Kind.PAIR
        if proposal.op == "mend":
            return Kind.MEND
        if self.subject is None:
            return Kind.UPKEEP
        return Kind.RULE if self.is_about_a_rule else Kind.FACT

    @property
    def is_about_a_rule(self) -> bool:
        fact = self.subject
        is_constraint = fact is not None and fold_title(fact.section) == "constraints"
        in_rules = fact is not None and layout.scope_of(fact.path) in ("core", "procedural")
        return in_rules or is_constraint or _is_team_rule(self.proposal)


def question_of(proposal: Proposal, memory: Snapshot) -> Question:
    # The archive's copy of a line would only repeat it.
    edits = tuple(edit for edit in proposal.edits if not layout.is_archived(edit.path)) or proposal.edits
    says_it_best = proposal.op == "mend" or (proposal.is_tending and not (proposal.pair or _is_team_rule(proposal)))
    if says_it_best:
        return Question(proposal, edits)
    new: list[Fact] = []
    gone: list[Fact] = []
    examples: list[Fact] = []
    unsaid = []
    for edit in edits:
        removed, added = facts_changed(edit) or ([], [])
        if added and not removed and new and edit.section == "Examples":
            examples += added
        elif removed or added:
            gone += (replace(fact, applies_to=_globs(edit, memory)) for fact in removed)
            new += (replace(fact, applies_to=_globs(edit, memory)) for fact in added)
        else:
            unsaid.append(edit)
    if not (new or gone) or any(len({fact.statement for fact in facts}) > 1 for facts in (new, gone)):
        return Question(proposal, edits)
    first_new, first_gone = next(iter(new), None), next(iter(gone), None)
    return Question(proposal, tuple(unsaid), first_new, first_gone, (*new, *gone), tuple(examples))


def facts_changed(edit: Edit) -> tuple[list[Fact], list[Fact]] | None:
    """Those that it ends and those that it brings. None if it does anything else, which only its lines can show."""
    if edit.deletes or edit.section == HEADER:
        return None
    removed, added = _facts(edit.remove, edit), _facts(edit.add, edit)
    if removed is None or added is None:
        return None
    gone = [fact for fact in removed if not any(fact.lines == other.lines for other in added)]
    written = [fact for fact in added if not any(fact.lines == other.lines for other in removed)]
    ended = {fact.statement for fact in gone}
    if any(fact.is_live == (fact.statement in ended) for fact in written):  # a restamp, or a line of history
        return None
    return gone, [fact for fact in written if fact.is_live]


def _facts(lines: Sequence[str], edit: Edit) -> list[Fact] | None:
    said = [line for line in lines if line.strip()]
    if layout.is_in_repository(edit.path):  # an agent reads every word of its own file, brackets too
        bullets = [
            Fact(line[mark.end() :], path=edit.path, lines=(line,)) for line in said if (mark := BULLET.match(line))
        ]
        others = [line for line in said if not BULLET.match(line) and line != NEW_HEADING]
        return None if others else bullets
    facts = facts_in(tuple(lines), edit)
    return facts if [line for fact in facts for line in fact.lines] == said else None


def _is_team_rule(proposal: Proposal) -> bool:
    return proposal.is_tending and proposal.op == "add" and bool(proposal.items)


def _globs(edit: Edit, memory: Snapshot) -> str:
    return globs_of(memory.document(edit.path) or Document(edit.path, "\n".join(edit.preamble).encode()))
