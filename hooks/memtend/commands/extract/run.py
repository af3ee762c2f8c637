"""Read transcripts from where the last run stopped, and capture what is durable in them."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from itertools import chain, islice
from pathlib import Path

from memtend.adapters.agents.disk import LocalDisk, find_transcripts
from memtend.adapters.models.client import ModelFailure
from memtend.adapters.store.workspace import Workspace
from memtend.adapters.transcripts.opening import Transcript, open_transcripts
from memtend.adapters.transcripts.reading_state import Bookmark, ReadingState, reading_state
from memtend.agents.transcripts.turns import Author, Turn
from memtend.capture.extraction.excerpts import WINDOW_BYTES, Position, excerpts, in_pieces, source_results
from memtend.capture.result import CaptureResult
from memtend.capture.skips import Reason, Skip
from memtend.commands.capture import Recorder, require_name
from memtend.commands.extract.excerpt_reader import ExcerptReader
from memtend.errors import MemtendError

_MOST_HALVINGS = 3

OnProgress = Callable[[Transcript, int], None]


@dataclass(frozen=True, slots=True)
class Reading:
    path: str
    format: str
    turns: int
    """How many were new."""
    typed: int
    """How many of those the person typed."""
    unreadable: int
    pending: bool
    """Some of it is left for the next run."""


@dataclass(slots=True)
class Extraction:
    outcome: CaptureResult = field(default_factory=CaptureResult)
    readings: list[Reading] = field(default_factory=list)


def extract(
    workspace: Workspace,
    paths: Sequence[Path] = (),
    *,
    agent: str = "",
    today: date | None = None,
    dry_run: bool = False,
    on_progress: OnProgress = lambda transcript, position: None,
) -> Extraction:
    """With no `paths`, this repository's transcripts are looked for. A named file that is none stops it at once."""
    require_name("agent", agent)
    extraction = Extraction()
    transcripts = _named(workspace, paths) if paths else _discovered(workspace, extraction)
    with reading_state(workspace, dry_run=dry_run) as state:
        distiller = ExcerptReader(Recorder(workspace, today, dry_run=dry_run), state, agent)
        for transcript in transcripts:
            key = f"{'model' if distiller.uses_model else 'rules'} {transcript.key}"
            if state.bookmark(key).stamp != transcript.stamp:
                transcript.store.on_progress = partial(on_progress, transcript)
                _read(transcript, key, state, distiller, extraction)
        extraction.outcome += distiller.finish()
    return extraction


def _named(workspace: Workspace, paths: Sequence[Path]) -> list[Transcript]:
    belongs = LocalDisk(workspace.git.root).is_ours
    return [transcript for path in paths for transcript in open_transcripts(path, belongs)]


def _discovered(workspace: Workspace, extraction: Extraction) -> Iterator[Transcript]:
    for path in find_transcripts(workspace.git.root):
        try:
            yield from _named(workspace, [path])
        except (MemtendError, OSError) as error:
            extraction.outcome += CaptureResult(warnings=(str(error),))


def _read(
    transcript: Transcript, key: str, state: ReadingState, distiller: ExcerptReader, extraction: Extraction
) -> None:
    bookmark = state.bookmark(key)
    unread = _Unread(transcript, bookmark.position, for_model=distiller.uses_model)
    session = distiller.session_of(transcript, unread.first)
    # A window that the model could not finish is halved, so that one bad stretch cannot block a transcript.
    window = WINDOW_BYTES >> min(bookmark.failures, _MOST_HALVINGS) if distiller.uses_model else None
    bookmark = Bookmark(unread.start, failures=bookmark.failures)
    try:
        for passage in excerpts(unread, unread.start, unread.sources, window):
            outcome = distiller.distil(passage, session)
            extraction.outcome += outcome
            if not distiller.uses_model and any(skip.reason is Reason.QUOTA_GUARD for skip in outcome.skipped):
                break  # read it again next time: what was saved is then a duplicate, and the rest gets in
            bookmark = Bookmark(passage.end)
            state.mark(key, bookmark)
        else:
            bookmark = replace(bookmark, stamp=transcript.stamp)
    except ModelFailure as failure:
        bookmark = replace(bookmark, failures=bookmark.failures + failure.is_about_size)
        skipped = (Skip(failure.reason, f"{transcript.name} waits: {failure.cause}"),) if failure.reason else ()
        extraction.outcome += CaptureResult(skipped=skipped, warnings=(str(failure),))
    state.mark(key, bookmark)
    counts = (unread.turns, unread.typed, transcript.store.unknown)
    extraction.readings.append(Reading(transcript.shown, transcript.title, *counts, pending=not bookmark.stamp))


class _Unread:
    """The turns after a position. If those before it have changed, as after a rewind, all of them."""

    def __init__(self, transcript: Transcript, position: Position, *, for_model: bool) -> None:
        self._transcript = transcript
        self._for_model = for_model
        self.first = ""
        self.turns = self.typed = 0
        self.sources: deque[Turn] = source_results()
        self.start = self._skip(position.turns)
        if self.start != position:
            self.start = self._skip(0)

    def __iter__(self) -> Iterator[Turn]:
        for turn in self._rest:
            self.turns += 1
            self.typed += turn.author is Author.PERSON
            yield turn

    def _skip(self, count: int) -> Position:
        turns = in_pieces(self._transcript.turns()) if self._for_model else self._transcript.turns()
        opening = list(islice(turns, 1))
        self.first = "".join(turn.text.partition("\n")[0] for turn in opening)
        self._rest = chain(opening, turns)
        self.sources.clear()
        position = Position()
        for turn in islice(self._rest, count):
            position = position.after(turn)
            if turn.author is Author.SOURCE:
                self.sources.append(turn)
        return position
