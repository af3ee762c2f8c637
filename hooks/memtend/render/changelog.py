"""log/maintenance/DATE.md: everything that a run did, proposed, put off or skipped."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from memtend.capture.skips import Reason
from memtend.consolidation.operation import Operation, OperationKind, Plan, Skipped, Step
from memtend.consolidation.undo import UndoPlan
from memtend.memory import layout
from memtend.memory.captures.comment_file import link_in
from memtend.memory.edit import Edit
from memtend.memory.snapshot import Snapshot
from memtend.render.health import health_markdown
from memtend.render.leftovers import LEAD, leftovers_markdown
from memtend.review.health import Health
from memtend.safety.hidden import reveal_hidden
from memtend.safety.secrets.scanner import mask_secrets
from memtend.text.quoting import code, counted, fenced

# In the order in which a reviewer cares: what was learnt or lost comes before upkeep.
HEADINGS: dict[OperationKind, str] = {
    "promote": "Promoted",
    "supersede": "Superseded",
    "mend": "Mended",
    "forget": "Forgotten",
    "merge": "Merged",
    "add": "Added",
    "decay": "Decayed",
    "prune": "Pruned",
    "reinforce": "Reinforced",
}


def changelog_edits(plan: Plan, health: Health) -> list[Edit]:
    """What touches ignored user memory is only counted here."""
    private = sum(map(plan.is_private, plan.steps))
    public = (step for step in plan.steps if step.tier == 1 and not plan.is_private(step))
    body = [_opening(plan), *_proposed(plan), *_applied(public)]
    if private:
        body += ["", f"{counted(private, 'change')} to user memory: see the log in that folder."]
    body += [*_left_out(plan), *_section("Records", plan.bookkeeping), "", "## Health", "", *health_markdown(health)]
    return [_entry(plan.after, layout.changelog_path(plan.today), plan.today, body)]


def private_log_edits(plan: Plan) -> list[Edit]:
    """The changelog of ignored user memory, which stays inside that folder."""
    body = list(_applied(filter(plan.is_private, plan.steps)))
    path = plan.before.layout.path("user", f"log/{plan.today}.md")
    return [_entry(plan.after, path, plan.today, body[1:])] if body else []


def undo_edit(undoing: UndoPlan, commit: str, today: date) -> Edit:
    body = [f"The memory edits of {code(commit[:12])} were taken back, and will not be planned again."]
    body += _section("Live again", [f"{code(fact.statement)} in {code(fact.path)}" for fact in undoing.restored])
    body += _section("Archived", [f"{code(fact.statement)} from {code(fact.path)}" for fact in undoing.archived])
    return _entry(undoing.after, layout.changelog_path(today), today, body, "Undo")


def tally(steps: Iterable[Step]) -> str:
    """Such as "3 promoted, 1 merged"."""
    counts = Counter(step.operation.op for step in steps)
    return ", ".join(f"{counts[op]:,} {heading.lower()}" for op, heading in HEADINGS.items() if op in counts)


def changed_lines(operation: Operation) -> list[str]:
    """Before and after, without the lines that stay. The archive's copy is left out, as it repeats the removal."""
    lines: list[str] = []
    edits = [edit for edit in operation.edits if not layout.is_archived(edit.path)]
    is_spread = len({edit.path for edit in edits}) > 1
    for previous, edit in zip([None, *edits], edits, strict=False):
        if is_spread and (previous is None or previous.path != edit.path):
            lines.append(f"@@ {edit.path}")
        if edit.deletes:
            lines.append("- (the whole file)")
        lines += (f"- {_unbulleted(line)}" for line in edit.remove if line.strip() and line not in edit.add)
        lines += (f"+ {_unbulleted(line)}" for line in edit.add if line.strip() and line not in edit.remove)
    return lines


def _entry(snapshot: Snapshot, path: str, today: date, body: list[str], title: str = "Consolidation") -> Edit:
    lines = reveal_hidden(mask_secrets("\n".join(body))).split("\n")
    if path in snapshot:
        return Edit(path, add=("", f"# {title} of {today}, later that day", "", *lines))
    header = ("---", "type: consolidation-changelog", f"date: {today}", "origin: derived", "---")
    return Edit(path, add=(*header, "", f"# {title} of {today}", "", *lines))


def _opening(plan: Plan) -> str:
    applied = [step for step in plan.steps if step.tier == 1]
    sentence = (
        f"Applied {counted(len(applied), 'change')}: {tally(applied)}." if applied else "Applied no change to memory."
    )
    if not plan.proposals:
        return f"{sentence} Nothing new needs approval."
    waiting = counted(len(plan.proposals), "proposal needs", "proposals need")
    return f"{sentence} **{waiting} your approval**: see [the brief](../../{layout.brief_path(plan.today)})."


def _proposed(plan: Plan) -> Iterator[str]:
    steps = sorted((step for step in plan.steps if step.proposal), key=lambda step: step.operation.source_derived)
    if steps:
        yield from ("", "## Proposed (Tier 2)")
    for step in steps:
        yield from _operations(
            [step.operation], f"{code(str(step.proposal))}: {step.operation.title}. {' '.join(step.reasons)}"
        )


def _applied(steps: Iterable[Step]) -> Iterator[str]:
    operations = [step.operation for step in steps]
    if operations:
        yield from ("", "## Applied (Tier 1)")
    for op, heading in HEADINGS.items():
        # Operations that differ only in their lines, such as facts added to one file, are told together.
        alike: dict[tuple[str, bool], list[Operation]] = {}
        for operation in operations:
            if operation.op == op:
                alike.setdefault((operation.title, operation.source_derived), []).append(operation)
        yield from ("", f"### {heading}") if alike else ()
        for (title, is_derived), group in alike.items():
            remarks = [*([f"{len(group):,} times"] if group[1:] else []), *(["source-derived"] if is_derived else [])]
            yield from _operations(group, f"{title} ({', '.join(remarks)})." if remarks else f"{title}.")


def _operations(operations: Sequence[Operation], sentence: str) -> Iterator[str]:
    evidence = dict.fromkeys(line for operation in operations for line in operation.evidence)
    stories = [line for line in evidence if not line.startswith(f"{layout.RUNS}/")]
    captures = [code(line) for line in evidence if line.startswith(f"{layout.RUNS}/")]
    yield from ("", f"- {sentence}" + (f" From {', '.join(captures)}." if captures else ""))
    yield from (f"  - Evidence: {code(line)}" for line in stories)
    yield from (f"  - {note}" for operation in operations for note in operation.notes)
    lines = (line for operation in operations for line in changed_lines(operation))
    yield from (f"  {line}" for line in fenced("\n".join(lines), "diff"))


def _left_out(plan: Plan) -> Iterator[str]:
    if plan.leftovers:
        yield from ("", "## Lines to rewrite by hand", "", LEAD, "")
        yield from leftovers_markdown(plan.leftovers, with_text=True)
    deferred = (
        item for item in plan.deferred if item.is_news and not any(map(plan.before.is_private, item.operation.paths))
    )
    yield from _section("Deferred", [f"{d.operation.title}: {d.why}. {_what(d.operation)}".rstrip() for d in deferred])
    mandates = [item for item in plan.skipped if item.skip.reason is Reason.POLICY_BELONGS_IN_DOCS]
    lead = (
        "Rules for the whole team belong in checked-in instructions, so these were skipped (`policy_belongs_in_docs`):"
    )
    yield from _section("For AGENTS.md", [code(item.skip.text) for item in mandates], lead)
    yield from _section("Skipped", [_skip(item, plan.before) for item in plan.skipped if item not in mandates])
    faults = (fault for fault in plan.faults if not plan.before.is_private(fault.path))
    yield from _section(
        "Left as it is", [f"{code(f'{f.path}:{f.line}')}: {code(f'{f.cause}. {f.remedy}')}" for f in faults]
    )


def _what(operation: Operation) -> str:
    added = [line[2:] for line in changed_lines(operation) if line.startswith("+") and not line.startswith("+ tags:")]
    return " ".join(map(code, added[:4]))


def _skip(item: Skipped, snapshot: Snapshot) -> str:
    link = link_in(snapshot.document(item.where))
    where = f"[a comment]({link})" if link else code(item.where)
    same_as = f" Same as {code(item.skip.duplicate_of)}." if item.skip.duplicate_of else ""
    return f"`{item.skip.reason}`, in {where}: {code(item.skip.text)}.{same_as}"


def _section(title: str, items: Sequence[str], lead: str = "") -> list[str]:
    return ["", f"## {title}", "", *([lead, ""] if lead else []), *(f"- {item}" for item in items)] if items else []


def _unbulleted(line: str) -> str:
    return line[2:] if line[:2] in ("- ", "* ", "+ ") else line
