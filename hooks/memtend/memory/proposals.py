"""queue/proposals/ID.md: a Tier-2 edit that waits for a person, and what they decided."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, get_args

from memtend.memory import layout
from memtend.memory.diff import BadDiff, parse_diff
from memtend.memory.document import Document
from memtend.memory.edit import HEADER, Edit
from memtend.memory.facts.fact import Identity
from memtend.memory.facts.reader import parse_fact
from memtend.memory.faults import Fault
from memtend.memory.folded import is_month_file, read_month, unfolded
from memtend.memory.markdown.header import with_value, yaml_value
from memtend.memory.roles import Role, role_of
from memtend.text.names import stem_of
from memtend.text.quoting import code, fenced, uncoded
from memtend.text.spelling import one_of

ProposalStatus = Literal["pending", "approved", "rejected", "stale"]
STATUSES: tuple[ProposalStatus, ...] = get_args(ProposalStatus)
HAND_EDIT = "edit"  # the `op` of a person's own change, recorded as approved
_REASONS, _EVIDENCE, _NOTES = "Why it needs approval", "Evidence", "Notes"
_DIFF, _APPROVED_DIFF = "Diff", "Diff as approved"


@dataclass(frozen=True, slots=True)
class Proposal:
    """`title`, `reasons` and `notes` are our wording, safe as Markdown. `evidence` and the diffs are memory text."""

    id: str
    status: ProposalStatus
    op: str
    date: dt.date
    title: str
    diff: str  # paths are relative to the instance, or start with `repository/`
    reasons: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    source_derived: bool = False
    corrections: tuple[str, ...] = ()  # ids of the records that it holds open
    items: tuple[str, ...] = ()  # digests of the captured items behind it
    decided: dt.date | None = None
    decided_by: str = ""
    why: str = ""  # the reviewer's reason
    approved_diff: str = ""  # set when the reviewer changed it
    settings: tuple[str, ...] = ()  # each guard that it loosens, as `name=value`
    pair: tuple[str, ...] = ()  # if it asks whether one of two lines is enough: digests of the doubted and the kept
    likeness: int = 0  # of that pair, in percent

    @property
    def path(self) -> str:
        return layout.proposal_path(self.id)

    @property
    def is_waiting(self) -> bool:
        return self.status == "pending"

    @property
    def edits(self) -> tuple[Edit, ...]:
        """What approving does, or did. Raises BadDiff, also for a diff that reaches any other kind of file."""
        return reviewable_edits(self.approved_diff or self.diff, self.may_configure)

    @property
    def may_configure(self) -> bool:
        """Only the record of a person's own edit reaches config.md, so nothing that waits can change a setting."""
        return self.op == HAND_EDIT and not self.is_waiting

    @property
    def is_tending(self) -> bool:
        """Whether it is for an agent's own file. Its other edits then only archive what it takes out."""
        return any(layout.is_in_repository(edit.path) for edit in self.edits)

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(edit.path for edit in self.edits))


@lru_cache(maxsize=4096)
def reviewable_edits(diff: str, may_configure: bool = False) -> tuple[Edit, ...]:
    edits = parse_diff(diff)
    for edit in edits:
        if may_configure and edit.path == layout.CONFIG:
            continue
        role = role_of(edit.path)
        if role is not Role.AGENT and not (role is Role.FACTS and (edit.deletes or layout.is_markdown(edit.path))):
            where = "outside the Markdown of memory/ and agents' own files"
            raise BadDiff(f"the diff reaches {edit.path.removeprefix('/')}, which is {where}")
    return edits


class Queue:
    def __init__(self, proposals: Iterable[Proposal], faults: Iterable[Fault] = ()) -> None:
        self.proposals = {proposal.id: proposal for proposal in sorted(proposals, key=lambda p: (p.date, p.id))}
        self.faults = tuple(faults)

    def __iter__(self) -> Iterator[Proposal]:
        return iter(self.proposals.values())

    def having(self, *statuses: ProposalStatus) -> list[Proposal]:
        return [proposal for proposal in self if proposal.status in statuses]

    @cached_property
    def approved_facts(self) -> dict[Identity, Proposal]:
        """Each fact that an approved proposal added, by its identity."""
        approved = (proposal for proposal in self.having("approved") if not proposal.is_tending)
        added = ((line, proposal) for proposal in approved for edit in proposal.edits for line in edit.add)
        return {fact.identity(): proposal for line, proposal in added if (fact := parse_fact(line))}


def read_queue(documents: Iterable[Document]) -> Queue:
    files = list(documents)
    results = [result for document in unfolded(files) if (result := read_proposal(document))]
    results += (fault for month in files if is_month_file(month.path) for fault in read_month(month)[1])
    return Queue((r for r in results if isinstance(r, Proposal)), (r for r in results if isinstance(r, Fault)))


def read_proposal(document: Document) -> Proposal | Fault | None:
    """None for another tool's file in the same folder."""
    return _read(document.path, document.raw)


@lru_cache(maxsize=4096)
def _read(path: str, content: bytes) -> Proposal | Fault | None:
    """Decided proposals pile up over the years, and one run asks for the queue several times."""
    document = Document(path, content)
    header = document.header
    sections = _sections(document)
    if _DIFF not in sections and header.text("type").lower() != "memory-proposal":
        return None
    remedy = "Restore the file from git, or delete it so that the next run plans afresh."
    status = header.text("status").lower()
    if document.obstacle:
        return Fault(document.obstacle.line, document.obstacle.cause, remedy, path=document.path)
    if status not in STATUSES:
        cause = f'"{status[:40]}" is not a proposal\'s status'
        return Fault(header.lines.get("status", 1), cause, one_of(status, STATUSES), path=document.path)
    proposal = Proposal(
        id=stem_of(document.path),
        status=STATUSES[STATUSES.index(status)],
        op=header.text("op"),
        date=header.date("date") or dt.date.min,
        title=document.title,
        diff=_fenced_text(sections.get(_DIFF, [])),
        reasons=_bullets(sections.get(_REASONS, [])),
        evidence=tuple(map(uncoded, _bullets(sections.get(_EVIDENCE, [])))),
        notes=_bullets(sections.get(_NOTES, [])),
        source_derived=header.is_true("source_derived"),
        corrections=tuple(header.texts("corrections")),
        items=tuple(header.texts("items")),
        settings=tuple(header.texts("settings")),
        pair=tuple(header.texts("pair")),
        likeness=int(found[0]) if (found := re.fullmatch("[0-9]{1,3}", header.text("likeness"))) else 0,
        decided=header.date("decided"),
        decided_by=header.text("decided_by"),
        why=header.text("why"),
        approved_diff=_fenced_text(sections.get(_APPROVED_DIFF, [])),
    )
    try:
        reviewable_edits(proposal.diff, proposal.may_configure), proposal.edits
    except BadDiff as error:
        heading = document.outline.section(_DIFF)
        return Fault(heading[0].index + 1 if heading else 1, str(error), remedy, path=document.path)
    return proposal


def create_proposal_edit(proposal: Proposal) -> Edit:
    """The edit that creates a proposal's file."""
    fields = {
        "type": "memory-proposal",
        "id": proposal.id,
        "op": proposal.op,
        "date": str(proposal.date),
        "source_derived": str(proposal.source_derived).lower(),
        "corrections": _flow_list(proposal.corrections),
        "items": _flow_list(proposal.items),
        "settings": _flow_list(proposal.settings),
        "pair": _flow_list(proposal.pair),
        "likeness": str(proposal.likeness or ""),
        **{name: yaml_value(value) for name, value in _decision_fields(proposal).items() if value},
    }
    lines = ["---", *(f"{name}: {value}" for name, value in fields.items() if value), "---", "", f"# {proposal.title}"]
    listed = {_REASONS: proposal.reasons, _EVIDENCE: tuple(map(code, proposal.evidence)), _NOTES: proposal.notes}
    for title, items in listed.items():
        if items:
            lines += ["", f"## {title}", "", *(f"- {item}" for item in items)]
    lines += _diff_section(_DIFF, proposal.diff) + _diff_section(_APPROVED_DIFF, proposal.approved_diff)
    return Edit(proposal.path, add=tuple(lines))


def update_proposal_edits(document: Document, proposal: Proposal) -> list[Edit]:
    """The edits that bring a proposal's file to this status and decision. Its proposed diff never changes."""
    edits = []
    for name, value in _decision_fields(proposal).items():
        number = document.header.lines.get(name)
        old = tuple(document.lines[number - 1 : number]) if number else ()
        if value != document.header.text(name):
            new = with_value(old[0], value) if old else f"{name}: {yaml_value(value)}"
            edits.append(Edit(document.path, HEADER, old, (new,) if value else ()))
    recorded = document.outline.section(_APPROVED_DIFF)
    old = tuple(document.lines[recorded[0].index - 1 : recorded[1]]) if recorded else ()
    new_section = tuple(_diff_section(_APPROVED_DIFF, proposal.approved_diff))
    if old != new_section:
        edits.append(Edit(document.path, remove=old, add=new_section))
    return edits


def _decision_fields(proposal: Proposal) -> dict[str, str]:
    return {
        "status": proposal.status,
        "decided": str(proposal.decided or ""),
        "decided_by": proposal.decided_by,
        "why": proposal.why,
    }


def _flow_list(values: tuple[str, ...]) -> str:
    return f"[{', '.join(map(yaml_value, values))}]" if values else ""


def _diff_section(title: str, diff: str) -> list[str]:
    return ["", f"## {title}", "", *fenced(diff, "diff")] if diff else []


def _sections(document: Document) -> dict[str, list[str]]:
    titles = (_REASONS, _EVIDENCE, _NOTES, _DIFF, _APPROVED_DIFF)
    found = {title: next(document.outline.ranges(title), None) for title in titles}
    return {title: document.lines[span[0].stop : span[1]] for title, span in found.items() if span}


def _bullets(lines: list[str]) -> tuple[str, ...]:
    return tuple(line[2:].strip() for line in lines if line.startswith(("- ", "* ", "+ ")))


def _fenced_text(lines: list[str]) -> str:
    rules = [index for index, line in enumerate(lines) if re.match("```", line)]
    return "".join(f"{line}\n" for line in lines[rules[0] + 1 : rules[-1]]) if len(rules) > 1 else ""
