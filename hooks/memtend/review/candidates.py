"""Candidates for user memory, shown and decided like proposals. They have no file in queue/, which is committed."""

from dataclasses import replace
from datetime import date

from memtend.consolidation.comments import as_notes, comment_on
from memtend.consolidation.proposing import safe_diff
from memtend.consolidation.targets import FACTS
from memtend.memory import archive, layout
from memtend.memory.edit import Edit, StaleEdit
from memtend.memory.facts.fact import Fact, fact_line
from memtend.memory.proposals import Proposal
from memtend.memory.restamp import replace_fact_edit, superseded_lines
from memtend.memory.snapshot import Snapshot
from memtend.safety.provenance import Provenance
from memtend.text.lines import digest

_PREFIX = "user-"


def candidate_proposals(snapshot: Snapshot, today: date) -> list[Proposal]:
    proposals = []
    provenance = Provenance(snapshot)
    for name, fact in _candidates(snapshot).items():
        try:
            diff = safe_diff(snapshot, _confirming(snapshot, fact, today))
        except StaleEdit:
            continue  # a file that is not UTF-8, which `check` reports
        proposals.append(
            Proposal(
                id=name,
                status="pending",
                op="add",
                date=fact.date or today,
                title="Confirm a fact about you",
                diff=diff,
                reasons=("Only you can confirm user memory.",),
                evidence=(fact.source,) if fact.source else (),
                notes=as_notes(comment_on(fact)),
                source_derived=provenance.is_source_derived(fact),
            )
        )
    return proposals


def is_candidate(proposal: Proposal) -> bool:
    return proposal.id.startswith(_PREFIX)


def discard_edits(snapshot: Snapshot, proposal: Proposal, today: date) -> tuple[Edit, ...]:
    return archive.archive_fact_edits(_candidates(snapshot)[proposal.id], snapshot.layout, today, archive.REJECTED)


def _candidates(snapshot: Snapshot) -> dict[str, Fact]:
    document = snapshot.document(snapshot.layout.path("user", layout.USER_CANDIDATES))
    facts = document.live_facts if document else []
    return {f"{_PREFIX}{digest(fact.statement, length=8)}": fact for fact in facts}


def _confirming(snapshot: Snapshot, fact: Fact, today: date) -> list[Edit]:
    path = snapshot.layout.path("user", layout.USER_CONFIRMED)
    document = snapshot.document(path)
    confirmed = replace(fact, origin="confirmed", date=fact.date or today, stated_confidence=None)
    outdated = [old for old in document.live_facts if old.key and old.key == fact.key] if document else []
    return [
        Edit(path, FACTS, add=(fact_line(confirmed),), preamble=("# Confirmed user memory",)),
        *(replace_fact_edit(old, *superseded_lines(old, fact.date or today)) for old in outdated),
        replace_fact_edit(fact),
    ]
