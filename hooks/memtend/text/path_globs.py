"""The globs that tie memory to part of a repository. They start at its root, as agents' own path rules do."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

_LONGEST = 300
_MOST_PATTERNS = 32
_INNERMOST_BRACES = re.compile(r"\{([^{}]*)\}")
_COMMA_OUTSIDE_BRACES = re.compile(r",(?![^{}]*\})")
_UNSAFE = re.compile(r"""[\x00-\x1f\x7f-\x9f"`<>{}]|^[!~]|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)""")


def parse_globs(globs: Iterable[str]) -> str:
    """One spelling for what was typed: plain patterns, joined by commas. Empty when they cover every file."""
    patterns: set[str] = set()
    for glob in globs:
        found = _expanded(glob.replace("\\", "/")) if len(glob) <= _LONGEST else []
        if not found or len(found) > _MOST_PATTERNS or any(map(_UNSAFE.search, found)):
            remedy = "Give a short glob from the repository's root, in quotes, such as 'web/**' or '**/*.{ts,tsx}'."
            raise ValueError(f'"{glob[:60]}" is not a glob of files in this repository. {remedy}')
        patterns.update(map(_anchored, found))
    return "" if patterns & {"**", "**/*", "**/**"} else ",".join(sorted(patterns))


def glob_for(path: str) -> str:
    """For one file, whose name may hold what a glob would read as its own syntax."""
    return re.sub(r"""[,{}*\\"`<>]|^[!~]""", "?", path)


def patterns_of(globs: str) -> list[str]:
    """For an agent's own matcher, to which a plain name does not mean the folder's files too."""
    patterns = []
    for pattern in globs.split(","):
        patterns += [pattern] if "*" in pattern else [pattern, f"{pattern}/**"]
    return patterns


def covers(globs: str, path: str) -> bool:
    """Whether a file or folder, named from the root, is among them. No globs cover everything."""
    parts = path.split("/")
    return not globs or any(_matches(parts, pattern.split("/")) for pattern in patterns_of(globs))


def with_globs(text: str, globs: str) -> str:
    """For a place that has no other way to say where the text holds."""
    return f"{text} (for `{globs}`)" if globs else text


def _expanded(glob: str) -> list[str]:
    """Cursor and Copilot split their lists at every comma, so braces are spelt out."""
    waiting = _COMMA_OUTSIDE_BRACES.split(glob)
    done: list[str] = []
    while waiting and len(done) <= _MOST_PATTERNS:
        pattern = waiting.pop().strip()
        if braces := _INNERMOST_BRACES.search(pattern):
            waiting += (pattern[: braces.start()] + each + pattern[braces.end() :] for each in braces[1].split(","))
        elif pattern:
            done.append(pattern)
    return done


def _anchored(pattern: str) -> str:
    parts = [part for part in pattern.split("/") if part not in ("", ".")]
    if pattern.endswith("/") or not parts:
        return "/".join([*parts, "**"])
    return f"**/{pattern}" if "/" not in pattern and "*" in pattern else "/".join(parts)


def _matches(parts: Sequence[str], pattern: Sequence[str]) -> bool:
    reached = {0}  # how many parts of the path the pattern can have used so far
    for piece in pattern:
        if piece == "**" and reached:
            reached = set(range(min(reached), len(parts) + 1))
        else:  # a folder may really be called `[id]`
            left = (used for used in reached if used < len(parts))
            reached = {used + 1 for used in left if parts[used] == piece or fnmatchcase(parts[used], piece)}
    return len(parts) in reached
