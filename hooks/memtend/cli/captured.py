"""The options and the output that the capturing commands share."""

import argparse

from memtend.capture.result import CaptureResult
from memtend.cli import options
from memtend.cli.output import note, say, say_json
from memtend.render.captured import closing_lines, saved_lines, similar_lines, skipped_lines


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--agent", default="", metavar="NAME", help="the agent that is capturing this")
    options.add(parser, "--today", "--dry-run", "--json")


def report(outcome: CaptureResult, args: argparse.Namespace, **more_json: object) -> int:
    """A skip is the guards doing their job, so it is no failure."""
    if args.json:
        say_json(outcome.as_json() | more_json)
    else:
        for line in saved_lines(outcome, dry_run=args.dry_run):
            say(line, "green")
        for line in skipped_lines(outcome):
            say(line, "dim" if line.startswith(" ") else "yellow")
        for line in closing_lines(outcome):
            say(line, "dim")
        for line in similar_lines(outcome):
            say(line)
    for warning in outcome.warnings:
        note(f"warning: {warning}", "yellow")
    return 0
