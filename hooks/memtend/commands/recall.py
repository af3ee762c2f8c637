"""Search memory and agents' own files, and check each hit against the Markdown that it cites."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial

from memtend.adapters.index import queries
from memtend.adapters.index.agents_files import refresh_agents_files
from memtend.adapters.index.database import DamagedIndexError, with_index
from memtend.adapters.index.embedders import Embedder, choose_embedder, is_insisted_on
from memtend.adapters.index.local_model import ModelUnavailableError
from memtend.adapters.index.progress import Progress, no_progress
from memtend.adapters.index.refresh import refresh
from memtend.adapters.index.vectors import Vectors
from memtend.adapters.store.files import WorkTreeFiles
from memtend.adapters.store.workspace import Workspace
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.snapshot import Snapshot
from memtend.recall.ranking import Hit, focused, ranked, relevance, without_copies
from memtend.recall.terms import query_terms
from memtend.text.lines import one_line

DEFAULT_HITS = 10
_CANDIDATES = 200  # from each of the two searches, beyond the hits asked for
_MOST_HITS = 100_000
_SHORTEST_LITERAL_WORD = 4


@dataclass(frozen=True, slots=True)
class Recalled:
    hits: tuple[Hit, ...]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Search:
    workspace: Workspace
    query: str
    limit: int
    today: date
    as_of: date | None
    path: str
    embedder: Embedder | None
    is_patient: bool
    progress: Progress
    warn: Callable[[str], None]


def recall(
    workspace: Workspace,
    query: str,
    *,
    limit: int = DEFAULT_HITS,
    as_of: date | None = None,
    path: str = "",
    today: date | None = None,
    is_watched: bool = False,
    progress: Progress = no_progress,
) -> Recalled:
    """`is_watched`: a person sees the progress, so a long first embedding may go ahead."""
    query = one_line(query)
    if not query:
        return Recalled(())
    notes: list[str] = []
    day = workspace.today(today)
    embedder = choose_embedder(workspace, day, notes.append)
    is_patient = is_watched or is_insisted_on()
    file = path and workspace.located(path)
    search = _Search(
        workspace, query, min(limit, _MOST_HITS), day, as_of, file, embedder, is_patient, progress, notes.append
    )
    try:
        hits = with_index(workspace, partial(_run, search))
    except DamagedIndexError:
        raise MemtendError("memory kept changing during the search", "Run it again.") from None
    return Recalled(hits, tuple(dict.fromkeys(notes)))


def hits_as_json(workspace: Workspace, recalled: Recalled) -> dict[str, object]:
    hits = [
        {
            "text": hit.passage.text,
            "path": workspace.shown(hit.passage.path),
            "line": hit.passage.line,
            "origin": hit.passage.origin or None,
            "date": hit.passage.date and hit.passage.date.isoformat(),
            "score": round(hit.score, 4),
            "source_derived": hit.passage.source_derived,
            "pending": hit.passage.is_pending,
            "applies_to": hit.passage.applies_to or None,
        }
        for hit in recalled.hits
    ]
    return {"hits": hits}


def _run(search: _Search, connection: sqlite3.Connection) -> tuple[Hit, ...]:
    withheld = refresh(connection, search.workspace, search.today, search.progress)
    refresh_agents_files(connection, search.workspace)
    terms = query_terms(search.query)
    scores = _scores(search, connection, terms)
    found = [Hit(passage, scores[id_]) for id_, passage in queries.passages_by_id(connection, scores).items()]
    found = [hit for hit in found if hit.passage.path not in withheld.paths]  # no line on disk says it
    half_lives = search.workspace.config.write_back.half_life_days
    hits = ranked(without_copies(found), half_lives, search.as_of or search.today)[: search.limit]
    _read_back(search.workspace, hits)
    return tuple(Hit(focused(hit.passage, terms), hit.score) for hit in hits)


def _scores(search: _Search, connection: sqlite3.Connection, terms: list[str]) -> dict[int, float]:
    among = queries.true_on(search.today, search.as_of)
    if search.path:
        among = queries.for_path(connection, among, search.path)
    wanted = search.limit + _CANDIDATES
    words = queries.word_scores(connection, terms, among, wanted)
    if not words and (not terms or len(search.query) >= _SHORTEST_LITERAL_WORD):
        words = queries.literal_scores(connection, search.query, among, wanted)
    meaning = None
    if search.embedder and terms:
        try:
            vectors = Vectors(connection, search.embedder)
            vectors.catch_up(search.progress, is_patient=search.is_patient)
            meaning = vectors.similarities(search.query, among, words, wanted)
        except ModelUnavailableError as error:
            search.warn(f"Searched by words alone: {error}.")
    return relevance(words, meaning)


def _read_back(workspace: Workspace, hits: list[Hit]) -> None:
    instance, on_disk = workspace.snapshot(), Snapshot(WorkTreeFiles(workspace.git.root, ""))
    for hit in hits:
        path = hit.passage.path
        document = on_disk.document(workspace.shown(path)) if layout.is_in_repository(path) else instance.document(path)
        if document is None or not hit.passage.is_at(document.lines):
            raise DamagedIndexError(f"{hit.passage.path} does not say what the index holds")
