"""memtend remember"""

import argparse

from memtend.adapters.store.workspace import open_workspace
from memtend.cli import options
from memtend.cli.captured import add_shared_options, report
from memtend.commands.remember import remember
from memtend.memory.facts.trust import ORIGINS

EXAMPLE = """memtend remember "Tests run with pnpm test" --key test_command
memtend remember "Leads procurement" --entity people/ines-duarte --source "review call"
memtend remember "Unit tests run on Vitest" --supersedes "Unit tests run on Jest"
memtend remember "Prefers short answers" --scope user"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="the fact, as one sentence")
    parser.add_argument("--key", default="", help="a stable name; a later fact with this key replaces this one")
    parser.add_argument("--entity", default="", help="whom or what it is about, as KIND/NAME")
    parser.add_argument("--scope", default="project", help="project (the default), shared, agent or user")
    parser.add_argument(
        "--path", action="append", default=[], metavar="GLOB", help="only for these files, from the root"
    )
    parser.add_argument("--until", type=options.day, metavar="DATE", help="the last day on which it holds")
    parser.add_argument("--origin", default="observed", help=f"{', '.join(ORIGINS)} (default: observed)")
    parser.add_argument("--source", default="", help="where it comes from; a URL makes it source-derived")
    parser.add_argument("--supersedes", default="", metavar="TEXT", help="the text or key of the line that it replaces")
    add_shared_options(parser)


def run(args: argparse.Namespace) -> int:
    outcome = remember(
        open_workspace(args.instance),
        args.text,
        key=args.key,
        entity=args.entity,
        scope=args.scope,
        path=args.path,
        until=args.until,
        supersedes=args.supersedes,
        origin=args.origin,
        source=args.source,
        agent=args.agent,
        today=args.today,
        dry_run=args.dry_run,
    )
    return report(outcome, args)
