"""Options that several commands share. `--instance` and `--debug` are added to all of them."""

import argparse
from datetime import date
from typing import Any


def day(text: str) -> date:
    from memtend.text.dates import parse_date

    try:
        return parse_date(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


_SHARED: dict[str, dict[str, Any]] = {
    "--today": {"type": day, "metavar": "YYYY-MM-DD", "help": "use this date instead of the clock"},
    "--dry-run": {"action": "store_true", "help": "show what would happen and write nothing"},
    "--json": {"action": "store_true", "help": "print the result as JSON"},
    "--yes": {"action": "store_true", "help": "do not ask"},
}


def add(parser: argparse.ArgumentParser, *flags: str) -> None:
    for flag in flags:
        short = ["-y"] if flag == "--yes" else []
        parser.add_argument(flag, *short, **_SHARED[flag])
