"""The generated block changes only through memory."""

from collections.abc import Iterator

from memtend.checks.change import Change
from memtend.checks.finding import Finding
from memtend.checks.ratchet import ratcheted
from memtend.memory.document import Document
from memtend.memory.published import block_fault, blocks_in, words_of
from memtend.memory.snapshot import Snapshot
from memtend.text.lines import digest

_REMEDY = (
    "Move a team rule outside the block, or save a fact with `memtend remember` and retire one with `memtend forget`. "
    "Then run `memtend publish`."
)


def check_markers(document: Document, _: Snapshot) -> Iterator[Finding]:
    if fault := block_fault(document):
        yield Finding("schema/block", "error", document.path, fault.line, fault.cause, fault.remedy)


def check_block_edits(change: Change) -> list[Finding]:
    def check(document: Document, _: Snapshot) -> Iterator[Finding]:
        if block_fault(document):
            return
        earlier = {line for block in blocks_in(change.before.document(document.path)) for line in block.lines}
        for block in blocks_in(document):
            if not block.is_as_written:
                new = (number for number, line in enumerate(block.lines, block.start + 1) if line not in earlier)
                line, mark = next(new, block.start + 1), digest(words_of(" ".join(block.body)))
                message = "memtend's block was edited by hand, and the next run would undo that"
                yield Finding("policy/block-edited", "error", document.path, line, message, _REMEDY, mark)

    return ratcheted(change, check)
