"""A plan that says of itself that it is done goes to the archive, with its index line."""

import re
from collections.abc import Sequence

from memtend.consolidation.draft import Draft
from memtend.consolidation.operation import Operation
from memtend.consolidation.operations.folders.folder import Folder, is_in_instructions, is_topic, proposed_edits
from memtend.consolidation.operations.folders.style import metadata, type_of
from memtend.memory.document import Document
from memtend.memory.tending import change_lines_edits, retire_file_edits
from memtend.text.quoting import code

_REASON = "the plan is finished"
_PLAN = re.compile(r"(?i)(?<![a-z])(?:plans?|todos?|roadmap)(?![a-z])")
_PUT_AWAY = re.compile(r"(?i)/_?(?:archived?|archives|done|completed?|old)/")
_DONE = r"(?:(?:all|fully) )?(?:done|completed?|finished|shipped|implemented|merged)"
_WHEN = r"(?:\W+(?:on|in|as of))?(?:\W+(?:PR )?#?\d[\d/.-]*)*"
_STATUS_LINE = re.compile(r"(?i)\W*(?:status|state)\W*:(.*)")
_SAYS_DONE = re.compile(rf"(?i)\W*{_DONE}{_WHEN}\W*")
_CLAUSE_END = re.compile(r" [-–—] |[;:,.] |[(\[\]]")
_PART = re.compile(r"(?i)\b(?:phase|step|part|stage|slice|milestone|batch|task) ?\d+\W+" + _DONE)
_STILL_OPEN = re.compile(
    r"(?i)\b(?:next|remain\w*|pending|in.progress|wip|not|except|but|partial\w*|left|open|blocked|follow.?ups?)\b"
)
_BOX = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+\[(.)\]\s")
_OPENING_LINES = 12
_LEAST_BOXES = 2


def plan_finished(draft: Draft, folders: Sequence[Folder]) -> None:
    edited = {edit.path for edit in proposed_edits(draft, "pending")}
    paths = (path for path in draft.snapshot.tended if path not in edited and not _PUT_AWAY.search(path))
    for topic in draft.snapshot.documents_at(path for path in paths if is_topic(draft, path)):
        folder = next((f for f in folders if any(entry.path == topic.path for entry in f.index.entries)), None)
        entries = [entry for entry in folder.index.entries if entry.path == topic.path] if folder else []
        summary = folder.index.text_of(entries[0]) if folder else ""
        sign = why_finished(topic, summary)
        if not sign or is_in_instructions(draft, topic):
            continue
        edits = retire_file_edits(draft.snapshot, topic.path, draft.today, _REASON)
        if folder:
            if not all(folder.is_free(entry.numbers) for entry in entries):
                continue
            changes = folder.index.without(entries)
            edits += change_lines_edits(draft.snapshot, folder.index.path, changes, draft.today, _REASON)
        title = f"Archive the finished plan {code(topic.path[1:])}"
        notes = ("If it holds a lesson that still applies, move that to another file first.",)
        draft.submit(Operation("prune", title, tuple(edits), subject=(topic.path,), evidence=(sign,), notes=notes))


def why_finished(topic: Document, index_line: str) -> str | None:
    """The words that say so. Any sign of open work outweighs them, and "step 1 done" is not "done"."""
    description, status = topic.header.text("description"), _status(topic)
    boxes = [found[1] for line in topic.outline.visible if (found := _BOX.match(line))]
    names = (*topic.path.split("/")[-2:], topic.title, type_of(topic))
    if (
        not any(map(_PLAN.search, names))
        and not (boxes and topic.header.text("status"))
        and not _PLAN.search(description[:40])
    ):
        return None
    summaries = (status, topic.title, description, index_line)
    if any(box not in "xX" for box in boxes) or any(_STILL_OPEN.search(s) or _PART.search(s) for s in summaries):
        return None
    if status:
        return f"Status: {status}" if _SAYS_DONE.fullmatch(_CLAUSE_END.split(status)[0]) else None
    for summary in summaries:
        if any(map(_SAYS_DONE.fullmatch, _CLAUSE_END.split(summary))):
            return summary
    return f"All {len(boxes)} of its tasks are ticked" if len(boxes) >= _LEAST_BOXES else None


def reports_on_work(topic: Document) -> bool:
    """A plan or a note of progress, finished or not. Too loose to archive by, and enough to rank by."""
    summary = f"{topic.path.rpartition('/')[2]} {topic.header.text('description')}"
    return bool(_PLAN.search(summary) or re.search(rf"(?i)\b{_DONE}\b", summary) or why_finished(topic, ""))


def _status(topic: Document) -> str:
    """From the header, or from the lines above the plan's first part, which may have a status of its own."""
    if stated := topic.header.text("status") or metadata(topic, "status"):
        return stated
    parts = (heading.index for heading in topic.outline.headings[1:])
    opening = topic.outline.visible[topic.body_start : next(parts, None)][:_OPENING_LINES]
    return next((found[1].strip(" *_") for line in opening if (found := _STATUS_LINE.match(line))), "")
