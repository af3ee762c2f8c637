"""Cut from a clause the words that belong to the chat, and not in memory."""

from memtend.text.cues import Cue, find, has


def cut(cue: Cue, text: str) -> str | None:
    """The text without the phrase, or None if it has no such phrase."""
    phrase = find(cue, text)
    return (text[: phrase.start()] + text[phrase.end() :]).strip(" ,:") if phrase else None


def without(cue: Cue, text: str) -> str:
    rest = cut(cue, text)
    return text if rest is None else rest


def plainly(text: str) -> str:
    """Without the ways of leading in: "ok, I told you not to X" is "don't X", and "can you always X?" is "always X"."""
    text = without(Cue.FILLER, text)
    if order := cut(Cue.POLITE, text):
        order = without(Cue.FILLER, order).rstrip("? ")
        return order if has(Cue.DIRECTIVE, order) else text
    forbidden = cut(Cue.DENIAL_LEAD, text)
    return f"don't {forbidden}" if forbidden else text


def tidy(text: str) -> str:
    """Drop a "let's" and the full stop, and restore a capital only on a word that cannot be a command or a name."""
    text = without(Cue.PROPOSAL, " ".join(text.split())).removesuffix("。").rstrip("!")
    if not text.endswith((" .", "..")):
        text = text.removesuffix(".")
    text = without(Cue.TRAILER, text if "(" in text else text.removesuffix(")"))
    return text[0].upper() + text[1:] if has(Cue.OPENER, text) else text
