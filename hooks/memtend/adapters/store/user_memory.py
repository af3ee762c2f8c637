"""Writes to the user's folder. They bypass the log, which is committed, and never commit."""

from collections.abc import Iterable, Sequence
from datetime import date

from memtend.adapters.store.transaction import Transaction, transaction
from memtend.adapters.store.workspace import Workspace
from memtend.capture.result import CaptureResult
from memtend.errors import MemtendError
from memtend.importing.copies import forgetting_copy
from memtend.matching.sameness import same_fact
from memtend.memory import archive, layout
from memtend.memory.captures.items import CapturedFact
from memtend.memory.document import Document
from memtend.memory.edit import Edit, StaleEdit
from memtend.memory.facts.fact import Fact, fact_line
from memtend.memory.snapshot import Snapshot

_PREAMBLE = ("# Proposed user memory", "", "No agent acts on these until you approve them: see `memtend review`.")


def propose(workspace: Workspace, candidates: Sequence[CapturedFact], today: date) -> CaptureResult:
    with transaction(workspace) as writer:
        snapshot = workspace.snapshot()
        path = snapshot.layout.path("user", layout.USER_CANDIDATES)
        document = snapshot.document(path)
        # Looked up again under the lock: a parallel call may have just proposed the same.
        waiting = [fact.text for fact in document.live_facts] if document else []
        fresh = [new for new in candidates if not any(same_fact(new.claim, text) for text in waiting)]
        lines = tuple(fact_line(_fact(candidate, today)) for candidate in fresh)
        edits = [Edit(path, "Candidates", add=lines, preamble=_PREAMBLE)] if lines else []
        return _write(workspace, writer, snapshot, edits)


def retire(workspace: Workspace, fact: Fact, today: date) -> CaptureResult:
    """Move a fact to the archive inside the user's folder."""
    with transaction(workspace) as writer:
        snapshot = workspace.snapshot()
        edits = archive.archive_fact_edits(fact, snapshot.layout, today, archive.FORGOTTEN)
        return _write(workspace, writer, snapshot, edits)


def retire_copies(workspace: Workspace, copies: Sequence[Document], today: date) -> CaptureResult:
    """Move imported files to the archive inside the user's folder."""
    with transaction(workspace) as writer:
        snapshot = workspace.snapshot()
        edits = [edit for copy in copies for edit in forgetting_copy(snapshot, copy, today)]
        return _write(workspace, writer, snapshot, edits)


def _fact(candidate: CapturedFact, today: date) -> Fact:
    """No candidate is `confirmed`: only approval makes it so."""
    origin = "observed" if candidate.origin in (None, "confirmed") else candidate.origin
    return Fact(candidate.claim, candidate.key, origin, today, candidate.source, None, candidate.source_derived)


def _write(workspace: Workspace, writer: Transaction, snapshot: Snapshot, edits: Iterable[Edit]) -> CaptureResult:
    try:
        changes = snapshot.with_edits(edits).changes
    except StaleEdit as error:
        raise MemtendError(error.cause, "Mend the file, then try again.", path=workspace.shown(error.path)) from None
    if changes:
        writer.write(snapshot, changes)
    written = tuple(workspace.shown(path) for path, content in changes.items() if content is not None)
    exposed = set() if snapshot.config.personal else set(written) - workspace.git.ignored(written)
    remedy = "Put `*` in that folder's .gitignore and `git rm --cached` the file, or set `personal: true`."
    warnings = tuple(f"{path}: git does not ignore it. {remedy}" for path in sorted(exposed))
    return CaptureResult(files=written, warnings=warnings)
