"""What a model could be asked about the next consolidation, and whether its wording can be used."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property

from memtend.agents.transcripts.turns import Author, Turn
from memtend.capture.extraction.evidence import Evidence
from memtend.capture.guards import screen
from memtend.capture.known import USER, Known
from memtend.consolidation.comments import comment_on
from memtend.consolidation.draft import Draft
from memtend.consolidation.intake.corrections import take_corrections
from memtend.consolidation.intake.pending import Intake
from memtend.consolidation.operations.promote.grouping import ENTITY_TAGS, ready_groups
from memtend.consolidation.operations.promote.plan import unheld_corrections
from memtend.consolidation.pending_item import PendingItem, is_source_derived
from memtend.matching.judge import Pair
from memtend.matching.relate import relate
from memtend.matching.sameness import same_fact, without_subject
from memtend.memory import layout
from memtend.memory.captures.items import CapturedCorrection, CapturedFact, TypedOperation
from memtend.memory.snapshot import Snapshot
from memtend.memory.state.corrections import Correction
from memtend.memory.state.tags import parse_tags


class Agenda:
    """Nothing source-derived is on it: a model that reads source-derived text can be steered by it."""

    def __init__(self, snapshot: Snapshot, today: date, *, with_user_memory: bool) -> None:
        self._snapshot = snapshot
        self._with_user_memory = with_user_memory
        self._draft = draft = Draft(snapshot, today)
        entries = Intake(draft).new_entries()
        take_corrections(draft, [entry for entry in entries if isinstance(entry.item, CapturedCorrection)])
        self._entries: list[PendingItem] = [entry for entry in entries if not is_source_derived(draft, entry)]
        self._corrections = [
            correction
            for correction in unheld_corrections(draft)
            if correction.lesson
            and not (draft.provenance.is_source_derived(correction) or screen(correction.lesson, "correction"))
        ]

    def untagged(self) -> list[Correction]:
        return [correction for correction in self._corrections if not correction.tags]

    def clusters(self, tags: Mapping[str, str]) -> Iterator[tuple[Correction, ...]]:
        """The groups that are about to become rules, given the `tags` just advised."""
        tagged = (
            replace(record, tags=record.tags or parse_tags(tags.get(record.id, ""))) for record in self._corrections
        )
        for group in ready_groups(tagged, self._draft.config.write_back.thresholds, lambda _: False):
            if group.tag not in ENTITY_TAGS and len(group.lessons) > 1:
                yield group.lessons

    def may_show(self, pair: Pair) -> bool:
        """Whether both lines are trusted memory, or an agent's own file, and hold no secret."""
        return all(self._is_trusted_text(text) and not screen(text, "record") for text in pair)

    def _is_trusted_text(self, text: str) -> bool:
        tended = self._snapshot.documents_at(self._snapshot.tended)
        return text in self._trusted_texts or any(text in document.text for document in tended)

    @cached_property
    def _trusted_texts(self) -> set[str]:
        known = Known(self._snapshot, with_pending=False)
        stated = [new for entry in self._entries if (new := known.entry_for(entry.item, entry.capture.agent))]
        for new in stated:
            known.twin_of(new)  # reads the file of the entity that it is about
        facts = [entry.fact for entry in (*stated, *known.entries()) if entry.home != USER]
        trusted = [fact for fact in facts if not self._draft.provenance.is_source_derived(fact)]
        texts = {text for fact in trusted for text in (fact.text, without_subject(fact.text, fact.path))}
        return texts | {correction.lesson for correction in self._corrections}

    def decisions(self) -> Iterator[str]:
        for item in (entry.item for entry in self._entries):
            if isinstance(item, TypedOperation) and item.op == "upsert_project_decision":
                yield item.value
            elif (
                isinstance(item, CapturedFact) and item.scope != "user" and item.section.lower().startswith("decision")
            ):
                yield item.claim

    def candidates(self) -> Iterator[str]:
        """User memory that the person has not confirmed, and that has no comment yet."""
        document = self._snapshot.document(self._snapshot.layout.path("user", layout.USER_CANDIDATES))
        for fact in document.live_facts if document and self._with_user_memory else ():
            if not comment_on(fact):
                yield fact.text


def is_faithful(wording: str, lessons: Sequence[str]) -> bool:
    """Whether one rule carries every lesson, and adds no number, path or subject of its own."""
    if screen(wording, "correction") or any(relate(wording, lesson).is_contradiction for lesson in lessons):
        return False
    rule, taught = Evidence([Turn(Author.NOTE, wording)]), Evidence(Turn(Author.NOTE, lesson) for lesson in lessons)
    return bool(taught.support(wording)) and all(
        same_fact(wording, lesson) or rule.support(lesson) for lesson in lessons
    )
