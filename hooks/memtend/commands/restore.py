"""`restore`: captures an archived or superseded fact again, on the person's word."""

from datetime import date

from memtend.adapters.store.workspace import Workspace
from memtend.capture.result import CaptureResult
from memtend.commands.capture import Recorder
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.captures.items import CapturedFact
from memtend.memory.facts.fact import Fact
from memtend.memory.snapshot import Snapshot
from memtend.recall.history import facts_named
from memtend.safety.provenance import Provenance
from memtend.text.words import normalized_tokens

_MOST_LISTED = 5


def restore(workspace: Workspace, query: str, today: date | None = None, *, dry_run: bool = False) -> CaptureResult:
    recorder = Recorder(workspace, today, dry_run=dry_run)
    snapshot = recorder.snapshot
    fact = _past_fact(snapshot, query)
    home = snapshot.layout.home_of(fact.path) if layout.is_archived(fact.path) else fact.path
    scope = layout.scope_of(home)
    is_entity = scope == "semantic"
    item = CapturedFact(
        claim=fact.text,
        key=fact.key,
        entity=layout.within_scope(home).removesuffix(".md") if is_entity else "",
        scope="user" if scope == "user" else "project",
        section=fact.section,
        # An entity that has been merged away is found through its alias instead.
        restores="" if is_entity and home not in snapshot and snapshot.links.resolve(home) else home,
        origin="confirmed",
        source=fact.source or "restore",
        source_derived=Provenance(snapshot).is_source_derived(fact),
    )
    return recorder.capture([item], trigger="restore")


def _past_fact(snapshot: Snapshot, query: str) -> Fact:
    """Under one key, the value that was retired last. Otherwise the query must fit one text alone."""
    matches = facts_named(snapshot, query)
    exact, partial = (
        [f for f in facts if not f.is_live or layout.is_archived(f.path)] for facts in (matches.exact, matches.partial)
    )
    past = exact or partial
    if not past:
        if matches.exact:
            raise MemtendError(f"{query!r} is live, and has no past value", "`memtend why` shows it.")
        raise MemtendError(f"no archived or superseded fact has the key or text {query!r}", "Try other words from it.")
    if not exact and len({normalized_tokens(fact.text) for fact in past}) > 1:
        listed = "; ".join(dict.fromkeys(f'"{fact.text}"' for fact in past[:_MOST_LISTED]))
        raise MemtendError(f"{query!r} fits several past facts: {listed}", "Give the whole text of one.")
    return max(past, key=lambda fact: (fact.valid_until or fact.archived or date.min, fact.line))
