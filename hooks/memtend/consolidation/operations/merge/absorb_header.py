"""The edits by which one entity's file gains another's header fields, and its name as an alias."""

from collections.abc import Collection, Iterator

from memtend.matching.sameness import same_fact
from memtend.memory.document import Document
from memtend.memory.edit import HEADER, Edit
from memtend.memory.facts.reader import BULLET
from memtend.memory.markdown.header import yaml_value
from memtend.text.names import slug, stem_of

_LISTS = ("aliases", "relationships", "sources", "tags")
_ABOUT_THE_FILE = "type origin confidence last_touched date created budget_chars retention_until name title".split()


def header_edits(kept: Document, gone: Document, left_behind: Collection[str] = ()) -> Iterator[Edit]:
    for key in (key for key in _LISTS if key not in left_behind):
        offered = [*(_names(kept, gone) if key == "aliases" else []), *_values(gone, key)]
        present = _values(kept, key)
        if new := [value for value in dict.fromkeys(offered) if value not in present]:
            yield _extending(kept, key, new)
    for key in _single_keys(gone):
        if not kept.header.fields.get(key) and key not in left_behind:
            yield Edit(kept.path, HEADER, _field_lines(kept, key), _field_lines(gone, key))


def lost_values(kept: Document, gone: Document) -> list[str]:
    """Where both files set a field, the one that stays keeps its own value. These are the other's."""
    lost = []
    for key in _single_keys(gone):
        ours, theirs = (", ".join(document.header.texts(key)) for document in (kept, gone))
        if ours and theirs and not same_fact(ours, theirs):
            lost.append(f"{key}: {theirs}")
    return lost


def _single_keys(document: Document) -> list[str]:
    header = document.header
    return [key for key in header.lines if header.fields.get(key) and key not in (*_LISTS, *_ABOUT_THE_FILE)]


def _names(kept: Document, gone: Document) -> list[str]:
    stem = stem_of(gone.path)
    return [stem] if slug(gone.title) in (slug(stem), slug(kept.title)) else [stem, gone.title]


def _values(document: Document, key: str) -> list[str]:
    """YAML reads an unquoted `[[link]]` as nested lists, so its brackets are put back."""
    written = "".join(_field_lines(document, key))
    return [f"[[{value}]]" if f"[[{value}]]" in written else value for value in document.header.texts(key)]


def _extending(kept: Document, key: str, values: list[str]) -> Edit:
    old = _field_lines(kept, key)
    if len(old) > 1 and (bullet := BULLET.match(old[-1])):
        return Edit(kept.path, HEADER, old, (*old, *(bullet[0] + yaml_value(value) for value in values)))
    _, mark, comment = "".join(old[:1]).rpartition("]")[2].partition(" #")
    listed = ", ".join(map(yaml_value, [*_values(kept, key), *values]))
    return Edit(kept.path, HEADER, old, (f"{key}: [{listed}]{mark}{comment}",))


def _field_lines(document: Document, key: str) -> tuple[str, ...]:
    start = document.header.lines.get(key)
    if start is None:
        return ()
    stop = start
    while stop < document.body_start - 1 and document.lines[stop][:1] in (" ", "\t", "-", "]"):
        stop += 1
    return tuple(document.lines[start - 1 : stop])
