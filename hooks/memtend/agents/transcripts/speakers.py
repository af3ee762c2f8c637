"""Marks turns with what their record says of them: when, under which id, and whether a person was there."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime

from memtend.agents.transcripts.turns import Author, Turn, moment

SCRIPT = "tool:script"
PASTED = "tool:pasted"
_LATEST_MILLISECONDS = 10**14


def stamped(turns: Iterable[Turn], time: object, turn_id: str = "") -> Iterator[Turn]:
    """`time` is ISO text, or milliseconds since 1970."""
    if isinstance(time, int | float) and 0 < time < _LATEST_MILLISECONDS:
        when: datetime | None = datetime.fromtimestamp(time / 1000, UTC)
    else:
        when = moment(time)
    return (replace(turn, when=when, id=turn_id) for turn in turns)


def by_script(turns: Iterable[Turn]) -> Iterator[Turn]:
    """With nobody at the terminal, a prompt is whatever a job put there, and may hold an issue or a mail."""
    for turn in turns:
        yield replace(turn, author=Author.SOURCE, source=SCRIPT) if turn.author is Author.PERSON else turn


def pasted(text: str) -> Iterator[Turn]:
    if text.strip():
        yield Turn(Author.SOURCE, text.strip(), PASTED)
