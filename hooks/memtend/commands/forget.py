"""Capture the removal of the one fact that has exactly this key or text, or of an imported file."""

import os
from datetime import date
from pathlib import Path

from memtend.adapters.agents.stores import shown_path
from memtend.adapters.store import user_memory
from memtend.adapters.store.workspace import Workspace
from memtend.capture.known import USER
from memtend.capture.result import CaptureResult
from memtend.capture.typed import validated
from memtend.commands.capture import Recorder, require_text
from memtend.memory import layout
from memtend.memory.captures.items import TypedOperation


def forget(
    workspace: Workspace,
    query: str,
    *,
    origin: str = "confirmed",
    agent: str = "",
    today: date | None = None,
    dry_run: bool = False,
) -> CaptureResult:
    require_text("key or text to forget", query)
    recorder = Recorder(workspace, today, dry_run=dry_run)
    query = _name_of_copy(recorder, query) or query
    removal = validated(TypedOperation, op="remove_memory", query=query, origin=origin)
    copies = recorder.known.copies(removal.query)
    personal = [copy for copy in copies if layout.scope_of(copy.path) == USER]
    if personal and removal.origin == "confirmed":
        retired = CaptureResult() if dry_run else user_memory.retire_copies(workspace, personal, recorder.today)
        if personal == copies:
            return CaptureResult(saved=(removal,)) + retired
        return retired + recorder.capture([removal], trigger="forget", agent=agent)
    match recorder.known.exactly(removal.query):
        case [entry] if entry.home == USER and entry.is_stored and removal.origin == "confirmed":
            # A capture would carry the fact's words into git.
            retired = CaptureResult() if dry_run else user_memory.retire(workspace, entry.fact, recorder.today)
            return CaptureResult(saved=(removal,)) + retired
    return recorder.capture([removal], trigger="forget", agent=agent)


def _name_of_copy(recorder: Recorder, query: str) -> str | None:
    """The path of an imported file or of its source, given from the repository's root or from the current folder."""
    workspace = recorder.workspace
    names = [query.removeprefix(workspace.prefix), query]
    if "\0" not in query:
        from_here = shown_path(Path(os.path.normpath(Path.cwd() / query)), workspace.git.root)
        names += [from_here.removeprefix(workspace.prefix), from_here]
    return next((name for name in names if recorder.known.copies(name)), None)
