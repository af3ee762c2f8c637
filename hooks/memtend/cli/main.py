"""The entry point: picks a command, loads only that one, and turns failures into exit codes."""

import argparse
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from types import ModuleType

from memtend.errors import MemtendError
from memtend.version import __version__

HELP_WIDTH = 80
EXIT_REFUSED = 2
EXIT_BUG = 3
EXIT_INTERRUPTED = 130

GROUPS = {
    "Start": {
        "demo": "see the whole story in a scratch repository",
        "init": "add the instance, hook config and workflows to this repository",
        "import": "bring in the memory that your agents already have",
        "connect": "wire an agent to boot from memory and capture its sessions",
        "publish": "keep a block of memory in AGENTS.md, for agents that run no hook",
        "doctor": "diagnose hooks, workflows, forge settings and endpoints",
    },
    "Capture": {
        "remember": "capture a fact",
        "correct": "capture a correction",
        "forget": "capture a removal",
        "apply": "guard and capture typed operations (JSON)",
        "extract": "capture what is durable in agent transcripts",
    },
    "Check and consolidate": {
        "check": "check memory for secrets, budgets, schema, policy and stale paths",
        "consolidate": "turn captures and corrections into memory, in one commit",
        "undo": "take back the last run's memory edits",
        "purge": "erase a text from memory and its records, for good",
        "health": "report whether corrections are becoming rarer",
    },
    "Review": {
        "review": "show, or step through, the proposals that wait for a person",
        "approve": "apply proposals, or record your own staged edit as approved",
        "reject": "turn proposals down for good",
        "sync-review": "carry the pull request's ticks to its branch",
    },
    "Read": {
        "boot": "print what an agent should know at the start of a session",
        "recall": "search memory, citing file and line",
        "why": "show where a fact came from and what it replaced",
        "restore": "bring a fact back from the archive",
    },
    "Plumbing": {
        "mcp": "serve memory to an agent over MCP (stdio)",
        "trust": "approve a model's machine",
        "hook": "what a connected agent runs at a session's start, prompts and end",
        "completion": "print a shell completion script",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    _write_utf8()
    gc.set_threshold(50_000)  # most objects here live to the end, so frequent collections only cost time
    try:
        code = _run(words)
        sys.stdout.flush()
        if argv is None:
            gc.freeze()  # the process ends here, and need not search all that it read for cycles first
        return code
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except BrokenPipeError:
        # The reader left, as `| head` does. Without this, Python complains again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        return _report(error, debug="--debug" in words)


def command_parser(name: str) -> argparse.ArgumentParser:
    module = _command_module(name)
    summary = COMMANDS[name]
    examples = "\n".join(f"  {line}" for line in module.EXAMPLE.splitlines())
    parser = argparse.ArgumentParser(
        prog=f"memtend {name}",
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=f"example:\n{examples}",
        formatter_class=_formatter,
        allow_abbrev=False,  # an abbreviation that works today would break when a flag is added
    )
    module.configure(parser)
    parser.add_argument("--instance", metavar="PATH", help="the folder that holds config.md")
    parser.add_argument("--debug", action="store_true", help="show a traceback on failure")
    return parser


def _formatter(prog: str) -> argparse.HelpFormatter:
    """With no width given, argparse imports shutil and three compressors to find one, in every hook."""
    return argparse.RawDescriptionHelpFormatter(prog, width=HELP_WIDTH)


def _command_module(name: str) -> ModuleType:
    module = "import_" if name == "import" else name.replace("-", "_")
    return importlib.import_module(f"memtend.cli.{module}")


def _run(words: list[str]) -> int:
    if not words or words[0] in ("-h", "--help", "help"):
        print(command_parser(words[1]).format_help() if words[1:] and words[1] in COMMANDS else _overview())
        return 0
    if words[0] in ("-V", "--version"):
        print(f"memtend {__version__}")
        return 0
    name = words.pop(_command_position(words))
    if name not in COMMANDS:
        from memtend.text.spelling import did_you_mean

        raise MemtendError(f"there is no command {name!r}", f"{did_you_mean(name, COMMANDS)}See `memtend --help`.")
    parser = command_parser(name)
    # parse_intermixed_args loses a `--`, and then takes the text after it for options.
    args = parser.parse_args(words) if "--" in words else parser.parse_intermixed_args(words)
    code: int = _command_module(name).run(args)
    return code


def _command_position(words: list[str]) -> int:
    """The options that every command takes may also come before its name."""
    position = 0
    while position < len(words) and words[position].startswith(("--instance", "--debug")):
        position += 2 if words[position] == "--instance" else 1
    return position if position < len(words) else 0


def _overview() -> str:
    lines = ["usage: memtend COMMAND [OPTIONS]", "", "Treat coding agents' Markdown memory like code."]
    for title, group in GROUPS.items():
        lines += ["", f"{title}:", *(f"  {name:<12} {summary}" for name, summary in group.items())]
    return "\n".join([*lines, "", "`memtend COMMAND --help` gives the options and an example."])


def _report(error: Exception, *, debug: bool) -> int:
    from memtend.cli.output import note

    if debug:
        import traceback

        note("".join(traceback.format_exception(error)))
    if isinstance(error, MemtendError):
        note(f"memtend: {error}")
        return EXIT_REFUSED
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        note(f"memtend: {place}{error.strerror or error}. Check permissions and free space, then run it again.")
        return EXIT_REFUSED
    note(f"memtend: this is a bug ({type(error).__name__}: {error}). Run it with --debug and report the traceback.")
    return EXIT_BUG


def _write_utf8() -> None:
    """Memory is in any script, and pipes on Windows default to a legacy code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
