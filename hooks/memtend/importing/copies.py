"""A copy that `import` made: what its source has dropped, and its way to the archive."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import groupby

from memtend.importing.already_imported import essence
from memtend.importing.blocks import Block, BlockKind, blocks_of
from memtend.importing.convert import Converted
from memtend.importing.kinds import StoreFile, joins_our_files
from memtend.memory import archive
from memtend.memory.copies import copies_in
from memtend.memory.document import Document
from memtend.memory.edit import Edit
from memtend.memory.facts.fact import Fact, plain_source
from memtend.memory.links import links_in
from memtend.memory.snapshot import Snapshot
from memtend.safety.secrets.scanner import mask_secrets
from memtend.text.links import linked_path


def dropped_blocks(copy: Document, source: StoreFile, converted: Converted) -> Iterator[Block]:
    """Headings stay, and so does a fact that reached the file from anywhere else."""
    facts = [block.fact for block in converted.blocks if block.fact]
    essences, keys = set(map(essence, facts)), {fact.key for fact in facts if fact.key}
    lines = {line.strip() for block in converted.blocks for line in block.lines}
    blocks = blocks_of(copy)
    for block in blocks:
        if fact := block.fact:
            # A new value for a key supersedes the old one, which is the merge's work.
            if _is_from(fact, source) and essence(fact) not in essences and fact.key not in keys:
                yield block
        elif joins_our_files(source):
            continue
        elif block.shape is BlockKind.PROSE:
            yield from _runs_without(block, lines)
        elif block.shape is BlockKind.CODE and _is_outdated_code(block, blocks, lines):
            yield block


def _is_from(fact: Fact, source: StoreFile) -> bool:
    if not fact.is_live or not fact.is_readable or not fact.text:
        return False
    if fact.origin is None:
        return not joins_our_files(source)
    return fact.origin == "imported" and fact.source == plain_source(source.shown)


def _runs_without(block: Block, lines: set[str]) -> Iterator[Block]:
    for is_kept, run in groupby(block.lines, key=lambda line: line.strip() in lines):
        if not is_kept:
            yield replace(block, lines=tuple(run))


def _is_outdated_code(block: Block, blocks: list[Block], lines: set[str]) -> bool:
    """Code goes whole, so it must leave behind nothing that the source still has and no other block holds."""
    inside = {line.strip() for line in block.lines[1:-1]} - {""}
    elsewhere = {line.strip() for other in blocks if other is not block for line in other.lines}
    return bool(inside - lines) and inside & lines <= elsewhere


def forgetting_copy(snapshot: Snapshot, copy: Document, on: date) -> list[Edit]:
    """With the lines of an imported index that stand for it alone, as they would lead nowhere."""
    edits = archiving_copy(snapshot, copy, on, archive.FORGOTTEN)
    for index in copies_in(snapshot):
        if index.path != f"{copy.path.rpartition('/')[0]}/MEMORY.md" or index.path == copy.path:
            continue
        links = [link for link in links_in(index) if not link.is_wiki]
        for fact in index.live_facts:
            targets = {linked_path(index.path, link.target) for link in links if link.line == fact.line}
            if targets == {copy.path}:
                edits += archive.archive_fact_edits(fact, snapshot.layout, on, archive.FORGOTTEN)
    return edits


def archiving_copy(snapshot: Snapshot, copy: Document, on: date, reason: str) -> list[Edit]:
    archived = snapshot.document(snapshot.layout.archive_of(copy.path))
    deletion, entry = archive.archive_file_edits(copy, snapshot.layout, archived, on, reason)
    return [deletion, Edit(entry.path, add=tuple(map(mask_secrets, entry.add)))]
