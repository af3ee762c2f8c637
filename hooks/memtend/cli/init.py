"""`memtend init`."""

import argparse

from memtend.cli import options
from memtend.cli.output import say
from memtend.commands.import_ import find_importable
from memtend.commands.init.run import Setup, init
from memtend.text.quoting import counted

EXAMPLE = "memtend init --minimal\nmemtend init --source https://github.com/OWNER/memtend"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--minimal", action="store_true", help="start the instance with config.md alone")
    parser.add_argument("--personal", action="store_true", help="commit user memory too, in a repository of your own")
    parser.add_argument(
        "--source", metavar="URL", help="the git URL[@REVISION] that hooks and workflows get memtend from"
    )
    options.add(parser, "--dry-run")


def run(args: argparse.Namespace) -> int:
    setup = init(args.instance, personal=args.personal, minimal=args.minimal, source=args.source, dry_run=args.dry_run)
    _list_files(setup, args.dry_run)
    for note in setup.notes:
        say(f"\n{note}", "yellow")
    if stores := find_importable(setup.workspace):
        say("\n`memtend import` can bring in the memory that your agents already have:", "bold")
        for store in stores:
            say(f"  {store.label} in {store.shown} ({counted(len(store.files), 'file')})")
    if setup.writes and not args.dry_run:
        _list_next_steps(setup)
    return 0


def _list_files(setup: Setup, dry_run: bool) -> None:
    if not setup.writes:
        say("Everything is in place; nothing was changed.")
        return
    say("A real run would do this:" if dry_run else "memtend is set up:", "bold")
    for path, content in sorted(setup.writes.items()):
        verb = "removed" if content is None else "updated" if path in setup.existing else "created"
        say(f"  {verb}  {path}")
    for path in setup.kept:
        say(f"  kept     {path}", "dim")


def _list_next_steps(setup: Setup) -> None:
    say("\nNext:", "bold")
    identity = setup.workspace.shown("memory/core/identity.md")
    if identity in setup.writes:
        say(f"  Say who the agents work for in {identity}.")
    say("  pre-commit install       check memory on every commit")
    say("                           (on merges and pushes: again, with -t pre-merge-commit -t pre-push)")
    say("  commit and push          the workflows run from the default branch")
    say("  memtend connect claude   let an agent read and add to it (or codex, gemini, cursor)")
    say("  memtend publish          put memory in AGENTS.md, for agents that run no hook")
    say("  memtend doctor           see what is still missing")
