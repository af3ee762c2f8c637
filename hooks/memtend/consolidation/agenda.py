"""What a model could be asked about the next consolidation, and whether its wording can be used."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from rapidfuzz import fuzz, process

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
from memtend.matching.relate import relate
from memtend.matching.sameness import same_fact, same_specifics
from memtend.memory import layout
from memtend.memory.captures.items import CapturedCorrection, CapturedFact, TypedOperation
from memtend.memory.snapshot import Snapshot
from memtend.memory.state.corrections import Correction
from memtend.memory.state.tags import parse_tags

_NEAR = 60  # of 100, by rapidfuzz's token set ratio
_NEAREST = 2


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
            and not (draft.provenance.of_correction(correction) or screen(correction.lesson, "correction"))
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

    def near_duplicates(self) -> Iterator[tuple[str, str]]:
        """(new text, live text), for pairs that code can neither call the same nor rule out."""
        known = Known(self._snapshot, with_pending=False)
        stated = [new for entry in self._entries if (new := known.entry_for(entry.item, entry.capture.agent))]
        live: dict[str, list[str]] = {}
        for fact in known.entries():
            if fact.trust and fact.home != USER:
                live.setdefault(fact.home, []).append(fact.text)
        for new in stated:
            if known.twin_of(new) or screen(new.text, "project"):
                continue
            alike = process.extract(
                new.text,
                live.get(new.home, []),
                scorer=fuzz.token_set_ratio,
                processor=str.casefold,
                limit=_NEAREST,
                score_cutoff=_NEAR,
            )
            yield from ((new.text, text) for text, _, _ in alike if same_specifics(new.text, text))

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
