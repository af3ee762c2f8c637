"""Cut a stream of turns into passages that are judged, captured and marked as read one at a time."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from memtend.agents.transcripts.turns import Author, Turn
from memtend.capture.extraction import prompts, summaries
from memtend.capture.extraction import statements as rules
from memtend.capture.extraction.said import Said, Statement
from memtend.text.lines import digest
from memtend.text.sentences import sentences

WINDOW_BYTES = 24_000
_MOST_STATEMENTS = 500
_MOST_EDITS = 200
_RECENT_TURNS = 20
_SPOKEN = (Author.PERSON, Author.NOTE, Author.ASSISTANT)


@dataclass(frozen=True, slots=True)
class Position:
    """How many turns have been read, and a digest that tells whether they are still the same ones."""

    turns: int = 0
    digest: str = ""

    def after(self, turn: Turn) -> "Position":
        return Position(self.turns + 1, digest(self.digest, turn.author, turn.text))


@dataclass(frozen=True, slots=True)
class Heard:
    statement: Statement
    author: Author
    place: str
    """Tells a second hearing from the same turn read twice."""


@dataclass(slots=True)
class Excerpt:
    end: Position
    sources: deque[Turn]
    """The session's latest source-derived results, also from earlier passages: the assistant may repeat them late."""
    when: datetime | None = None
    """The time of its last statement, or else of its first turn. All of it is of one day."""
    heard: list[Heard] = field(default_factory=list)
    edited: dict[str, None] = field(default_factory=dict)
    opening: list[str] = field(default_factory=list)
    """The first sentences of notes."""
    window: list[Turn] = field(default_factory=list)
    """Every turn, if a model is to read the passage."""
    latest: deque[Turn] = field(default_factory=lambda: deque(maxlen=_RECENT_TURNS))
    """The last turns that were spoken, for a model that only summarises."""

    def add(self, turn: Turn) -> None:
        self.end = self.end.after(turn)
        heard = [Heard(statement, turn.author, self.end.digest) for statement in rules.statements(turn)]
        self.heard += heard
        if turn.when and (heard or not self.when):
            self.when = turn.when
        if turn.author in _SPOKEN:
            self.latest.append(Turn(turn.author, turn.text[:WINDOW_BYTES]))
        if turn.author is Author.NOTE and len(self.opening) < summaries.MOST_SENTENCES:
            self.opening += filter(summaries.may_be_quoted, sentences(turn.text))
        elif turn.author is Author.SOURCE:
            self.sources.append(turn)
        elif turn.author is Author.EDIT and len(self.edited) < _MOST_EDITS:
            self.edited[turn.source] = None

    def said(self, *kinds: Said) -> list[Heard]:
        return [heard for heard in self.heard if heard.statement.kind in kinds]


def excerpts(
    turns: Iterable[Turn], start: Position, sources: deque[Turn], window_bytes: int | None
) -> Iterator[Excerpt]:
    """With `window_bytes`, each passage fits one prompt. Without, it is as long as memory allows."""
    passage = Excerpt(start, sources)
    size = 0
    for turn in turns:
        cost = len(prompts.show_turn(turn).encode()) if window_bytes else 0
        is_full = size > 0 and size + cost > window_bytes if window_bytes else len(passage.heard) >= _MOST_STATEMENTS
        if is_full or _opens_another_day(turn, passage):
            yield passage
            passage, size = Excerpt(passage.end, sources), 0
        passage.add(turn)
        size += cost
        if window_bytes:
            passage.window.append(turn)
    if passage.end != start:
        yield passage


def _opens_another_day(turn: Turn, passage: Excerpt) -> bool:
    return turn.author is Author.PERSON and bool(turn.when and passage.when and turn.when.date() != passage.when.date())


def source_results() -> deque[Turn]:
    return deque(maxlen=_RECENT_TURNS)


def in_pieces(turns: Iterable[Turn]) -> Iterator[Turn]:
    """Long messages cut at line ends, so that a model is shown all that the person said."""
    for turn in turns:
        if turn.author not in (Author.PERSON, Author.NOTE) or len(turn.text) <= prompts.LONGEST_MESSAGE:
            yield turn
            continue
        yield from (replace(turn, text=piece) for piece in prompts.masked_pieces(turn.text))
