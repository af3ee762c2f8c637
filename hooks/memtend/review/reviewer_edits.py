"""What a person changed on a review branch: rewordings of a proposal's lines, and everything else."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from memtend.consolidation.proposing import safe_diff
from memtend.memory import layout
from memtend.memory.edit import Edit, StaleEdit
from memtend.memory.proposals import Proposal, update_proposal_edits
from memtend.memory.snapshot import Snapshot

PULL_REQUEST = "pull request"  # `decided_by`, for what a tick decided
_ALIKE = 0.5  # how similar a line must be to count as a rewording, when lines were also added or removed


@dataclass(frozen=True, slots=True)
class ReviewerEdits:
    """The branch as memtend would have it, as it is, and the paths at which the two differ."""

    expected: Snapshot = field(default_factory=lambda: Snapshot({}))
    actual: Snapshot = field(default_factory=lambda: Snapshot({}))
    paths: tuple[str, ...] = ()
    undone: frozenset[str] = frozenset()  # proposals whose whole edit the reviewer took out, or that they rejected


def in_review_order(proposals: Iterable[Proposal]) -> list[Proposal]:
    """The order of a branch's commits and of the lines under a heading: the surest question on two lines is first."""
    return sorted(proposals, key=lambda each: (each.source_derived, -each.likeness, each.date, each.paths, each.id))


def with_decision(snapshot: Snapshot, proposal: Proposal) -> Snapshot:
    """A proposal's file brought to its status, and its edit made if it is approved. Raises StaleEdit."""
    document = snapshot.document(proposal.path)
    if document is None:
        raise StaleEdit(proposal.path, "the proposal's file is gone")
    edits = proposal.edits if proposal.status == "approved" else ()
    return snapshot.with_edits([*edits, *update_proposal_edits(document, proposal)])


def read_branch(
    ground: Snapshot, tip: Snapshot, proposal_ids: Collection[str], changed: Iterable[str]
) -> tuple[list[Proposal], ReviewerEdits]:
    """The proposals as the branch decides them, with rewordings as their approved diffs, and the other edits.

    `ground` is what the proposals were put on, and `changed` holds every path at which `tip` may differ from it.
    """
    asked = [proposal for proposal in ground.queue.having("pending") if proposal.id in proposal_ids]
    recorded = [_as_decided(proposal, tip) for proposal in in_review_order(asked)]
    untouched = _replayed(ground, recorded)
    proposals, expected = [], ground
    for proposal in recorded:
        proposals.append(_as_left(proposal, expected, untouched, tip))
        expected = _replayed(expected, proposals[-1:])
    # A proposal's own file does not yet record what was just found, and that is no edit by the reviewer.
    expected = expected.with_changes({proposal.path: untouched.read(proposal.path) for proposal in recorded})
    # Nor is the archive's copy of a line that the reviewer put back.
    copies = {path for each in recorded if each.is_tending for path in each.paths if layout.is_archived(path)}
    ours = {path for path in copies if untouched.read(path) == tip.read(path)}
    paths = sorted(path for path in {*changed, *expected.changes} - ours if expected.read(path) != tip.read(path))
    pairs = zip(recorded, proposals, strict=True)
    undone = frozenset(new.id for old, new in pairs if (old.status, old.decided_by) != (new.status, new.decided_by))
    return proposals, ReviewerEdits(expected, tip, tuple(paths), undone)


def only_reworded(proposals: Iterable[Proposal], before: Snapshot, after: Snapshot) -> list[str]:
    """The files in which nothing changed but lines that these proposals bring."""
    brought: dict[str, set[str]] = {}
    for edit in (edit for proposal in proposals for edit in proposal.edits):
        brought.setdefault(edit.path, set()).update(edit.add)
    found = []
    for path, lines in brought.items():
        old, new = _lines(before, path), _lines(after, path)
        rewordings = {line: results for line, results in _rewordings(old, new).items() if line in lines}
        expected = (result for line in old for result in rewordings.get(line, (line,)))
        if list(filter(str.strip, expected)) == list(filter(str.strip, new)):
            found.append(path)
    return found


def _as_decided(proposal: Proposal, tip: Snapshot) -> Proposal:
    """Only the decision is taken from the branch: the diff under an ID never changes."""
    there = tip.queue.proposals.get(proposal.id, proposal)
    return replace(
        proposal,
        status=there.status,
        decided=there.decided,
        decided_by=there.decided_by,
        why=there.why,
        approved_diff=there.approved_diff,
    )


def _replayed(snapshot: Snapshot, proposals: Iterable[Proposal]) -> Snapshot:
    for proposal in proposals:
        try:
            snapshot = with_decision(snapshot, proposal)
        except StaleEdit:
            continue  # whatever the branch holds for it then counts as the reviewer's
    return snapshot


def _as_left(proposal: Proposal, before: Snapshot, untouched: Snapshot, tip: Snapshot) -> Proposal:
    if proposal.is_waiting:  # again, so the reviewer reverted or dropped its commit
        return replace(proposal, status="rejected")
    if proposal.status == "rejected":  # one by `memtend reject` becomes an untick, which a later tick can reverse
        return replace(proposal, decided_by=PULL_REQUEST)
    if proposal.status != "approved":
        return proposal
    left = tuple(kept for edit in proposal.edits if (kept := _edit_as_left(edit, untouched, tip)))
    if left == proposal.edits:
        return proposal
    if not left or (proposal.is_tending and all(layout.is_archived(edit.path) for edit in left)):
        return replace(proposal, status="rejected")
    try:
        diff = safe_diff(before, left)
    except StaleEdit:
        return proposal
    return replace(proposal, approved_diff="" if diff == proposal.diff else diff)


def _edit_as_left(edit: Edit, untouched: Snapshot, tip: Snapshot) -> Edit | None:
    if untouched.read(edit.path) == tip.read(edit.path):
        return edit
    if edit.deletes:
        return None
    old, new = _lines(untouched, edit.path), _lines(tip, edit.path)
    rewordings = _rewordings(old, new)
    add = tuple(result for line in edit.add for result in rewordings.get(line, (line,)))
    is_restored = not edit.add and all(new.count(line) > old.count(line) for line in edit.remove)
    return None if is_restored or add == edit.remove else replace(edit, add=add)


def _lines(snapshot: Snapshot, path: str) -> Sequence[str]:
    document = snapshot.document(path)
    return document.lines if document else ()


def _rewordings(old: Sequence[str], new: Sequence[str]) -> Mapping[str, Sequence[str]]:
    """Each line that is gone -> the lines that took its place. One that only moved is not gone."""
    old_lines, new_lines = set(old), set(new)
    found: dict[str, Sequence[str]] = {}
    for kind, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        if kind in ("replace", "delete"):
            gone = [line for line in old[start:end] if line not in new_lines]
            found |= _paired(gone, [line for line in new[first:last] if line not in old_lines])
    return found


def _paired(old: list[str], new: list[str]) -> dict[str, list[str]]:
    if len(old) == len(new):
        return {before: [after] for before, after in zip(old, new, strict=True)}
    pairs: dict[str, list[str]] = {line: [] for line in old}
    owner = None
    for line in new:
        is_continuation = owner is not None and line[:1].isspace()
        if not is_continuation:
            scored = ((SequenceMatcher(None, free, line).ratio(), free) for free in old if not pairs[free])
            score, closest = max(scored, default=(0.0, ""))
            owner = closest if score >= _ALIKE else None
        if owner is not None:
            pairs[owner].append(line)
    return pairs
