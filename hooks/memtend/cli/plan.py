"""Prints what a run applied, proposed and left out."""

from memtend.cli.output import say
from memtend.commands.consolidate.run import RunResult
from memtend.render.leftovers import leftovers_markdown
from memtend.render.run import MOST_LISTED, applied_lines, left_out_lines, plain, proposed_lines
from memtend.text.quoting import counted


def say_plan(result: RunResult, *, dry_run: bool = False, most: int = MOST_LISTED) -> None:
    if result.earlier_commit:
        say(f"Committed what was uncommitted in the instance as {result.earlier_commit[:7]}.")
    plan = result.run.plan
    if applied := sum(step.tier == 1 for step in plan.steps):
        say(f"{'Would apply' if dry_run else 'Applied'} {counted(applied, 'change')} (Tier 1):", "bold")
        say("\n".join(applied_lines(plan, most)))
    if plan.proposals:
        verb = "Would propose" if dry_run else "Proposed"
        say(f"{verb} {counted(len(plan.proposals), 'change')} for approval (Tier 2):", "bold")
        say("\n".join(proposed_lines(plan)), "yellow")
    if plan.leftovers:
        say("Lines to rewrite by hand (listed this once):", "bold")
        say("\n".join(f"  {plain(line)}" for line in leftovers_markdown(plan.leftovers[:most])))
        if more := len(plan.leftovers[most:]):
            say(f"  and {more:,} more, all in the changelog")
    for line in left_out_lines(plan):
        say(line)
