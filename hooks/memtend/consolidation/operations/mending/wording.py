"""How a mend is told to the person who reviews it."""

from collections.abc import Iterable, Sequence

from memtend.recheck.stale import Cause, Stale
from memtend.text.quoting import code, counted

_MOST_NAMED = 2


def commit_line(cause: Cause) -> str:
    return f"Commit {cause.commit[:7]} of {cause.day}: {cause.subject}"


def evidence_for(mentions: Iterable[Stale]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(commit_line(mention.cause) for mention in mentions))


def title_for(mentions: Sequence[Stale], lines: int, *, retires: bool) -> str:
    changes = list({mention.thing: _change(mention) for mention in mentions}.values())
    named = ", ".join(changes[:_MOST_NAMED])
    if more := len(changes[_MOST_NAMED:]):
        named += f", and {more:,} more"
    return f"{'Retire' if retires else 'Mend'} {counted(lines, 'line')}: {named}"


def _change(mention: Stale) -> str:
    if not mention.replacement:
        return f"{code(mention.text)} is gone"
    if mention.kind == "version":
        return f"{code(f'{mention.thing} {mention.text}')} is now {code(mention.replacement)}"
    return f"{code(mention.text)} is now {code(mention.replacement)}"
