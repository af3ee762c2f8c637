"""The reviewing model's comment on a candidate for user memory, kept beside it until the person decides."""

import re
from collections.abc import Mapping

from memtend.memory import layout
from memtend.memory.edit import Edit
from memtend.memory.facts.fact import Fact
from memtend.memory.restamp import replace_fact_edit
from memtend.memory.snapshot import Snapshot
from memtend.text.quoting import code

_MARK = "<!-- reviewing model:"


def comment_edits(snapshot: Snapshot, comments: Mapping[str, str]) -> list[Edit]:
    document = snapshot.document(snapshot.layout.path("user", layout.USER_CANDIDATES)) if comments else None
    edits = []
    for fact in document.live_facts if document and not document.obstacle else ():
        if (comment := comments.get(fact.text)) and not comment_on(fact):
            inert = re.sub(r"-{2,}", "-", comment)
            edits.append(replace_fact_edit(fact, *fact.lines[:-1], f"{fact.lines[-1]} {_MARK} {inert} -->"))
    return edits


def comment_on(candidate: Fact) -> str:
    return candidate.lines[-1].partition(_MARK)[2].removesuffix("-->").strip()


def as_notes(comment: str) -> tuple[str, ...]:
    return (f"The reviewing model says: {code(comment)}",) if comment else ()
