"""Brings the index up to date with the files, one changed file at a time."""

import sqlite3
from collections.abc import Mapping, Sequence
from datetime import date

from memtend.adapters.index.database import COLUMNS, FIELDS, KEY_DIGITS, row_of, set_setting, writing
from memtend.adapters.index.progress import Progress
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.edit import fingerprint
from memtend.memory.snapshot import Snapshot
from memtend.memory.sourcing import sources_in_header
from memtend.recall.doubts import Doubts, doubts_in, with_doubt
from memtend.recall.kinds import is_searched
from memtend.recall.passages import Passage, PassageKind
from memtend.recall.splitting import passages_of
from memtend.recall.terms import context_terms, embedding_text
from memtend.safety.citations import may_cite
from memtend.safety.provenance import Provenance
from memtend.text.lines import digest
from memtend.text.words import text_terms

_BATCH = 1000
_DROP_UNUSED_VECTOR = (
    "DELETE FROM vectors WHERE meaning = :it AND NOT EXISTS (SELECT 1 FROM passages WHERE meaning = :it)"
)
_INSERT = f"INSERT INTO passages (meaning, {COLUMNS}) VALUES (?{', ?' * len(FIELDS)})"


def update(
    connection: sqlite3.Connection, snapshot: Snapshot, stamps: Mapping[str, str], today: date, progress: Progress
) -> None:
    pending = _pending(snapshot, stamps, today)
    wanted = {path: stamp for path, stamp in stamps.items() if _can_be_stored(path)}
    wanted |= {path: digest(repr(passages)) for path, passages in pending.items()}
    doubts = doubts_in(snapshot)
    wanted |= {path: digest(wanted[path], repr(doubts[path])) for path in doubts.keys() & wanted.keys()}
    indexed = dict(connection.execute("SELECT path, stamp FROM files WHERE path NOT GLOB '/*'").fetchall())
    changed = sorted(path for path in {*wanted, *indexed} if wanted.get(path) != indexed.get(path))
    provenance = Provenance(snapshot)
    changed = sorted({*changed, *_expire_verdicts(connection, provenance, changed)})
    old_meanings = set()
    # Saved in batches: a first index that an agent's hook timeout cuts short goes on from there.
    for start in range(0, len(changed), _BATCH):
        with writing(connection):
            set_setting(connection, "state", "")
            for done, path in enumerate(changed[start : start + _BATCH], start + 1):
                old_meanings |= _forget(connection, path)
                if path in pending:
                    _store(connection, [with_doubt(each, doubts.get(path, {})) for each in pending[path]])
                elif path in wanted:
                    _index_file(connection, snapshot, provenance, path, doubts.get(path, {}))
                if path in wanted:
                    connection.execute("INSERT INTO files VALUES (?, ?)", (path, wanted[path]))
                progress("Indexing files", done, len(changed))
    with writing(connection):
        connection.executemany(_DROP_UNUSED_VECTOR, ({"it": meaning} for meaning in old_meanings))


def update_agents_files(connection: sqlite3.Connection, files: Mapping[str, bytes]) -> None:
    """They are few, and have been read already, so their content is their stamp."""
    wanted = {path: fingerprint(raw) for path, raw in files.items() if _can_be_stored(path)}
    with writing(connection):
        indexed = dict(connection.execute("SELECT path, stamp FROM files WHERE path GLOB '/*'").fetchall())
        old_meanings = set()
        for path in sorted(path for path in {*wanted, *indexed} if wanted.get(path) != indexed.get(path)):
            old_meanings |= _forget(connection, path)
            if path in wanted:
                _store(connection, passages_of(Document(path, files[path])))
                connection.execute("INSERT INTO files VALUES (?, ?)", (path, wanted[path]))
        connection.executemany(_DROP_UNUSED_VECTOR, ({"it": meaning} for meaning in old_meanings))


def _pending(snapshot: Snapshot, stamps: Mapping[str, str], today: date) -> dict[str, list[Passage]]:
    if not any(path == layout.CORRECTIONS or path.startswith(f"{layout.RUNS}/") for path in stamps):
        return {}
    from memtend.recall.pending import pending_passages

    return pending_passages(snapshot, today)


def _can_be_stored(path: str) -> bool:
    """A file name that is not valid Unicode could be neither stored nor cited."""
    return path.isascii() or not any("\ud800" <= character <= "\udfff" for character in path)


def _forget(connection: sqlite3.Connection, path: str) -> set[int]:
    """Returns the keys of the file's vectors, which are kept for any text that comes back unchanged."""
    rows = connection.execute("SELECT id, meaning FROM passages WHERE home = ?", (path,)).fetchall()
    connection.executemany("DELETE FROM words WHERE rowid = ?", ((id_,) for id_, _ in rows))
    connection.execute("DELETE FROM passages WHERE home = ?", (path,))
    connection.execute("DELETE FROM citations WHERE home = ?", (path,))
    connection.execute("DELETE FROM files WHERE path = ?", (path,))
    return {meaning for _, meaning in rows}


def _expire_verdicts(connection: sqlite3.Connection, provenance: Provenance, changed: Sequence[str]) -> set[str]:
    """The unchanged files whose lines may be judged otherwise now: what they cite has changed, or an approval has."""
    cited = connection.execute("SELECT home, source, reach FROM citations").fetchall()
    homes = {home for home, source, reach in cited if provenance.citations.reach(source) != reach}
    if any(path.startswith(f"{layout.PROPOSALS}/") for path in changed):
        sql = "SELECT DISTINCT home FROM passages WHERE source_derived AND kind != ? AND home NOT GLOB '/*'"
        homes.update(home for (home,) in connection.execute(sql, (PassageKind.RECORD.value,)))
    with writing(connection):  # so that an update that is cut short does not forget them
        connection.executemany("UPDATE files SET stamp = '' WHERE path = ?", ((home,) for home in homes))
    return homes


def _index_file(
    connection: sqlite3.Connection, snapshot: Snapshot, provenance: Provenance, path: str, doubts: Doubts
) -> None:
    try:
        raw = snapshot.read(path) if is_searched(path) else None
    except PermissionError:
        raw = None  # one locked file must not hide the rest; a chmod changes its stamp
    if raw is None:
        return
    document = Document(path, raw)
    _store(connection, [with_doubt(passage, doubts) for passage in passages_of(document, provenance)])
    if layout.scope_of(path) != "sources":
        sources = filter(may_cite, {*sources_in_header(document), *(fact.source for fact in document.facts)})
        rows = ((path, source, int(provenance.citations.reach(source))) for source in sources)
        connection.executemany("INSERT INTO citations VALUES (?, ?, ?)", rows)


def _store(connection: sqlite3.Connection, passages: Sequence[Passage]) -> None:
    for passage in passages:
        meaning = int(digest(embedding_text(passage), length=KEY_DIGITS), 16)
        id_ = connection.execute(_INSERT, [meaning, *row_of(passage)]).lastrowid
        terms = text_terms(passage.text)
        context = [term for term in context_terms(passage) if term not in terms]
        connection.execute(
            "INSERT INTO words (rowid, text, context) VALUES (?, ?, ?)", (id_, " ".join(terms), " ".join(context))
        )
