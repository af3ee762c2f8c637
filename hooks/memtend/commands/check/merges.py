"""What a merge drops. A merge is not blamed for what one side removed, but is for what one side brought."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memtend.adapters.git import revisions
from memtend.adapters.git.repository import Git
from memtend.adapters.git.revisions import Merge, Revision
from memtend.adapters.store.trees import StoredTree
from memtend.checks.approvals import Approvals
from memtend.checks.change import Change
from memtend.checks.fact_changes import FactChanges
from memtend.checks.finding import Finding
from memtend.checks.history import check_nothing_lost
from memtend.checks.selection import possible_configs, select
from memtend.commands.check.files import instances_holding

_REMEDY = "Keep the lines of both sides. To drop this on purpose, run `memtend approve --staged` before you commit."


def dropped_by_merges(revision: Revision, merges: Sequence[Merge], instance: str | None) -> list[Finding]:
    """In a range, only what its tip still lacks."""
    git, findings = revision.git, {}
    for merge in merges:
        for parent, dropped in _dropped(git, merge, instance):
            marks = set(dropped)
            if merge.commit != revision.commit:
                marks &= _losses(git, parent, revision.commit, merge.parents, instance).keys()
            which = f"the merge {merge.commit[:7]}" if merge.commit else "this merge"
            for mark in sorted(marks):
                findings[mark] = replace(dropped[mark], message=f"in {which}, {dropped[mark].message}", remedy=_REMEDY)
    return list(findings.values())


def _dropped(git: Git, merge: Merge, instance: str | None) -> Iterator[tuple[str, dict[str, Finding]]]:
    """For each parent, what it had that is now nowhere, unless another parent had removed it."""
    lost = {parent: _losses(git, parent, merge.commit, merge.parents, instance) for parent in merge.parents}
    if not any(lost.values()):
        return
    # A shallow clone may lack the common ancestor, and then nothing shows who removed what.
    if ancestor := git.answer("merge-base", "--octopus", *merge.parents):
        old = _losses(git, ancestor, merge.commit, merge.parents, instance).keys()
        removed_by_a_side = {mark for mark in old if not all(mark in marks for marks in lost.values())}
        for parent, findings in lost.items():
            if dropped := {mark: finding for mark, finding in findings.items() if mark not in removed_by_a_side}:
                yield parent, dropped


def _losses(git: Git, start: str, end: str | None, parents: Sequence[str], instance: str | None) -> dict[str, Finding]:
    """By their marks."""
    revision = revisions.since(git, start, end)
    (difference,) = revision.differences
    altered = [path for path, entry in difference.items() if entry]
    configs = possible_configs(altered)
    if not configs or revision.entries(configs).keys().isdisjoint(configs):
        return {}
    tree = StoredTree(git, revision.entries())
    parent = tree.before(difference)
    losses = {}
    for prefix, paths in select(difference, instances_holding(tree, altered), tree, ()).instances.items():
        if instance not in (None, prefix):
            continue
        change = Change(parent.instance(prefix, paths), tree.instance(prefix, paths), paths)
        facts = FactChanges(change)
        if facts.gone:
            facts = FactChanges(change, _facts_of(git, parents, prefix, paths))
        for finding in check_nothing_lost(change, facts, Approvals(change), with_pending=True):
            if finding.blocks:
                losses[finding.mark] = replace(finding, path=prefix + finding.path)
    return losses


def _facts_of(git: Git, commits: Sequence[str], prefix: str, paths: list[str]) -> set[tuple[str, ...]]:
    snapshots = (StoredTree(git, git.tree(commit, prefix)).instance(prefix, paths) for commit in commits)
    return {fact.lines for each in snapshots for document in each.documents_at(paths) for fact in document.facts}
