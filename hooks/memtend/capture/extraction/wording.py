"""Cut from a clause the words that belong to the chat, and not in memory."""

from memtend.text.cues import Cue, find, has


def cut(cue: Cue, text: str) -> str | None:
    """The text without the phrase, or None if it has no such phrase."""
    phrase = find(cue, text)
    return (text[: phrase.start()] + text[phrase.end() :]).strip(" ,:") if phrase else None


def without(cue: Cue, text: str) -> str:
    rest = cut(cue, text)
    return text if rest is None else rest


def tidy(text: str) -> str:
    """Drop a "let's" and the full stop, and restore a capital only on a word that cannot be a command or a name."""
    text = without(Cue.PROPOSAL, " ".join(text.split())).removesuffix("。").rstrip("!")
    if not text.endswith((" .", "..")):
        text = text.removesuffix(".")
    text = without(Cue.TRAILER, text)
    return text[0].upper() + text[1:] if has(Cue.OPENER, text) else text
