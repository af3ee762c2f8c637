"""Things of which a project uses one at a time, such as package managers, read from `rivals.toml`."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise


def choices_in(words: Sequence[str]) -> dict[str, set[str]]:
    """By kind, the things that these lower-case words name."""
    kinds = _kind_by_name()
    choices: dict[str, set[str]] = {}
    for name in (*words, *map(" ".join, pairwise(words))):
        if name in kinds:
            choices.setdefault(kinds[name], set()).add(name)
    return choices


@cache
def _kind_by_name() -> dict[str, str]:
    table = tomllib.loads(files(__package__).joinpath("rivals.toml").read_text(encoding="utf-8"))
    return {name: kind for kind, names in table.items() for name in names.split(", ")}
