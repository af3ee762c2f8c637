"""`memtend sync-review`."""

import argparse

from memtend.adapters.store.workspace import open_workspace
from memtend.cli import options
from memtend.cli.output import note, say, say_json
from memtend.cli.workflow import add_summary, set_outputs
from memtend.commands.pull_request.sync import Synced, sync_review

EXAMPLE = "memtend sync-review\nmemtend sync-review --check"
EXIT_DISAGREE = 1


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if ticks and branch disagree")
    options.add(parser, "--today", "--dry-run", "--json")


def run(args: argparse.Namespace) -> int:
    workspace = open_workspace(args.instance)
    is_dry = args.dry_run or args.check
    synced = sync_review(workspace, workspace.today(args.today), dry_run=is_dry)
    url = synced.pull.url if synced.pull else None
    lines = _told(synced, is_dry)
    if args.json:
        turned = [{"id": name, "ticked": ticked} for name, ticked in synced.turned.items()]
        say_json({"commit": synced.commit, "pull_request": url, "proposals": turned})
    else:
        say("\n".join(lines))
    for warning in synced.warnings:
        note(f"warning: {warning}", "yellow")
    set_outputs(pull_request=url, changed=bool(synced.commit))
    add_summary("".join(f"{line}\n\n" for line in lines))
    return EXIT_DISAGREE if args.check and synced.turned else 0


def _told(synced: Synced, is_dry: bool) -> list[str]:
    if is_dry and synced.turned:
        lines = [
            f"Proposal {name} is ticked, but its edit is not on the branch."
            if ticked
            else f"Proposal {name} is unticked, but its edit is still on the branch."
            for name, ticked in synced.turned.items()
        ]
        return [*lines, "Do not merge yet: wait for the sync workflow, or run `memtend sync-review`."]
    lines = [f"{'Redid' if ticked else 'Undid'} proposal {name}." for name, ticked in synced.turned.items()]
    lines += synced.events
    if synced.pull is None:
        return lines or ["No review is open."]
    if synced.commit:
        return [*lines, f"Pushed {synced.commit[:7]} to {synced.pull.url}"]
    return ["Nothing was pushed." if synced.warnings else f"The ticks and the branch of {synced.pull.url} agree."]
