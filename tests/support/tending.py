"""Files a proposal for an agent's own file, whatever a planner might have found in it."""

from datetime import date

from memtend.adapters.store.workspace import open_workspace
from memtend.consolidation.draft import Draft
from memtend.consolidation.operation import Operation
from memtend.memory.tending import change_lines_edits

DAY = date(2026, 6, 7)


def snapshot_of(repo, instance="instance"):
    return open_workspace(repo.root / instance).snapshot()


def propose(repo, make_edits, instance="instance"):
    """`make_edits` takes the snapshot. Returns the proposal's ID."""
    snapshot = snapshot_of(repo, instance)
    edits = tuple(make_edits(snapshot))
    draft = Draft(snapshot, DAY)
    draft.submit(Operation("prune", "Mend a line", edits, (repr(edits),)))
    plan = draft.finish()
    (proposal,) = plan.proposals
    for path, raw in plan.after.changes_since(snapshot).items():
        repo.write(f"../{instance}/{path}", raw)
    repo.git("add", "--", f"{instance}/queue")
    repo.git("commit", "-qm", "File a proposal", "--", f"{instance}/queue")
    return proposal.id


def propose_lines(repo, path, changes, instance="instance"):
    return propose(
        repo, lambda snapshot: change_lines_edits(snapshot, f"/{path}", changes, DAY, "out of date"), instance
    )
