"""The health report: are corrections becoming rarer? Counted here, so that nobody counts by hand."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from memtend.checks.budget import budget_of, core_tokens
from memtend.checks.sizes import body_chars
from memtend.consolidation.draft import Draft
from memtend.consolidation.intake.corrections import take_corrections
from memtend.consolidation.intake.pending import Intake
from memtend.consolidation.operations.promote.grouping import group_key
from memtend.memory import layout
from memtend.memory.aging import FAINT, aged_confidence, may_hold_faint_facts
from memtend.memory.captures.items import CapturedCorrection
from memtend.memory.snapshot import Snapshot
from memtend.memory.state.corrections import Correction
from memtend.memory.state.tags import TAGS, Tag
from memtend.recall.delivery import Delivery, delivery_of
from memtend.review.recurrence import is_about
from memtend.text.dates import date_in

_COMPARED = timedelta(weeks=3)
_YOUNG = timedelta(weeks=4)
_FLAGS_KEPT = timedelta(weeks=26)


@dataclass(frozen=True, slots=True)
class TagHealth:
    counts: tuple[int, ...]  # one for each of the report's weeks
    rate: float | None  # corrections a week; None under the volume floor

    @property
    def count(self) -> int:
        return sum(self.counts)


@dataclass(frozen=True, slots=True)
class Promotion:
    tag: Tag
    path: str
    date: date
    recurrences: int
    is_stuck: bool
    is_given: bool


@dataclass(frozen=True, slots=True)
class Flag:
    kind: Literal["stuck", "mistagging", "other"]
    tag: Tag
    path: str = ""


@dataclass(frozen=True, slots=True)
class Health:
    today: date
    weeks: tuple[str, ...]
    volume_floor: int
    tags: dict[Tag, TagHealth]
    promotions: tuple[Promotion, ...]
    flags: tuple[Flag, ...]
    is_young: bool
    core: dict[str, tuple[int, int]]  # characters used and allowed, by path
    boot_tokens: tuple[int, int]  # taken by core, and allowed
    aged_facts: int
    waiting: int
    oldest_waiting: date | None
    delivery: Delivery
    is_connected: bool = True  # known only from agents' settings, and filled in by the command
    backup_overdue: bool = False  # known only to git, and filled in by the command


def assess(snapshot: Snapshot, today: date) -> Health:
    settings = snapshot.config.write_back
    records = [record for record in _all_corrections(snapshot, today) if record.date <= today]
    weeks = tuple(iso_week(today - timedelta(weeks=back)) for back in reversed(range(settings.health_weeks)))
    counts = Counter((tag, iso_week(record.date)) for record in records for tag in record.tags or ("other",))
    tags = {tag: _tag_health([counts[tag, week] for week in weeks], settings.volume_floor) for tag in TAGS}
    delivery = delivery_of(snapshot, today)
    promotions = tuple(_promotions(records, delivery, today))
    flags = list(_stuck_flags(promotions))
    if tags["other"].count >= settings.thresholds.other:
        flags.append(Flag("other", "other"))
    waiting = snapshot.queue.having("pending")
    return Health(
        today=today,
        weeks=weeks,
        volume_floor=settings.volume_floor,
        tags=tags,
        promotions=promotions,
        flags=tuple(flags),
        is_young=today - _first_day(snapshot, records, today) < _YOUNG,
        core=dict(_core_budgets(snapshot)),
        boot_tokens=(core_tokens(snapshot), snapshot.config.budgets.boot_tokens),
        aged_facts=_aged_facts(snapshot, today),
        waiting=len(waiting),
        oldest_waiting=min((proposal.date for proposal in waiting), default=None),
        delivery=delivery,
    )


def iso_week(day: date) -> str:
    year, week, _ = day.isocalendar()
    return f"{year}-W{week:02}"


def _all_corrections(snapshot: Snapshot, today: date) -> Sequence[Correction]:
    """Those in state/corrections.md, and those still in captures."""
    draft = Draft(snapshot, today)
    take_corrections(draft, [e for e in Intake(draft).new_entries() if isinstance(e.item, CapturedCorrection)])
    return draft.snapshot.corrections.records


def _tag_health(counts: list[int], floor: int) -> TagHealth:
    return TagHealth(tuple(counts), round(sum(counts) / len(counts), 3) if sum(counts) >= floor else None)


def _promotions(records: Sequence[Correction], delivery: Delivery, today: date) -> Iterator[Promotion]:
    of_kind: dict[tuple[Tag, str], list[Correction]] = {}
    promoted: dict[tuple[date, Tag, str], list[Correction]] = {}
    for record in records:
        for tag in record.tags:
            of_kind.setdefault((tag, group_key(record, tag)), []).append(record)
        if record.status == "promoted" and record.tags:
            tag = record.tags[0]
            promoted.setdefault((record.resolved or record.date, tag, group_key(record, tag)), []).append(record)
    not_given = {(rule.home, rule.text) for rule in delivery.without_room}
    for (on, tag, key), taught in sorted(promoted.items()):
        yield Promotion(
            tag,
            taught[0].resolution,
            on,
            recurrences=sum(record.date > on for record in of_kind[tag, key]),
            is_stuck=_COMPARED <= today - on <= _FLAGS_KEPT and _did_not_fall(taught, on, of_kind[tag, key]),
            is_given=not any((record.resolution, record.lesson) in not_given for record in taught),
        )


def _did_not_fall(taught: Sequence[Correction], on: date, of_kind: Sequence[Correction]) -> bool:
    """Whether one of the rules was corrected as often in the three weeks after as in the three before."""
    after = [record.lesson for record in of_kind if timedelta() < record.date - on <= _COMPARED]
    before = [record.lesson for record in of_kind if timedelta() <= on - record.date < _COMPARED]
    for rule in {record.lesson for record in taught}:
        again = sum(is_about(rule, lesson) for lesson in after)
        if again and again >= sum(is_about(rule, lesson) for lesson in before):
            return True
    return False


def _stuck_flags(promotions: Sequence[Promotion]) -> Iterator[Flag]:
    stuck = [promotion for promotion in promotions if promotion.is_stuck]
    yield from dict.fromkeys(Flag("stuck", promotion.tag, promotion.path) for promotion in stuck)
    yield from (Flag("mistagging", tag) for tag, count in Counter(p.tag for p in stuck).items() if count >= 2)


def _first_day(snapshot: Snapshot, records: Sequence[Correction], today: date) -> date:
    config = snapshot.document(layout.CONFIG)
    stated = (config.header.date("date") or config.header.date("created")) if config else None
    logged = (date_in(path) for path in snapshot.paths_under("log"))
    return min(filter(None, (stated, *logged, *(record.date for record in records))), default=today)


def _core_budgets(snapshot: Snapshot) -> Iterator[tuple[str, tuple[int, int]]]:
    for document in snapshot.documents_in("core"):
        if budget := budget_of(document, snapshot.config.budgets):
            yield document.path, (body_chars(document), budget[0])


def _aged_facts(snapshot: Snapshot, today: date) -> int:
    half_lives = snapshot.config.write_back.half_life_days
    documents = snapshot.documents_in("project", "agents", "shared", "procedural", "semantic")
    old = (document for document in documents if may_hold_faint_facts(document, today, half_lives))
    return sum(aged_confidence(fact, today, half_lives) < FAINT for document in old for fact in document.live_facts)
