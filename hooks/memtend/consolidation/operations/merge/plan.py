"""Merge: two files about one entity become one, and links follow."""

from collections.abc import Iterator
from dataclasses import replace

from memtend.consolidation.draft import Draft, Submission
from memtend.consolidation.operation import Operation
from memtend.consolidation.operations.merge.absorb import absorb_edits, key_clashes
from memtend.consolidation.operations.merge.redirect import backlinks, redirect_edits
from memtend.matching.same_entity import Entity, Match, entity_of, find_matches
from memtend.memory import archive
from memtend.memory.document import Document
from memtend.memory.edit import Edit, StaleEdit
from memtend.memory.facts.trust import TRUST, origin_named
from memtend.memory.links import LinkIndex
from memtend.safety.outside_texts import prose_of, sentences_in
from memtend.safety.provenance import Prose, Provenance
from memtend.text.quoting import code


class Merger:
    """Keeps each file's names between passes, so that a second pass reads only what changed."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._entities: dict[str, tuple[Document, Entity | None]] = {}
        self._last_seen: list[Entity] = []

    def merge(self) -> None:
        draft = self._draft
        entities = [
            entity for document in draft.snapshot.documents_in("semantic") if (entity := self._entity(document))
        ]
        if entities == self._last_seen and not draft.replan:
            return
        self._last_seen = entities
        matches = [match for match in find_matches(entities) if not draft.has_settled(_bare(match))]
        if not matches:
            return
        links = draft.snapshot.links
        linked_from = backlinks(draft.snapshot, {path for match in matches for path in match.paths})
        busy = draft.paths_in_waiting("merge")
        for match in matches:
            if busy.isdisjoint(match.paths):
                busy.update(
                    match.paths if self._merge_pair(match, links, linked_from) is not Submission.DEFERRED else ()
                )

    def _entity(self, document: Document) -> Entity | None:
        if document.path not in self._entities or self._entities[document.path][0] is not document:
            self._entities[document.path] = document, entity_of(document)
        return self._entities[document.path][1]

    def _merge_pair(self, match: Match, links: LinkIndex, linked_from: dict[str, list[str]]) -> Submission:
        draft = self._draft
        documents = draft.snapshot.documents_at(match.paths)
        kept, gone = sorted(documents, key=lambda doc: (-len(linked_from[doc.path]), -len(doc.facts), len(doc.path)))
        operation = replace(_bare(match), title=f"Merge {code(gone.path)} into {code(kept.path)}")
        if why := draft.obstacle(match.paths):
            return draft.defer(operation, why)
        try:
            operation = _joining(draft, operation, kept, gone, links)
        except StaleEdit as error:
            return draft.defer(operation, f"{code(error.path)}: {error.cause}")
        referrers = draft.snapshot.documents_at(sorted(set(linked_from[gone.path]) - set(match.paths)))
        redirects = [
            _redirect(document, links, gone.path, kept.path) for document in referrers if not document.obstacle
        ]
        is_proposed = bool(draft.reasons_for(operation))
        apart = [
            redirect
            for redirect in redirects
            if draft.base.is_private(redirect.subject[0]) or (draft.reasons_for(redirect) and not is_proposed)
        ]
        together = (edit for redirect in redirects if redirect not in apart for edit in redirect.edits)
        outcome = draft.submit(replace(operation, edits=(*operation.edits, *together)))
        if outcome is Submission.APPLIED:
            draft.targets.entities.note_merge(gone.path, kept.path)
            for redirect in apart:
                if redirect.edits:
                    draft.submit(redirect)
        return outcome


def _bare(match: Match) -> Operation:
    """Named by the pair alone, so that a rejected merge stays rejected however the two files change."""
    return Operation("merge", "", (), match.paths, (match.evidence,), (match.doubt,) if match.doubt else ())


def _joining(draft: Draft, operation: Operation, kept: Document, gone: Document, links: LinkIndex) -> Operation:
    provenance = Provenance(draft.snapshot)
    gains: list[Edit] = absorb_edits(kept, gone, draft.today, provenance)
    joined = draft.snapshot.with_edits(gains).document(kept.path)
    assert joined
    archived = draft.snapshot.document(draft.layout.archive_of(gone.path))
    retiring = archive.archive_file_edits(gone, draft.layout, archived, draft.today, f"merged into {code(kept.path)}")
    edits = (*gains, *redirect_edits(joined, links, {gone.path}, kept.path), *retiring)
    concerns = (*operation.concerns, *_concerns(kept, gone, provenance))
    is_source_derived = provenance.is_source_derived(Prose(gone.path))
    return replace(operation, edits=edits, concerns=concerns, source_derived=is_source_derived)


def _concerns(kept: Document, gone: Document, provenance: Provenance) -> Iterator[str]:
    is_kept_outside, is_gone_outside = (provenance.is_source_derived(Prose(each.path)) for each in (kept, gone))
    if is_gone_outside and not is_kept_outside and any(map(sentences_in, prose_of(gone).values())):
        yield "Its source-derived prose would be kept in the archive only."
    if is_kept_outside and not is_gone_outside:
        yield "Your own lines would move to a file that is source-derived, and `boot` would leave them out."
    if key_clashes(kept, gone):
        yield "The two give different values for one key; the newer would stay live."
    ours, theirs = (origin_named(document.header.text("origin")) or "observed" for document in (kept, gone))
    if TRUST[theirs] < min(TRUST[ours], TRUST["observed"]) and any(not fact.origin for fact in gone.live_facts):
        yield f"Facts that are {theirs} by their file's header would move to a file that is {ours}."


def _redirect(document: Document, links: LinkIndex, gone: str, kept: str) -> Operation:
    title = f"Point the links in {code(document.path)} at {code(kept)}"
    evidence = (f"{gone} was merged into {kept}; an alias keeps the old name working",)
    edits = tuple(redirect_edits(document, links, {gone}, kept))
    return Operation("merge", title, edits, (document.path, gone, kept), evidence)
