"""Narrows what bears the person's name to what they said themselves, and for the record."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from memtend.agents.transcripts.speakers import PASTED
from memtend.agents.transcripts.turns import Author, Turn
from memtend.text.cues import Cue, has
from memtend.text.words import word_count

_LONGEST_REQUEST = 15
_FEWEST_WORDS = 3
# Where a command's arguments go, and the quotes around its prompt in TOML.
_SLOT = re.compile(r"\$(?:ARGUMENTS(?:\[\d+\])?|\d+|\{[^}]*\})|\{\{[^}]*\}\}|^prompt *= *[\"']+|[\"']+$")


class CommandFiles:
    """Some agents paste a slash command's file into the person's message, with no mark."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._lines: set[str] = set()
        self._pieces: set[str] = set()
        for line in (line.strip() for text in texts for line in text.splitlines()):
            self._lines.add(line)
            if _SLOT.search(line):
                self._pieces.update(piece.strip() for piece in _SLOT.split(line) if word_count(piece) >= _FEWEST_WORDS)

    def cut_from(self, text: str) -> str:
        lines = (line for line in text.splitlines() if not line.strip() or line.strip() not in self._lines)
        return "\n".join(line for line in lines if not any(piece in line for piece in self._pieces)).strip()


def own_words(turns: Iterable[Turn], commands: CommandFiles) -> Iterator[Turn]:
    """The answer to a message that is off the record goes with it, as it may repeat it."""
    is_off = False
    for turn in turns:
        if turn.author is Author.PERSON:
            is_off = has(Cue.OFF_THE_RECORD, turn.text)
            if not is_off:
                yield from _apart_from_material(replace(turn, text=commands.cut_from(turn.text)))
        elif not is_off or turn.author is Author.SOURCE:
            yield turn


def _apart_from_material(turn: Turn) -> Iterator[Turn]:
    typed, material = _split(turn.text.splitlines())
    if text := "\n".join(typed).strip():
        yield replace(turn, text=text)
    if text := "\n".join(material).strip():
        yield replace(turn, author=Author.SOURCE, text=text, source=PASTED)


def _split(lines: list[str]) -> tuple[list[str], list[str]]:
    """Text that is handed over to be read stands after the request, or before it, or opens as a letter does."""
    if len(lines) < 2:
        return lines, []
    if _asks_to_read(lines[0]):
        return lines[:1], lines[1:]
    if _asks_to_read(lines[-1]):
        return lines[-1:], lines[:-1]
    letter = next((number for number, line in enumerate(lines) if has(Cue.LETTER, line.strip())), len(lines))
    return lines[:letter], lines[letter:]


def _asks_to_read(line: str) -> bool:
    return word_count(line) <= _LONGEST_REQUEST and has(Cue.READ_THIS, line.strip())
