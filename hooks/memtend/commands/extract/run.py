"""Read transcripts from where the last run stopped, and capture what is durable in them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from pathlib import Path

from memtend.adapters.agents.boundary import SWITCH, is_capture_off, off_the_record
from memtend.adapters.agents.disk import LocalDisk, find_transcripts
from memtend.adapters.models.client import ModelFailure
from memtend.adapters.store.instruction_files import read_command_files
from memtend.adapters.store.workspace import Workspace
from memtend.adapters.transcripts.opening import Transcript, open_transcripts
from memtend.adapters.transcripts.reading_state import Bookmark, ReadingState, reading_state
from memtend.capture.extraction.excerpts import WINDOW_BYTES, excerpts
from memtend.capture.extraction.own_words import CommandFiles
from memtend.capture.result import CaptureResult
from memtend.capture.skips import Reason, Skip
from memtend.commands.capture import Recorder, require_name
from memtend.commands.extract.excerpt_reader import ExcerptReader
from memtend.commands.extract.unread import Unread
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
    if is_capture_off():
        return Extraction(CaptureResult(warnings=(f"nothing was read, since {SWITCH} is off",)))
    disk, unheard = LocalDisk.of_project(workspace.git), off_the_record(workspace.git)
    transcripts = _named(disk, paths) if paths else _discovered(disk, extraction)
    with reading_state(workspace, dry_run=dry_run) as state:
        distiller = ExcerptReader(Recorder(workspace, today, dry_run=dry_run), state, agent)
        commands = CommandFiles(read_command_files(workspace))
        for transcript in transcripts:
            key = f"{'model' if distiller.uses_model else 'rules'} {transcript.key}"
            if transcript.store.path.resolve() not in unheard and state.bookmark(key).stamp != transcript.stamp:
                transcript.store.on_progress = partial(on_progress, transcript)
                _read(transcript, key, state, commands, distiller, extraction)
        extraction.outcome += distiller.finish()
    return extraction


def _named(disk: LocalDisk, paths: Sequence[Path]) -> list[Transcript]:
    return [transcript for path in paths for transcript in open_transcripts(path, disk.is_ours)]


def _discovered(disk: LocalDisk, extraction: Extraction) -> Iterator[Transcript]:
    for path in find_transcripts(disk):
        try:
            yield from _named(disk, [path])
        except (MemtendError, OSError) as error:
            extraction.outcome += CaptureResult(warnings=(str(error),))


def _read(
    transcript: Transcript,
    key: str,
    state: ReadingState,
    commands: CommandFiles,
    distiller: ExcerptReader,
    extraction: Extraction,
) -> None:
    bookmark = state.bookmark(key)
    unread = Unread(transcript, state, commands, distiller.now, for_model=distiller.uses_model)
    unread.go_to(bookmark.position)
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
            unread.note_heard(passage.end)
        else:
            bookmark = replace(bookmark, stamp=transcript.stamp)
    except ModelFailure as failure:
        bookmark = replace(bookmark, failures=bookmark.failures + failure.is_about_size)
        skipped = (Skip(failure.reason, f"{transcript.name} waits: {failure.cause}"),) if failure.reason else ()
        extraction.outcome += CaptureResult(skipped=skipped, warnings=(str(failure),))
    state.mark(key, bookmark)
    counts = (unread.turns, unread.typed, transcript.store.unknown)
    extraction.readings.append(Reading(transcript.shown, transcript.title, *counts, pending=not bookmark.stamp))
