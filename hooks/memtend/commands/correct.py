"""Capture one correction. A repeat is no duplicate: repeats are what promotes it."""

from collections.abc import Sequence
from datetime import date

from memtend.adapters.store.workspace import Workspace
from memtend.capture.guards import screen_unfolded
from memtend.capture.result import CaptureResult
from memtend.capture.typed import validated
from memtend.commands.capture import Recorder, checked_globs, require_name, require_text
from memtend.commands.statement import capture_statement
from memtend.errors import MemtendError
from memtend.memory.captures.items import CapturedCorrection
from memtend.memory.state.tags import TAGS


def correct(
    workspace: Workspace,
    text: str,
    *,
    tags: Sequence[str],
    rule: bool = False,
    entity: str = "",
    skill: str = "",
    path: str | Sequence[str] = "",
    supersedes: str = "",
    origin: str = "confirmed",
    source: str = "",
    agent: str = "",
    today: date | None = None,
    dry_run: bool = False,
) -> CaptureResult:
    require_text("correction", text)
    require_name("entity", entity)
    require_name("skill", skill)
    correction = validated(
        CapturedCorrection,
        delta=text,
        tags=list(tags),
        strength="rule" if rule else "nudge",
        entity=entity,
        skill=skill,
        applies_to=checked_globs(path, entity),
        origin=origin,
        source=source,
    )
    if len(correction.tags) not in (1, 2):
        raise MemtendError("a correction takes one tag or two", f"Choose from {', '.join(TAGS)}.")
    if refusal := screen_unfolded(text):
        return CaptureResult(skipped=(refusal,), similar=())
    return capture_statement(Recorder(workspace, today, dry_run=dry_run), correction, supersedes, agent)
