"""Promotes a group of corrections about behaviour into rules: in a skill's file, or proposed for core."""

from collections.abc import Iterator
from dataclasses import replace

from memtend.consolidation.draft import Draft, Submission
from memtend.consolidation.operation import Operation
from memtend.consolidation.operations.add import reinforce
from memtend.consolidation.operations.claim import Claim
from memtend.consolidation.operations.named import named_in, retire_named
from memtend.consolidation.operations.promote.budget import within_budget
from memtend.consolidation.operations.promote.grouping import Group, restatements
from memtend.consolidation.operations.promote.lessons import claim_of, quotable
from memtend.consolidation.operations.supersede import stamp_edit, succession, trust_concerns
from memtend.consolidation.pending_item import refusal
from memtend.consolidation.targets import RULES, Place, append_edit, fact_edit
from memtend.matching.outdated import Clues
from memtend.matching.relate import opposed_among, relate
from memtend.memory import layout
from memtend.memory.edit import Edit
from memtend.memory.facts.fact import Fact, fact_line
from memtend.memory.facts.reader import parse_fact
from memtend.memory.facts.trust import at_most
from memtend.memory.state.corrections import Correction
from memtend.text.quoting import code
from memtend.text.stems import content_words

_CORE_FILES = {"voice": "voice.md", "priority": "current-priorities.md", "scope": "autonomy.md"}
_NARROW = "It was seen in one context only, so it is proposed for that skill rather than for core."
_UNSORTED = "It was stated as a rule, but its tag does not say where it belongs."
_FOR_PATHS = "It would go in core, but holds for some paths only."


def promote_rules(draft: Draft, group: Group) -> Iterator[tuple[list[Correction], Submission, str]]:
    place = _place(draft, group)
    is_narrow = group.tag in _CORE_FILES and group.is_narrow
    for corrections, wording in _wordings(draft, group):
        claim = claim_of(draft, corrections, wording or _best_worded(corrections), place, group.source_derived)
        names = [correction.supersedes for correction in corrections if correction.supersedes]
        claim = replace(claim, clues=Clues(supersedes=names[-1] if names else ""))
        if wording:
            fact = replace(claim.fact, origin=at_most(claim.fact.origin or "derived", "derived"))
            claim = replace(claim, fact=fact, notes=("A model worded this rule from its corrections.",))
        if group.tag == "other":
            claim = replace(claim, concerns=(*claim.concerns, _UNSORTED))
        if is_narrow:
            claim = replace(claim, concerns=(*claim.concerns, _FOR_PATHS if group.applies_to else _NARROW))
        examples = _examples(draft, claim, corrections) if group.tag == "voice" and not is_narrow else []
        if is_narrow and (in_core := _already_said(draft, claim.fact.text, _core_file(draft, group))):
            yield corrections, reinforce(draft, claim, in_core), in_core.path
        else:
            yield corrections, _file_rule(draft, claim, examples), claim.fact.path


def _best_worded(corrections: list[Correction]) -> str:
    """The fullest wording. A reproach such as "you forgot to…" makes a poor rule, so any other comes first."""
    lessons = (correction.lesson for correction in corrections)
    return max(lessons, key=lambda text: (not text.lower().startswith("you "), len(content_words(text))))


def _core_file(draft: Draft, group: Group) -> str:
    return draft.layout.path("core", _CORE_FILES[group.tag])


def _place(draft: Draft, group: Group) -> Place:
    if group.tag in _CORE_FILES and not group.is_narrow:
        return _core_file(draft, group), RULES
    return draft.targets.skill(group.members[0].skill), "Checklist additions" if group.tag == "omission" else RULES


def _wordings(draft: Draft, group: Group) -> Iterator[tuple[list[Correction], str]]:
    """Each lesson's corrections, with a model's wording where it gave one that passes the guards."""
    left = {correction.id: correction for correction in group.lessons}
    for ids, wording in sorted(draft.inputs.advice.rules.items(), key=lambda item: sorted(item[0])):
        if ids and ids <= left.keys() and wording.strip() and not refusal(draft, wording, "correction"):
            yield [left.pop(name) for name in sorted(ids)], wording
    for cluster in restatements(left.values()):
        yield cluster, ""


def _file_rule(draft: Draft, claim: Claim, examples: list[Edit]) -> Submission:
    rule = claim.fact
    named = named_in(draft, claim)
    known = _already_said(draft, rule.text, rule.path)
    if known and known != named:
        outcome = reinforce(draft, replace(claim, concerns=()), known)
        if named:
            retire_named(draft, claim, named)
        return outcome
    claim = replace(claim, notes=(*claim.notes, *_earlier_refusals(draft, rule.text)))
    opposed = opposed_among(draft.facts_around(rule.path), rule.text)
    operation: Operation
    if named and named.is_readable:
        edits = [fact_edit(rule), stamp_edit(draft, named, rule), *examples]
        claim = replace(claim, concerns=(*claim.concerns, *trust_concerns(draft, rule, named)))
        operation = claim.operation("supersede", f"Replace a rule in {code(named.path)}", edits, named)
    elif opposed:
        edit = succession(draft, opposed, rule)
        operation = claim.operation("supersede", f"Replace a rule in {code(rule.path)}", [edit, *examples], opposed)
        operation = replace(operation, concerns=(*operation.concerns, "It contradicts a rule that is in force."))
    else:
        edit = fact_edit(rule)
        claim = replace(claim, concerns=(*claim.concerns, *_against_core(draft, rule.text)))
        noun = "rule" if rule.section == RULES else "check"
        operation = claim.operation("promote", f"Add a {noun} to {code(rule.path)}", [edit, *examples])
    return draft.submit(within_budget(draft, operation) if layout.scope_of(rule.path) == "core" else operation)


def _already_said(draft: Draft, text: str, path: str) -> Fact | None:
    words = content_words(text)
    fuller = (fact for fact in draft.facts_around(path).live_nested_with(text) if words <= content_words(fact.text))
    return next((fact for fact in fuller if relate(fact.text, text).is_same), None)


def _against_core(draft: Draft, text: str) -> list[str]:
    core = (fact for document in draft.base.documents_in("core") for fact in document.live_facts)
    opposed = (fact for fact in core if relate(fact.text, text).is_contradiction)
    return [f"It contradicts {code(fact.text)} in {code(fact.path)}." for fact in opposed]


def _earlier_refusals(draft: Draft, text: str) -> list[str]:
    """New corrections are new evidence, so the rule is offered again, but not as if for the first time."""
    for proposal in reversed(draft.base.queue.having("rejected")):
        added = (parse_fact(line) for line in proposal.edits[0].add if proposal.corrections)
        if any(fact and fact.is_live and relate(fact.text, text).is_same for fact in added):
            return [f"The same rule was rejected on {proposal.decided}, in {code(proposal.id)}, and has come up since."]
    return []


def _examples(draft: Draft, claim: Claim, corrections: list[Correction]) -> list[Edit]:
    """Core holds the rule alone, as it is always loaded. What went wrong goes where drafting looks it up."""
    lines = []
    for correction in corrections:
        did = quotable(draft, correction.what_i_did)
        wanted = quotable(draft, correction.what_you_wanted) or correction.lesson
        text = f"Was: {did}. Wanted: {wanted}" if did else f"Wanted: {wanted}"
        lines.append(fact_line(replace(claim.fact, text=text, date=correction.date, source=correction.id)))
    return [append_edit(draft.targets.skill("drafting"), "Examples", *lines)]
