"""The files that an agent reads because another leads to them: by `@path`, by a symlink, or from an index."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, Protocol

from memtend.memory import agent_files, layout

if TYPE_CHECKING:
    from memtend.memory.document import Document
    from memtend.memory.snapshot import Snapshot

_INCLUDE = r"(?<![^\s(*_])@((?:\\ |[^\s`])+)"
_CODE_SPAN = r"(`+).+?\1"
_MOST_STEPS = 10  # more than any agent follows


class Tree(Protocol):
    """A repository's files, by path from its root."""

    files: "Snapshot"

    def __contains__(self, path: object) -> bool: ...

    def preload(self, paths: Iterable[str]) -> None: ...

    def link_target(self, path: str) -> str | None: ...

    def files_below(self, folder: str) -> list[str]: ...


def reached_from(tree: Tree, starts: Iterable[str]) -> set[str]:
    """These files, and all that they pull in or link to inside the repository, however indirectly."""
    reached: set[str] = set()
    newest = set(starts)
    for _ in range(_MOST_STEPS):
        tree.preload(newest)
        newest = {path for path in newest if path in tree}
        reached |= newest
        newest = {target for path in newest for target in _targets(tree, path) if layout.is_plain(target)} - reached
        if not newest:
            break
    return reached


def in_linked_folders(tree: Tree, links: Collection[str]) -> dict[str, str]:
    """For the files below a symlink such as `.claude/rules`: each real path, and the one that agents read it by."""
    found = {}
    for link in filter(agent_files.may_lead_to_agent_files, links):
        folder = tree.link_target(link)
        if folder and layout.is_plain(folder):
            aliases = {path: link + path.removeprefix(folder) for path in tree.files_below(folder)}
            found |= {path: alias for path, alias in aliases.items() if agent_files.kind_of(alias)}
    return found


def included_by(document: "Document", folder: str) -> Iterator[str]:
    """What its `@` words could name, from `folder`. As for the agents, one in code or a comment is only text."""
    if b"@" not in document.raw:
        return
    for line in document.outline.visible:
        if "@" not in line:
            continue
        for word in re.findall(_INCLUDE, re.sub(_CODE_SPAN, " ", line)):
            name = word.replace("\\ ", " ").partition("#")[0]
            for spelling in {name, name.rstrip(".,;:!?)*_")} - {""}:
                yield posixpath.normpath(posixpath.join(folder, spelling))


def _targets(tree: Tree, path: str) -> Iterator[str]:
    real = tree.link_target(path)
    if real:
        yield real
    if not agent_files.can_be_tended(path) or (real and not layout.is_plain(real)):
        return
    if document := tree.files.document(real or path):
        yield from included_by(document, posixpath.dirname(path))
        if posixpath.basename(path) == agent_files.INDEX:
            yield from agent_files.topics_listed(document.path, document.text)
