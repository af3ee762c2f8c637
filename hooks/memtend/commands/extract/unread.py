"""The turns of a transcript that no earlier run has read, in it or in a transcript that it was forked from."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import chain, islice

from memtend.adapters.transcripts.opening import Transcript
from memtend.adapters.transcripts.reading_state import ReadingState
from memtend.agents.transcripts.turns import Author, Turn
from memtend.capture.extraction.excerpts import Position, in_pieces, source_results
from memtend.capture.extraction.own_words import CommandFiles, own_words
from memtend.text.lines import digest

_EARLIEST_YEAR = 2020


class Unread:
    def __init__(
        self, transcript: Transcript, state: ReadingState, commands: CommandFiles, now: datetime, *, for_model: bool
    ) -> None:
        self._now = now
        self._transcript = transcript
        self._state = state
        self._commands = commands
        self._for_model = for_model
        self._rest: Iterator[Turn] = iter(())
        self._marks: deque[tuple[int, str]] = deque()
        self.first = ""
        self.start = Position()
        self.turns = self.typed = 0
        self.sources = source_results()

    def go_to(self, position: Position) -> None:
        """If the turns before it have changed, as after a rewind, it goes to the first message that is new."""
        self._restart()
        for turn in islice(self._rest, position.turns):
            self._pass(turn)
        if self.start != position or not position.turns:
            self._restart()
            self._pass_copied_history()

    def __iter__(self) -> Iterator[Turn]:
        for turn in self._rest:
            self.turns += 1
            self.typed += turn.author is Author.PERSON
            if mark := self._mark_of(turn):
                self._marks.append((self.start.turns + self.turns, mark))
            yield turn

    def note_heard(self, up_to: Position) -> None:
        done = []
        while self._marks and self._marks[0][0] <= up_to.turns:
            done.append(self._marks.popleft()[1])
        self._state.note_heard(done)

    def _restart(self) -> None:
        turns = own_words(map(self._by_our_clock, self._transcript.turns()), self._commands)
        turns = in_pieces(turns) if self._for_model else turns
        opening = list(islice(turns, 1))
        self.first = "".join(turn.text.partition("\n")[0] for turn in opening)
        self._rest = chain(opening, turns)
        self.start = Position()
        self.sources.clear()

    def _by_our_clock(self, turn: Turn) -> Turn:
        """In the instance's zone. A time from a clock that is ahead, or was never set, counts as now."""
        if not turn.when:
            return turn
        is_credible = _EARLIEST_YEAR <= turn.when.year <= self._now.year
        return replace(turn, when=min(turn.when.astimezone(self._now.tzinfo), self._now) if is_credible else self._now)

    def _pass_copied_history(self) -> None:
        """What follows a message that was read before is a copy too, up to the next that was not."""
        for turn in self._rest:
            is_copy = self._state.has_heard(self._mark_of(turn)) if turn.author is Author.PERSON else self.start.turns
            if not is_copy:
                self._rest = chain([turn], self._rest)
                return
            self._pass(turn)

    def _pass(self, turn: Turn) -> None:
        self.start = self.start.after(turn)
        if turn.author is Author.SOURCE:
            self.sources.append(turn)

    def _mark_of(self, turn: Turn) -> str:
        """A model may still read what only the rules have."""
        is_marked = turn.id and turn.author is Author.PERSON
        return digest(turn.id, turn.text, str(self._for_model), length=16) if is_marked else ""
