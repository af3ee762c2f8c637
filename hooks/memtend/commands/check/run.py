"""`check`: gather the memory files of the work tree, the index or a range, and run the checks on them."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from memtend.adapters.git import revisions
from memtend.adapters.git.repository import Git, TreeEntry
from memtend.agents.agent_files import indexes_near, is_agent_file
from memtend.checks.finding import ALL, Checked, Finding, in_order
from memtend.checks.selection import manifests_among, possible_configs, telling_paths
from memtend.commands.check.included import included_in
from memtend.errors import MemtendError

Paths = Sequence[str | os.PathLike[str]]


@dataclass(frozen=True, slots=True)
class Report:
    files: int = 0
    findings: tuple[Finding, ...] = ()

    @property
    def blocks(self) -> bool:
        return any(finding.blocks for finding in self.findings)

    def with_errors_of(self, other: "Report") -> "Report":
        """One error for each rule and line."""
        known = {(finding.rule, finding.path, finding.line) for finding in self.findings if finding.blocks}
        errors = {(f.rule, f.path, f.line): f for f in other.findings if f.blocks}
        kept = [f for f in self.findings if f.blocks or (f.rule, f.path, f.line) not in errors]
        added = [finding for place, finding in errors.items() if place not in known]
        return Report(max(self.files, other.files), tuple(in_order([*kept, *added])))


def check(
    paths: Paths = (),
    *,
    staged: bool = False,
    commit_range: str | None = None,
    only: Collection[str] = ALL,
    instance: str | os.PathLike[str] | None = None,
) -> Report:
    """With `paths`, only findings in them; with `instance`, no other instance. Paths in findings are from the root."""
    is_change = staged or commit_range is not None
    git = _repository(is_needed=is_change or not paths or instance is not None, instance=instance)
    prefix = None if instance is None else _prefix_of(instance)
    if git and is_change:
        revision = revisions.staged(git) if commit_range is None else revisions.in_range(git, commit_range)
        checked, findings = _check_change(revision, paths, only, prefix)
        if "policy" in only:
            findings = _with_what_merges_drop(_without_rewordings(findings, revision), revision, paths, prefix)
    else:
        checked, findings = _check_as_it_stands(git, paths, only, prefix)
    return Report(len(checked), tuple(in_order(findings)))


def _check_as_it_stands(git: Git | None, paths: Paths, only: Collection[str], prefix: str | None) -> Checked:
    from memtend.adapters.store.named_paths import files_at, from_root
    from memtend.adapters.store.trees import WorkTree
    from memtend.commands.check.files import check_work_tree

    root = git.root if git else Path.cwd().resolve()
    files = files_at(root, [from_root(root, path, must_exist=True) for path in paths]) if paths else None
    return check_work_tree(git, WorkTree(root, git), files, only, prefix)


def _check_change(revision: revisions.Revision, paths: Paths, only: Collection[str], prefix: str | None) -> Checked:
    """A commit of code alone ends here, with no listing of the repository and no check imported."""
    nearby = revision.entries(telling_paths(revision.paths))
    may_outdate = "stale" in only and (revision.deleted or manifests_among(revision.paths))
    included = included_in(revision, nearby)
    if not (paths or may_outdate or included.changed or included.newly or _may_touch_memory(revision.paths, nearby)):
        return [], []
    from memtend.adapters.store.named_paths import from_root
    from memtend.commands.check.files import check_revision

    named = [from_root(revision.git.root, path, must_exist=False) for path in paths]
    entries = included.entries or (nearby if set(only) == {"secrets"} else revision.entries())
    checked, findings = check_revision(revision, entries, included, named, only, prefix)
    if not named:
        return checked, findings
    return [path for path in checked if _is_within(path, named)], [f for f in findings if _is_within(f.path, named)]


def _without_rewordings(findings: list[Finding], revision: revisions.Revision) -> list[Finding]:
    if not any(finding.blocks and finding.rule.startswith("policy/") for finding in findings):
        return findings
    from memtend.commands.check.rewording import without_rewordings

    return without_rewordings(findings, revision)


def _with_what_merges_drop(
    findings: list[Finding], revision: revisions.Revision, paths: Paths, prefix: str | None
) -> list[Finding]:
    merges = revisions.merges_in(revision)
    if not merges:
        return findings
    from memtend.adapters.store.named_paths import from_root
    from memtend.commands.check.merges import dropped_by_merges

    named = [from_root(revision.git.root, path, must_exist=False) for path in paths] or ["."]
    dropped = [finding for finding in dropped_by_merges(revision, merges, prefix) if _is_within(finding.path, named)]
    marks = {finding.mark for finding in dropped}
    return [*dropped, *(finding for finding in findings if finding.mark not in marks)]


def _may_touch_memory(changed: set[str], nearby: Mapping[str, TreeEntry]) -> bool:
    if any(config in nearby or config in changed for config in possible_configs(changed)):
        return True
    if not indexes_near(changed).isdisjoint(nearby):
        return True
    return any(is_agent_file(path, nearby) for path in changed)


def _repository(*, is_needed: bool, instance: str | os.PathLike[str] | None) -> Git | None:
    """Named files can be checked anywhere."""
    try:
        return Git.discover(Path(instance) if instance is not None and Path(instance).is_dir() else None)
    except MemtendError:
        if is_needed:
            raise
        return None


def _prefix_of(instance: str | os.PathLike[str]) -> str:
    from memtend.adapters.store.workspace import named_instance

    return named_instance(Path(instance)).prefix


def _is_within(path: str, named: Iterable[str]) -> bool:
    return any(name in (".", path) or path.startswith(f"{name}/") for name in named)
