"""The pull request's title and body, and the job's summary. No memory text in them can act."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from memtend.consolidation.operation import Plan, Step
from memtend.memory.proposals import Proposal
from memtend.memory.snapshot import Snapshot
from memtend.render.changelog import HEADINGS, tally
from memtend.render.health import health_markdown
from memtend.render.leftovers import LEAD, leftovers_markdown
from memtend.render.questions.item import Detail
from memtend.render.questions.sections import Sections
from memtend.render.questions.text import harmless, quoted
from memtend.render.run import MOST_LISTED, left_out_lines, plain, short_text_of
from memtend.review.health import Health
from memtend.review.ticks import Marker
from memtend.text.quoting import code, counted

BODY_LIMIT = 65_536  # GitHub's, in characters
MOST_PROPOSALS = 100  # as many as fit at the least detail
_WIDTH = 200
_WITHDRAWN = "> memtend closed this pull request: "
# A squash merge may take the body as its commit message, where a code span disarms neither of these.
_LIVE_IN_A_COMMIT = re.compile(
    r"\b(?:clos(?:e|es|ed)|fix(?:es|ed)?|resolv(?:e|es|ed)|reopen(?:s|ed)?)[:\s]+(?=[\w./-]*[#!]\d|GH-\d|https?://)"
    r"|\[(?=(?:skip ci|ci skip|no ci|skip actions|actions skip)\])",
    re.IGNORECASE,
)
_ROOM = BODY_LIMIT - 6_000  # later syncs add a few words to some lines


@dataclass(frozen=True, slots=True)
class PullRequestContent:
    marker: Marker
    today: date
    proposals: tuple[Proposal, ...]  # as the branch decides them
    memory: Snapshot  # before them
    held_back: int
    plan: Plan | None
    health: Health
    changelog_url: str
    news: tuple[str, ...] = ()  # outcomes of earlier reviews that merging this one records

    @property
    def carries_tier_1(self) -> bool:
        return bool(self.marker.inputs)


_DETAILS = (Detail(60, 8, 2000), Detail(12, 3, 400), Detail(4, 1, 200), Detail(0, 0, 100))


def request_title(request: PullRequestContent) -> str:
    instance = re.sub(r"[^\w./-]", "_", request.marker.instance)[:100]
    where = "" if instance in ("instance", ".") else f" of {instance}"
    asked = f"{counted(len(request.proposals), 'change')} to approve" if request.proposals else "routine upkeep"
    return f"Memory review{where}, {request.today}: {asked}"


def request_body(request: PullRequestContent) -> str:
    """In as much detail as fits. Every proposal keeps its line."""
    sections = Sections(request.proposals, request.memory)
    for detail in _DETAILS:
        body = _LIVE_IN_A_COMMIT.sub(r"\g<0>\\", _body(request, sections, detail))
        if len(body.encode()) <= _ROOM:
            break
    return body


def withdrawn_body(body: str, reason: str) -> str:
    """A notice on top, in place of any from an earlier closing."""
    earlier = re.match(rf"{_WITHDRAWN}.*\s*", body)
    notice = (
        f"{_WITHDRAWN}{reason}. Whatever is still undecided is offered again. "
        "To accept a proposal that was rejected, run `memtend approve ID`, with the ID that its commit names."
    )
    return f"{notice}\n\n{body[earlier.end() :] if earlier else body}"


def step_summary(plan: Plan, url: str | None, events: Sequence[str], warnings: Sequence[str]) -> str:
    lines = ["## memtend", "", f"**Waiting for review:** {url}" if url else "No review is open.", ""]
    lines += (f"- {code(plain(text))}" for text in (*events, *warnings))
    if applied := _applied(plan):
        lines += ["", f"{counted(len(applied), 'routine change')}: {tally(applied)}.", "", *_upkeep_lines(plan)]
    return "\n".join([*lines, *_to_rewrite(plan, MOST_LISTED)]) + "\n"


def _body(request: PullRequestContent, sections: Sections, detail: Detail) -> str:
    lines = [_ask(request)]
    if request.news:
        lines += ["", "Merging also records what was decided earlier:"]
        lines += (f"- {text}" for text in request.news[:MOST_LISTED])
    lines += sections.lines(detail)
    if not detail.diff_lines:
        lines += ["", "The changes are too long to show here: read them in the Files tab."]
    if request.held_back > 0:
        lines += ["", f"{counted(request.held_back, 'more proposal')} will be offered in a later review."]
    lines += ["", "---", *_to_rewrite(request.plan, min(detail.diff_lines, MOST_LISTED)), *_upkeep(request, detail)]
    if detail.diff_lines:
        lines += _folded(_health_summary(request.health), health_markdown(request.health))
    if request.proposals:
        lines += _folded("<b>Other ways to answer</b>", _HELP)
    return "\n".join([*lines, "", str(request.marker), ""])


_HELP = (
    "- **Untick** a line, and a commit takes its edit off this branch. It will not be proposed again.",
    "- **Reword** a line on this branch, and your wording stands.",
    "- **Close** this pull request to reject every proposal in it.",
    "- **Leave** it open, and it will not grow: new proposals wait.",
)


def _ask(request: PullRequestContent) -> str:
    if not request.proposals:
        return "**Routine upkeep of agent memory. Merge to apply it.** None of it needs a decision of its own."
    asked = counted(len(request.proposals), "change to agent memory needs", "changes to agent memory need")
    upkeep = " Merging also applies the routine upkeep below." if request.carries_tier_1 else ""
    return f"**{asked} your approval.** Untick any that you do not want, then merge.{upkeep}"


def _to_rewrite(plan: Plan | None, most: int) -> list[str]:
    if not (plan and plan.leftovers):
        return []
    lines = ["", "### Lines to rewrite by hand", "", LEAD, "", *leftovers_markdown(plan.leftovers[:most])]
    if more := len(plan.leftovers[most:]):
        lines.append(f"- And {more:,} more, all in the changelog.")
    return lines


def _upkeep(request: PullRequestContent, detail: Detail) -> list[str]:
    applied = _applied(request.plan) if request.plan else []
    state = "applied by merging" if request.carries_tier_1 else "already applied"
    summary = f"<b>Routine upkeep</b>, {state}" + (f": {tally(applied)}" if applied else "")
    lines = list(_upkeep_lines(request.plan)) if request.plan and detail.diff_lines else []
    if request.changelog_url:
        lines += ["", f"[The changelog]({request.changelog_url}) has each change in full."]
    return _folded(summary, lines) if lines else []


def _health_summary(health: Health) -> str:
    corrections = sum(numbers.count for numbers in health.tags.values())
    concerns = len(health.flags) + sum(used > limit for used, limit in health.core.values())
    summary = f"<b>Health</b>: {counted(corrections, 'correction')} in {counted(len(health.weeks), 'week')}"
    return f"{summary}, {counted(concerns, 'thing')} to look at" if concerns else summary


def _applied(plan: Plan) -> list[Step]:
    """The weightiest first."""
    steps = (step for step in plan.steps if step.tier == 1 and not plan.is_private(step))
    return sorted(steps, key=lambda step: list(HEADINGS).index(step.operation.op))


def _upkeep_lines(plan: Plan, most: int = MOST_LISTED) -> Iterator[str]:
    applied = _applied(plan)
    for op, steps in itertools.groupby(applied[:most], key=lambda step: step.operation.op):
        yield f"- **{HEADINGS[op]}**"
        yield from (f"  - {quoted(short_text_of(step.operation), _WIDTH)}" for step in steps)
    if more := len(applied[most:]):
        yield f"- And {more:,} more."
    remarks = [*left_out_lines(plan), *plan.bookkeeping]
    yield from (f"- {harmless(remark, _WIDTH)}" for remark in remarks[:most])


def _folded(summary: str, lines: Sequence[str]) -> list[str]:
    return ["", "<details>", f"<summary>{summary}</summary>", "", *lines, "", "</details>"]
