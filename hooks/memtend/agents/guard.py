"""The commands that are a person's to run, and how to tell one in an agent's shell command."""

import re

# Codex's rule for a group is known by its text, so a new command gets a group of its own.
COMMAND_GROUPS = (("approve", "trust"), ("purge",))
PERSONS_COMMANDS = tuple(name for group in COMMAND_GROUPS for name in group)
REFUSAL = (
    f"These memtend commands are for a person to run: {', '.join(PERSONS_COMMANDS)}. "
    "Do not try another way. Give the person the command, to run in their own terminal."
)

_WORD = r"""(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\])++"""
_PROGRAM = r"""memtend(?:\.exe|@[\w.]+|\[[\w,]+\])?["')`]*"""
_OPTION = rf"(?:--instance\s+{_WORD}|(?!--instance\s)-{_WORD})"
_CALL = rf"""{_PROGRAM}(?:\s+{_OPTION}){{0,8}}\s+["']?(?:{"|".join(PERSONS_COMMANDS)})\b"""


def is_persons_command(command: str) -> bool:
    """Wherever it stands: after a variable, in a pipe, in `sh -c`. This stops an eager agent, not a hostile one."""
    return re.search(_CALL, re.sub(r"[\\`]\r?\n", " ", command)) is not None


def command_patterns() -> list[str]:
    """The same, for agents whose settings take wildcards."""
    return [f"*memtend {options}{name} *" for name in PERSONS_COMMANDS for options in ("", "-* ")]
