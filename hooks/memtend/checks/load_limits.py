"""How much of its own files each agent loads, and the first line that it would not."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator

from memtend.agents.agent_files import ends_in, is_workspace_file, load_limits
from memtend.agents.table import ROWS, LoadLimit, Row
from memtend.checks.change import Change
from memtend.checks.finding import Finding
from memtend.checks.limits import Usage, judged
from memtend.checks.ratchet import ratcheted
from memtend.checks.sizes import first_line_past
from memtend.memory.document import Document
from memtend.memory.snapshot import Snapshot

_RULE = "budget/load-limit"
_MEASURES: dict[str, Callable[[str], int]] = {
    "lines": lambda line: 1,
    "characters": len,
    "bytes": lambda line: len(line.encode(errors="replace")),
}


def check_load_limits(change: Change) -> Iterator[Finding]:
    for document in change.new:
        findings = [
            finding
            for limit in load_limits(document.path, change.after)
            for finding in _judged(change, document, limit)
        ]
        # With two limits, the agent stops at whichever comes first.
        yield from sorted(findings, key=lambda finding: (not finding.blocks, finding.rule != _RULE, finding.line))[:1]
    for row in ROWS.values():
        if row.chain:
            names, limit = row.chain
            yield from _check_chains(change, names, limit._replace(agent=row.title))
        if row.workspace:
            names, limit = row.workspace
            yield from _check_workspaces(change, names, limit._replace(agent=row.title))
    yield from ratcheted(change, _check_entries)


def first_line_cut(document: Document, files: Snapshot, share: float = 1.0) -> tuple[int, LoadLimit] | None:
    """The first line past this share of a limit, and that limit."""
    limits = load_limits(document.path.removeprefix("/"), files)
    cuts = ((first_line_past(_sizes(document, limit.unit), int(limit.size * share)), limit) for limit in limits)
    return min((cut for cut in cuts if cut[0]), key=lambda cut: cut[0], default=None)


def first_line_unread(document: Document, agent: Row) -> int:
    """Of a file that the agent loads at the root; 0 if it reads all of it."""
    return first_line_past(_sizes(document, agent.chain[1].unit), agent.chain[1].size) if agent.chain else 0


def _sizes(document: Document, unit: str) -> list[int]:
    return [_MEASURES[unit](line) for line in re.findall(r"[^\n]*\n|[^\n]+", document.text)]


def _judged(change: Change, document: Document, limit: LoadLimit) -> Iterator[Finding]:
    sizes = _sizes(document, limit.unit)
    line = first_line_past(sizes, limit.size)
    if line and limit.tail:
        line = first_line_past(sizes, limit.size - limit.tail)
        last = len(sizes) + 1 - first_line_past(reversed(sizes), limit.tail)
        limit = limit._replace(consequence=f"its middle, from this line to line {last}, is not loaded")
    usage = _usage(limit, document.path, line, sum(sizes), limit.unit)
    if usage.is_near_or_over:
        earlier = change.earlier(document)
        approved = _approved_size(change, [document], limit.unit)
        yield from judged(usage, sum(_sizes(earlier, limit.unit)) if earlier else None, approved)


def _approved_size(change: Change, documents: list[Document], unit: str) -> int:
    return sum(_MEASURES[unit](line) for document in documents for line in change.approved.get(document.path, ()))


def _usage(limit: LoadLimit, path: str, line: int, size: int, unit: str) -> Usage:
    name = f"{limit.agent}'s load limit"
    return Usage(_RULE, path, line, size, limit.size, unit, name, limit.consequence, limit.remedy)


def _check_chains(change: Change, names: tuple[str, ...], limit: LoadLimit) -> Iterator[Finding]:
    """The agent reads one file a folder, from the root down, under one limit. So a file can push out those below it."""
    changed = {document.path for document in change.new if posixpath.basename(document.path) in names}
    if not changed:
        return
    known = {*changed, *(path for path in change.after.paths if posixpath.basename(path) in names)}
    for folder in sorted({posixpath.dirname(path) for path in known}):
        chain = _chain(change.after, folder, names)
        if not changed.isdisjoint(document.path for document in chain):
            yield from _judged_chain(change, chain, limit, is_own=chain[-1].path in changed)


def _judged_chain(change: Change, chain: list[Document], limit: LoadLimit, *, is_own: bool) -> Iterator[Finding]:
    *above, last = chain
    sizes = _sizes(last, "bytes")
    used = sum(sum(_sizes(document, "bytes")) for document in above)
    unit = f"bytes with {', '.join(document.path for document in above)}" if above else "bytes"
    usage = _usage(limit, last.path, first_line_past(sizes, limit.size - used), used + sum(sizes), unit)
    if sizes and usage.is_near_or_over and (is_own or usage.line):
        earlier = [change.earlier(document) for document in chain]
        earlier_size = sum(sum(_sizes(document, "bytes")) for document in earlier if document)
        approved, published = _approved_size(change, chain, "bytes"), _published_size(chain) - _published_size(earlier)
        yield from judged(usage, earlier_size if change.has_baseline else None, approved, max(published, 0))


def _published_size(documents: Iterable[Document | None]) -> int:
    blocks = ((document, block) for document in documents if document for block in document.outline.blocks)
    return sum(sum(_sizes(document, "bytes")[max(block.start - 1, 0) : block.stop]) for document, block in blocks)


def _chain(snapshot: Snapshot, folder: str, names: tuple[str, ...]) -> list[Document]:
    parts = folder.split("/") if folder else []
    is_outside = posixpath.isabs(folder) or ".." in parts
    folders = [folder] if is_outside else ["/".join(parts[:depth]) for depth in range(len(parts) + 1)]
    choices = ([snapshot.document(posixpath.join(above, name)) for name in names] for above in folders)
    return [document for choice in choices if (document := next(filter(None, choice), None))]


def _check_workspaces(change: Change, names: tuple[str, ...], limit: LoadLimit) -> Iterator[Finding]:
    """The files are loaded in order, so one that grows pushes out the last."""
    changed = (document.path for document in change.new if is_workspace_file(document.path, change.after))
    for folder in sorted(set(map(posixpath.dirname, changed))):
        documents = [document for name in names if (document := change.after.document(posixpath.join(folder, name)))]
        loaded = [_loaded(document, change.after, limit.unit) for document in documents]
        cut, used = documents[(first_line_past(loaded, limit.size) or len(documents)) - 1], sum(loaded)
        room = limit.size - sum(loaded[: documents.index(cut)])
        line = first_line_past(_sizes(cut, limit.unit), room) if used > limit.size else 0
        usage = _usage(limit, cut.path, line, used, f"{limit.unit} in the workspace")
        if usage.is_near_or_over:
            earlier = filter(None, map(change.earlier, documents))
            earlier_size = sum(_loaded(document, change.after, limit.unit) for document in earlier)
            approved = _approved_size(change, documents, limit.unit)
            yield from judged(usage, earlier_size if change.has_baseline else None, approved)


def _loaded(document: Document, files: Snapshot, unit: str) -> int:
    """What is left of a file under its own limit."""
    return min([sum(_sizes(document, unit)), *(limit.size for limit in load_limits(document.path, files))])


def _check_entries(document: Document, _: Snapshot) -> Iterator[Finding]:
    for row in ROWS.values():
        if row.entry_limits and ends_in(row.entry_limits[0], document.path):
            yield from _long_entries(document, row.title, *row.entry_limits[1:])


def _long_entries(document: Document, agent: str, longest_key: int, longest_text: int) -> Iterator[Finding]:
    for number, line in enumerate(document.lines, 1):
        key, separator, text = line.removeprefix("- ").partition(" :: ")
        for part, value, limit in (("key", key, longest_key), ("text", text, longest_text)):
            if separator and len(value) > limit:
                message = f"the {part} has {len(value)} characters, and {agent} keeps {limit}"
                yield Finding(_RULE, "error", document.path, number, message, "Shorten it, or split it in two.", key)
