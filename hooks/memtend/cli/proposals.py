"""What `review`, `approve` and `reject` share: showing a proposal, editing it, and reporting decisions."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from memtend.adapters.git.editor import edited
from memtend.adapters.store.workspace import Workspace
from memtend.cli.output import note, say, say_diff, say_json
from memtend.commands.decide import decide
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.diff import render_diff, with_prefix
from memtend.memory.edit import StaleEdit
from memtend.memory.proposals import Proposal
from memtend.render.run import plain
from memtend.review.decisions import Decision
from memtend.review.hand_edits import edits_between
from memtend.safety.hidden import reveal_hidden


def show(proposal: Proposal, prefix: str, position: str = "") -> None:
    status = "" if proposal.is_waiting else f"  [{proposal.status}]"
    say(f"{position}{proposal.id}  {plain(proposal.title)}{status}", "bold")
    if proposal.source_derived:
        say("  Source-derived: approve it only if you would have written it yourself.", "yellow")
    if proposal.reasons:
        say(f"  Why: {plain(' '.join(proposal.reasons))}")
    for evidence in proposal.evidence:
        say(f"  Evidence: {evidence}")
    for text in proposal.notes:
        say(f"  Note: {plain(text)}", "yellow")
    say_diff(reveal_hidden(with_prefix(proposal.approved_diff or proposal.diff, prefix)))


def proposal_json(proposal: Proposal, prefix: str) -> dict[str, object]:
    return {
        "id": proposal.id,
        "op": proposal.op,
        "status": proposal.status,
        "paths": [layout.from_root(path, prefix) for path in proposal.paths],
        "source_derived": proposal.source_derived,
        "reasons": [plain(reason) for reason in proposal.reasons],
        "evidence": list(proposal.evidence),
        "diff": with_prefix(proposal.diff, prefix),
    }


def after_editing(workspace: Workspace, approval: Decision) -> Decision:
    """Opens each file as the approval would leave it. What the person saves is what it then approves."""
    proposal, before = approval.proposal, workspace.snapshot()
    try:
        after = before.with_edits(approval.edits or proposal.edits)
        for document in after.documents_at([path for path in proposal.paths if not layout.is_archived(path)]):
            saved = edited(workspace.git, document.path.rpartition("/")[2], document.raw)
            if document.raw.strip() and not saved.strip():  # as in git, this is how a person backs out
                raise MemtendError("the file was saved empty, which cancels the edit", "Nothing was changed.")
            after = after.with_changes({document.path: saved})
        edits = tuple(edits_between(before, after, proposal.paths))
        is_as_proposed = not after.changes_since(before.with_edits(proposal.edits))
    except StaleEdit:
        return approval  # deciding it reports that it is stale
    if not edits:
        raise MemtendError(
            "the edit leaves nothing to approve", f"To turn it down, run `memtend reject {proposal.id}`."
        )
    return replace(approval, edits=None if is_as_proposed else edits)


def show_edited(workspace: Workspace, approval: Decision) -> None:
    if approval.edits is None:
        say("The editor left it as proposed.")
        return
    say("As you edited it:", "bold")
    say_diff(reveal_hidden(with_prefix(render_diff(workspace.snapshot(), approval.edits), workspace.prefix)))


def carry_out(
    workspace: Workspace, decisions: Sequence[Decision], today: date, *, dry_run: bool = False, as_json: bool = False
) -> None:
    commit = (
        decide(workspace, decisions, today, dry_run=dry_run, warn=lambda text: note(f"warning: {text}", "yellow"))
        if decisions
        else None
    )
    verdicts = {
        verdict: [d.proposal.id for d in decisions if d.approves == (verdict == "approved")]
        for verdict in ("approved", "rejected")
    }
    if as_json:
        say_json({"commit": commit, **verdicts})
        return
    for verdict, names in verdicts.items():
        if names:
            say(f"{'Would have ' + verdict if dry_run else verdict.capitalize()} {', '.join(names)}.", "green")
    if commit:
        say(f"Committed {commit[:7]}.")
