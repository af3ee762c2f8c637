"""`memtend purge`."""

import argparse
import sys

from memtend.adapters.store.workspace import Workspace, open_workspace
from memtend.cli import options
from memtend.cli.output import confirm, say, say_json
from memtend.commands.purge import Purge, Remains, purge, remains
from memtend.text.quoting import counted

EXAMPLE = "memtend purge 'Ottilie Brandt' --dry-run\nmemtend purge - --yes < text.txt"
_MOST_COMMITS = 5
_WIDTH = 160


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="the text to erase, in any case; - reads it from stdin")
    options.add(parser, "--yes", "--today", "--dry-run", "--json")


def run(args: argparse.Namespace) -> int:
    workspace = open_workspace(args.instance)
    today = workspace.today(args.today)
    text = (sys.stdin.readline() if args.text == "-" else args.text).strip().removeprefix("\ufeff")
    result = purge(workspace, text, today, dry_run=True)
    if not args.json:
        _show_places(workspace, result)
    is_agreed = not args.dry_run and confirm("Erase it for good?", yes=args.yes or not result.places)
    if is_agreed:
        result = purge(workspace, text, today)
    in_git = remains(workspace, text)
    if args.json:
        places = [{"path": workspace.shown(place.path), "line": place.line} for place in result.places]
        held = {"files": list(result.left), "commits": in_git.commits, "backups": in_git.backups}
        say_json({"commit": result.commit, "places": places, "still_held": held})
        return 0
    if result.places:
        committed = f" Committed {result.commit[:7]}." if result.commit else ""
        say(f"Erased it, and deleted the search index.{committed}" if is_agreed else "Nothing was changed.")
    _show_remains(result, in_git)
    return 0


def _show_places(workspace: Workspace, result: Purge) -> None:
    """Each line is shown as it will be, so that the text is in no terminal's log."""
    if not result.places:
        say("No file that memtend can edit holds this text.")
        return
    say(f"It is in {counted(len(result.places), 'place')}, which will read:", "bold")
    for place in result.places:
        path = workspace.shown(place.path)
        say(f"  {path}:{place.line}: {place.text.strip()[:_WIDTH]}" if place.line else f"  {path} (the file's name)")


def _show_remains(result: Purge, in_git: Remains) -> None:
    for path, why in result.left.items():
        say(f"{path} is left as it is: {why}. Edit it by hand.", "yellow")
    if in_git.commits:
        names = ", ".join(commit[:7] for commit in in_git.commits[:_MOST_COMMITS])
        more = f" and {len(in_git.commits) - _MOST_COMMITS} more" if in_git.commits[_MOST_COMMITS:] else ""
        say(f"Git's history still holds it: see {names}{more}. `git filter-repo --replace-text` rewrites history.")
    else:
        say("No commit in this clone's history holds it in this spelling.")
    say(f"The backup still holds it: {', '.join(in_git.backups)}." if in_git.backups else "No backup here holds it.")
    say("Other clones, pull requests and agents' transcripts keep what they have. If it is a secret, revoke it.")
