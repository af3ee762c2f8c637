"""`memtend consolidate --pr`: what it prints, and what it tells the workflow."""

import argparse

from memtend.adapters.store.backup import BRANCH
from memtend.adapters.store.workspace import open_workspace
from memtend.cli.output import note, say, say_json
from memtend.cli.plan import say_plan
from memtend.cli.workflow import add_summary, set_outputs
from memtend.commands.pull_request.run import Published, consolidate_with_review
from memtend.render.pull_request import step_summary
from memtend.render.run import MOST_LISTED, plain


def run(args: argparse.Namespace) -> int:
    workspace = open_workspace(args.instance)
    published = consolidate_with_review(workspace, args.today, all_captures=args.all_captures)
    result = published.result
    warnings = [*result.run.warnings, *published.warnings, *filter(None, [result.backup.warning])]
    for warning in warnings:
        note(f"warning: {warning}", "yellow")
    if args.json:
        say_json(result.as_json(workspace.prefix))
        for event in published.events:
            note(plain(event))
    else:
        _report(published)
    set_outputs(pull_request=result.pull_request, changed=published.is_changed)
    add_summary(step_summary(result.run.plan, result.pull_request, published.events, warnings))
    return 0


def _report(published: Published) -> None:
    result = published.result
    say_plan(result)
    for line in [*result.run.plan.bookkeeping[:MOST_LISTED], *published.events] or ["Nothing to consolidate."]:
        say(plain(line))
    if result.backup.commit:
        say(f"Backed up to the branch {BRANCH}.")
    say(f"Review: {result.pull_request}" if result.pull_request else "No review is open.", "bold")
