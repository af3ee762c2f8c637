"""`health`: the report, with what only git knows."""

from dataclasses import replace
from datetime import date

from memtend.adapters.store.backup import is_overdue
from memtend.adapters.store.workspace import Workspace
from memtend.commands.connect import is_connected
from memtend.review.health import Health, assess


def health(workspace: Workspace, today: date | None = None) -> Health:
    day, snapshot = workspace.today(today), workspace.snapshot()
    return replace(
        assess(snapshot, day),
        is_connected=workspace.config.publish_memory or is_connected(workspace),
        backup_overdue=is_overdue(workspace, snapshot, day),
    )
