"""`memtend hook`: whatever goes wrong, the agent gets valid JSON and exit code 0."""

import argparse
import json
import sys

from memtend.adapters.agents import hooks
from memtend.cli.output import note
from memtend.commands.hook import START_ANSWERS, at_prompt, before_shell, session_end, session_start

EXAMPLE = "echo '{}' | memtend hook start claude"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "event", choices=("start", "prompt", "end", "shell"), help="shell: the agent is about to run a command"
    )
    parser.add_argument("agent", choices=tuple(START_ANSWERS), help="the agent whose JSON is on stdin")
    parser.add_argument(
        "--subfolder", action="store_true", help="do nothing unless this is a subfolder of a connected repository"
    )


def run(args: argparse.Namespace) -> int:
    try:
        answer = _answer(args)
    except Exception as error:
        if args.debug:
            raise
        note(f"memtend: the session goes on without its {args.event} hook. {error}")
        answer = {}
    print(json.dumps(answer))
    return 0


def _answer(args: argparse.Namespace) -> dict[str, object]:
    given = hooks.read_input(b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read())
    instance = args.instance
    if args.subfolder:
        from memtend.adapters.agents.connected import repository_above  # other hooks have no time for this import

        if not (found := repository_above(args.agent, given.folder)):
            return {}
        _, instance = found
    if args.event == "shell":
        return before_shell(args.agent, given)
    handle = {"start": session_start, "prompt": at_prompt, "end": session_end}[args.event]
    return handle(args.agent, given, instance)
