"""Things of which a project uses one at a time, such as package managers, read from `rivals.toml`."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise


def choices_in(words: Sequence[str]) -> dict[str, set[str]]:
    """By kind, the things that these lower-case words name."""
    things = _things_by_name()
    choices: dict[str, set[str]] = {}
    for name in (*words, *map(" ".join, pairwise(words))):
        if name in things:
            kind, thing = things[name]
            choices.setdefault(kind, set()).add(thing)
    return choices


@cache
def _things_by_name() -> dict[str, tuple[str, str]]:
    """For each name, the kind of thing and its first name."""
    table = tomllib.loads(files(__package__).joinpath("rivals.toml").read_text(encoding="utf-8"))
    things: dict[str, tuple[str, str]] = {}
    for kind, listed in table.items():
        for thing in listed.split(", "):
            names = thing.split("/")
            things |= dict.fromkeys(names, (kind, names[0]))
    return things
