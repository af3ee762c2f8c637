"""What an earlier import already brought to a file. No ledger is needed: memory loses nothing."""

from collections.abc import Iterable

from memtend.importing.blocks import Block, BlockKind
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact
from memtend.memory.snapshot import Snapshot
from memtend.text.words import Tokens, normalized_tokens


class AlreadyImported:
    """The file, its archive and its proposals, so that what was forgotten, replaced or rejected does not return."""

    def __init__(self, snapshot: Snapshot, path: str, proposed: Iterable[str]) -> None:
        documents = [
            *snapshot.documents_at([path, snapshot.layout.archive_of(path)]),
            *(Document(path, text.encode()) for text in proposed),
        ]
        self._facts = {essence(fact) for document in documents for fact in document.facts}
        self._lines = {line.strip() for document in documents for line in document.lines}

    def holds(self, block: Block) -> bool:
        if block.fact and block.shape is BlockKind.FACT:
            return essence(block.fact) in self._facts
        return not self.new_lines(block)

    def new_lines(self, block: Block) -> tuple[str, ...]:
        return tuple(line for line in block.lines if line.strip() and line.strip() not in self._lines)


def essence(fact: Fact) -> tuple[str, Tokens]:
    """A merge of entities redirects links, so a link's target is left out."""
    key, text, *_ = fact.identity(lambda _: "link")
    return key, normalized_tokens(text)
