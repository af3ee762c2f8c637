"""Capture one fact."""

from collections.abc import Sequence
from datetime import date

from memtend.adapters.store.workspace import Workspace
from memtend.capture.guards import screen_unfolded
from memtend.capture.result import CaptureResult
from memtend.capture.skips import FORGOTTEN_FACT
from memtend.capture.typed import validated
from memtend.commands.capture import Recorder, checked_globs, require_name, require_text
from memtend.errors import MemtendError
from memtend.memory.captures.items import CapturedFact


def remember(
    workspace: Workspace,
    text: str,
    *,
    key: str = "",
    entity: str = "",
    scope: str = "project",
    path: str | Sequence[str] = "",
    origin: str = "observed",
    source: str = "",
    agent: str = "",
    today: date | None = None,
    dry_run: bool = False,
) -> CaptureResult:
    require_text("fact to remember", text)
    require_name("entity", entity)
    fact = validated(CapturedFact, claim=text, key=key, entity=entity, scope=scope, origin=origin, source=source)
    fact = fact.model_copy(update={"applies_to": checked_globs(path, entity)})
    if fact.scope == "user" and fact.applies_to:
        raise MemtendError("user memory holds for every path", "Drop --path or --scope user.")
    if fact.scope == "agent" and not agent:
        raise MemtendError("a lesson belongs to one agent, and none is named", "Add --agent NAME.")
    if fact.scope == "user" and entity:
        raise MemtendError("an entity's file is committed, and user memory is not", "Drop --entity or --scope user.")
    if refusal := screen_unfolded(text, key):
        return CaptureResult(skipped=(refusal,))
    outcome = Recorder(workspace, today, dry_run=dry_run).capture([fact], trigger="remember", agent=agent)
    if any(skip.duplicate_of == FORGOTTEN_FACT for skip in outcome.skipped):
        outcome += CaptureResult(warnings=("if the person wants it back, add `--origin confirmed`.",))
    return outcome
