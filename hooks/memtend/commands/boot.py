"""What an agent should know at the start of a session, within a budget of tokens."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date

from memtend.adapters.index import queries
from memtend.adapters.index.agents_files import refresh_agents_files
from memtend.adapters.index.database import with_index
from memtend.adapters.index.progress import Progress, no_progress
from memtend.adapters.index.refresh import Withheld, refresh
from memtend.adapters.store.workspace import Workspace
from memtend.memory import layout
from memtend.memory.config.settings import Config
from memtend.recall.kinds import owners_for
from memtend.recall.packing import Boot, best_first, pack, share_of, still_needed
from memtend.recall.passages import Passage, PassageKind
from memtend.recall.ranking import Hit, relevance
from memtend.recall.terms import query_terms
from memtend.text.lines import one_line

_LEAST_TOKENS_A_FACT = 4
_MOST_CANDIDATES = 1_000_000
_QUERY_MATCHES = 50


def boot(
    workspace: Workspace,
    *,
    agent: str = "",
    skill: str = "",
    query: str = "",
    path: str = "",
    tokens: int | None = None,
    today: date | None = None,
    progress: Progress = no_progress,
    is_known: Callable[[Passage], bool] = lambda _: False,
) -> Boot:
    """`is_known`: whether the session has a passage already, so that its room can go to another."""
    day = workspace.today(today)
    file = path and workspace.located(path)
    owners = owners_for(agent, skill)

    def gather(connection: sqlite3.Connection) -> Boot:
        withheld = refresh(connection, workspace, day, progress)
        config = _approved_config(workspace, withheld)
        budget = tokens or config.budgets.boot_tokens
        if query:  # none of them is loaded, but they count in how rare a word is, whether or not `recall` has run
            refresh_agents_files(connection, workspace)
        most = min(budget // _LEAST_TOKENS_A_FACT, _MOST_CANDIDATES)
        candidates, totals = _candidates(connection, owners, query, file, most)
        other_skills = [name for name in queries.skills_with_rules(connection) if name != owners[PassageKind.SKILL]]
        passages = best_first(candidates, config.write_back.half_life_days, day)
        needed = still_needed(passages, is_known)
        totals -= Counter(share_of(p.kind) for p in passages) - Counter(share_of(p.kind) for p in needed)
        booted = pack(needed, totals, budget, workspace.prefix, other_skills)
        return replace(booted, warnings=tuple(withheld.warnings))

    return with_index(workspace, gather)


def _approved_config(workspace: Workspace, withheld: Withheld) -> Config:
    if layout.CONFIG not in withheld.paths:
        return workspace.config
    from memtend.adapters.store.approved import approved_view

    return approved_view(workspace).snapshot.config


def _candidates(
    connection: sqlite3.Connection, owners: Mapping[PassageKind, str], query: str, path: str, most: int
) -> tuple[list[Hit], Counter[PassageKind]]:
    """The passages that could be chosen, each with its match to the query; and how many there are of each share."""
    among = queries.for_path(connection, queries.loadable({**owners, PassageKind.NOTE: ""}), path)
    matches = relevance(queries.word_scores(connection, query_terms(one_line(query)), among, _QUERY_MATCHES), None)
    ids, totals = set(matches), Counter[PassageKind]()
    for kind, owner in owners.items():
        newest, total = queries.boot_candidates(connection, kind, owner, most, path)
        ids.update(newest)
        totals[share_of(kind)] += total
    found = queries.passages_by_id(connection, ids)
    # What was said of this very path counts as a full match.
    hits = [Hit(passage, matches.get(id_, 0.0) + bool(passage.applies_to)) for id_, passage in found.items()]
    totals.update(share_of(PassageKind.NOTE) for hit in hits if hit.passage.kind is PassageKind.NOTE)
    return hits, totals
