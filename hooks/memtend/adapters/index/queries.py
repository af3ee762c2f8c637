"""The questions that `recall` and `boot` put to the index."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from memtend.adapters.index.database import COLUMNS, passage_of
from memtend.memory.facts.trust import ORIGINS
from memtend.recall.passages import Passage, PassageKind
from memtend.recall.ranking import common_term_credit
from memtend.text.path_globs import covers

_CONTEXT_WEIGHT = 0.7  # of a word in the title or heading, against one in the text
_MATCHES = f"""
    SELECT rowid AS found, -bm25(words, 1.0, {_CONTEXT_WEIGHT}) AS score FROM words(:match)
    ORDER BY score DESC, found DESC LIMIT :shortlist
"""
_SHORTLIST = 10  # times the passages wanted
_AMONG = "IN (SELECT value FROM json_each(:ids))"


@dataclass(frozen=True, slots=True)
class Filter:
    """A condition on the passages table."""

    sql: str
    values: Mapping[str, object]


def true_on(today: date, as_of: date | None) -> Filter:
    if as_of is None:
        return Filter("(NOT is_retired OR (until > :day AND home NOT LIKE '%archive/%'))", {"day": str(today)})
    sql = f"(date IS NULL OR date <= :day) AND coalesce(until > :day, NOT is_retired) AND kind != '{PassageKind.FIELD}'"
    return Filter(sql, {"day": str(as_of)})


def loadable(owners: Mapping[PassageKind, str]) -> Filter:
    """What `boot` may print. `owners` names the kinds, each with the agent or skill that it must be for."""
    kinds = " OR ".join(f"(kind = '{kind}' AND owner = :{kind.name})" for kind in owners)
    values = {kind.name: owner for kind, owner in owners.items()}
    return Filter(f"is_retired = 0 AND ({kinds}) AND may_steer", values)


def for_path(connection: sqlite3.Connection, among: Filter, path: str) -> Filter:
    """Without what is for other paths. With no path, that is all that is for some paths only."""
    scopes = connection.execute("SELECT DISTINCT applies_to FROM passages WHERE applies_to != ''") if path else ()
    fitting = ["", *(globs for (globs,) in scopes if covers(globs, path))]
    sql = f"{among.sql} AND applies_to IN (SELECT value FROM json_each(:scopes))"
    return Filter(sql, {**among.values, "scopes": json.dumps(fitting)})


def word_scores(connection: sqlite3.Connection, terms: Sequence[str], among: Filter, limit: int) -> dict[int, float]:
    """BM25 of the best passages, by id. Each term is quoted, so no query is a syntax error."""
    if not terms:
        return {}
    quoted = [f'"{term}"' for term in terms]
    values = {"match": " OR ".join(quoted), "limit": limit, **among.values}
    sql = f"""
        SELECT id, score FROM ({_MATCHES}) CROSS JOIN passages ON id = found
        WHERE {among.sql} ORDER BY score DESC, touched DESC LIMIT :limit
    """
    # Most of the time goes into the join, so the best matches are tried first, and all only if too few of them pass.
    scores = dict(connection.execute(sql, values | {"shortlist": limit * _SHORTLIST}).fetchall())
    if len(scores) < limit:
        scores = dict(connection.execute(sql, values | {"shortlist": -1}).fetchall())
    _credit_common_terms(connection, quoted, scores)
    return scores


def _credit_common_terms(connection: sqlite3.Connection, quoted: Sequence[str], scores: dict[int, float]) -> None:
    total = passage_count(connection)
    for term in quoted:
        matches, having = occurrences(connection, term, scores)
        for id_ in having:
            scores[id_] += common_term_credit(min(matches, total), total)


def passage_count(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT count(*) FROM passages").fetchone()[0])


def occurrences(connection: sqlite3.Connection, quoted_term: str, ids: Iterable[int]) -> tuple[int, list[int]]:
    """How many passages have the term, and which of these do."""
    (matches,) = connection.execute("SELECT count(*) FROM words(?)", (quoted_term,)).fetchone()
    values = {"term": quoted_term, "ids": json.dumps(list(ids))}
    having = connection.execute(f"SELECT rowid FROM words(:term) WHERE +rowid {_AMONG}", values) if matches else ()
    return matches, [id_ for (id_,) in having]


def literal_scores(connection: sqlite3.Connection, text: str, among: Filter, limit: int) -> dict[int, float]:
    """For a query that no word matches, such as `->` or half of an identifier."""
    sql = f"SELECT id, 1.0 FROM passages WHERE instr(lower(text), lower(:text)) AND {among.sql} LIMIT :limit"
    return dict(connection.execute(sql, {"text": text, "limit": limit, **among.values}).fetchall())


def passages_by_id(connection: sqlite3.Connection, ids: Iterable[int]) -> dict[int, Passage]:
    rows = connection.execute(f"SELECT id, {COLUMNS} FROM passages WHERE id {_AMONG}", {"ids": json.dumps(list(ids))})
    return {row[0]: passage_of(row[1:]) for row in rows}


def skills_with_rules(connection: sqlite3.Connection) -> list[str]:
    """The one with the newest rule first."""
    sql = "SELECT owner FROM passages WHERE is_retired = 0 AND kind = ? GROUP BY owner"
    rows = connection.execute(f"{sql} ORDER BY max(touched) DESC, owner", (PassageKind.SKILL.value,))
    return [owner for (owner,) in rows if owner and _has_any(connection, loadable({PassageKind.SKILL: owner}))]


def _has_any(connection: sqlite3.Connection, among: Filter) -> bool:
    return bool(connection.execute(f"SELECT 1 FROM passages WHERE {among.sql} LIMIT 1", among.values).fetchone())


def boot_candidates(
    connection: sqlite3.Connection, kind: PassageKind, owner: str, limit: int, path: str
) -> tuple[list[int], int]:
    """The newest of each origin, since nothing older can outrank them all; and how many there are in all."""
    among = for_path(connection, loadable({kind: owner}), path)
    scoped = f"SELECT id FROM passages WHERE {among.sql} AND applies_to != '' LIMIT {limit if path else 0}"
    ids = [id_ for (id_,) in connection.execute(scoped, among.values)]
    for origin in ("", *ORIGINS):
        order = "ASC" if kind is PassageKind.CORE or origin == "imported" else "DESC"
        sql = f"SELECT id FROM passages WHERE {among.sql} AND origin = :origin ORDER BY touched DESC, position {order}"
        ids += (id_ for (id_,) in connection.execute(f"{sql} LIMIT {limit}", {"origin": origin, **among.values}))
    (total,) = connection.execute(f"SELECT count(*) FROM passages WHERE {among.sql}", among.values).fetchone()
    return ids, total
