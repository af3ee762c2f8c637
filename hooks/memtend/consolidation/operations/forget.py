"""Forget: archives the fact with exactly that key or text, or an imported file. A vaguer request removes nothing."""

from dataclasses import replace

from memtend.capture.guards import skip
from memtend.capture.skips import Reason
from memtend.consolidation.draft import Draft
from memtend.consolidation.operation import Operation, subject_of
from memtend.consolidation.pending_item import PendingItem, is_source_derived
from memtend.importing.copies import forgetting_copy
from memtend.matching.lookup import Matches, look_up, matching
from memtend.matching.sameness import same_fact
from memtend.memory import archive, layout
from memtend.memory.captures.items import TypedOperation
from memtend.memory.copies import copies_named
from memtend.memory.document import Document
from memtend.memory.edit import Edit
from memtend.memory.facts.fact import Fact
from memtend.memory.restamp import nested_lines
from memtend.safety.secrets.scanner import mask_secrets
from memtend.text.names import slug
from memtend.text.quoting import code

_MOST_LISTED = 5


def forget(draft: Draft, entry: PendingItem, request: TypedOperation) -> None:
    query = request.query or request.key
    if copies := [copy for copy in copies_named(draft.snapshot, query) if layout.scope_of(copy.path) != "user"]:
        draft.submit(_forgetting_copies(draft, entry, copies, is_by_person=request.origin == "confirmed"))
        return
    matches = _matches(draft, query, entry.capture.agent)
    facts = matches.exact
    if not facts or not all(same_fact(fact.text, facts[0].text) for fact in facts):
        public = [fact for fact in facts or matches.partial if not draft.base.is_private(fact.path)]
        listed = "; ".join(fact.statement for fact in public[:_MOST_LISTED])
        text = f'Removed nothing: no one fact is "{query}"' + (f". Candidates: {listed}" if listed else "")
        draft.skip(skip(Reason.UNSUPPORTED, text), entry.where)
        return
    for fact in facts:
        if fact.date and fact.date > entry.day:
            draft.skip(skip(Reason.UNSUPPORTED, f'Removed nothing: "{query}" was stated again later'), entry.where)
        else:
            draft.submit(_forgetting(draft, entry, fact, is_source_derived(draft, entry)))


def _matches(draft: Draft, query: str, agent: str) -> Matches:
    """The project's facts first, since nearly every request is about them and the rest may be thousands of files."""
    project = matching(query, draft.facts_around(draft.targets.project()[0]).live)
    if project.exact:
        return project
    scopes = ("project", "shared", "agents", "procedural", "semantic", "user", "core")
    paths = sorted({*draft.base.paths, *draft.snapshot.changes})
    own = (path for path in paths if layout.scope_of(path) in scopes and not layout.is_history(path))
    rest = look_up(query, draft.snapshot.documents_at(path for path in own if _may_touch(path, agent)))
    live = [[fact for fact in facts if fact.is_live] for facts in (rest.exact, rest.partial)]
    return Matches(live[0], live[1])


def _may_touch(path: str, agent: str) -> bool:
    owner = layout.within_scope(path).partition("/")[0]
    return layout.scope_of(path) != "agents" or not agent or slug(owner) == slug(agent)


def _forgetting_copies(draft: Draft, entry: PendingItem, copies: list[Document], *, is_by_person: bool) -> Operation:
    is_derived = is_source_derived(draft, entry)
    return Operation(
        "forget",
        f"Forget the imported file {code(copies[0].path)}",
        tuple(edit for copy in copies for edit in forgetting_copy(draft.snapshot, copy, entry.day)),
        subject=tuple(copy.path for copy in copies),
        evidence=entry.evidence,
        concerns=() if is_by_person and not is_derived else ("It removes a whole file, and no person asked.",),
        source_derived=is_derived,
        items=(entry.digest,),
    )


def _forgetting(draft: Draft, entry: PendingItem, fact: Fact, is_derived: bool) -> Operation:
    without_secrets = replace(fact, lines=tuple(map(mask_secrets, fact.lines)))
    nested = nested_lines(fact, draft.snapshot.document(fact.path))
    kept = archive.archive_entry(without_secrets, draft.layout, entry.day, archive.FORGOTTEN)
    return Operation(
        "forget",
        f"Forget a fact in {code(fact.path)}",
        (
            Edit(fact.path, fact.section, (*fact.lines, *nested)),
            replace(kept, add=(*kept.add, *map(mask_secrets, nested))),
        ),
        subject=(subject_of(fact),),
        evidence=entry.evidence,
        concerns=("Source-derived material asked for the removal.",) if is_derived else (),
        source_derived=is_derived,
        items=(entry.digest,),
    )
