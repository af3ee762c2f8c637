"""Guard and capture typed operations."""

from datetime import date

from memtend.adapters.store.workspace import Workspace
from memtend.capture.result import CaptureResult
from memtend.capture.typed import parse_typed
from memtend.commands.capture import Recorder
from memtend.memory.facts.trust import at_most


def apply(
    workspace: Workspace,
    text: str,
    *,
    name: str = "",
    agent: str = "",
    today: date | None = None,
    dry_run: bool = False,
) -> CaptureResult:
    """`text` holds the JSON; `name` is where it came from, for messages. Nothing sent this way is `confirmed`."""
    typed = parse_typed(text, name)
    operations = [
        operation.model_copy(update={"origin": at_most(operation.origin or "observed", "observed")})
        for operation in typed.operations
    ]
    recorder = Recorder(workspace, today, dry_run=dry_run)
    return recorder.capture(operations, trigger="apply", agent=agent, already_skipped=typed.skipped)
