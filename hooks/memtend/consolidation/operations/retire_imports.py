"""Takes imported text out of memory and into the archive: a whole copy, or the lines that its source dropped."""

from collections.abc import Iterator, Sequence

from memtend.consolidation.draft import Draft
from memtend.consolidation.operation import Operation
from memtend.importing.blocks import Block
from memtend.importing.copies import archiving_copy
from memtend.memory import archive
from memtend.memory.copies import source_of
from memtend.memory.document import Document
from memtend.memory.edit import Edit
from memtend.text.quoting import code, counted

_DROPPED = "dropped by its source"
_CONCERN = "The source no longer has it, and memory may be the only place that does."


def retiring_lines(draft: Draft, path: str, source: str, dropped: Sequence[Block]) -> Operation | None:
    """A line that a person has been asked about is left out, whatever else the source drops later."""
    proposals = (p for p in draft.base.queue.having("pending", "rejected") if p.op == "forget")
    asked = {line for proposal in proposals for edit in proposal.edits if edit.path == path for line in edit.remove}
    blocks = [block for block in dropped if not asked.issuperset(block.lines)]
    if not blocks:
        return None
    lines = [line for block in blocks for line in block.lines]
    return Operation(
        "forget",
        f"Retire {counted(len(lines), 'line')} of {code(path)} that {code(source)} dropped",
        tuple(edit for block in blocks for edit in _archiving(draft, path, block)),
        subject=(path, source, *lines),
        evidence=(source,),
        concerns=(_CONCERN,),
    )


def retiring_copy(draft: Draft, copy: Document) -> Operation:
    """Its index line is not touched: the index is imported too, and says for itself what it dropped."""
    source = source_of(copy)
    return Operation(
        "forget",
        f"Retire {code(copy.path)}, as {code(source)} is gone",
        tuple(archiving_copy(draft.snapshot, copy, draft.today, _DROPPED)),
        subject=(copy.path, source),
        evidence=(source,),
        concerns=(_CONCERN,),
    )


def _archiving(draft: Draft, path: str, block: Block) -> Iterator[Edit]:
    if block.fact:
        yield from archive.archive_fact_edits(block.fact, draft.layout, draft.today, _DROPPED)
        return
    yield Edit(path, block.section, remove=block.lines)
    yield archive.archive_text(path, block.lines, draft.layout, draft.today, _DROPPED)
