"""Gathers the stale mentions in memory files, for the work tree, the index or a commit."""

import posixpath
from collections.abc import Collection, Mapping

from memtend.adapters.git.repository import Git
from memtend.adapters.store.trees import Tree, is_outside
from memtend.checks.selection import Selection
from memtend.checks.stale import describes_the_present, finding_for, home_of
from memtend.checks.waivers import without_waived
from memtend.recheck.stale import Stale


def homes_of(selection: Selection) -> dict[str, str]:
    """Each file that describes the present, and the folder that its relative paths may start from."""
    homes = {path: home_of(path) for path in selection.agent_files if not is_outside(path)}
    for prefix, paths in selection.instances.items():
        project = posixpath.dirname(prefix.rstrip("/"))
        homes |= {prefix + path: project for path in paths if describes_the_present(path)}
    return homes


def recheck(
    git: Git,
    tree: Tree,
    homes: Mapping[str, str],
    commit: str | None = None,
    *,
    depth: int | None = None,
    symbols_among: Collection[str] | None = None,
) -> list[Stale]:
    """`tree` is that of `commit`; with none, it is the work tree or the index.

    To save time, look back only `depth` commits, or only for symbols that the blobs in `symbols_among` held.
    """
    if not homes:
        return []
    # A commit of code alone should not pay for these imports.
    from memtend.adapters.store.past import Past
    from memtend.recheck.pages import Page
    from memtend.recheck.search import find_stale

    tree.preload(homes)
    pages = [Page(path, home, document) for path, home in homes.items() if (document := tree.files.document(path))]
    found = find_stale(pages, Past(git, tree, commit, depth), symbols_among)
    findings = [finding_for(stale) for stale in found]
    kept = set(without_waived(list(dict.fromkeys(findings)), tree.files))
    return [stale for stale, finding in zip(found, findings, strict=True) if finding in kept]
