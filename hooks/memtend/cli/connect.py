"""`memtend connect`."""

import argparse

from memtend.adapters.store.workspace import open_workspace
from memtend.agents.agent import wirings
from memtend.cli import options
from memtend.cli.output import say, say_json
from memtend.commands.connect import Connection, FileChange, connect

EXAMPLE = """\
memtend connect claude
memtend connect cursor --remove"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("agent", type=str.lower, choices=list(wirings()), help="the agent to wire")
    parser.add_argument("--remove", action="store_true", help="take memtend out of its settings again")
    options.add(parser, "--dry-run", "--json")


def run(args: argparse.Namespace) -> int:
    connection = connect(open_workspace(args.instance), args.agent, remove=args.remove, dry_run=args.dry_run)
    changed = [change for change in connection.changes if change.before != change.after]
    if args.json:
        say_json({"files": [{"path": change.shown, "action": _action(change)} for change in changed]})
        return 0
    say(_headline(connection, is_change=bool(changed), remove=args.remove, dry_run=args.dry_run), "bold")
    for change in changed:
        say(f"  {_action(change):<6}  {change.shown}: {change.purpose}")
    for advice in connection.advice if changed else ():
        say(advice)
    return 0


def _headline(connection: Connection, *, is_change: bool, remove: bool, dry_run: bool) -> str:
    if not is_change:
        return f"{connection.title} is {'not' if remove else 'already'} connected."
    verb = "disconnect" if remove else "connect"
    return f"Would {verb} {connection.title}:" if dry_run else f"{verb.capitalize()}ed {connection.title}:"


def _action(change: FileChange) -> str:
    if change.after is None:
        return "delete"
    return "create" if change.before is None else "edit"
