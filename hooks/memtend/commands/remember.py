"""Capture one fact."""

from collections.abc import Sequence
from datetime import date

from memtend.adapters.store.workspace import Workspace
from memtend.capture.guards import screen_unfolded
from memtend.capture.result import CaptureResult
from memtend.capture.skips import FORGOTTEN_FACT
from memtend.capture.typed import validated
from memtend.commands.capture import Recorder, checked_globs, require_name, require_text
from memtend.commands.statement import capture_statement
from memtend.errors import MemtendError
from memtend.memory.captures.items import CapturedFact
from memtend.text.ends import last_day, with_end


def remember(
    workspace: Workspace,
    text: str,
    *,
    key: str = "",
    entity: str = "",
    scope: str = "project",
    path: str | Sequence[str] = "",
    until: date | None = None,
    supersedes: str = "",
    origin: str = "observed",
    source: str = "",
    agent: str = "",
    today: date | None = None,
    dry_run: bool = False,
) -> CaptureResult:
    require_text("fact to remember", text)
    require_name("entity", entity)
    claim = _with_its_end(text, until, workspace.today(today))
    fact = validated(CapturedFact, claim=claim, key=key, entity=entity, scope=scope, origin=origin, source=source)
    fact = fact.model_copy(update={"applies_to": checked_globs(path, entity)})
    if fact.scope == "user" and fact.applies_to:
        raise MemtendError("user memory holds for every path", "Drop --path or --scope user.")
    if fact.scope == "agent" and not agent:
        raise MemtendError("a lesson belongs to one agent, and none is named", "Add --agent NAME.")
    if fact.scope == "user" and entity:
        raise MemtendError("an entity's file is committed, and user memory is not", "Drop --entity or --scope user.")
    if fact.scope == "user" and supersedes:
        raise MemtendError("user memory is replaced by key only", "Use --key, or `memtend forget` the old line.")
    if refusal := screen_unfolded(text, key):
        return CaptureResult(skipped=(refusal,), similar=())
    outcome = capture_statement(Recorder(workspace, today, dry_run=dry_run), fact, supersedes, agent)
    if any(skip.duplicate_of == FORGOTTEN_FACT for skip in outcome.skipped):
        outcome += CaptureResult(warnings=("if the person wants it back, add `--origin confirmed`.",))
    return outcome


def _with_its_end(text: str, until: date | None, today: date) -> str:
    """An end such as "until Friday" is spelt out as well, so that the line says when that is."""
    if until and until < today:
        raise MemtendError(f"the fact would have ended already, on {until}", f"Give {today} or a later day.")
    end = until or last_day(text, today)
    return with_end(text, end) if end and end != last_day(text, None) else text
