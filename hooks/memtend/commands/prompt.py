"""The facts that bear on one prompt. By words alone, so no model is loaded or fetched."""

import sqlite3

from memtend.adapters.agents.hooks import HookInput
from memtend.adapters.agents.sessions import GivenRecord
from memtend.adapters.index import queries
from memtend.adapters.index.database import with_index
from memtend.adapters.index.progress import no_progress
from memtend.adapters.index.refresh import refresh
from memtend.adapters.store.workspace import Workspace
from memtend.agents.transcripts.injected import without_injected
from memtend.commands.boot import boot
from memtend.commands.publish.given import in_block_for
from memtend.recall.kinds import owners_for
from memtend.recall.passages import Passage
from memtend.recall.prompting import Match, choose, is_good, mark_of, rarity, text_of
from memtend.recall.terms import query_terms
from memtend.text.english import COMMON_WORDS
from memtend.text.lines import one_line

_CANDIDATES = 50
_LONGEST_PROMPT = 4000  # characters; what follows is a paste


def context_for(workspace: Workspace, agent: str, given: HookInput) -> str:
    """Empty unless some fact matches well and the session does not have it yet."""
    matching = _matching_facts(workspace, agent, without_injected(given.prompt))
    if not matching:
        return ""
    record = GivenRecord(workspace.git.git_dir, workspace.prefix, given.session)
    in_block = in_block_for(workspace, agent, given.folder)
    had = record.read() if given.session else None
    if had is None:  # no start hook told us, so assume what it would give now
        had = set(map(mark_of, boot(workspace, agent=agent, is_known=in_block).given))
    chosen = choose((passage for passage in matching if not in_block(passage)), had)
    if given.session:
        record.write([*had, *map(mark_of, chosen)])
    return text_of(chosen, workspace.prefix) if chosen else ""


def _matching_facts(workspace: Workspace, agent: str, prompt: str) -> list[Passage]:
    """Best first, and only what `boot` could have given."""
    terms = [term for term in query_terms(one_line(prompt[:_LONGEST_PROMPT])) if term not in COMMON_WORDS]
    if len(terms) < 2:
        return []

    def search(connection: sqlite3.Connection) -> list[Passage]:
        refresh(connection, workspace, workspace.today(None), no_progress)
        among = queries.for_path(connection, queries.loadable(owners_for(agent, "")), "")
        scores = queries.word_scores(connection, terms, among, _CANDIDATES)
        passages = queries.passages_by_id(connection, scores)
        rarities: dict[int, list[float]] = {id_: [] for id_ in scores}
        total = queries.passage_count(connection)
        for term in terms:
            matches, having = queries.occurrences(connection, f'"{term}"', scores)
            for id_ in having:
                rarities[id_].append(rarity(matches, total))
        best_first = sorted(scores, key=lambda id_: -scores[id_])
        found = (Match(passages[id_], len(query_terms(passages[id_].text)), rarities[id_]) for id_ in best_first)
        return [match.passage for match in found if is_good(match, len(terms))]

    return with_index(workspace, search)
