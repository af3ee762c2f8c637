"""`memtend undo`."""

import argparse

from memtend.adapters.store.workspace import open_workspace
from memtend.cli import options
from memtend.cli.output import confirm, say, say_json
from memtend.commands.undo import Undone, undo

EXAMPLE = "memtend undo --dry-run"


def configure(parser: argparse.ArgumentParser) -> None:
    options.add(parser, "--yes", "--today", "--dry-run", "--json")


def run(args: argparse.Namespace) -> int:
    workspace = open_workspace(args.instance)
    today = workspace.today(args.today)
    undone = undo(workspace, today, dry_run=True)
    if not args.json:
        _show(undone)
    if not args.dry_run and confirm("Undo it?", yes=args.yes):
        undone = undo(workspace, today)
    if args.json:
        facts = {"archived": undone.undoing.archived, "restored": undone.undoing.restored}
        listed = {
            name: [{"text": f.text, "path": workspace.shown(f.path)} for f in group] for name, group in facts.items()
        }
        say_json({"commit": undone.commit, "run": undone.run, **listed})
    else:
        say(f"Committed {undone.commit[:7]}." if undone.commit else "Nothing was changed.")
    return 0


def _show(undone: Undone) -> None:
    say(f"Undoing the run in {undone.run[:7]} puts memory back as it was:", "bold")
    if not (undone.undoing.restored or undone.undoing.archived):
        say("  No fact changes. What you approved stays; take that back with `git revert`.")
    for fact in undone.undoing.restored:
        say(f"  live again  {fact.path.rpartition('/')[2]}: {fact.text}", "green")
    for fact in undone.undoing.archived:
        say(f"  archived    {fact.path.rpartition('/')[2]}: {fact.text}", "red")
