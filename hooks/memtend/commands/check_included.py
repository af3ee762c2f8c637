"""Which files of a change agents read only because another file leads to them."""

import os
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass

from memtend.adapters.git import SYMLINK_MODE, Entry
from memtend.adapters.revisions import Revision
from memtend.checks.selection import possible_configs
from memtend.memory import layout
from memtend.memory.agent_files import ALWAYS_LOADED, can_be_tended, is_agent_file


@dataclass(frozen=True, slots=True)
class Included:
    changed: frozenset[str] = frozenset()
    newly: frozenset[str] = frozenset()  # no agent read these before, so all that they hold is new
    entries: Mapping[str, Entry] | None = None  # the whole repository, if it had to be listed


def included_in(revision: Revision, nearby: Mapping[str, Entry]) -> Included:
    """`nearby` holds the changed files, and the instruction files in the folders above them."""
    if not _may_matter(revision, nearby):
        return Included()
    from memtend.adapters.trees import StoredTree
    from memtend.memory.includes import included_files

    tree = StoredTree(revision.git, revision.entries())
    now = included_files(tree)
    if not now:
        return Included(entries=tree.entries)
    parent = tree.before(revision.differences[0])
    leads_elsewhere = any(path in now or is_agent_file(path, tree) or tree.link_target(path) for path in revision.paths)
    before = included_files(parent) if leads_elsewhere else now
    return Included(frozenset((now | before) & revision.paths), frozenset(now - before), tree.entries)


def _may_matter(revision: Revision, nearby: Mapping[str, Entry]) -> bool:
    """Following every include means listing the repository, which a commit of code or of memory must not wait for."""
    if revision.commit:
        return True
    configs = (config for config in possible_configs(revision.paths) if config in nearby)
    prefixes = [config.removesuffix(layout.CONFIG) for config in configs]
    changed = {p for p in revision.paths & nearby.keys() if not any(layout.is_in_instance(p, at) for at in prefixes)}
    known = {path for path in changed if is_agent_file(path, nearby)}
    if any(map(can_be_tended, changed - known)) or any(nearby[path].mode == SYMLINK_MODE for path in changed):
        return True
    names = [os.fsencode(posixpath.basename(path)) for path in changed - known]
    readers = [path for path in nearby if path in known or (names and posixpath.basename(path) in ALWAYS_LOADED)]
    texts = revision.git.blobs([nearby[path].blob for path in readers]) if readers else []
    for path, text in zip(readers, texts, strict=True):
        is_link = nearby[path].mode == SYMLINK_MODE
        leads = [word for word in (text or b"").split() if is_link or b"@" in word]
        if leads and (path in known or any(name in word for name in names for word in leads)):
            return True
    return False
