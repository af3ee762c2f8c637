"""The nearest right value, for messages."""

from collections.abc import Iterable


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    from difflib import get_close_matches  # only a mistake needs it, and hooks pay for each import

    matches = get_close_matches(word[:80].lower(), list(choices), n=1, cutoff=cutoff)
    return matches[0] if matches else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A question to put before a remedy, or nothing when no choice is close."""
    match = nearest(word, choices)
    return f"Did you mean `{match}`? " if match else ""


def one_of(word: str, choices: Iterable[str]) -> str:
    """The remedy for a value outside a closed list."""
    names = list(choices)
    return f"{did_you_mean(word, names)}Use one of: {', '.join(names)}."
