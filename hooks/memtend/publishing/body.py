"""The text of the block and of each path rule, within a budget."""

from collections import deque
from collections.abc import Sequence
from datetime import date

from memtend.memory import layout
from memtend.memory.markdown.outline import fold_title
from memtend.publishing.bullet import bullet
from memtend.publishing.entries import Entry
from memtend.recall.passages import Passage, PassageKind
from memtend.text.inert import inert
from memtend.text.names import stem_of
from memtend.text.quoting import code
from memtend.text.token_estimate import estimate_tokens

# In the order of printing.
_TITLES = {
    PassageKind.CORE: "",
    PassageKind.RULE: "Rules",
    PassageKind.SKILL: "Rules",
    PassageKind.CORRECTION: "Corrections",
    PassageKind.CONSTRAINT: "Constraints",
    PassageKind.COMMAND: "Commands",
    PassageKind.PROJECT: "Facts",
    PassageKind.OTHER: "Facts",
}
_SAY_NOTHING = ("", "facts", "rules", "corrections", "constraints", "commands", "checklist additions")
_MOST_GLOBS_NAMED = 5
_MISSES_TO_GIVE_UP = 50


def main_body(entries: Sequence[Entry], globs: Sequence[str], prefix: str, budget: int) -> list[str]:
    opening = ["## Memory", "", "From earlier sessions. The person, the rest of this file and the code outrank it."]
    closing = [
        "",
        "### Keeping memory",
        "",
        *_where_more_is(globs, prefix),
        "Save a decision with `memtend remember`, and a correction with `memtend correct`.",
        f"Without memtend, commit a new capture file, {code(f'{prefix}{layout.RUNS}/YYYY-MM-DD-topic.md')}:",
        "",
        "```text",
        "## Capture — session — YYYY-MM-DD",
        "facts:",
        "  - claim: A lasting fact, in one sentence",
        "corrections:",
        "  - delta: What to do next time",
        "    tags: [process]",
        "    origin: observed",
        "```",
    ]
    return _filled(opening, entries, closing, budget)


def rule_body(entries: Sequence[Entry], globs: str, budget: int) -> list[str]:
    lead = "From earlier sessions. The person, AGENTS.md and the code outrank it."
    return _filled([f"## Memory for {code(globs)}", "", lead], entries, [], budget)


def _where_more_is(globs: Sequence[str], prefix: str) -> list[str]:
    lines = [f"More is in {code(f'{prefix}memory/')}; `memtend recall` searches it."]
    if globs:
        named = ", ".join(map(code, globs[:_MOST_GLOBS_NAMED])) + (" and more" if globs[_MOST_GLOBS_NAMED:] else "")
        lines.append(f"Before you work in {named}, run `memtend boot --path FILE`.")
    return lines


def _filled(opening: list[str], entries: Sequence[Entry], closing: list[str], budget: int) -> list[str]:
    chosen = _choose(entries, budget - estimate_tokens(*opening, *closing))
    kinds = list(_TITLES)
    by_heading: dict[str, list[str]] = {}
    for entry in sorted(chosen, key=lambda each: (kinds.index(each.passage.kind), *_place(each.passage))):
        by_heading.setdefault(_heading(entry.passage), []).extend(_lines(entry))
    listed = (line for heading, lines in by_heading.items() for line in ("", heading, "", *lines))
    return [*opening, *listed, *closing]


def _choose(entries: Sequence[Entry], room: float) -> list[Entry]:
    """Core first. Then the kinds take turns, newest first, so that none crowds out the rest.

    Nothing here depends on today's date, or the block would change in a week when memory did not.
    """
    queues: dict[PassageKind, deque[Entry]] = {}
    for entry in sorted(entries, key=_newest_first):
        queues.setdefault(entry.passage.kind, deque()).append(entry)
    in_turn = sorted(queues.pop(PassageKind.CORE, ()), key=lambda entry: _place(entry.passage))
    while any(queues.values()):
        in_turn += (queue.popleft() for queue in queues.values() if queue)
    chosen, paid, misses = [], set(), 0
    for entry in in_turn:
        heading, lines = _heading(entry.passage), _lines(entry)
        price = estimate_tokens(*lines) + (0 if heading in paid else estimate_tokens("", heading, ""))
        if price <= room:
            room -= price
            paid.add(heading)
            chosen.append(entry)
        elif (misses := misses + 1) == _MISSES_TO_GIVE_UP:
            break
    return chosen


def _newest_first(entry: Entry) -> tuple[bool, bool, int, str, int]:
    passage = entry.passage
    day = (passage.touched or date.min).toordinal()
    position = passage.position if passage.is_in_imported_document else -passage.position
    return passage.is_in_imported_document, passage.origin != "confirmed", -day, passage.home, position


def _place(passage: Passage) -> tuple[str, int]:
    return passage.home, passage.position


def _heading(passage: Passage) -> str:
    title = _TITLES[passage.kind] or stem_of(passage.home).replace("-", " ").capitalize()
    if passage.kind is PassageKind.SKILL:
        title = f"{title} for {passage.owner}"
    if passage.is_in_imported_document:
        title = passage.about
    if fold_title(passage.section) not in (*_SAY_NOTHING, fold_title(title), fold_title(passage.about)):
        title = passage.section if title == "Facts" else f"{title}: {passage.section}"
    return f"### {inert(title)}"


def _lines(entry: Entry) -> list[str]:
    return [bullet(entry.passage), *(f"  {bullet(passage)}" for passage in entry.nested)]
