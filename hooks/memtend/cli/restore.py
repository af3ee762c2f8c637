"""`memtend restore`."""

import argparse

from memtend.adapters.store.workspace import open_workspace
from memtend.cli import options
from memtend.cli.captured import report
from memtend.commands.restore import restore

EXAMPLE = "memtend restore legacy_queue"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", metavar="KEY_OR_TEXT", help="an archived or superseded fact's key or text")
    options.add(parser, "--today", "--dry-run", "--json")


def run(args: argparse.Namespace) -> int:
    return report(restore(open_workspace(args.instance), args.query, args.today, dry_run=args.dry_run), args)
