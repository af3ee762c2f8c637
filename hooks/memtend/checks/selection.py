"""Sorts a repository's paths into each instance's files and the agents' own."""

import posixpath
from collections.abc import Collection, Container, Iterable
from dataclasses import dataclass, field

from memtend.agents.agent_files import is_agent_file, landmarks
from memtend.memory import layout

# The files that define scripts, by the kind of script.
MANIFESTS = {"package": ("package.json",), "recipe": ("Makefile", "GNUmakefile", "makefile", "justfile", "Justfile")}


@dataclass(frozen=True, slots=True)
class Selection:
    instances: dict[str, list[str]] = field(default_factory=dict)  # prefix -> paths within the instance
    agent_files: list[str] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)  # code and data that agents read: checked for secrets alone

    @property
    def paths(self) -> list[str]:
        """From the repository's root."""
        own = (prefix + path for prefix, paths in self.instances.items() for path in paths)
        return [*own, *self.agent_files, *self.attachments]


def possible_configs(paths: Iterable[str]) -> list[str]:
    """Where the config.md of an instance that holds one of these paths would be."""
    folders: set[str] = set()
    has_root_file = False
    for path in paths:
        has_root_file = has_root_file or layout.is_instance_file(path)
        folder = path.rpartition("/")[0]
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return [posixpath.join(folder, layout.CONFIG) for folder in [*sorted(folders), *([""] if has_root_file else [])]]


def telling_paths(paths: Collection[str]) -> set[str]:
    """These paths, and all others that `select` could ask about them."""
    configs = possible_configs([*paths, layout.CONFIG])
    return {*paths, *configs, *(path for config in configs for path in landmarks(posixpath.dirname(config)))}


def select(paths: Iterable[str], prefixes: Collection[str], files: Container[str], named: Container[str]) -> Selection:
    """A path that is `named` is checked even if it is not known as memory."""
    selection = Selection()
    innermost_first = sorted(prefixes, key=len, reverse=True)
    for path in sorted(paths):
        holders = [prefix for prefix in innermost_first if _holds(prefix, path)]
        # A config.md inside an instance's own folders takes nothing away from it: it reads those files all the same.
        for prefix in holders[:1] + [outer for outer in holders[1:] if layout.is_in_instance(path, outer)]:
            selection.instances.setdefault(prefix, []).append(path.removeprefix(prefix))
        if not holders and (path in named or is_agent_file(path, files)):
            selection.agent_files.append(path)
    return selection


def _holds(prefix: str, path: str) -> bool:
    if not prefix:
        return layout.is_instance_file(path)
    # An AGENTS.md beside config.md is still read by agents, under their limits.
    return path.startswith(prefix) and (layout.is_instance_file(path[len(prefix) :]) or not is_agent_file(path, ()))


def manifests_among(paths: Iterable[str], kind: str = "") -> list[str]:
    names = MANIFESTS.get(kind) or [name for group in MANIFESTS.values() for name in group]
    return [path for path in paths if path.rpartition("/")[2] in names]
