"""How much of its own files each agent loads, and the first line that it would not."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from memtend.agents.agent_files import has_persona
from memtend.checks.change import Change
from memtend.checks.finding import Finding
from memtend.checks.limits import Usage, judged
from memtend.checks.ratchet import ratcheted
from memtend.checks.sizes import first_line_past
from memtend.memory.document import Document
from memtend.memory.snapshot import Snapshot

_RULE = "budget/load-limit"
_CUT = "from this line on, it is not loaded"
_TO_TOPICS = "Keep one line a topic here, and move the detail into topic files."
_SHORTEN = "Shorten it, or move detail to a file that it points to."
_MEASURES: dict[str, Callable[[str], int]] = {
    "lines": lambda line: 1,
    "characters": len,
    "bytes": lambda line: len(line.encode(errors="replace")),
}


@dataclass(frozen=True, slots=True)
class LoadLimit:
    agent: str
    size: int
    unit: str
    consequence: str = _CUT
    remedy: str = _SHORTEN

    @property
    def reads_topics(self) -> bool:
        """Whether the agent can open a file that its index points to."""
        return self.consequence != _HERMES_FULL


_CLAUDE_INDEX = (
    LoadLimit("Claude Code", 200, "lines", remedy=_TO_TOPICS),
    LoadLimit("Claude Code", 25_000, "bytes", remedy=_TO_TOPICS),
)
_OPENCLAW = (LoadLimit("OpenClaw", 20_000, "characters"),)
_HERMES_FULL = "this is the first line past it, and Hermes can add nothing"
# The first pattern that fits a path gives its limits.
_BY_PATH: dict[str, tuple[LoadLimit, ...]] = {
    r"\.(?:gemini|codex|serena|letta)/.*|memory-bank/.*": (),
    r"memories/MEMORY\.md": (LoadLimit("Hermes", 2_200, "characters", _HERMES_FULL),),
    r"memories/USER\.md": (LoadLimit("Hermes", 1_375, "characters", _HERMES_FULL),),
    r"MEMORY\.md": _CLAUDE_INDEX,
    r"CLAUDE(?:\.local)?\.md": (LoadLimit("Claude Code", 4 * 1024 * 1024, "bytes", "the whole file is skipped"),),
    r"\.kilo/memory/.*index\.kmem": (LoadLimit("Kilo", 8_192, "bytes"),),
}
_OPENCLAW_FILES = r"(?:AGENTS|SOUL|TOOLS|IDENTITY|USER|HEARTBEAT|BOOTSTRAP|MEMORY)\.md"
_CODEX = LoadLimit("Codex", 32 * 1024, "bytes")
_CODEX_FILES = ("AGENTS.override.md", "AGENTS.md")
_KILO_STORE = r"(?:^|/)\.kilo/memory/.*(?:project|environment|corrections)\.md$"
_KILO_KEY, _KILO_TEXT = 80, 240


def check_load_limits(change: Change) -> Iterator[Finding]:
    for document in change.new:
        findings = [
            finding for limit in _limits_of(document.path, change.after) for finding in _judged(change, document, limit)
        ]
        # With two limits, the agent stops at whichever comes first.
        yield from sorted(findings, key=lambda finding: (not finding.blocks, finding.rule != _RULE, finding.line))[:1]
    yield from _check_codex_chains(change)
    yield from ratcheted(change, _check_kilo_lines)


def first_line_cut(document: Document, files: Snapshot, share: float = 1.0) -> tuple[int, LoadLimit] | None:
    """The first line past this share of a limit, and that limit."""
    limits = _limits_of(document.path.removeprefix("/"), files)
    cuts = ((first_line_past(_sizes(document, limit.unit), int(limit.size * share)), limit) for limit in limits)
    return min((cut for cut in cuts if cut[0]), key=lambda cut: cut[0], default=None)


def _limits_of(path: str, files: Snapshot) -> tuple[LoadLimit, ...]:
    folder, name = posixpath.split(path)
    if re.fullmatch(_OPENCLAW_FILES, name) and (has_persona(folder, files) or ".openclaw/" in path):
        return _OPENCLAW
    return next((limits for pattern, limits in _BY_PATH.items() if re.search(f"(?:^|/)(?:{pattern})$", path)), ())


def _sizes(document: Document, unit: str) -> list[int]:
    return [_MEASURES[unit](line) for line in re.findall(r"[^\n]*\n|[^\n]+", document.text)]


def _judged(change: Change, document: Document, limit: LoadLimit) -> Iterator[Finding]:
    sizes = _sizes(document, limit.unit)
    usage = _usage(limit, document.path, first_line_past(sizes, limit.size), sum(sizes), limit.unit)
    if usage.is_near_or_over:
        earlier = change.earlier(document)
        approved = _approved_size(change, [document], limit.unit)
        yield from judged(usage, sum(_sizes(earlier, limit.unit)) if earlier else None, approved)


def _approved_size(change: Change, documents: list[Document], unit: str) -> int:
    return sum(_MEASURES[unit](line) for document in documents for line in change.approved.get(document.path, ()))


def _usage(limit: LoadLimit, path: str, line: int, size: int, unit: str) -> Usage:
    name = f"{limit.agent}'s load limit"
    return Usage(_RULE, path, line, size, limit.size, unit, name, limit.consequence, limit.remedy)


def _check_codex_chains(change: Change) -> Iterator[Finding]:
    """Codex reads one file a folder, from the root down, under one limit. So a file can push out those below it."""
    changed = {document.path for document in change.new if posixpath.basename(document.path) in _CODEX_FILES}
    if not changed:
        return
    known = {*changed, *(path for path in change.after.paths if posixpath.basename(path) in _CODEX_FILES)}
    for folder in sorted({posixpath.dirname(path) for path in known}):
        chain = _chain(change.after, folder)
        if not changed.isdisjoint(document.path for document in chain):
            yield from _judged_chain(change, chain, is_own=chain[-1].path in changed)


def _judged_chain(change: Change, chain: list[Document], *, is_own: bool) -> Iterator[Finding]:
    *above, last = chain
    sizes = _sizes(last, "bytes")
    used = sum(sum(_sizes(document, "bytes")) for document in above)
    unit = f"bytes with {', '.join(document.path for document in above)}" if above else "bytes"
    usage = _usage(_CODEX, last.path, first_line_past(sizes, _CODEX.size - used), used + sum(sizes), unit)
    if sizes and usage.is_near_or_over and (is_own or usage.line):
        earlier = [change.earlier(document) for document in chain]
        earlier_size = sum(sum(_sizes(document, "bytes")) for document in earlier if document)
        yield from judged(usage, earlier_size if change.has_baseline else None, _approved_size(change, chain, "bytes"))


def _chain(snapshot: Snapshot, folder: str) -> list[Document]:
    parts = folder.split("/") if folder else []
    is_outside = posixpath.isabs(folder) or ".." in parts
    folders = [folder] if is_outside else ["/".join(parts[:depth]) for depth in range(len(parts) + 1)]
    choices = ([snapshot.document(posixpath.join(above, name)) for name in _CODEX_FILES] for above in folders)
    return [document for override, plain in choices if (document := override or plain)]


def _check_kilo_lines(document: Document, _: Snapshot) -> Iterator[Finding]:
    if not re.search(_KILO_STORE, document.path):
        return
    for number, line in enumerate(document.lines, 1):
        key, separator, text = line.removeprefix("- ").partition(" :: ")
        for part, value, limit in (("key", key, _KILO_KEY), ("text", text, _KILO_TEXT)):
            if separator and len(value) > limit:
                message = f"the {part} has {len(value)} characters, and Kilo keeps {limit}"
                yield Finding(_RULE, "error", document.path, number, message, "Shorten it, or split it in two.", key)
