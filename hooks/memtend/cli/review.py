"""`memtend review`: lists the queue, or on a terminal steps through it."""

import argparse
import sys
from datetime import date

from memtend.adapters.store.workspace import Workspace, open_workspace
from memtend.cli import options
from memtend.cli.output import ask, note, say, say_json
from memtend.cli.proposals import after_editing, carry_out, proposal_json, show, show_edited
from memtend.commands.decide import find, pending
from memtend.errors import MemtendError
from memtend.memory.proposals import Proposal
from memtend.review.decisions import Decision
from memtend.text.quoting import counted

EXAMPLE = "memtend review\nmemtend review --json"
_CHOICES = {word[0]: word for word in ("approve", "edit", "reject", "skip", "quit")}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="show this proposal only, whatever its status")
    options.add(parser, "--today", "--json")


def run(args: argparse.Namespace) -> int:
    workspace = open_workspace(args.instance)
    snapshot, today = workspace.snapshot(), workspace.today(args.today)
    proposals = [find(workspace, snapshot, args.id, today)] if args.id else pending(snapshot, today)
    for fault in snapshot.queue.faults:
        note(f"warning: {workspace.shown(fault.path)}:{fault.line}: {fault.cause}. {fault.remedy}", "yellow")
    if args.json:
        say_json({"proposals": [proposal_json(proposal, workspace.prefix) for proposal in proposals]})
    elif not proposals:
        say("Nothing waits for review.")
    elif sys.stdin.isatty() and sys.stdout.isatty() and not args.id:
        _step_through(workspace, proposals, today)
    else:
        for proposal in proposals:
            show(proposal, workspace.prefix)
            say()
        if any(proposal.is_waiting for proposal in proposals):
            say(f"Decide with `memtend approve {args.id or 'ID'}` or `memtend reject {args.id or 'ID'}`.")
    return 0


def _step_through(workspace: Workspace, proposals: list[Proposal], today: date) -> None:
    """Each decision is committed at once, so stopping half-way loses none."""
    for number, proposal in enumerate(proposals, 1):
        show(proposal, workspace.prefix, f"[{number}/{len(proposals)}] ")
        if _ask_about(workspace, proposal, today) == "quit":
            break
        say()
    left = len(pending(workspace.snapshot(), today))
    say(f"{counted(left, 'proposal')} still waiting." if left else "The queue is empty.", "bold")


def _ask_about(workspace: Workspace, proposal: Proposal, today: date) -> str:
    """Returns the last choice. After an edit or a refusal it asks again, and the person's wording is kept."""
    approval = Decision(proposal, approves=True)
    while (choice := _choice()) not in ("skip", "quit"):
        try:
            if choice == "edit":
                approval = after_editing(workspace, approval)
                show_edited(workspace, approval)
                continue
            decision = approval if choice == "approve" else Decision(proposal, False, why=ask("Why? (optional)"))
            carry_out(workspace, [decision], today)
            break
        except MemtendError as error:
            note(str(error), "red")
    return choice


def _choice() -> str:
    while True:
        answer = ask("[a]pprove, [e]dit, [r]eject, [s]kip, [q]uit?").lower()
        if answer in _CHOICES or answer in _CHOICES.values():
            return _CHOICES[answer[0]]
