"""Passages as vectors, stored a byte a dimension and keyed by their text, and the search among them."""

import json
import math
import operator
import sqlite3
from array import array
from collections.abc import Collection, Sequence

from memtend.adapters.index.database import COLUMNS, DamagedIndexError, passage_of, set_setting, setting, writing
from memtend.adapters.index.embedders import SWITCH, Embedder
from memtend.adapters.index.local_model import ModelUnavailableError
from memtend.adapters.index.progress import Progress
from memtend.adapters.index.queries import Filter
from memtend.adapters.index.sketches import likely_closest
from memtend.recall.ranking import Similarities
from memtend.recall.terms import embedding_text

MOST_UNASKED = 5000  # passages; more would keep an agent's tool call waiting for minutes
COMPARED_IN_FULL = 5000  # vectors; beyond that, sketches choose which to compare
_SHORTLIST = 10  # times the passages wanted
_BATCH = 64
_SCALE = 127  # a signed byte a dimension moves a cosine by about 0.002
_IN_LIST = "IN (SELECT value FROM json_each(:list))"
_UNEMBEDDED = "SELECT DISTINCT meaning FROM passages WHERE meaning NOT IN (SELECT meaning FROM vectors)"


class Vectors:
    """Both methods raise ModelUnavailableError."""

    def __init__(self, connection: sqlite3.Connection, embedder: Embedder) -> None:
        self._connection = connection
        self._embedder = embedder

    def catch_up(self, progress: Progress, *, is_patient: bool) -> None:
        """Each batch is saved as it comes, so an interrupted first run is not wasted."""
        connection = self._connection
        if setting(connection, "model") != self._embedder.name:
            self._start_afresh()
        state = setting(connection, "state")
        if setting(connection, "embedded") == state:
            return
        if not is_patient and self._backlog(MOST_UNASKED + 1) > MOST_UNASKED:
            raise ModelUnavailableError(
                f"over {MOST_UNASKED:,} passages have no vector yet; run one search in a terminal, or with {SWITCH}=1"
            )
        texts = self._unembedded_texts()
        order = sorted(texts, key=lambda meaning: len(texts[meaning]))  # a batch is padded to its longest text
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            packed = [_packed(vector) for vector in self._embed([texts[meaning] for meaning in batch])]
            with writing(connection):
                connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", zip(batch, packed, strict=True))
            progress("Embedding passages", start + len(batch), len(order))
        if not self._backlog(1):
            set_setting(connection, "embedded", state)

    def similarities(self, query: str, among: Filter, also: Collection[int], limit: int) -> Similarities:
        """Of the closest passages, and of those in `also`."""
        (vector,) = self._embed([query])
        found = self._passages(f"id {_IN_LIST}", list(also), among)
        # Keys are digests, so the first are a fair sample. In most memories they are all that there is.
        cosines = self._cosines(vector, f"TRUE ORDER BY meaning LIMIT {COMPARED_IN_FULL}")
        if not cosines:
            return Similarities({}, 0.0)
        mean = sum(cosines.values()) / len(cosines)
        if len(cosines) == COMPARED_IN_FULL:
            likely = likely_closest(self._connection, _packed(vector), limit * _SHORTLIST)
            cosines |= self._cosines(vector, f"meaning {_IN_LIST}", [*likely, *(meaning for _, meaning in found)])
        closest = sorted(cosines, key=cosines.__getitem__, reverse=True)
        for start in range(0, len(closest), limit):  # more than once only when the filter turns many away
            found += self._passages(f"meaning {_IN_LIST}", closest[start : start + limit], among)
            if len(found) >= len(also) + limit:
                break
        by_id = {id_: cosines[meaning] for id_, meaning in found if meaning in cosines}
        return Similarities(by_id, mean)

    def _cosines(self, query: Sequence[float], condition: str, values: Sequence[int] = ()) -> dict[int, float]:
        sql = f"SELECT meaning, vector FROM vectors WHERE {condition}"
        stored = dict(self._connection.execute(sql, {"list": json.dumps(values)}).fetchall())
        return dict(zip(stored, _dot_products(stored.values(), _unit(query)), strict=True))

    def _backlog(self, most: int) -> int:
        """How many texts have no vector, counting no further than `most`."""
        count: int = self._connection.execute(f"SELECT count(*) FROM ({_UNEMBEDDED} LIMIT ?)", (most,)).fetchone()[0]
        return count

    def _passages(self, condition: str, values: list[int], among: Filter) -> list[tuple[int, int]]:
        sql = f"SELECT id, meaning FROM passages WHERE {condition} AND {among.sql}"
        return self._connection.execute(sql, {"list": json.dumps(values), **among.values}).fetchall()

    def _unembedded_texts(self) -> dict[int, str]:
        rows = self._connection.execute(f"SELECT meaning, {COLUMNS} FROM passages WHERE meaning IN ({_UNEMBEDDED})")
        may_send = self._embedder.visibility()
        passages = ((row[0], passage_of(row[1:])) for row in rows)
        return {meaning: embedding_text(passage) for meaning, passage in passages if may_send(passage)}

    def _embed(self, texts: list[str]) -> list[list[float]]:
        vectors = self._embedder.embed(texts)
        stored = self._connection.execute("SELECT length(vector) FROM vectors LIMIT 1").fetchone() or ()
        if len({*stored, *map(len, vectors)}) > 1:
            self._start_afresh()
            raise ModelUnavailableError("the model's vectors have changed in size; the next search makes them anew")
        return vectors

    def _start_afresh(self) -> None:
        with writing(self._connection):
            self._connection.execute("DELETE FROM vectors")
            set_setting(self._connection, "model", self._embedder.name)
            set_setting(self._connection, "embedded", "nothing")


def _unit(vector: Sequence[float]) -> list[float]:
    length = math.hypot(*vector)
    if not vector or not math.isfinite(length):
        raise ModelUnavailableError("the model gave a vector that is empty or not finite")
    return [value / (length or 1.0) for value in vector]


def _packed(vector: Sequence[float]) -> bytes:
    return array("b", [round(value * _SCALE) for value in _unit(vector)]).tobytes()


def _dot_products(vectors: Collection[bytes], query: list[float]) -> list[float]:
    packed = b"".join(vectors)
    if len(packed) != len(vectors) * len(query):
        raise DamagedIndexError("a vector has the wrong size")
    try:
        import numpy as np
    except ImportError:  # an endpoint needs no extra
        return [sum(map(operator.mul, array("b", vector), query)) / _SCALE for vector in vectors]
    matrix = np.frombuffer(packed, dtype=np.int8).reshape(len(vectors), len(query))
    cosines: list[float] = np.einsum("ij,j->i", matrix, np.array(query, dtype=np.float32) / _SCALE).tolist()
    return cosines
