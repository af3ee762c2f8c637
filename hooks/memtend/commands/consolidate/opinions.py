"""Asks the repository, vectors and a configured model about the pairs of lines that words left open."""

from collections.abc import Mapping
from datetime import date

from memtend.adapters.index import local_model
from memtend.adapters.index.cosines import cosines_of
from memtend.adapters.index.embedders import is_switched_off
from memtend.adapters.store.workspace import Workspace
from memtend.commands.consolidate.advice import gather_verdicts
from memtend.matching.judge import WORTH_ASKING, Opinion, Pair
from memtend.matching.witness import Testimony, is_contested, testimony_on
from memtend.memory.snapshot import Snapshot
from memtend.recheck.holdings import holdings_in

_SETTLED_BY_WORDS = 0.97


def gather_opinions(
    workspace: Workspace, snapshot: Snapshot, today: date, scores: Mapping[Pair, float]
) -> tuple[dict[Pair, Opinion], list[str]]:
    """The opinions, and a warning for each judge that could not be had."""
    unsettled = [pair for pair, score in scores.items() if score < _SETTLED_BY_WORDS]
    closest_calls = sorted(unsettled, key=lambda pair: abs(scores[pair] - WORTH_ASKING))
    verdicts, warnings = gather_verdicts(workspace, snapshot, today, closest_calls)
    testimonies = _testimonies(snapshot, [pair for pair in scores if is_contested(*pair)])
    cosines: dict[Pair, float] = {}
    if local_model.is_installed() and not is_switched_off():
        try:
            cosines = cosines_of(unsettled)
        except local_model.ModelUnavailableError as error:
            warnings.append(f"lines were compared by their words alone: {error}.")
    opinions = {pair: Opinion(cosines.get(pair), verdicts.get(pair), testimonies.get(pair)) for pair in scores}
    return {pair: opinion for pair, opinion in opinions.items() if opinion != Opinion()}, warnings


def _testimonies(snapshot: Snapshot, contested: list[Pair]) -> dict[Pair, Testimony | None]:
    if not (contested and snapshot.repository):
        return {}
    holdings = holdings_in(snapshot.repository.files)
    return {pair: testimony_on(*pair, holdings) for pair in contested}
