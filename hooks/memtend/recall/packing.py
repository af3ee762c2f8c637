"""Chooses what goes into a boot: each kind's best within its share, then whatever else fits."""

import math
from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from memtend.errors import MemtendError
from memtend.memory.config.settings import HalfLives
from memtend.recall import boot_text
from memtend.recall.passages import Passage, PassageKind
from memtend.recall.ranking import Hit
from memtend.text.boot_frame import LAST_LINE, OPENING
from memtend.text.token_estimate import estimate_tokens

# In the order of printing. A person approved every line of core, so it is held to its share only if it cannot fit
# whole. The others' shares are of what core leaves. What a kind does not use goes to the rest.
SHARES = {
    PassageKind.CORE: 0.80,
    PassageKind.CORRECTION: 0.15,
    PassageKind.CONSTRAINT: 0.15,
    PassageKind.COMMAND: 0.15,
    PassageKind.USER: 0.10,
    PassageKind.STATUS: 0.10,
    PassageKind.AGENT: 0.10,
    PassageKind.SKILL: 0.10,
    PassageKind.OTHER: 0.15,
}
_RECENCY_WEIGHT = 0.4
_RECENCY_HALF_LIFE_DAYS = 30
_SECOND_RANK = 0.6  # the worth of a fact that is shared, an entity's, or from an imported document
_MISSES_TO_GIVE_UP = 50
_ENDLESS_ROOM = 10**9


@dataclass(frozen=True, slots=True)
class Boot:
    text: str
    tokens: int
    left_out: Mapping[PassageKind, int]


def share_of(kind: PassageKind) -> PassageKind:
    return kind if kind in SHARES else PassageKind.OTHER


def best_first(candidates: Sequence[Hit], half_lives: HalfLives, today: date) -> list[Passage]:
    """By match with the query, then confidence and recency. Core keeps the order that it was written in."""

    def order(hit: Hit) -> tuple[float, float, bool, str, int]:
        passage = hit.passage
        if passage.kind is PassageKind.CORE:
            return 0.0, 0.0, False, passage.home, passage.position
        recency = 1 - _RECENCY_WEIGHT + _RECENCY_WEIGHT * passage.freshness(today, _RECENCY_HALF_LIFE_DAYS)
        worth = passage.aged_confidence(half_lives, today) * recency
        # Among equals: a document says most in its opening, and a list that grew has its newest line last.
        if passage.is_in_imported_document:
            return -round(hit.score, 1), -worth * _SECOND_RANK, True, "", passage.position
        worth *= _SECOND_RANK if passage.kind is PassageKind.OTHER else 1
        return -round(hit.score, 1), -worth, not passage.is_pending, passage.home, -passage.position

    return [hit.passage for hit in sorted(candidates, key=order)]


def pack(passages: Sequence[Passage], totals: Mapping[PassageKind, int], budget: int, prefix: str) -> Boot:
    """`passages` come best first; `totals` counts them by share, with those that were not worth fetching."""
    room = budget - estimate_tokens(*OPENING, LAST_LINE)
    chosen = _choose(passages, room, prefix)
    closing = ""
    if _left_out(chosen, totals):
        spare = room - _core_tokens(passages, prefix)  # the longer closing line must not push out a core that fits
        longer = estimate_tokens(boot_text.left_out_line(totals, by_kind=True))
        by_kind = longer <= room / 4 and not 0 <= spare < longer
        room -= estimate_tokens(boot_text.left_out_line(totals, by_kind=by_kind))
        chosen = _choose(passages, room, prefix)
        closing = boot_text.left_out_line(_left_out(chosen, totals), by_kind=by_kind)
    if room < 0:
        remedy = f"Allow at least {math.ceil(budget - room)}, with --tokens or `budgets.boot_tokens`."
        raise MemtendError(f"{budget} tokens cannot hold even the opening and closing lines", remedy)
    text = boot_text.render(_in_reading_order(chosen), closing, prefix)
    return Boot(text, math.ceil(estimate_tokens(text)), _left_out(chosen, totals))


class _Basket:
    """What has been chosen. A heading is paid for by the first passage under it."""

    def __init__(self, room: float, prefix: str) -> None:
        self.room = room
        self.chosen: list[Passage] = []
        self._prefix = prefix
        self._headings: set[tuple[PassageKind, str, str]] = set()

    def take(self, passage: Passage, keeping: float = 0.0) -> bool:
        """Take it if that leaves at least `keeping` tokens free."""
        file = boot_text.file_heading(passage, self._prefix)
        texts = filter(None, (file, boot_text.section_heading(passage)))
        headings = {(share_of(passage.kind), file, text) for text in texts} - self._headings
        price = estimate_tokens(*boot_text.passage_lines(passage))
        price += sum(estimate_tokens(text) for _, _, text in headings)
        if self.room - price < keeping:
            return False
        self.room -= price
        self._headings |= headings
        self.chosen.append(passage)
        return True

    def fill(self, queue: deque[Passage], allowance: float) -> None:
        """Take from the front of the queue until the allowance is spent."""
        keeping = self.room - allowance
        while queue and self.take(queue[0], keeping):
            queue.popleft()


def _core_tokens(passages: Iterable[Passage], prefix: str) -> float:
    basket = _Basket(_ENDLESS_ROOM, prefix)
    basket.fill(deque(passage for passage in passages if passage.kind is PassageKind.CORE), _ENDLESS_ROOM)
    return _ENDLESS_ROOM - basket.room


def _choose(passages: Sequence[Passage], room: float, prefix: str) -> list[Passage]:
    basket = _Basket(room, prefix)
    queues = {kind: deque(p for p in passages if share_of(p.kind) is kind) for kind in SHARES}
    core = queues.pop(PassageKind.CORE)
    core_fits = _core_tokens(core, prefix) <= room
    basket.fill(core, room if core_fits else room * SHARES[PassageKind.CORE])
    beside_core = basket.room
    for kind, queue in queues.items():
        basket.fill(queue, beside_core * SHARES[kind])
    for passage in core:
        basket.take(passage)
    misses = 0
    while any(queues.values()) and misses < _MISSES_TO_GIVE_UP:
        for queue in filter(None, queues.values()):
            misses += not basket.take(queue.popleft())
    return basket.chosen


def _left_out(chosen: Sequence[Passage], totals: Mapping[PassageKind, int]) -> dict[PassageKind, int]:
    taken = Counter(share_of(passage.kind) for passage in chosen)
    return {kind: totals[kind] - taken[kind] for kind in SHARES if totals.get(kind, 0) > taken[kind]}


def _in_reading_order(chosen: Sequence[Passage]) -> list[Passage]:
    """By kind; each file and section where its best passage came, with no heading first; then as written."""
    kinds = list(SHARES)
    first_seen: dict[tuple[str, ...], int] = {}

    def place(passage: Passage) -> tuple[int, ...]:
        kind, heading = share_of(passage.kind), boot_text.section_heading(passage)
        file = first_seen.setdefault((kind, passage.home), len(first_seen))
        section = first_seen.setdefault((kind, passage.home, heading), len(first_seen)) if heading else -1
        return kinds.index(kind), file, section, passage.position

    return sorted(chosen, key=place)
