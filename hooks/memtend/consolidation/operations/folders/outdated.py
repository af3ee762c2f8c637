"""Waiting proposals for an index that still apply as diffs, but whose reason has gone."""

from memtend.consolidation.operations.folders.folder import Folder
from memtend.consolidation.operations.folders.index import Index, names_file
from memtend.consolidation.settle import mark_stale
from memtend.memory.document import Document
from memtend.memory.proposals import Proposal


def release_outdated(folder: Folder) -> None:
    for proposal in [proposal for proposal in folder.draft.earlier.values() if proposal.is_waiting]:
        if why := _why_outdated(folder, proposal):
            mark_stale(folder.draft, proposal, why)


def _why_outdated(folder: Folder, proposal: Proposal) -> str | None:
    snapshot = folder.draft.snapshot
    edits = [edit for edit in proposal.edits if edit.path == folder.index.path]
    removed = _listed_in(folder, [line for edit in edits for line in edit.remove])
    added = _listed_in(folder, [line for edit in edits for line in edit.add])
    if proposal.op == "prune" and not any(edit.deletes for edit in proposal.edits):
        for path in sorted(removed - added):
            if path in snapshot:
                return f"{path[1:]} is back"
    if proposal.op == "add":
        for path in sorted(added):
            if path not in snapshot:
                return f"{path[1:]} is gone"
            if names_file(folder.index.document.text, path):
                return f"{path[1:]} has been listed since"
    return None


def _listed_in(folder: Folder, lines: list[str]) -> set[str]:
    """Indented lines are part of the entry above them, and go with it."""
    outermost = (line for line in lines if not line[:1].isspace())
    entries = Index(Document(folder.index.path, "\n".join(outermost).encode())).entries
    return {entry.path for entry in entries if entry.path}
