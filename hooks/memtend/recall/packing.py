"""Chooses what goes into a boot: each kind's best within its share, then whatever else fits."""

import math
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby

from memtend.errors import MemtendError
from memtend.memory.config.settings import HalfLives
from memtend.recall import boot_text
from memtend.recall.passages import Passage, PassageKind
from memtend.recall.ranking import Hit
from memtend.text.boot_frame import LAST_LINE, OPENING, SHORT_OPENING, skills_line
from memtend.text.token_estimate import estimate_tokens

# In the order of printing. Core, and then the rules, are held to their share only if they cannot fit whole. The
# others' shares are of what those two leave. What a kind does not use goes to the rest.
SHARES = {
    PassageKind.CORE: 0.80,
    PassageKind.RULE: 0.80,
    PassageKind.CORRECTION: 0.15,
    PassageKind.CONSTRAINT: 0.15,
    PassageKind.COMMAND: 0.15,
    PassageKind.USER: 0.10,
    PassageKind.STATUS: 0.10,
    PassageKind.AGENT: 0.10,
    PassageKind.SKILL: 0.10,
    PassageKind.LESSON: 0.20,
    PassageKind.OTHER: 0.15,
}
_GIVEN_WHOLE = (PassageKind.CORE, PassageKind.RULE)
_LAST_RESORT = {PassageKind.TOPIC: 1, PassageKind.OTHER: 2, PassageKind.DETAIL: 3}
_MOST_SKILLS_NAMED = 30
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
    given: tuple[Passage, ...]
    warnings: tuple[str, ...] = ()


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
        if passage.is_summary:
            worth *= _SECOND_RANK if passage.touched else 0  # a tool that dates its files has not always done so
            return -round(hit.score, 1), -worth, True, passage.home, 0
        if passage.is_in_imported_document:
            return -round(hit.score, 1), -worth * _SECOND_RANK, True, "", passage.position
        worth *= _SECOND_RANK if passage.kind is PassageKind.OTHER else 1
        return -round(hit.score, 1), -worth, not passage.is_pending, passage.home, -passage.position

    return [_asked_for(hit.passage) if hit.score else hit.passage for hit in sorted(candidates, key=order)]


def still_needed(passages: Sequence[Passage], is_known: Callable[[Passage], bool]) -> list[Passage]:
    """Without those that the agent has. A bullet stays while one under it does, which would mean nothing alone."""
    known = {(passage.home, passage.position) for passage in passages if is_known(passage)}
    if not known:
        return list(passages)
    parent = None
    for passage in sorted(passages, key=lambda passage: (passage.home, passage.position)):
        place = passage.home, passage.position
        if not passage.is_nested:
            parent = place
        elif parent and place not in known:
            known.discard(parent)
    return [passage for passage in passages if (passage.home, passage.position) not in known]


def _asked_for(passage: Passage) -> Passage:
    """What bears on the task is no last resort."""
    return replace(passage, kind=PassageKind.PROJECT) if _resort(passage) else passage


def _resort(passage: Passage) -> int:
    """Above 0 for what only fills room that nothing else wants: the higher, the later."""
    is_own_fact = passage.kind is PassageKind.OTHER and not passage.is_in_imported_document
    return 0 if is_own_fact else _LAST_RESORT.get(passage.kind, 0)


def pack(
    passages: Sequence[Passage], totals: Mapping[PassageKind, int], budget: int, prefix: str, skills: Sequence[str] = ()
) -> Boot:
    """`passages` come best first; `totals` counts them by share, with those that were not worth fetching."""
    opening = OPENING if budget >= 1.5 * estimate_tokens(*OPENING, LAST_LINE) else SHORT_OPENING
    room = budget - estimate_tokens(*opening, LAST_LINE)
    shortest_closing = estimate_tokens(boot_text.left_out_line(totals, by_kind=False))
    if _core_tokens(passages, prefix) > room - shortest_closing:  # a doubt on one core rule must not push out another
        passages = [replace(each, doubt="") if each.kind is PassageKind.CORE else each for each in passages]
    core = _core_tokens(passages, prefix)
    closing = _naming(skills, min(room / 4, _spare(room - shortest_closing, core)))
    room -= estimate_tokens(*closing)
    chosen = _choose(passages, room, prefix)
    if _left_out(chosen, totals):
        longer = estimate_tokens(boot_text.left_out_line(totals, by_kind=True))
        by_kind = longer <= min(room / 4, _spare(room, core))
        room -= longer if by_kind else shortest_closing
        chosen = _choose(passages, room, prefix)
        closing.append(boot_text.left_out_line(_left_out(chosen, totals), by_kind=by_kind))
    if room < 0:
        remedy = f"Allow at least {math.ceil(budget - room)}, with --tokens or `budgets.boot_tokens`."
        raise MemtendError(f"{budget} tokens cannot hold even the opening and closing lines", remedy)
    text = "\n".join([*opening, *boot_text.body_lines(_in_reading_order(chosen), prefix), *closing, LAST_LINE])
    return Boot(text, math.ceil(estimate_tokens(text)), _left_out(chosen, totals), tuple(chosen))


def _core_tokens(passages: Sequence[Passage], prefix: str) -> float:
    return _tokens_of((passage for passage in passages if passage.kind is PassageKind.CORE), prefix)


def _spare(room: float, core: float) -> float:
    """A closing line must not push out a core that fits."""
    return room - core if core <= room else room


def _naming(skills: Sequence[str], room: float) -> list[str]:
    """The line that names as many of the skills as fit, if any do."""
    for count in range(min(len(skills), _MOST_SKILLS_NAMED), 0, -1):
        line = skills_line(list(skills[:count]), len(skills) - count)
        if estimate_tokens(line) <= room:
            return [line]
    return []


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


def _tokens_of(passages: Iterable[Passage], prefix: str) -> float:
    basket = _Basket(_ENDLESS_ROOM, prefix)
    basket.fill(deque(passages), _ENDLESS_ROOM)
    return _ENDLESS_ROOM - basket.room


def _choose(passages: Sequence[Passage], room: float, prefix: str) -> list[Passage]:
    basket = _Basket(room, prefix)
    queues = {kind: deque(p for p in passages if share_of(p.kind) is kind and not _resort(p)) for kind in SHARES}
    first = {kind: queues.pop(kind) for kind in _GIVEN_WHOLE}
    for kind, queue in first.items():
        fits = _tokens_of(queue, prefix) <= basket.room
        basket.fill(queue, basket.room if fits else basket.room * SHARES[kind])
    shared_out = basket.room
    for kind, queue in queues.items():
        basket.fill(queue, shared_out * SHARES[kind])
    for queue in first.values():
        for passage in queue:
            basket.take(passage)
    _take_in_turns(basket, list(queues.values()))
    _take_in_turns(basket, [deque(sorted(filter(_resort, passages), key=_resort))])
    return basket.chosen


def _take_in_turns(basket: _Basket, queues: Sequence[deque[Passage]]) -> None:
    misses = 0
    while any(queues) and misses < _MISSES_TO_GIVE_UP:
        for queue in filter(None, queues):
            misses += not basket.take(queue.popleft())


def _left_out(chosen: Sequence[Passage], totals: Mapping[PassageKind, int]) -> dict[PassageKind, int]:
    taken = Counter(share_of(passage.kind) for passage in chosen)
    return {kind: totals[kind] - taken[kind] for kind in SHARES if totals.get(kind, 0) > taken[kind]}


def _in_reading_order(chosen: Sequence[Passage]) -> list[Passage]:
    """By kind; each file and section where its best passage came, with no heading first; then the newest first."""
    kinds = list(SHARES)
    files: dict[tuple[PassageKind, str], dict[str, list[Passage]]] = {}
    for passage in sorted(chosen, key=lambda passage: kinds.index(share_of(passage.kind))):
        sections = files.setdefault((share_of(passage.kind), boot_text.file_heading(passage, "")), {"": []})
        sections.setdefault(boot_text.section_heading(passage), []).append(passage)
    return [passage for sections in files.values() for listed in sections.values() for passage in _newest_first(listed)]


def _newest_first(section: Sequence[Passage]) -> Iterator[Passage]:
    """A bullet keeps those nested under it, and none passes an undated line, which may be what introduces it."""
    if all(passage.is_summary for passage in section):
        yield from section
        return
    items: list[list[Passage]] = []
    for passage in sorted(section, key=lambda passage: passage.position):
        if passage.is_nested and items and items[-1][-1].position + 1 == passage.position:
            items[-1].append(passage)
        else:
            items.append([passage])
    for is_dated, run in groupby(items, lambda item: _is_dated(item[0])):
        for item in sorted(run, key=lambda item: item[0].touched or date.min, reverse=True) if is_dated else run:
            yield from item


def _is_dated(passage: Passage) -> bool:
    return passage.is_fact and passage.touched is not None and passage.kind is not PassageKind.CORE
