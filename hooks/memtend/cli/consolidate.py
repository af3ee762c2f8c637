"""`memtend consolidate`."""

import argparse

from memtend.adapters.store.backup import BRANCH
from memtend.adapters.store.workspace import open_workspace
from memtend.cli import options
from memtend.cli.output import note, say, say_json
from memtend.cli.plan import say_plan
from memtend.commands.consolidate.run import RunResult, consolidate
from memtend.memory import layout
from memtend.text.quoting import counted

EXAMPLE = "memtend consolidate --dry-run\nmemtend consolidate --pr    # in the scheduled job"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pr", action="store_true", help="push, and open a pull request for what needs approval")
    parser.add_argument(
        "--all-captures", action="store_true", help="also take captures from before memtend's first run"
    )
    options.add(parser, "--today", "--dry-run", "--json")


def run(args: argparse.Namespace) -> int:
    if args.pr and not args.dry_run:
        from memtend.cli import pull_request  # the only path that needs httpx

        return pull_request.run(args)
    workspace = open_workspace(args.instance)
    result = consolidate(workspace, args.today, dry_run=args.dry_run, all_captures=args.all_captures)
    report(result, workspace.prefix, as_json=args.json, dry_run=args.dry_run)
    return 0


def report(result: RunResult, prefix: str, *, as_json: bool = False, dry_run: bool = False) -> None:
    for warning in filter(None, (*result.run.warnings, result.backup.warning)):
        note(f"warning: {warning}", "yellow")
    if as_json:
        say_json(result.as_json(prefix))
        return
    say_plan(result, dry_run=dry_run)
    plan = result.run.plan
    if not result.run.changes:
        say("Nothing to consolidate.")
    elif dry_run:
        say("This was a dry run: nothing was written.")
    else:
        not_committed = "Written, but not committed: git ignores these files."
        written = f"Committed {result.commit[:7]}." if result.commit else not_committed
        say(written if plan.is_empty else f"{written} Changelog: {prefix}{layout.changelog_path(plan.today)}")
        if refreshed := [path[1:] for path in result.run.changes if layout.is_in_repository(path)]:
            say(f"Refreshed the memory published in {', '.join(refreshed)}.")
    if result.backup.commit:
        say(f"Backed up to the branch {BRANCH}.")
    waiting = len(plan.after.queue.having("pending"))
    if waiting and not dry_run and not result.pull_request:
        say(f"Next: `memtend review` ({counted(waiting, 'proposal')}).", "bold")
