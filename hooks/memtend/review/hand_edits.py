"""Turns a person's own changes to files into edits, so that they can be recorded as an approved proposal."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from difflib import SequenceMatcher

from memtend.checks.settings import loosenings
from memtend.memory import layout
from memtend.memory.diff import render_diff
from memtend.memory.document import Document
from memtend.memory.edit import Edit, deletion_of
from memtend.memory.proposals import HAND_EDIT, Proposal
from memtend.memory.snapshot import Snapshot
from memtend.safety.secrets.scanner import mask_secrets
from memtend.text.lines import digest
from memtend.text.quoting import code


def proposal_for_edits(
    before: Snapshot, after: Snapshot, paths: Sequence[str], today: date, by: str
) -> Proposal | None:
    """None when the files say the same in both. A secret that the person removed is masked in the record."""
    edits = edits_between(before, after, paths)
    if not edits:
        return None
    diff = mask_secrets(render_diff(before, edits))
    earlier = sum(proposal.op == HAND_EDIT and proposal.diff == diff for proposal in before.queue)
    loosened = loosenings(before, after) if layout.CONFIG in paths else []
    return Proposal(
        id=f"{HAND_EDIT}-{digest(diff, str(earlier), length=8)}",
        status="approved",
        op=HAND_EDIT,
        date=today,
        title=f"Edit {', '.join(map(code, dict.fromkeys(edit.path for edit in edits)))} by hand",
        diff=diff,
        reasons=tuple(f"{loosening}." for loosening in loosened),
        settings=tuple(loosening.record for loosening in loosened),
        decided=today,
        decided_by=by,
    )


def edits_between(before: Snapshot, after: Snapshot, paths: Iterable[str]) -> list[Edit]:
    return [edit for path in paths for edit in _file_edits(path, before.document(path), after.document(path))]


def _file_edits(path: str, old: Document | None, new: Document | None) -> Iterator[Edit]:
    if new is None:
        yield from [deletion_of(old)] if old else []
    elif old is None or not old.lines:
        yield from [Edit(path, add=tuple(new.lines))] if new.lines else []
    else:
        # From the bottom up, so that the lines above each change are still the ones it is anchored on.
        current = list(old.lines)
        for kind, start, stop, first, last in reversed(
            SequenceMatcher(None, old.lines, new.lines, False).get_opcodes()
        ):
            if kind != "equal":
                yield _anchored(path, current, start, stop, new.lines[first:last])
                current[start:stop] = new.lines[first:last]


def _anchored(path: str, lines: list[str], start: int, stop: int, added: list[str]) -> Edit:
    """An edit finds its place by content, so it takes in neighbouring lines until that place is the first to match."""
    if start == stop == len(lines):
        return Edit(path, add=tuple(added))
    first, last = start, max(stop, 1)
    while first and (first == last or any(lines[at : at + last - first] == lines[first:last] for at in range(first))):
        first -= 1
    return Edit(path, remove=tuple(lines[first:last]), add=(*lines[first:start], *added, *lines[stop:last]))
