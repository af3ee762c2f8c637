"""`why`: a fact's history and evidence."""

from dataclasses import dataclass
from datetime import date

from memtend.adapters.store.workspace import Workspace
from memtend.consolidation.overlay import with_pending
from memtend.errors import MemtendError
from memtend.memory.proposals import Proposal
from memtend.recall.history import Story, proposals_about, stories


@dataclass(frozen=True, slots=True)
class Explanation:
    stories: list[Story]
    proposals: list[Proposal]


def why(workspace: Workspace, query: str, today: date | None = None) -> Explanation:
    snapshot = workspace.snapshot()
    found = stories(snapshot, with_pending(snapshot, workspace.today(today)), query)
    proposals = proposals_about(snapshot, query)
    if not (found or proposals):
        raise MemtendError(f"no fact, live or past, has the key or text {query!r}", "Search with `memtend recall`.")
    return Explanation(found, proposals)
