"""`memtend demo`."""

import argparse
import shlex
from pathlib import Path

from memtend.adapters.install.source import local_command
from memtend.cli.output import say
from memtend.cli.plan import say_plan
from memtend.cli.proposals import carry_out, show
from memtend.commands.consolidate.run import consolidate
from memtend.commands.demo import (
    DAY,
    FIRST_DAY,
    NEW_FACT,
    NEW_SCRIPT,
    OLD_SCRIPT,
    add_the_week,
    build_repository,
    try_a_bad_commit,
)
from memtend.commands.remember import remember
from memtend.memory import layout
from memtend.review.decisions import Decision

EXAMPLE = "memtend demo\nmemtend demo ./try-memtend"
_MOST_APPLIED = 8


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="a new folder; by default, a temporary one")


def run(args: argparse.Namespace) -> int:
    workspace = build_repository(args.folder)
    say("A scratch repository. Its people and companies are invented.")

    _step(1, f"The only memory is an AGENTS.md. Someone renames {OLD_SCRIPT} to {NEW_SCRIPT}.")
    say(f'An agent runs: memtend remember "{NEW_FACT}"')
    remember(workspace, NEW_FACT, today=FIRST_DAY)

    _step(2, "`memtend consolidate` finds the two lines that are no longer true.")
    proposals = consolidate(workspace, FIRST_DAY).run.plan.proposals
    for proposal in proposals:
        show(proposal, workspace.prefix)

    _step(3, "A person approves them: here, or by merging the pull request that --pr opens.")
    carry_out(workspace, [Decision(proposal, approves=True) for proposal in proposals], FIRST_DAY)

    add_the_week(workspace)
    refusal = try_a_bad_commit(workspace)
    verdict = "blocks" if refusal.was_blocked else "misses"
    _step(4, f"Agents keep notes for a week. One commits a password, and the hook {verdict} it.")
    say(refusal.output, "red")

    _step(5, "`memtend consolidate` turns the week's captures and corrections into one commit.")
    result = consolidate(workspace, DAY)
    say_plan(result, most=_MOST_APPLIED)

    _step(6, "The risky part waits for a person, as a diff.")
    proposal = min(result.run.plan.proposals, key=lambda proposal: proposal.paths)
    show(proposal, workspace.prefix)

    _step(7, "Your turn.")
    memtend = local_command()
    say(f"  cd {shlex.quote(str(workspace.git.root))}")
    for command, purpose in (
        ("review", "approve, edit or reject each proposal"),
        ("why test_command", "where a fact came from, and what it replaced"),
        ("boot", "what an agent reads when it starts"),
    ):
        say(f"  {memtend} {command:<17} # {purpose}")
    say(f"  The changelog is {workspace.shown(layout.changelog_path(DAY))}. In your own repository: {memtend} init")
    return 0


def _step(number: int, sentence: str) -> None:
    say()
    say(f"{number}. {sentence}", "cyan")
