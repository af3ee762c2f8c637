"""The files that an agent reads because another leads to them: by `@path`, by a symlink, or from an index."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from memtend.agents import agent_files
from memtend.memory import layout

if TYPE_CHECKING:
    from memtend.memory.document import Document
    from memtend.memory.snapshot import Snapshot

_INCLUDE = r"(?<![^\s(*_])@((?:\\ |[^\s`])+)"
_CODE_SPAN = r"(`+).+?\1"
_MOST_STEPS = 10  # more than any agent follows


class LinkedFiles(Protocol):
    """A repository's files, by path from its root."""

    files: "Snapshot"

    def __contains__(self, path: object) -> bool: ...

    def __iter__(self) -> Iterator[str]: ...

    @property
    def symlinks(self) -> list[str]: ...

    def preload(self, paths: Iterable[str]) -> None: ...

    def link_target(self, path: str) -> str | None: ...


@dataclass(frozen=True, slots=True)
class Loaded:
    names: dict[str, str]  # the agents' files that are known by their path -> the path that agents read them by
    text: set[str]  # instructions, rules and memory, with all that they lead to


def loaded_in(tree: LinkedFiles) -> Loaded:
    names = {path: path for path in tree if agent_files.is_agent_file(path, tree)}
    names |= _in_linked_folders(tree)
    starts = (path for path, name in names.items() if agent_files.kind_of(name, tree) != "prompt")
    return Loaded(names, _reached_from(tree, starts))


def included_files(tree: LinkedFiles) -> set[str]:
    """The files that agents read, though their paths do not say so."""
    loaded = loaded_in(tree)
    linked = (target for path in loaded.names if (target := tree.link_target(path)) and layout.is_plain(target))
    paths = {*loaded.text, *loaded.names, *linked}
    return {path for path in paths if not agent_files.is_agent_file(path, tree) and path in tree.files}


def leads_to(tree: LinkedFiles, starts: Iterable[str], wanted: set[str]) -> bool:
    """Whether one of these files pulls in one of those, which need not exist yet."""
    return any(wanted.intersection(_targets(tree, path)) for path in _reached_from(tree, starts))


def _reached_from(tree: LinkedFiles, starts: Iterable[str]) -> set[str]:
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


def _in_linked_folders(tree: LinkedFiles) -> dict[str, str]:
    """For the files below a symlink such as `.claude/rules`: each real path, and the one that agents read it by."""
    found: dict[str, str] = {}
    for link in filter(agent_files.may_lead_to_agent_files, tree.symlinks):
        folder = tree.link_target(link)
        if folder and layout.is_plain(folder):
            aliases = {path: link + path.removeprefix(folder) for path in tree if path.startswith(f"{folder}/")}
            found |= {path: alias for path, alias in aliases.items() if agent_files.kind_of(alias)}
    return found


def _included_by(document: "Document", folder: str) -> Iterator[str]:
    """What its `@` words could name, from `folder`. As for the agents, one in code or a comment is only text."""
    if b"@" not in document.raw:
        return
    for line in (line for line in document.outline.visible if "@" in line):
        for word in re.findall(_INCLUDE, re.sub(_CODE_SPAN, " ", line)):
            name = word.replace("\\ ", " ").partition("#")[0]
            for spelling in {name, name.rstrip(".,;:!?)*_")} - {""}:
                yield posixpath.normpath(posixpath.join(folder, spelling))


def _targets(tree: LinkedFiles, path: str) -> Iterator[str]:
    real = tree.link_target(path)
    if real:
        yield real
    if not agent_files.can_be_tended(path) or (real and not layout.is_plain(real)):
        return
    if document := tree.files.document(real or path):
        yield from _included_by(document, posixpath.dirname(path))
        if posixpath.basename(path) == agent_files.INDEX:
            yield from agent_files.topics_listed(document.path, document.text)
