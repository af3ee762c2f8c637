"""Who links to an entity, and the edits that point those links at another file."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from urllib.parse import quote

from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.edit import HEADER, Edit
from memtend.memory.links import Link, LinkIndex, links_in
from memtend.memory.snapshot import Snapshot
from memtend.text.names import stem_of

_ENTITY_FIELD = re.compile(r"""(?i)\s*(?:[-*+]\s+)?\**entity\**\s*:\**\s*["']?([^\s\["'#][^"'#]*?)["']?\s*(?:#.*)?$""")
_LONGEST_FIELD = 400


def backlinks(snapshot: Snapshot, targets: Collection[str]) -> dict[str, list[str]]:
    """For each target, the path of each link to it. Logs, sources and the archive stay as they were written."""
    found = defaultdict(list)
    paths = (path for path in snapshot.paths if layout.is_memory(path) or path.startswith("state/"))
    for document in snapshot.documents_at(path for path in paths if not layout.is_history(path)):
        if layout.scope_of(document.path) != "sources":
            for link in _references(document):
                target = snapshot.links.follow(document.path, link)
                if target and target in targets and target != document.path:
                    found[target].append(document.path)
    return found


def redirect_edits(document: Document, links: LinkIndex, gone: Collection[str], kept: str) -> list[Edit]:
    lines: dict[int, str] = {}
    for link in sorted(_references(document), key=lambda link: -link.start):
        if links.follow(document.path, link) in gone:
            line = lines.get(link.line, document.lines[link.line - 1])
            lines[link.line] = line[: link.start] + _renamed(link, kept) + line[link.stop :]
    changed = ((number, line) for number, line in sorted(lines.items()) if line != document.lines[number - 1])
    return [
        Edit(document.path, HEADER if number <= document.body_start else "", (document.lines[number - 1],), (line,))
        for number, line in changed
    ]


def _references(document: Document) -> Iterator[Link]:
    yield from links_in(document)
    if "entity" in document.text.lower():
        for number, line in enumerate(document.shown_lines, 1):
            if len(line) <= _LONGEST_FIELD and (field := _ENTITY_FIELD.match(line)):
                yield Link(field[1], True, number, *field.span(1))


def _renamed(link: Link, kept: str) -> str:
    """Both files are in one folder, so only the last part of the link changes."""
    name = stem_of(kept) + (".md" if link.target.endswith(".md") else "")
    return posixpath.join(posixpath.dirname(link.target), name if link.is_wiki else quote(name))
