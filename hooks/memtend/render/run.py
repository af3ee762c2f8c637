"""A run as its commit message, as JSON, and as the summary on a terminal."""

import re
from collections.abc import Iterator
from datetime import date

from memtend.consolidation.operation import Operation, Plan
from memtend.memory import layout
from memtend.memory.facts.reader import parse_fact
from memtend.render.changelog import HEADINGS, tally
from memtend.render.leftovers import leftovers_json
from memtend.text.quoting import counted
from memtend.text.tables import cells_of

RUN_SUBJECT = "Consolidate memory for"
MOST_LISTED = 30
_WIDTH = 100


def run_message(plan: Plan, prefix: str) -> str:
    """IDs and paths only: a forge acts on `Fixes #1` and `@name` in a commit message."""
    lines = [f"{RUN_SUBJECT} {plan.today}", ""]
    if applied := [step for step in plan.steps if step.tier == 1]:
        lines.append(f"Applied: {tally(applied)}.")
    lines += (f"Proposed: {proposal.id}" for proposal in plan.proposals)
    return "\n".join([*lines, f"Changelog: {prefix}{layout.changelog_path(plan.today)}"])


def plan_json(plan: Plan, prefix: str) -> dict[str, object]:
    return {
        "operations": [
            {
                "op": step.operation.op,
                "tier": step.tier,
                "paths": [layout.from_root(path, prefix) for path in step.operation.paths],
                "proposal": step.proposal,
            }
            for step in plan.steps
        ],
        **({"to_rewrite": leftovers_json(plan.leftovers)} if plan.leftovers else {}),
        "skipped": [item.skip.as_json() for item in plan.skipped],
        "deferred": [
            {
                "op": item.operation.op,
                "paths": [layout.from_root(path, prefix) for path in item.operation.paths],
                "why": plain(item.why),
            }
            for item in plan.deferred
        ],
    }


def applied_lines(plan: Plan, most: int) -> Iterator[str]:
    """One line an operation, the weightiest first."""
    order = list(HEADINGS)
    applied = sorted((s.operation for s in plan.steps if s.tier == 1), key=lambda operation: order.index(operation.op))
    yield from (f"  {_verb(operation):<9} {short_text_of(operation)}" for operation in applied[:most])
    if len(applied) > most:
        yield f"  and {len(applied) - most:,} more, all in the changelog"


def proposed_lines(plan: Plan) -> Iterator[str]:
    steps = sorted((step for step in plan.steps if step.proposal), key=lambda step: step.operation.source_derived)
    for step in steps[:MOST_LISTED]:
        mark = "[source-derived] " if step.operation.source_derived else ""
        yield f"  {step.proposal:<17} {mark}{short_text_of(step.operation)}"


def left_out_lines(plan: Plan) -> Iterator[str]:
    if plan.skipped:
        reasons = ", ".join(dict.fromkeys(item.skip.reason.value for item in plan.skipped))
        yield f"Skipped {counted(len(plan.skipped), 'item')} ({reasons})."
    for why in dict.fromkeys(item.why for item in plan.deferred):
        yield f"Deferred {counted(sum(item.why == why for item in plan.deferred), 'change')}: {plain(why)}."


def short_text_of(operation: Operation) -> str:
    """The file and the fact, short enough for one line."""
    edit = operation.edits[0]
    if edit.path == layout.CORRECTIONS:
        return _short(f"{operation.subject[0]}: {operation.evidence[0]}")
    if operation.op == "mend":
        return _short(plain(operation.title))
    if operation.op == "merge" or edit.deletes:
        return _short(re.sub(r"`[^` ]*/|`", "", operation.title).removeprefix("Merge "))
    if operation.op == "supersede" and len(edit.add) == 1:
        edit = next((other for other in operation.edits[1:] if not layout.is_archived(other.path)), edit)
    added = [
        line for other in operation.edits if other.path == edit.path or operation.op == "prune" for line in other.add
    ]
    facts = [fact for line in (*added, *edit.remove) if (fact := parse_fact(line))]
    fact = next((fact for fact in facts if fact.is_live), facts[0] if facts else None)
    text = fact.text if fact else _fullest_cell((edit.add or edit.remove)[-1])
    return _short(f"{edit.path.rpartition('/')[2]}: {text.partition(' — ')[0] if operation.op == 'prune' else text}")


def plain(markdown: str) -> str:
    return markdown.replace("`", "")


def undo_message(commit: str, today: date, prefix: str) -> str:
    return f"Undo the memory edits of {commit[:12]}\n\nChangelog: {prefix}{layout.changelog_path(today)}"


def _fullest_cell(line: str) -> str:
    return max(cells_of(line), key=lambda cell: (cell not in ("open", "closed"), sum(map(str.isalpha, cell))))


def _verb(operation: Operation) -> str:
    """Where one kind of operation does several things, its title's first word tells which."""
    return operation.title.partition(" ")[0].lower() if operation.op in ("add", "decay") else operation.op


def _short(text: str) -> str:
    return text if len(text) <= _WIDTH else f"{text[: _WIDTH - 1]}…"
