"""Which rules an agent is not given when its session starts."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.snapshot import Snapshot
from memtend.recall.kinds import GENERAL, owner_of
from memtend.recall.packing import best_first, pack
from memtend.recall.passages import Passage, PassageKind
from memtend.recall.ranking import Hit
from memtend.recall.splitting import passages_of

_USUAL_PREFIX = "instance/"  # headings name the instance's folder, which a snapshot does not know


@dataclass(frozen=True, slots=True)
class Delivery:
    rules: int = 0  # that belong to no skill, core's included
    without_room: tuple[Passage, ...] = ()  # at least these: other kinds have a share of a full boot too
    skills: tuple[str, ...] = ()  # whose rules come only when an agent asks


def delivery_of(snapshot: Snapshot, today: date) -> Delivery:
    documents = list(snapshot.documents_in("core", "procedural"))
    general = [document for document in documents if owner_of(document.path) in ("", GENERAL)]
    rules = [passage for document in general for passage in passages_of(document) if _is_due(passage, today)]
    skills = {
        owner_of(document.path)
        for document in documents
        if not layout.is_history(document.path) and document.live_facts
    }
    config = snapshot.config
    ordered = best_first([Hit(rule, 0.0) for rule in rules], config.write_back.half_life_days, today)
    try:
        given = set(
            pack(ordered, Counter(rule.kind for rule in rules), config.budgets.boot_tokens, _USUAL_PREFIX).given
        )
    except MemtendError:  # the budget holds nothing at all
        given = set()
    without_room = tuple(rule for rule in rules if rule not in given)
    return Delivery(len(rules), without_room, tuple(sorted(skills - {"", GENERAL})))


def _is_due(passage: Passage, today: date) -> bool:
    is_live = not passage.is_retired or bool(passage.has_own_end and passage.until and passage.until > today)
    return is_live and passage.kind in (PassageKind.CORE, PassageKind.RULE) and not passage.applies_to
