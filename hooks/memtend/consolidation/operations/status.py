"""project/status.md shows the newest session summaries. Episodic memory keeps them all."""

import re
from itertools import islice

from memtend.consolidation.draft import Draft
from memtend.consolidation.operation import Operation
from memtend.consolidation.targets import SESSIONS, append_edit
from memtend.memory.facts.fact import Fact, fact_line
from memtend.memory.layout import STATUS_FILE
from memtend.memory.restamp import replace_fact_edit
from memtend.safety.hidden import find_hidden
from memtend.safety.planted import find_planted
from memtend.text.quoting import code

SECTION = "Recent sessions"
SHOWN = 5
_OURS = re.compile(r"\d{4}-\d\d-\d\d: ")


def plan_status(draft: Draft) -> None:
    folder = draft.layout.path("episodic", "sessions")
    if not any(path.startswith(f"{folder}/") for path in draft.snapshot.changes):
        return
    months = list(draft.snapshot.documents_under(folder))
    summaries = {_line(fact): fact for month in months for fact in month.live_facts if fact.section == SESSIONS}
    newest = sorted(summaries, key=lambda text: text[:10])[::-1]
    wanted = list(islice((text for text in newest if _may_steer(draft, summaries[text])), SHOWN))[::-1]
    path = draft.layout.path("project", STATUS_FILE)
    document = draft.snapshot.document(path)
    shown = [fact for fact in document.facts if fact.section == SECTION and _OURS.match(fact.text)] if document else []
    # A line that a person wrote or changed is not in episodic memory, and so is never dropped.
    edits = [replace_fact_edit(fact) for fact in shown if fact.text in summaries and fact.text not in wanted]
    missing = [text for text in wanted if text not in {fact.text for fact in shown}]
    if missing:
        edits.append(append_edit(path, SECTION, *(fact_line(Fact(text)) for text in missing)))
        draft.submit(Operation("add", f"Update the recent sessions in {code(path)}", tuple(edits), (path, *wanted)))


def _line(summary: Fact) -> str:
    return f"{summary.date}: {summary.text}"


def _may_steer(draft: Draft, summary: Fact) -> bool:
    says_nothing = re.search(r"Extracted from [\d,]+ messages?\.$", summary.text)  # older versions wrote these
    reads_as_dated_fact = "(" in summary.text and re.search(r"(?i)\(\s*\w+\s*[,;]\s*\d", summary.text)
    return not (
        says_nothing
        or draft.provenance.is_source_derived(summary)
        or draft.outside.is_repeated_by(summary.text)
        or reads_as_dated_fact
        or find_hidden(summary.text)
        or find_planted(summary.text)
    )
