"""What publishing changes in a repository's files: the blocks, and each agent's path rules."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from memtend.agents.agent_files import is_published_rule
from memtend.agents.table import ROWS, PathRules
from memtend.checks.load_limits import first_line_unread
from memtend.memory import layout, path_scope
from memtend.memory.document import Document
from memtend.memory.faults import Fault
from memtend.memory.includes import LinkedFiles
from memtend.memory.published import Block, block_fault, block_lines, blocks_in, owner_name, with_block, without_blocks
from memtend.memory.repository import is_excluded
from memtend.memory.snapshot import Snapshot
from memtend.publishing import places
from memtend.publishing.body import main_body, rule_body
from memtend.publishing.entries import Entry, entries_of
from memtend.text.path_globs import patterns_of
from memtend.text.quoting import code

_MOST_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Wanted:
    lines: tuple[str, ...]
    header: tuple[str, ...] = ()  # opens a file that is made for the block


@dataclass(slots=True)
class Publication:
    """Paths are from the repository's root."""

    changes: dict[str, bytes | None] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)  # of files that a person must mend first
    warnings: list[Fault] = field(default_factory=list)


def wanted_blocks(
    memory: Snapshot, tree: LinkedFiles, prefix: str, today: date, *, keep_agents: bool
) -> dict[str, Wanted]:
    """`keep_agents`: an agent that has path rules keeps them, as it may be connected on one machine only."""
    by_globs: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries_of(memory, today):
        by_globs[entry.passage.applies_to].append(entry)
    by_globs.pop(path_scope.NOWHERE, None)
    instance, budget = _instance_name(prefix), memory.config.budgets.block_tokens
    everywhere = by_globs.pop("", [])
    block = Wanted(block_lines(instance, main_body(everywhere, sorted(by_globs), prefix, budget)))
    wanted = dict.fromkeys(places.block_files(tree), block)
    for rules in dict.fromkeys([*places.connected_rules(tree), *(_having_rules(tree) if keep_agents else ())]):
        for globs, entries in by_globs.items():
            path = rules.file.format(path_scope.name_of(globs))
            wanted[path] = Wanted(block_lines(instance, rule_body(entries, globs, budget)), _header(rules, globs))
    return wanted


def publication(
    wanted: Mapping[str, Wanted], tree: LinkedFiles, files: Snapshot, prefix: str, exclude: Sequence[str]
) -> Publication:
    """Puts in the wanted blocks, and takes out this instance's others. `files` are the tree's, with later edits."""
    result = Publication()
    for path in sorted({*wanted, *places.possible_block_files(tree), *filter(is_published_rule, tree)}):
        is_wanted = path in wanted and not is_excluded(path, exclude)
        if not layout.is_plain(path) or files.is_symlinked(path):
            if is_wanted:
                cause, remedy = "no block is written through this symlink", "Replace it with the file itself."
                result.warnings.append(Fault(1, cause, remedy, path=path))
            continue
        document = files.document(path)
        if document and (is_wanted or "memtend:" in document.text) and (fault := _obstacle(document)):
            result.faults.append(replace(fault, path=path))
            continue
        old = _own_block(document, prefix, files)
        raw = _with(document, old, wanted[path]) if is_wanted else without_blocks(document, [old] if old else [])
        if raw != files.read(path):
            result.changes[path] = raw
            result.warnings += _losses(path, old, raw)
    return result


def _instance_name(prefix: str) -> str:
    return prefix.rstrip("/") or "."


def _having_rules(tree: LinkedFiles) -> Iterable[PathRules]:
    starts = {path.rpartition("/")[0] for path in tree if is_published_rule(path)}
    every = (row.path_rules for row in ROWS.values() if row.path_rules)
    return (rules for rules in every if rules.file.rpartition("/")[0] in starts)


def _header(rules: PathRules, globs: str) -> tuple[str, ...]:
    patterns = patterns_of(globs)
    listed = "".join(f"\n  - {json.dumps(pattern, ensure_ascii=False)}" for pattern in patterns)
    return ("---", *rules.header.format(list=listed, commas=",".join(patterns)).split("\n"), "---", "")


def _obstacle(document: Document) -> Fault | None:
    if fault := block_fault(document) or document.text_obstacle:
        return fault
    if document.outline.end < len(document.lines) and not blocks_in(document):
        cause = "this code fence or comment is never closed, and would swallow the block"
        return Fault(document.outline.end + 1, cause, "Close it, then run `memtend publish`.")
    return None


def _own_block(document: Document | None, prefix: str, files: Snapshot) -> Block | None:
    """Or else one that no instance has: its markers were typed, or its instance has moved."""
    blocks = blocks_in(document)
    own = (block for block in blocks if block.owner == owner_name(_instance_name(prefix)))
    configs = {block: f"{block.owner}/{layout.CONFIG}".removeprefix("./") for block in blocks}
    orphans = (block for block in blocks if not block.owner or configs[block] not in files)
    return next(own, None) or next(orphans, None)


def _with(document: Document | None, old: Block | None, wanted: Wanted) -> bytes:
    if document is None:
        return "".join(f"{line}\n" for line in (*wanted.header, *wanted.lines)).encode()
    if old and old.is_as_written and old.says_the_same_as(wanted.lines):
        return document.raw  # a formatter may have been over it, and would only be again
    return with_block(document, old, wanted.lines)


def _losses(path: str, old: Block | None, raw: bytes | None) -> list[Fault]:
    new = Document(path, raw or b"")
    losses = []
    if (
        old
        and not old.is_as_written
        and (gone := [line for line in old.body if line.strip() and line not in new.lines])
    ):
        cause = f"the block was edited by hand, and loses {', '.join(map(code, gone[-_MOST_SHOWN:]))}"
        losses.append(Fault(old.start + 1, cause, "Put it outside the block, or use `memtend remember`.", path=path))
    for agent in ROWS.values():
        cut = first_line_unread(new, agent) if agent.chain and path in agent.chain[0] else 0
        if any(0 < cut <= block.stop for block in blocks_in(new)):
            cause = f"{agent.title} stops reading here, before the block ends"
            losses.append(Fault(cut, cause, "Shorten the file, or move the block further up.", path=path))
    return losses
