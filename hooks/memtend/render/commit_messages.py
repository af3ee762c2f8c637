"""Messages for a review's commits. They carry IDs and paths only: backticks do not disarm `Fixes #1` there."""

import re
from collections.abc import Iterable, Mapping

from memtend.memory import layout
from memtend.memory.proposals import Proposal

_VERBS = {"approved": "Approve", "rejected": "Reject", "stale": "Drop"}


def proposal_message(proposal: Proposal, prefix: str) -> str:
    return _message(
        f"{_VERBS[proposal.status]} memory proposal {_plain(proposal.id)}",
        [layout.from_root(path, prefix) for path in proposal.paths],
    )


def sync_message(turned: Mapping[str, bool], paths: Iterable[str]) -> str:
    if not turned:
        return _message("Record the reviewer's edits", paths)
    lines = (f"{'Ticked' if ticked else 'Unticked'}: {_plain(name)}\n" for name, ticked in turned.items())
    return _message(f"Follow the ticks of the memory review\n\n{''.join(lines)}".rstrip(), paths)


def outcome_message(numbers: Iterable[int], paths: Iterable[str]) -> str:
    return _message(f"Record the outcome of memory review {', '.join(map(str, numbers))}", paths)


def _message(opening: str, paths: Iterable[str]) -> str:
    return "\n".join([opening, "", *(f"- {_plain(path)}" for path in paths)])


def _plain(name: str) -> str:
    """A file's name can hold `#1`, `@someone` or `[skip ci]` too."""
    return re.sub(r"[^\w./-]", "_", name)
