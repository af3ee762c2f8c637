"""The repository around an instance, and which of the agents' own files in it that instance tends."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from memtend.memory import agent_files, layout
from memtend.memory.config_mark import is_config
from memtend.memory.document import Document
from memtend.memory.faults import Fault
from memtend.memory.globs import matches
from memtend.memory.includes import Tree, loaded_in

if TYPE_CHECKING:
    from memtend.memory.snapshot import Snapshot

# How tools such as Ruler and rulesync open the files that they write. Their next run would undo an edit.
_GENERATED_MARK = r"(?i)\s*<!--[^>]*\b(?:generated|do not edit)\b"
_END_MARK = r"(?i)\b(?:begin|start|end)\b"


@dataclass(frozen=True, slots=True)
class Tended:
    paths: tuple[str, ...] = ()  # from the root
    left_alone: tuple[Fault, ...] = ()  # those that a person must mend first


class Repository:
    """One commit. It is listed only when it is asked about, which most commands never do."""

    def __init__(self, load: Callable[[], tuple[str | None, Tree]], prefix: str) -> None:
        self._load = load
        self.prefix = prefix  # of the instance
        self._tended: dict[tuple[str, ...], Tended] = {}

    @property
    def commit(self) -> str | None:
        return self._loaded[0]

    @property
    def files(self) -> "Snapshot":
        """All of its files, by path from the root."""
        return self._loaded[1].files

    def tended(self, exclude: tuple[str, ...]) -> Tended:
        if exclude not in self._tended:
            tree = self._loaded[1]
            prefixes = {self.prefix, *instances_in(tree)}
            paths = agents_text_in(tree, prefixes, exclude)
            self._tended[exclude] = _sorted_out(tree, [p for p in paths if _owner(p, prefixes) == self.prefix])
        return self._tended[exclude]

    def has_room_for_topic(self, path: str, exclude: tuple[str, ...]) -> bool:
        """Whether nothing is at this path, and a file there would be memory, never an instruction."""
        tree = self._loaded[1]
        return path not in tree and agent_files.kind_of(path, tree) == "memory" and not is_excluded(path, exclude)

    @cached_property
    def _loaded(self) -> tuple[str | None, Tree]:
        return self._load()


def instances_in(tree: Tree) -> set[str]:
    configs = [path for path in tree if path == layout.CONFIG or path.endswith(f"/{layout.CONFIG}")]
    tree.preload(configs)
    return {found.path.removesuffix(layout.CONFIG) for found in tree.files.documents_at(configs) if is_config(found)}


def agents_text_in(tree: Tree, prefixes: Collection[str], exclude: Collection[str]) -> list[str]:
    """Instructions, rules, memory and what they lead to, outside the instances. Symlinks are among them."""
    loaded = loaded_in(tree)
    names, reached = loaded.names, loaded.text
    excluded = {path for path in reached if is_excluded(path, exclude) or is_excluded(names.get(path, path), exclude)}
    excluded |= {tree.link_target(path) or path for path in excluded}
    return sorted(
        path
        for path in reached - excluded
        if agent_files.can_be_tended(path) and not any(layout.is_in_instance(path, prefix) for prefix in prefixes)
    )


def is_excluded(path: str, globs: Iterable[str]) -> bool:
    """As in .gitignore, a glob that names a folder covers what is in it."""
    return any(matches(path, glob) or matches(path, f"{glob.rstrip('/')}/*") for glob in globs)


def _owner(path: str, prefixes: Collection[str]) -> str:
    """One instance tends a file, or it would be asked about twice: the one that holds it, or else the nearest."""

    def distance(prefix: str) -> tuple[int, int, bool, str]:
        project = posixpath.dirname(prefix.rstrip("/"))
        around = [folder for folder in (prefix, project and f"{project}/") if path.startswith(folder)]
        shared = around[0].count("/") if around else -1
        return -shared, prefix.count("/"), prefix != layout.DEFAULT_PREFIX, prefix

    return min(prefixes, key=distance)


def _sorted_out(tree: Tree, paths: Iterable[str]) -> Tended:
    tended, left_alone = [], []
    for path in paths:
        if target := tree.link_target(path):
            if not layout.is_plain(target):
                cause = "this symlink leaves the repository, and is not followed"
                left_alone.append(Fault(1, cause, "Replace it with the file itself.", path=path))
        elif (document := tree.files.document(path)) and not _is_generated(document):
            if document.text_obstacle:
                left_alone.append(replace(document.text_obstacle, path=path))
            else:
                tended.append(path)
    return Tended(tuple(tended), tuple(left_alone))


def _is_generated(document: Document) -> bool:
    """A mark that opens a generated block speaks of that block, not of the file."""
    body = (line for line in document.lines[document.body_start :] if line.strip())
    first = next(body, "")
    return bool(re.match(_GENERATED_MARK, first)) and not re.search(_END_MARK, first)
