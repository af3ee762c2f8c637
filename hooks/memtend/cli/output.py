"""Printing: results to stdout, the rest to stderr, secrets masked, colour only on a terminal."""

import json
import os
import re
import sys
from typing import TextIO

from memtend.errors import MemtendError
from memtend.safety.secrets.scanner import mask_secrets

STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_RUNNER_COMMAND = re.compile(r"^([ \t]*:)(?=:)|(##)(?=\[)", re.MULTILINE)


def say(text: str = "", style: str = "") -> None:
    """Print a result. `style` is a key of STYLES."""
    print(_styled(_inert(text), style, sys.stdout))


def note(text: str, style: str = "") -> None:
    """Print progress, a warning or an error."""
    sys.stdout.flush()
    print(_styled(_inert(text), style, sys.stderr), file=sys.stderr)


def say_json(value: object) -> None:
    print(json.dumps(_masked(value), indent=2, ensure_ascii=False))


def say_diff(diff: str) -> None:
    for line in mask_secrets(diff).rstrip("\n").split("\n"):
        say(line, _diff_style(line))


def confirm(question: str, *, yes: bool) -> bool:
    """Ask a person. With nobody to ask, refuse rather than guess."""
    if yes:
        return True
    if not sys.stdin.isatty():
        # Whoever reads this is most likely an agent, and would follow any hint at a way round.
        remedy = "A person has to run it in their own terminal."
        raise MemtendError("this needs a person's answer, and there is no terminal to ask on", remedy)
    return ask(f"{question} [y/N]").lower() in ("y", "yes")


def ask(question: str) -> str:
    sys.stdout.flush()
    print(question, end=" ", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    if not answer:
        raise KeyboardInterrupt
    return answer.strip()


def uses_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _inert(text: str) -> str:
    """Memory text must not drive the terminal, nor a CI runner that reads `::command` lines."""
    visible = _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", mask_secrets(text).replace("\r\n", "\n"))
    return _RUNNER_COMMAND.sub(r"\1\2 ", visible)


def _styled(text: str, style: str, stream: TextIO) -> str:
    return f"\x1b[{STYLES[style]}m{text}\x1b[0m" if style and uses_colour(stream) else text


def _diff_style(line: str) -> str:
    if line.startswith(("--- ", "+++ ")):
        return "bold"
    return {"+": "green", "-": "red", "@": "cyan"}.get(line[:1], "")


def _masked(value: object) -> object:
    if isinstance(value, str):
        return mask_secrets(value)
    if isinstance(value, dict):
        return {key: _masked(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(item) for item in value]
    return value
