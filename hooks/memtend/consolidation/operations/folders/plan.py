"""The steps, in an order that lets each see which lines the earlier ones have taken."""

from memtend.agents.agent_files import INDEX
from memtend.consolidation.draft import Draft
from memtend.consolidation.operations.folders.dead_lines import plan_dead_lines
from memtend.consolidation.operations.folders.finished_plans import plan_finished
from memtend.consolidation.operations.folders.folder import Folder
from memtend.consolidation.operations.folders.missing_lines import plan_missing_lines
from memtend.consolidation.operations.folders.outdated import release_outdated
from memtend.consolidation.operations.folders.overflow import plan_overflow


def plan_folders(draft: Draft) -> None:
    indexes = draft.snapshot.documents_at(path for path in draft.snapshot.tended if path.endswith(f"/{INDEX}"))
    folders = [Folder(draft, index) for index in indexes]
    for folder in folders:
        release_outdated(folder)
        plan_dead_lines(folder)
    plan_finished(draft, folders)
    for folder in folders:
        plan_overflow(folder)
        plan_missing_lines(folder)
