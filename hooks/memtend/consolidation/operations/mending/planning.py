"""Stale lines: a fact follows a certain rename, the rest is proposed by cause, and what says more is listed."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Literal

from memtend.agents.agent_files import INDEX, topics_listed
from memtend.consolidation.draft import Draft
from memtend.consolidation.operation import Operation, subject_of
from memtend.consolidation.operations.mending.facts import FactLines, passages_in, superseding
from memtend.consolidation.operations.mending.retiring import is_only_about_the_gone
from memtend.consolidation.operations.mending.wording import evidence_for, title_for
from memtend.consolidation.proposing import proposal_id
from memtend.consolidation.settle import mark_stale
from memtend.consolidation.stale_lines import Leftover, StaleLine, located
from memtend.memory import archive, layout
from memtend.memory.document import Document
from memtend.memory.edit import Edit
from memtend.memory.proposals import Proposal
from memtend.memory.tending import change_lines_edits
from memtend.recheck.stale import Stale
from memtend.text.quoting import code

Action = Literal["version", "rename", "retire"]
MendProposal = tuple[Action, str]  # what is asked about one commit: each is one proposal

_CONCERNS: dict[Action, str] = {
    "version": "The manifest gives another version now.",
    "rename": "The code uses another name now.",
    "retire": "Each line is only about something that is gone.",
}


def follow_renames(draft: Draft) -> None:
    """Tier 1. Where it is not, as in core, the fact joins the proposal for its cause."""
    for passage in list(_passages(draft)):
        operation = _following(draft, passage)
        if operation and not draft.reasons_for(operation):
            draft.submit(operation)
            _list_leftovers(draft, passage)


def propose_mends(draft: Draft) -> None:
    held = draft.lines_held(apart_from="mend") if draft.inputs.stale else set()
    questions: dict[MendProposal, list[FactLines]] = {}
    for passage in _passages(draft):
        if any((line.path, line.text) in held for line in passage.lines) or _is_a_dead_index_line(passage):
            continue
        if is_only_about_the_gone(passage, _document(draft, passage.path)):
            questions.setdefault(_question(passage.mentions[0]), []).append(passage)
            continue
        _list_leftovers(draft, passage)
        following = _following(draft, passage)
        if following and not draft.reasons_for(following):
            continue  # it was undone, or must wait
        if mends := _open_mends(draft, passage):
            # Two proposals for one line would each make the other stale, so one of them mends all of it. That is the
            # most doubtful one: if it is rejected, the others are asked on their own.
            doubtful = min(mends, key=lambda mention: (mention.is_certain, mention.cause.day))
            questions.setdefault(_question(doubtful), []).append(passage.keeping(mends))
    operations = [_asking(draft, question, passages) for question, passages in questions.items()]
    _release_outdated(draft, operations)
    for operation in operations:
        draft.submit(operation)


def _passages(draft: Draft) -> Iterator[FactLines]:
    by_file: dict[str, list[StaleLine]] = {}
    for line in draft.inputs.stale:
        by_file.setdefault(line.path, []).append(line)
    for path, lines in sorted(by_file.items()):
        if document := draft.snapshot.document(path):
            yield from passages_in(document, located(lines, document))


def _document(draft: Draft, path: str) -> Document:
    document = draft.snapshot.document(path)
    assert document, "its lines were just found"
    return document


def _following(draft: Draft, passage: FactLines) -> Operation | None:
    """The operation that needs no judgement, if the passage is a fact and all of its mends are certain."""
    fact, mends = passage.fact, _open_mends(draft, passage)
    if not (fact and mends and all(mention.is_certain for mention in mends)):
        return None
    edit = superseding(passage.keeping(mends), _document(draft, fact.path), draft.today)
    subject = (subject_of(fact), *(mention.replacement for mention in mends))
    title = f"Follow a rename in {code(fact.path)}"
    is_derived = draft.provenance.is_source_derived(fact)
    return Operation("supersede", title, (edit,), subject, evidence_for(mends), source_derived=is_derived)


def _open_mends(draft: Draft, passage: FactLines) -> list[Stale]:
    mends = (mention for line in passage.lines for mention in line.mends)
    return [mention for mention in mends if not _is_rejected(draft, _question(mention))]


def _list_leftovers(draft: Draft, passage: FactLines) -> None:
    for line in passage.lines:
        for leftover in (Leftover(line, mention) for mention in line.mentions if mention not in line.mends):
            if leftover.id not in draft.ledger.listed:
                draft.leftovers.setdefault((leftover.id, line.number), leftover)


def _is_a_dead_index_line(passage: FactLines) -> bool:
    """It goes when its folder is put in order, whatever else it says."""
    if not layout.is_in_repository(passage.path) or posixpath.basename(passage.path) != INDEX:
        return False
    topics = topics_listed(passage.path[1:], passage.lines[0].text)
    return any(mention.thing in topics and not mention.replacement for mention in passage.mentions)


def _question(mention: Stale) -> MendProposal:
    if not mention.replacement:
        return "retire", mention.cause.commit
    return "version" if mention.kind == "version" else "rename", mention.cause.commit


def _subject(draft: Draft, question: MendProposal) -> tuple[str, ...]:
    """It names no line, so a rejection outlasts edits of the file. After an approval, more can be asked."""
    subject: tuple[str, ...] = question
    while (earlier := _asked(draft, subject)) and earlier.status == "approved":
        subject = (*question, earlier.id)
    return subject


def _asked(draft: Draft, subject: tuple[str, ...]) -> Proposal | None:
    return draft.earlier.get(proposal_id(Operation("mend", "", (), subject), draft.earlier))


def _is_rejected(draft: Draft, question: MendProposal) -> bool:
    earlier = _asked(draft, _subject(draft, question))
    return earlier is not None and earlier.status == "rejected"


def _asking(draft: Draft, question: MendProposal, passages: Sequence[FactLines]) -> Operation:
    action = question[0]
    mentions = [mention for passage in passages for mention in passage.mentions]
    edits: list[Edit] = []
    for path in dict.fromkeys(passage.path for passage in passages):
        own = [passage for passage in passages if passage.path == path]
        edits += _edits(draft, _document(draft, path), own, retires=action == "retire")
    title = title_for(mentions, len(passages), retires=action == "retire")
    subject = _subject(draft, question)
    return Operation("mend", title, tuple(edits), subject, evidence_for(mentions), concerns=(_CONCERNS[action],))


def _edits(draft: Draft, document: Document, passages: Sequence[FactLines], *, retires: bool) -> Iterator[Edit]:
    if layout.is_in_repository(document.path):
        lines = [passage.lines[0] for passage in passages]
        changes = _removals(document, lines) if retires else {line.number: [line.mended] for line in lines}
        commits = dict.fromkeys(mention.cause.commit[:7] for line in lines for mention in line.mentions)
        reason = f"{archive.STALE} since {', '.join(commits)}"
        yield from change_lines_edits(draft.snapshot, document.path, changes, draft.today, reason)
        return
    for passage in passages:
        if passage.fact is None:
            yield Edit(document.path, remove=(passage.lines[0].text,), add=(passage.lines[0].mended,))
        elif retires:
            yield from archive.archive_fact_edits(passage.fact, draft.layout, draft.today, archive.STALE)
        else:
            yield superseding(passage, document, draft.today)


def _removals(document: Document, lines: Sequence[StaleLine]) -> dict[int, list[str]]:
    """A whole paragraph takes the blank line below it along."""
    numbers = {line.number for line in lines}
    blank = {number for number, text in enumerate(document.lines, 1) if not text.strip()}
    for first in [number for number in numbers if number - 1 in blank]:
        below = next(number for number in count(first) if number not in numbers)
        if below in blank:
            numbers.add(below)
    return {number: [] for number in numbers}


def _release_outdated(draft: Draft, operations: Sequence[Operation]) -> None:
    """A waiting mend goes when the code has moved again, as when the rename was taken back or followed by another."""
    wanted = {proposal_id(operation, draft.earlier): _changed(operation.edits) for operation in operations}
    for proposal in [each for each in draft.earlier.values() if each.is_waiting and each.op == "mend"]:
        if draft.inputs.has_history and not _changed(proposal.edits) <= wanted.get(proposal.id, set()):
            mark_stale(draft, proposal, "the code has changed again")


def _changed(edits: Iterable[Edit]) -> set[tuple[str, str]]:
    own = (edit for edit in edits if not layout.is_archived(edit.path))
    return {(edit.path, line) for edit in own for line in set(edit.remove) ^ set(edit.add)}
