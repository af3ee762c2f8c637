"""The gate's `stale` check: which files it rechecks, and how far back it looks."""

from collections.abc import Collection, Iterator

from memtend.adapters.git.repository import Git
from memtend.adapters.git.revisions import Revision
from memtend.adapters.store.stale_mentions import homes_of, recheck
from memtend.adapters.store.trees import StoredTree, WorkTree
from memtend.agents.agent_files import can_be_tended, kind_of
from memtend.checks.finding import Finding
from memtend.checks.selection import Selection
from memtend.checks.stale import finding_for
from memtend.memory import layout
from memtend.memory.snapshot import Snapshot
from memtend.recheck.manifests import declared, is_manifest
from memtend.recheck.moves import folders_of
from memtend.recheck.sources import is_source
from memtend.recheck.stale import Stale

_COMMITS_READ_BY_A_HOOK = 1000


def stale_in_work_tree(git: Git, tree: WorkTree, selection: Selection) -> list[Finding]:
    return _findings(recheck(git, tree, homes_of(selection)), selection, tree.files)


def stale_in_revision(
    revision: Revision, tree: StoredTree, changed: Selection, everything: Selection | None, removed: Collection[str]
) -> list[Finding]:
    """In the changed files; and for what the change takes away, in the steering files too, which are few."""
    git, commit, homes = revision.git, revision.commit, homes_of(changed)
    old_code = [entry.blob for path, entry in revision.differences[0].items() if entry and is_source(path)]
    found = recheck(git, tree, homes, commit, depth=_COMMITS_READ_BY_A_HOOK, symbols_among=old_code)
    if everything:
        steering = {prefix: list(filter(layout.is_steering, paths)) for prefix, paths in everything.instances.items()}
        all_homes = homes_of(Selection(steering, everything.agent_files))
        others = {path: home for path, home in all_homes.items() if path not in homes}
        depth = _COMMITS_READ_BY_A_HOOK if commit else 0  # the index is one step from HEAD
        touched = {*removed, *revision.paths}
        # To be sure of a symbol we must read all the code, which is too much to ask of a commit of code alone.
        elsewhere = recheck(git, tree, others, commit, depth=depth, symbols_among=old_code if homes else ())
        found += [stale for stale in elsewhere if (stale.source or stale.thing) in touched]
    return _findings(found, everything or changed, tree.files)


def _findings(found: list[Stale], selection: Selection, files: Snapshot) -> list[Finding]:
    instances = selection.instances.items() if found else ()
    inside = {prefix + path: path for prefix, paths in instances for path in paths}
    return [finding_for(stale, inside.get(stale.path, ""), can_fix=_can_fix(stale.path, files)) for stale in found]


def _can_fix(path: str, files: Snapshot) -> bool:
    document = files.document(path)
    return bool(document and not document.text_obstacle and can_be_tended(path) and kind_of(path) != "prompt")


def removed_by(revision: Revision, tree: StoredTree) -> set[str]:
    """The files and folders that a change deletes, and the manifests in which it drops or alters something."""
    folders = {folder for path in revision.deleted for folder in folders_of(path)}
    return {*revision.deleted, *folders, *_altered_manifests(revision, tree)}


def _altered_manifests(revision: Revision, tree: StoredTree) -> Iterator[str]:
    edited = {path: old for path, old in revision.differences[0].items() if old and path in tree and is_manifest(path)}
    for path, old in edited.items():
        contents = revision.git.blobs([old.blob, tree.entries[path].blob])
        before, after = (declared(path, content or b"") or {} for content in contents)
        if not before.items() <= after.items():
            yield path
