"""queue/review/daily-brief-DATE.md: each new proposal with its raw diff."""

from collections.abc import Iterator

from memtend.consolidation.operation import Plan
from memtend.memory import layout
from memtend.memory.edit import Edit
from memtend.memory.proposals import Proposal
from memtend.text.quoting import code, counted, fenced

_CAUTION = (
    "These come from mail, the web or another outside source. Approve one only if you would have written it yourself."
)


def brief_edits(plan: Plan) -> list[Edit]:
    if not plan.proposals:
        return []
    path = layout.brief_path(plan.today)
    lines = [
        f"**{counted(len(plan.proposals), 'change to memory waits', 'changes to memory wait')} for you.** "
        "Each diff is exactly what approving does. Step through them with `memtend review`, or decide one with "
        "`memtend approve ID` or `memtend reject ID`. What was applied without asking is in "
        f"[the changelog](../../{layout.changelog_path(plan.today)})."
    ]
    if own := [proposal for proposal in plan.proposals if not proposal.source_derived]:
        lines += ["", "## From corrections and upkeep", *(line for proposal in own for line in _proposal(proposal))]
    if derived := [proposal for proposal in plan.proposals if proposal.source_derived]:
        lines += [
            "",
            "## Source-derived",
            "",
            _CAUTION,
            *(line for proposal in derived for line in _proposal(proposal)),
        ]
    title = f"# Memory review of {plan.today}"
    if brief := plan.after.document(path):
        return [Edit(path, add=("", f"{title}, later that day" if title in brief.lines else title, "", *lines))]
    header = ("---", "type: daily-brief", f"date: {plan.today}", "---")
    return [Edit(path, add=(*header, "", title, "", *lines))]


def _proposal(proposal: Proposal) -> Iterator[str]:
    yield from (
        "",
        f"### {proposal.title}",
        "",
        f"- ID: {code(proposal.id)}",
        f"- Why it needs you: {' '.join(proposal.reasons)}",
    )
    yield from (f"- Evidence: {code(evidence)}" for evidence in proposal.evidence)
    yield from (f"- {note}" for note in proposal.notes)
    yield from ("", *fenced(proposal.diff, "diff"))
