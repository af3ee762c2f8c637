"""The stale lines that only a person can rewrite, for the changelog, the terminal and the pull request."""

from collections.abc import Iterator, Sequence

from memtend.checks.finding import shortened
from memtend.consolidation.operations.mending.wording import commit_line
from memtend.consolidation.stale_lines import Leftover
from memtend.recheck.stale import Stale
from memtend.text.quoting import code

LEAD = "Each is out of date, but says too much to be mended or retired for you. They are listed this once."
_WIDTH = 200


def leftovers_markdown(leftovers: Sequence[Leftover], *, with_text: bool = False) -> Iterator[str]:
    """A bullet for each commit, and below it one for each line."""
    for cause in dict.fromkeys(each.mention.cause for each in leftovers):
        yield f"- {_quoted(commit_line(cause))}"
        by_line: dict[tuple[str, str], list[str]] = {}
        for each in (each for each in leftovers if each.mention.cause == cause):
            by_line.setdefault((each.place, each.line.text), []).append(_named(each.mention))
        for (place, text), names in by_line.items():
            said = f": {_quoted(text)}" if with_text else ""
            yield f"  - {_quoted(place)} names {', '.join(dict.fromkeys(names))}{said}"


def leftovers_json(leftovers: Sequence[Leftover]) -> list[dict[str, object]]:
    return [
        {
            "path": each.mention.path,
            "line": each.line.number,
            "name": each.mention.text,
            "commit": each.mention.cause.commit,
        }
        for each in leftovers
    ]


def _named(mention: Stale) -> str:
    now = f"now {_quoted(mention.replacement)}" if mention.replacement else "gone"
    name = f"{mention.thing} {mention.text}" if mention.kind == "version" else mention.text
    return f"{_quoted(name)} ({now})"


def _quoted(text: str) -> str:
    return code(shortened(text, _WIDTH))
