"""`memtend approve`."""

import argparse
from datetime import date

from memtend.adapters.store.workspace import Workspace, open_workspace
from memtend.cli import options
from memtend.cli.output import confirm, note, say, say_diff, say_json
from memtend.cli.proposals import after_editing, carry_out, show, show_edited
from memtend.commands.approve_staged import StagedApproval, stage_approval, staged_approval
from memtend.commands.decide import find
from memtend.errors import MemtendError
from memtend.memory.diff import with_prefix
from memtend.review.decisions import Decision
from memtend.safety.hidden import reveal_hidden
from memtend.text.names import stem_of

EXAMPLE = "memtend approve promote-3fa9c1d2\ngit add instance/memory/core && memtend approve --staged"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="a proposal, as `memtend review` lists it")
    parser.add_argument("--edit", action="store_true", help="change the result in your editor first")
    parser.add_argument("--staged", action="store_true", help="record your own staged edit as approved")
    options.add(parser, "--yes", "--today", "--dry-run", "--json")


def run(args: argparse.Namespace) -> int:
    if bool(args.ids) == args.staged or (args.staged and args.edit):
        raise MemtendError("give either proposal IDs or --staged", "`memtend review` lists the IDs.")
    workspace = open_workspace(args.instance)
    today = workspace.today(args.today)
    if args.staged:
        _approve_staged(workspace, today, args)
        return 0
    snapshot = workspace.snapshot()
    is_shown = not (args.json and args.yes)
    decisions = []
    for proposal in dict.fromkeys([find(workspace, snapshot, name, today) for name in args.ids]):
        if proposal.status == "approved":
            note(f"{proposal.id} is already approved.")
            continue
        if is_shown:
            show(proposal, workspace.prefix)
        decision = Decision(proposal, approves=True)
        if args.edit:
            decision = after_editing(workspace, decision)
            if is_shown:
                show_edited(workspace, decision)
        if confirm(f"Approve {proposal.id}?", yes=args.yes or args.dry_run):
            decisions.append(decision)
    carry_out(workspace, decisions, today, dry_run=args.dry_run, as_json=args.json)
    return 0


def _show_staged(workspace: Workspace, approval: StagedApproval) -> None:
    if erasure := approval.erasure:
        say("This erases for good. Its record keeps none of the text, though git's history does.", "bold")
        for loss in erasure.losses:
            say(f"  {loss}", "red")
        say_diff(reveal_hidden(with_prefix(erasure.diff, workspace.prefix)))
    if approval.proposal:
        show(approval.proposal, workspace.prefix)


def _approve_staged(workspace: Workspace, today: date, args: argparse.Namespace) -> None:
    approval = staged_approval(workspace, today)
    if approval and not (args.json and args.yes):
        _show_staged(workspace, approval)
    if approval and not args.dry_run and confirm("Record this edit as approved?", yes=args.yes):
        stage_approval(workspace, approval)
        paths = [record.path for record in (approval.erasure, approval.proposal) if record]
        approved = [stem_of(path) for path in paths]
        message = f"Staged {' and '.join(map(workspace.shown, paths))}. Commit as usual."
    else:
        approved, message = [], "Nothing was recorded." if approval else "Nothing that is staged needs an approval."
    if args.json:
        say_json({"commit": None, "approved": approved, "rejected": []})
    else:
        say(message)
