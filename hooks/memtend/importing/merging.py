"""The edits that bring one foreign file into memory: all of it the first time, and later only what is new."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date

from memtend.importing.already_imported import AlreadyImported
from memtend.importing.blocks import Block, BlockKind
from memtend.importing.convert import Converted
from memtend.importing.kinds import StoreFile, destination, joins_our_files
from memtend.memory.copies import SOURCE_FIELD
from memtend.memory.document import Document
from memtend.memory.edit import HEADER, Edit
from memtend.memory.facts.fact import Fact, plain_source
from memtend.memory.markdown.outline import fold_title, read_outline
from memtend.memory.restamp import replace_fact_edit, superseded_lines
from memtend.memory.snapshot import Snapshot
from memtend.safety.screening import reads_as_planted
from memtend.text.lines import digest

_PLACEHOLDER_SECTION = "Notes"


@dataclass(frozen=True, slots=True)
class Piece:
    """Edits that stand or fall together."""

    edits: tuple[Edit, ...]
    blocks: tuple[Block, ...]
    replaces: Fact | None = None  # a live fact from elsewhere that has the same key

    @property
    def size(self) -> int:
        return sum(block.size for block in self.blocks)

    @property
    def is_source_derived(self) -> bool:
        return any(block.is_source_derived for block in self.blocks)


@dataclass(frozen=True, slots=True)
class Merge:
    """What is doubtful is set apart, a block a piece, so that it cannot hold up the rest of its file."""

    plain: Piece
    doubtful: tuple[Piece, ...]
    known: int  # lines that memory has already


def target_of(source: StoreFile, converted: Converted, snapshot: Snapshot) -> str:
    """Two sources never share a file, such as two people's copies of one agent's index."""
    path = destination(source, converted.document.header, snapshot.layout)
    present = snapshot.document(path)
    if present is None or joins_our_files(source) or present.header.text(SOURCE_FIELD) in ("", source.shown):
        return path
    return f"{path.removesuffix('.md')}-{digest(source.shown, length=6)}.md"


def merge(
    source: StoreFile, converted: Converted, path: str, snapshot: Snapshot, known: AlreadyImported, today: date
) -> Merge:
    present = snapshot.document(path)
    header = [] if joins_our_files(source) else [converted.header]
    blocks = [*header, *converted.blocks]
    new = [part for block in blocks if (part := _new_part(block, known, present))]
    rivals = {fact.key: fact for fact in present.live_facts if fact.key} if present else {}
    plain, doubtful = [], []
    for block in new:
        rival = rivals.get(block.fact.key) if block.fact and block.fact.is_live else None
        if rival and rival.source != plain_source(source.shown):
            doubtful.append(Piece((_superseding(rival, block, today),), (block,), rival))
        elif _is_doubtful(block, converted):
            edit = _superseding(rival, block, today) if rival else _appending(block, path, header)
            doubtful.append(Piece((edit,), (block,)))
        else:
            plain.append(block)
    edits = _added_to(present, plain, rivals, today) if present else _as_new_file(path, header, plain)
    known_lines = sum(block.size for block in blocks) - sum(block.size for block in new)
    return Merge(Piece(tuple(edits), tuple(plain)), tuple(doubtful), known_lines)


def _new_part(block: Block, known: AlreadyImported, present: Document | None) -> Block | None:
    if block.shape is BlockKind.SPACE:
        return None if present else block
    if known.holds(block) or (present and _is_heading_of(block, present)):
        return None
    if block.shape is BlockKind.PROSE and present:
        lines = known.new_lines(block)
        return replace(block, lines=lines, size=len(lines))
    return block


def _is_heading_of(block: Block, present: Document) -> bool:
    """One of our own files keeps its title, and a section is the same in any letter case or at any level."""
    if block.shape is not BlockKind.HEADING:
        return False
    (heading,) = read_outline(list(block.lines), 0, in_instance=False).headings
    is_our_title = heading.level == 1 and SOURCE_FIELD not in present.header.fields
    return is_our_title or present.outline.section(heading.title) is not None


def _is_doubtful(block: Block, converted: Converted) -> bool:
    """A file that is from outside as a whole is one question, not one for each line."""
    return reads_as_planted(block.text) or (block.is_source_derived and not converted.is_source_derived)


def _as_new_file(path: str, header: list[Block], blocks: list[Block]) -> list[Edit]:
    if not any(block.size for block in blocks):
        return []
    if header and blocks[0].shape is not BlockKind.HEADER:
        blocks = [*header, *blocks]  # it is known from a proposal, which may never be approved
    return [Edit(path, add=tuple(line for block in blocks for line in block.lines))]


def _added_to(present: Document, blocks: Iterable[Block], rivals: dict[str, Fact], today: date) -> Iterator[Edit]:
    sections = {fold_title(heading.title) for heading in present.outline.headings}
    for block in blocks:
        rival = rivals.get(block.fact.key) if block.fact and block.fact.is_live else None
        if block.shape is BlockKind.HEADER:
            yield Edit(
                present.path, HEADER, tuple(present.lines[1 : max(present.body_start - 1, 1)]), block.lines[1:-1]
            )
        elif rival:
            yield _superseding(rival, block, today)
        elif block.shape is BlockKind.HEADING:
            sections.add(fold_title(block.section))
            yield Edit(present.path, add=("", *block.lines))
        else:
            section = block.section if fold_title(block.section) in sections else ""
            yield Edit(present.path, section, add=_set_off(block))


def _appending(block: Block, path: str, header: list[Block]) -> Edit:
    """Works whether or not the rest of the file was let in, and never copies a doubtful heading."""
    is_plain_section = block.section and not reads_as_planted(block.section)
    preamble = tuple(line for part in header for line in part.lines) or ("",)
    return Edit(
        path, block.section if is_plain_section else _PLACEHOLDER_SECTION, add=_set_off(block), preamble=preamble
    )


def _superseding(rival: Fact, block: Block, today: date) -> Edit:
    return replace_fact_edit(rival, *superseded_lines(rival, today), *block.lines)


def _set_off(block: Block) -> tuple[str, ...]:
    return block.lines if block.shape is BlockKind.FACT else ("", *block.lines)
