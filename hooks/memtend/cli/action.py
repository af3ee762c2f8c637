"""What action.yml runs: turns the action's inputs into a command line."""

import os
import shlex
import sys
from collections.abc import Mapping

from memtend.adapters.git.repository import Git
from memtend.cli.main import EXIT_REFUSED, main
from memtend.cli.output import note
from memtend.cli.workflow import set_outputs
from memtend.errors import MemtendError


def command_line(environ: Mapping[str, str]) -> list[str]:
    words = shlex.split(environ.get("ACTION_COMMAND", "")) or ["consolidate"]
    words += shlex.split(environ.get("ACTION_ARGS", ""))
    if instance := environ.get("ACTION_INSTANCE"):
        words.append(f"--instance={instance}")
    options = {word.partition("=")[0] for word in words}
    # Without --pr, the commit would be thrown away with the runner.
    if words[0] == "consolidate" and "--pr" not in options:
        words.append("--pr")
    if words[0] == "check" and not options & {"--format", "--json"}:
        words.append("--format=github")
    base, head = environ.get("ACTION_BASE_SHA"), environ.get("ACTION_HEAD_SHA")
    if words[0] == "check" and base and head and not options & {"--range", "--staged"}:
        words.append(f"--range={base}..{head}")
    return words


def _has_nothing_to_check(words: list[str], environ: Mapping[str, str]) -> bool:
    """Editing a closed pull request starts the workflows too, and by then its branch may be gone."""
    if words[0] != "check" or environ.get("ACTION_PULL_STATE") != "closed":
        return False
    try:
        return Git.discover().commit_of(environ.get("ACTION_HEAD_SHA", "")) is None
    except MemtendError:
        return False  # the command itself says what is wrong


def run_action() -> int:
    set_outputs(pull_request=None, changed=False)  # a command that has more to say sets them again
    try:
        words = command_line(os.environ)
    except ValueError as error:
        note(f"memtend: the action's `command` or `args` input cannot be read ({error}). Check its quotes.")
        return EXIT_REFUSED
    if _has_nothing_to_check(words, os.environ):
        note("This pull request is closed and its commits are gone, so there is nothing to check.")
        return 0
    return main(words)


if __name__ == "__main__":
    sys.exit(run_action())
