"""The generated block in an agent's file: its lines, its seal, and how it is put in and taken out."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from memtend.agents.agent_files import is_published_rule
from memtend.memory.document import Document
from memtend.memory.faults import Fault
from memtend.memory.markdown.outline import MARKER
from memtend.text.lines import digest, is_editable, nfc, splice

END = "<!-- memtend:end -->"
_SEAL = re.compile(r"\s*<!-- seal ([0-9a-f]+) -->\s*")
_CONFLICT = re.compile(r"<{7} |>{7} ")
_OWNER = re.compile(r"memtend:begin (\S+):")


@dataclass(frozen=True, slots=True)
class Block:
    start: int  # the index of its first marker
    lines: tuple[str, ...]  # with both markers

    @property
    def stop(self) -> int:
        return self.start + len(self.lines)

    @property
    def owner(self) -> str:
        """The instance that it shows. Empty for markers that a person put there to choose its place."""
        found = _OWNER.search(self.lines[0])
        return found[1] if found else ""

    @property
    def body(self) -> list[str]:
        return [line for line in self.lines[1:-1] if not _SEAL.fullmatch(line)]

    @property
    def is_as_written(self) -> bool:
        seals = [found[1] for line in self.lines if (found := _SEAL.fullmatch(line))]
        return seals == [_seal(self.body)] or not "".join(self.body).strip()

    def says_the_same_as(self, lines: Sequence[str]) -> bool:
        """Backslashes, spacing and the sign for emphasis or a bullet are a formatter's to change."""
        ours, theirs = (re.sub(r"[\s\\*_-]+", "", "".join(side)) for side in (self.lines, lines))
        return ours == theirs


def block_lines(instance: str, body: Sequence[str]) -> tuple[str, ...]:
    begin = f"<!-- memtend:begin {owner_name(instance)}: written by `memtend publish`. Put your own text outside. -->"
    return (begin, "", *body, "", f"<!-- seal {_seal(body)} -->", END)


def owner_name(instance: str) -> str:
    return re.sub(r"[\s<>]", "_", instance)


def words_of(text: str) -> str:
    """What is left of a text after escaping, and after a formatter has been over it."""
    return " ".join(re.findall(r"[^\W_]+", nfc(text)))


def blocks_in(document: Document | None) -> list[Block]:
    if document is None or b"memtend:begin" not in document.raw.replace(b"\0", b""):
        return []
    return [Block(span.start, tuple(document.lines[span.start : span.stop])) for span in document.outline.blocks]


def block_fault(document: Document) -> Fault | None:
    """Why nobody can tell which lines are generated."""
    if "memtend:" not in document.text:
        return None
    again = "then run `memtend publish`."
    for index in document.outline.lone_markers:
        found = MARKER.fullmatch(document.lines[index])
        missing = END if found and found[1] == "begin" else "<!-- memtend:begin -->"
        remedy = f"Put that line back, or delete what is left of the block, {again}"
        return Fault(index + 1, f"memtend's block has lost its `{missing}` line", remedy)
    owners = set()
    for block in blocks_in(document):
        for number, line in enumerate(block.lines, block.start + 1):
            if _CONFLICT.match(line):
                remedy = f"Delete all lines between `memtend:begin` and `memtend:end`, {again}"
                return Fault(number, "memtend's block holds a merge conflict", remedy)
        if block.owner in owners:
            return Fault(block.start + 1, "memtend's block is here twice", f"Delete one of the two, {again}")
        owners.add(block.owner)
    return None


def with_block(document: Document, old: Block | None, lines: Sequence[str]) -> bytes:
    """In place of the old one, or at the end, in such a way that `without_blocks` gives the same bytes back."""
    if old:
        return splice(document.raw, old.start, old.stop, lines)
    count = len(document.lines)
    if count and not document.text.endswith("\n"):
        return splice(document.raw, count - 1, count, [document.lines[-1], "", *lines])
    return splice(document.raw, count, count, ["", *lines])


def without_blocks(document: Document | None, only: Collection[Block] | None = None) -> bytes | None:
    """None for a file that was made for its block, and holds nothing else."""
    blocks = [block for block in blocks_in(document) if only is None or block in only]
    if document is None or not blocks or not is_editable(document.raw):
        return document.raw if document else None
    rest = document
    for block in reversed(blocks):
        rest = Document(document.path, _without(rest, block))
    if is_published_rule(document.path):
        return rest.raw if "".join(rest.lines[rest.body_start :]).strip() else None
    return rest.raw if rest.text.strip() or blocks[0].start else None


def with_blocks_of(document: Document | None, model: Document | None) -> bytes | None:
    """The file with the model's version of each of its blocks, so that only people's text can differ."""
    wanted = {block.owner: block.lines for block in blocks_in(model)}
    for block in reversed(blocks_in(document)):
        assert document
        raw = with_block(document, block, wanted[block.owner]) if block.owner in wanted else None
        raw = raw or without_blocks(document, [block])
        document = None if raw is None else Document(document.path, raw)
    return document.raw if document else None


def _without(document: Document, block: Block) -> bytes:
    start = block.start
    if start and not document.lines[start - 1]:
        start -= 1
    if start and block.stop == len(document.lines) and not document.text.endswith("\n"):
        return splice(document.raw, start - 1, block.stop, [document.lines[start - 1]])
    return splice(document.raw, start, block.stop, [])


def _seal(body: Sequence[str]) -> str:
    return digest(words_of(" ".join(body)), length=8)
