"""Writes to the user's folder. They bypass the log, which is committed, and never commit."""

from collections.abc import Iterable, Sequence
from datetime import date

from memtend.adapters.store.files import write_atomically
from memtend.adapters.store.transaction import IGNORE_EVERYTHING, transaction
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
    with transaction(workspace):
        snapshot = workspace.snapshot()
        path = snapshot.layout.path("user", layout.USER_CANDIDATES)
        document = snapshot.document(path)
        # Looked up again under the lock: a parallel call may have just proposed the same.
        waiting = [fact.text for fact in document.live_facts] if document else []
        fresh = [new for new in candidates if not any(same_fact(new.claim, text) for text in waiting)]
        lines = tuple(fact_line(_fact(candidate, today)) for candidate in fresh)
        return _write(workspace, snapshot, [Edit(path, "Candidates", add=lines, preamble=_PREAMBLE)] if lines else [])


def retire(workspace: Workspace, fact: Fact, today: date) -> CaptureResult:
    """Move a fact to the archive inside the user's folder."""
    with transaction(workspace):
        snapshot = workspace.snapshot()
        # The archive is written first, so a run that is killed in between loses nothing.
        return _write(
            workspace, snapshot, reversed(archive.archive_fact_edits(fact, snapshot.layout, today, archive.FORGOTTEN))
        )


def retire_copies(workspace: Workspace, copies: Sequence[Document], today: date) -> CaptureResult:
    """Move imported files to the archive inside the user's folder."""
    with transaction(workspace):
        snapshot = workspace.snapshot()
        edits = [edit for copy in copies for edit in forgetting_copy(snapshot, copy, today)]
        archive_first = sorted(edits, key=lambda edit: not layout.is_archived(edit.path))
        return _write(workspace, snapshot, archive_first)


def refuse_symlink(workspace: Workspace, snapshot: Snapshot, path: str) -> None:
    if snapshot.is_symlinked(path):
        cause = "this path leads through a symbolic link, and memtend writes through none"
        raise MemtendError(cause, "Make it a real folder or file.", path=workspace.shown(path))


def _fact(candidate: CapturedFact, today: date) -> Fact:
    """No candidate is `confirmed`: only approval makes it so."""
    origin = "observed" if candidate.origin in (None, "confirmed") else candidate.origin
    return Fact(candidate.claim, candidate.key, origin, today, candidate.source, None, candidate.source_derived)


def _write(workspace: Workspace, snapshot: Snapshot, edits: Iterable[Edit]) -> CaptureResult:
    try:
        changes = snapshot.with_edits(edits).changes
    except StaleEdit as error:
        raise MemtendError(error.cause, "Mend the file, then try again.", path=workspace.shown(error.path)) from None
    ignore_file = snapshot.layout.path("user", ".gitignore")
    needs_ignore_file = snapshot.is_private(ignore_file) and ignore_file not in snapshot
    files = ({ignore_file: IGNORE_EVERYTHING} if needs_ignore_file else {}) | dict(changes)
    for path in files:
        refuse_symlink(workspace, snapshot, path)
    for path, content in files.items():
        if content is None:
            (workspace.folder / path).unlink()
        else:
            write_atomically(workspace.folder / path, content)
    written = tuple(workspace.shown(path) for path, content in changes.items() if content is not None)
    exposed = set(written) - workspace.git.ignored(written) if snapshot.is_private(ignore_file) else set()
    remedy = "Put `*` in that folder's .gitignore and `git rm --cached` the file, or set `personal: true`."
    return CaptureResult(
        files=written, warnings=tuple(f"{path}: git does not ignore it. {remedy}" for path in sorted(exposed))
    )
