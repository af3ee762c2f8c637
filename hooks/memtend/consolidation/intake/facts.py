"""Takes in captured facts and typed operations."""

from dataclasses import replace

from memtend.capture.guards import TextKind, skip
from memtend.capture.skips import Reason, Skip
from memtend.consolidation.comments import as_notes
from memtend.consolidation.draft import Draft
from memtend.consolidation.operations.add import file_claim, reinforce
from memtend.consolidation.operations.claim import Claim
from memtend.consolidation.operations.forget import forget
from memtend.consolidation.operations.team_rules import propose_team_rule
from memtend.consolidation.pending_item import VERBATIM, PendingItem, is_source_derived, refusal
from memtend.consolidation.targets import FACTS, Place
from memtend.matching.contrast import contrast_in, stated_contrast_in
from memtend.matching.outdated import Clues
from memtend.memory import layout
from memtend.memory.captures.items import CapturedFact, SkippedNote, TypedOperation
from memtend.memory.facts.fact import Fact
from memtend.memory.facts.trust import DEFAULT_CONFIDENCE, at_most
from memtend.memory.path_scope import scoped_path
from memtend.memory.state.corrections import is_placeholder
from memtend.text.names import fold_key, slug
from memtend.text.path_globs import with_globs

_SECTIONS = {
    "upsert_project_fact": "Facts",
    "upsert_project_decision": "Decisions",
    "upsert_project_constraint": "Constraints",
    "append_correction": "Corrections",
}
_ENVIRONMENT_SECTIONS = ("command", "path", "tooling")


def take_operation(draft: Draft, entry: PendingItem, operation: TypedOperation) -> None:
    if operation.op == "remove_memory":
        forget(draft, entry, operation)
    elif operation.op != "noop":
        named = operation.section if operation.section.lower().removesuffix("s") in _ENVIRONMENT_SECTIONS else "Tooling"
        fact = CapturedFact(
            claim=operation.value,
            key=operation.key,
            section=_SECTIONS.get(operation.op, named),
            origin=operation.origin,
            source=operation.source,
            source_derived=operation.source_derived,
        )
        take_fact(draft, entry, fact)


def take_fact(draft: Draft, entry: PendingItem, item: CapturedFact) -> None:
    place, kind = _destination(draft, entry, item)
    if place is None:
        draft.skip(skip(Reason.OUT_OF_SCOPE, f"A lesson in a capture that names no agent: {item.claim}"), entry.where)
        return
    fact = _fact(draft, entry, item, place)
    others = (item.source, item.entity, item.supersedes, item.applies_to, fact.statement if item.key else "")
    refused = refusal(draft, item.claim, kind, *others, confirmed=fact.origin == "confirmed")
    if refused := refused or (None if item.supersedes else _in_instructions(draft, fact, kind)):
        draft.skip(refused, entry.where)
        if refused.reason is Reason.POLICY_BELONGS_IN_DOCS:
            propose_team_rule(draft, entry, with_globs(fact.text, fact.applies_to), source_derived=fact.source_derived)
        return
    is_correction = fact.section == "Corrections"
    contrast = contrast_in(fact.text) if is_correction else stated_contrast_in(fact.text)
    clues = Clues(item.supersedes, corrects=is_correction)
    claim = Claim(
        fact,
        entry.where,
        entry.evidence,
        replace(clues, wrong=contrast.wrong, right=contrast.value) if contrast else clues,
        keeps_its_place=is_correction,
        is_restored=_is_restored(draft, item),
        notes=as_notes(draft.inputs.advice.comments.get(fact.text, "")),
        items=(entry.digest,),
    )
    file_claim(draft, claim)


def take_skipped(draft: Draft, entry: PendingItem, note: SkippedNote) -> None:
    """List what the capturing side turned down. A duplicate that it saw still keeps the live fact fresh."""
    reason = next((reason for reason in Reason if reason == note.reason.lower()), Reason.UNSUPPORTED)
    if reason is Reason.DUPLICATE and (live := _duplicated(draft, note)):
        fact = replace(live, origin="observed", date=entry.day, source_derived=is_source_derived(draft, entry))
        reinforce(draft, Claim(fact, entry.where, entry.evidence, items=(entry.digest,)), live)
    elif draft.outside.sources.is_verbatim(note.text):
        draft.skip(VERBATIM, entry.where)
    elif refused := refusal(draft, note.text, "record"):
        draft.skip(refused, entry.where)
    else:
        draft.skip(skip(reason, note.text, note.duplicate_of or None), entry.where)
        if reason is Reason.POLICY_BELONGS_IN_DOCS:
            propose_team_rule(draft, entry, note.text, source_derived=draft.provenance.of_item(note, entry.capture))


def _destination(draft: Draft, entry: PendingItem, item: CapturedFact) -> tuple[Place | None, TextKind]:
    targets = draft.targets
    if _is_restored(draft, item):
        return (item.restores, item.section.strip("-# ") or FACTS), "record"
    if item.scope == "user":
        return (draft.layout.path("user", layout.USER_CANDIDATES), "Candidates"), "user"
    is_entity = (
        item.entity and not is_placeholder(item.entity) and not draft.provenance.citations.is_source(item.entity)
    )
    if is_entity and (place := targets.entity(item.entity, entry.capture.entities)):
        return place, "entity"
    if item.scope == "agent":
        return (targets.agent(entry.capture.agent) if slug(entry.capture.agent) else None), "agent"
    if item.scope == "shared":
        return targets.shared(item.section), "shared"
    return targets.project(item.section), "project"


def _is_restored(draft: Draft, item: CapturedFact) -> bool:
    """`restores` chooses a file only for a fact that the file once held."""
    path = item.restores
    if not (layout.is_memory(path) and layout.is_markdown(path)) or layout.scope_of(path) in (
        "archive",
        "sources",
        "user",
    ):
        return False
    return any(draft.facts_around(place).saying(item.claim) for place in (path, draft.layout.archive_of(path)))


def _fact(draft: Draft, entry: PendingItem, item: CapturedFact, place: Place) -> Fact:
    origin = item.origin or "observed"
    derived = is_source_derived(draft, entry)
    if not derived and origin != "confirmed":
        derived = draft.outside.is_repeated_by(item.claim)
    if derived:
        origin = at_most(origin, "observed")
    globs = item.applies_to if layout.scope_of(place[0]) in ("project", "shared", "agents") else ""
    return Fact(
        item.claim,
        key=item.key,
        origin=origin,
        date=entry.day,
        source=item.source
        or (item.entity if draft.provenance.citations.is_source(item.entity) else entry.default_source),
        stated_confidence=None if item.confidence == DEFAULT_CONFIDENCE[origin] else item.confidence,
        source_derived=derived,
        said_by=entry.capture.said_by if origin == "confirmed" else "",
        applies_to=globs,
        path=scoped_path(place[0], globs),
        section=place[1],
    )


def _in_instructions(draft: Draft, fact: Fact, kind: TextKind) -> Skip | None:
    """AGENTS.md is loaded anyway. A fact that replaces a live one is kept all the same, or the old would stay."""
    if kind not in ("project", "shared") or draft.facts_around(fact.path).live_with_key(fact.key):
        return None
    path = draft.instructions.stating(fact.text)
    return skip(Reason.DUPLICATE, fact.text, path) if path else None


def _duplicated(draft: Draft, note: SkippedNote) -> Fact | None:
    name, _, key = note.duplicate_of.partition(":")
    named = (
        [path for path in draft.base.paths if layout.is_memory(path) and f"/{path}".endswith(f"/{name}")]
        if name
        else []
    )
    paths = [path for path in named if not layout.is_history(path)][:1] or [draft.targets.project()[0]]
    group = draft.facts_around(paths[0])
    return next(
        (fact for fact in (*group.saying(note.text), *group.live_with_key(fold_key(key))) if fact.is_live), None
    )
