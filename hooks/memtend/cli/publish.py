"""`memtend publish`."""

import argparse

from memtend.adapters.store.workspace import open_workspace
from memtend.cli import options
from memtend.cli.output import note, say, say_json
from memtend.commands.publish.run import Contents, publish

EXAMPLE = "memtend publish\nmemtend publish --remove"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="turn it off, and leave the files as they were")
    options.add(parser, "--today", "--dry-run", "--json")


def run(args: argparse.Namespace) -> int:
    published = publish(open_workspace(args.instance), args.today, remove=args.remove, dry_run=args.dry_run)
    for warning in published.warnings:
        note(f"warning: {warning}", "yellow")
    actions = {path: _action(contents) for path, contents in published.files.items()}
    if args.json:
        say_json({"files": [{"path": path, "action": action} for path, action in actions.items()]})
    elif not actions:
        say("Nothing is published." if args.remove else "What is published is up to date.")
    else:
        for path, action in actions.items():
            say(f"  {action:<6}  {path}")
        say(_next_step(remove=args.remove, dry_run=args.dry_run), "bold")
    return 0


def _action(contents: Contents) -> str:
    before, after = contents
    if after is None:
        return "delete"
    return "create" if before is None else "edit"


def _next_step(*, remove: bool, dry_run: bool) -> str:
    if dry_run:
        return "This was a dry run: nothing was written."
    return "Commit these files." if remove else "Commit these files. Each run and each approval then refreshes them."
