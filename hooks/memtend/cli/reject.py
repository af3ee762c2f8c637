"""`memtend reject`."""

import argparse

from memtend.adapters.store.workspace import open_workspace
from memtend.cli import options
from memtend.cli.output import note
from memtend.cli.proposals import carry_out
from memtend.commands.decide import find
from memtend.review.decisions import Decision

EXAMPLE = 'memtend reject promote-3fa9c1d2 --why "Only true for the pilot"'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help="a proposal; one that was approved is taken back")
    parser.add_argument("--why", default="", metavar="TEXT", help="the reason, kept with the decision")
    parser.add_argument("--yes", "-y", action="store_true", help="accepted for scripts; rejecting never asks")
    options.add(parser, "--today", "--dry-run", "--json")


def run(args: argparse.Namespace) -> int:
    workspace = open_workspace(args.instance)
    snapshot, today = workspace.snapshot(), workspace.today(args.today)
    decisions = []
    for proposal in dict.fromkeys([find(workspace, snapshot, name, today) for name in args.ids]):
        if proposal.status == "rejected":
            note(f"{proposal.id} is already rejected.")
        else:
            decisions.append(Decision(proposal, approves=False, why=args.why))
    carry_out(workspace, decisions, today, dry_run=args.dry_run, as_json=args.json)
    return 0
