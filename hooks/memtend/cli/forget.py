"""memtend forget"""

import argparse

from memtend.adapters.store.workspace import open_workspace
from memtend.cli.captured import add_shared_options, report
from memtend.commands.forget import forget

EXAMPLE = """memtend forget legacy_queue
memtend forget 'Jobs are queued through RabbitMQ'
memtend forget instance/memory/project/imported/claude/old-plan.md"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query", metavar="KEY_OR_TEXT", help="the exact key or text of a fact, or the path of an imported file"
    )
    add_shared_options(parser)


def run(args: argparse.Namespace) -> int:
    workspace = open_workspace(args.instance)
    return report(forget(workspace, args.query, agent=args.agent, today=args.today, dry_run=args.dry_run), args)
