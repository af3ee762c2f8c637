"""Which files of a change agents read only because another file leads to them."""

import os
import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from memtend.adapters.git.blobs import capped_blobs
from memtend.adapters.git.repository import SYMLINK_MODE, Git, TreeEntry
from memtend.adapters.git.revisions import Revision
from memtend.agents.agent_files import ALWAYS_LOADED, LIKELY_PATHS, can_be_tended, is_agent_file
from memtend.checks.selection import possible_configs
from memtend.memory import layout
from memtend.text.lines import decode


@dataclass(frozen=True, slots=True)
class Included:
    changed: frozenset[str] = frozenset()
    newly: frozenset[str] = frozenset()  # no agent read these before, so all that they hold is new
    entries: Mapping[str, TreeEntry] | None = None  # the whole repository, if it had to be listed


def included_in(revision: Revision, nearby: Mapping[str, TreeEntry]) -> Included:
    """`nearby` holds the changed files, and the instruction files in the folders above them."""
    if not _may_matter(revision, nearby):
        return Included()
    from memtend.adapters.store.trees import StoredTree
    from memtend.memory.includes import included_files

    tree = StoredTree(revision.git, revision.entries())
    now = included_files(tree)
    if not now:
        return Included(entries=tree.entries)
    parent = tree.before(revision.differences[0])
    leads_elsewhere = any(path in now or is_agent_file(path, tree) or tree.link_target(path) for path in revision.paths)
    before = included_files(parent) if leads_elsewhere else now
    return Included(frozenset((now | before) & revision.paths), frozenset(now - before), tree.entries)


def _may_matter(revision: Revision, nearby: Mapping[str, TreeEntry]) -> bool:
    """Following every include means listing the repository, which a commit of code or of memory must not wait for."""
    if revision.commit:
        return True
    configs = (config for config in possible_configs(revision.paths) if config in nearby)
    prefixes = [config.removesuffix(layout.CONFIG) for config in configs]
    changed = {p for p in revision.paths & nearby.keys() if not any(layout.is_in_instance(p, at) for at in prefixes)}
    known = {path for path in changed if is_agent_file(path, nearby)}
    others = changed - known
    if any(nearby[path].mode == SYMLINK_MODE for path in changed):
        return True
    if any(map(can_be_tended, others)):
        return _leads_past_agent_files(revision.git)
    names = [posixpath.basename(path) for path in others]
    above = {path for path in nearby if others and posixpath.basename(path) in ALWAYS_LOADED}
    leads = _leads(revision.git, {path: nearby[path] for path in known | above})
    return any(path in known or any(name in word for name in names) for path, word in leads)


def _leads_past_agent_files(git: Git) -> bool:
    """In most repositories nothing does, beyond a CLAUDE.md that stands for AGENTS.md."""
    entries = git.tracked_matching(*LIKELY_PATHS)
    links = {path for path, entry in entries.items() if entry.mode == SYMLINK_MODE}
    readers = {path: entry for path, entry in entries.items() if path in links or is_agent_file(path, entries)}
    for path, word in _leads(git, readers):
        name = word.rpartition("@")[2].partition("#")[0].rstrip(".,;:!?)*_")
        if (path in links or can_be_tended(name)) and not is_agent_file(name, ()):
            return True
    return False


def _leads(git: Git, files: Mapping[str, TreeEntry]) -> Iterator[tuple[str, str]]:
    """Each word that might name another file, with the file that holds it. It errs towards too many."""
    contents = capped_blobs(git, [entry.blob for entry in files.values()])
    for (path, entry), content in zip(files.items(), contents, strict=True):
        if entry.mode == SYMLINK_MODE:
            yield path, os.fsdecode(content)
        elif b"@" in content:
            words = decode(content).replace("\\ ", "\0").split()
            yield from ((path, word.replace("\0", " ")) for word in words if "@" in word)
