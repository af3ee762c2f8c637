"""What the header of a file says about where the file came from."""

from memtend.memory.document import Document
from memtend.text.addresses import holds_address

_MARKS = ("source_derived", "source-derived")  # the second is how memtend itself prints it
SOURCE_FIELDS = ("source", "source_url", "sources", *_MARKS)


def sources_in_header(document: Document) -> list[str]:
    """Where a file says that it came from. URLs in a list of `sources` are a writer's references, and do not count."""
    if not document.body_start or "source" not in "".join(document.lines[: document.body_start]).lower():
        return []
    header = document.header
    listed = (source for source in header.texts("sources") if not holds_address(source))
    # YAML reads an unquoted `[[link]]` as nested lists, so its brackets are put back.
    sources = [*header.texts("source"), *header.texts("source_url"), *listed]
    written = "\n".join(document.lines[: document.body_start])
    return [f"[[{source}]]" if f"[[{source}]]" in written else source for source in sources]


def has_marked_header(document: Document) -> bool:
    written = "".join(document.lines[: document.body_start])
    return any(mark in written.lower() and document.header.is_true(mark) for mark in _MARKS)
