"""memtend correct"""

import argparse

from memtend.adapters.store.workspace import open_workspace
from memtend.cli.captured import add_shared_options, report
from memtend.commands.correct import correct
from memtend.memory.facts.trust import ORIGINS
from memtend.memory.state.tags import TAGS

EXAMPLE = """memtend correct "Title is CTO, not VP Engineering" --tag fact --entity people/mara-voss
memtend correct "Check that each migration has a rollback" --tag omission --skill review --rule"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="what should be different next time")
    parser.add_argument("--tag", action="append", required=True, help=f"once or twice: {', '.join(TAGS)}")
    parser.add_argument("--rule", action="store_true", help="promote it without waiting for a repeat")
    parser.add_argument("--entity", default="", help="whom or what it is about, as KIND/NAME")
    parser.add_argument("--skill", default="", help="the kind of work that it applies to")
    parser.add_argument(
        "--path", action="append", default=[], metavar="GLOB", help="only for these files, from the root"
    )
    parser.add_argument("--origin", default="confirmed", help=f"{', '.join(ORIGINS)} (default: confirmed)")
    parser.add_argument("--source", default="", help="where it comes from; a URL makes it source-derived")
    parser.add_argument("--supersedes", default="", metavar="TEXT", help="the text or key of the line that it replaces")
    add_shared_options(parser)


def run(args: argparse.Namespace) -> int:
    outcome = correct(
        open_workspace(args.instance),
        args.text,
        tags=args.tag,
        rule=args.rule,
        entity=args.entity,
        skill=args.skill,
        path=args.path,
        supersedes=args.supersedes,
        origin=args.origin,
        source=args.source,
        agent=args.agent,
        today=args.today,
        dry_run=args.dry_run,
    )
    return report(outcome, args)
