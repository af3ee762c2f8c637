"""Finds the files that `import` copied into the instance."""

from collections.abc import Iterator

from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.snapshot import Snapshot

SOURCE_FIELD = "imported_from"


def copies_in(snapshot: Snapshot) -> Iterator[Document]:
    paths = (path for path in snapshot.paths if f"/{layout.IMPORTED_FOLDER}/" in path and layout.is_memory(path))
    live = snapshot.documents_at(path for path in paths if not layout.is_history(path))
    return (document for document in live if source_of(document))


def source_of(copy: Document) -> str:
    return copy.header.text(SOURCE_FIELD)


def copies_named(snapshot: Snapshot, name: str) -> list[Document]:
    """By the copy's path in the instance, or by its source's. An index that lists a personal file has two copies."""
    if not name.lower().endswith((".md", ".markdown", ".txt")):
        return []
    return [copy for copy in copies_in(snapshot) if name in (copy.path, source_of(copy))]
