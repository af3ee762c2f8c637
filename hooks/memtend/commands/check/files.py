"""Runs the checks on the memory among some paths, each file with the instance that it belongs to."""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from memtend.adapters.git.repository import Git, TreeEntry
from memtend.adapters.git.revisions import Revision
from memtend.adapters.parallel import in_shares
from memtend.adapters.store.trees import StoredTree, Tree, WorkTree, is_outside
from memtend.agents.agent_files import can_be_tended, index_in, indexes_near, topics_listed
from memtend.checks.change import Change
from memtend.checks.finding import Checked, Finding
from memtend.checks.gate import approved_for_agents, budgets_of, check_agent_files, check_change
from memtend.checks.ratchet import new_against_every_parent
from memtend.checks.selection import Selection, possible_configs, select
from memtend.commands.check.included import Included
from memtend.memory import layout
from memtend.memory.config.mark import is_config, refuse_newer_schema
from memtend.memory.includes import included_files
from memtend.memory.snapshot import Snapshot
from memtend.text.lines import is_editable


def check_work_tree(
    git: Git | None, tree: WorkTree, files: Mapping[str, bool] | None, only: Collection[str], instance: str | None
) -> Checked:
    """`files` are those that were named, each true if it must be checked whatever it is; None for all memory."""
    paths = list(tree if files is None else files)
    prefixes = instances_holding(tree, paths)
    if files is None:
        paths = [*{*paths, *_user_memory(tree, prefixes)}]
    named = {path for path, is_named in (files or {}).items() if is_named}
    included = included_files(tree) if files is None or len(named) < len(files) else set()
    paths += included if files is None else ()  # an agent loads one that git ignores, too
    selection, findings = _past_symlinks(tree, _select(tree, set(paths), prefixes, named, included, instance))
    for prefix, inside in selection.instances.items():
        findings += _check_as_they_stand(tree, prefix, inside, only)
    findings += _check_outside_instances(None, tree, selection, only, instance, {})
    if "stale" in only and git:
        from memtend.commands.check.stale import stale_in_work_tree

        findings += stale_in_work_tree(git, tree, selection)
    return selection.paths, findings


def check_revision(
    revision: Revision,
    entries: Mapping[str, TreeEntry],
    included: Included,
    named: list[str],
    only: Collection[str],
    instance: str | None,
) -> Checked:
    """`entries` are the files that the revision leaves: all of them, unless only secrets are looked for."""
    tree = StoredTree(revision.git, entries)
    by_parent, selections = [], []
    for difference in revision.differences:
        parent = tree.before(difference)
        newly = included.newly if difference is revision.differences[0] else frozenset()
        new = instances_holding(tree, difference)
        old = instances_holding(parent, difference) if any(path.endswith(layout.CONFIG) for path in difference) else new
        paths = {*difference, *_indexes_of(revision.deleted, tree), *newly}
        selection = _select(tree, paths, {*old, *new}, named, included.changed | newly, instance)
        selection, findings = _past_symlinks(tree, selection)
        findings += _check_instances(revision, parent, tree, selection, only, moved=_moved(old, new))
        unread = parent.before(dict.fromkeys(newly)) if newly else parent
        approved = approved_for_agents(Change(parent.files, tree.files, difference), only)
        findings += _check_outside_instances(unread, tree, selection, only, instance, approved)
        by_parent.append(findings)
        selections.append(selection)
    findings = new_against_every_parent(by_parent)
    if "stale" in only:
        from memtend.commands.check.stale import removed_by, stale_in_revision

        removed = removed_by(revision, tree)
        everything = all_memory(tree, instance) if removed else None
        findings += stale_in_revision(revision, tree, selections[0], everything, removed)
    return selections[0].paths, findings


def all_memory(tree: Tree, instance: str | None) -> Selection:
    return _select(tree, list(tree), instances_holding(tree, tree), (), included_files(tree), instance)


def instances_holding(tree: Tree, paths: Iterable[str]) -> set[str]:
    """The prefixes of the instances that could hold these paths."""
    configs = [path for path in possible_configs(paths) if not is_outside(path) and path in tree]
    tree.preload(configs)
    documents = filter(None, map(tree.files.document, configs))
    return {document.path.removesuffix(layout.CONFIG) for document in documents if is_config(document)}


def _user_memory(tree: WorkTree, prefixes: Iterable[str]) -> Iterator[str]:
    """Git ignores it, and agents load it all the same."""
    for prefix in prefixes:
        yield from (prefix + path for path in tree.instance(prefix).paths if layout.scope_of(path) == "user")


def _select(
    tree: Tree,
    paths: Collection[str],
    prefixes: Collection[str],
    named: Collection[str],
    included: Iterable[str],
    instance: str | None,
) -> Selection:
    """The memory among the paths; with `instance`, none of another instance."""
    indexes = tree.files.documents_at(index for index in indexes_near(paths) if not is_outside(index) and index in tree)
    topics = {topic for index in indexes for topic in topics_listed(index.path, index.text)}
    selection = select(paths, prefixes, tree, {*named, *topics, *included})
    instances = {prefix: inside for prefix, inside in selection.instances.items() if instance in (None, prefix)}
    prose = [path for path in selection.agent_files if path in named or can_be_tended(path)]
    return Selection(instances, prose, sorted(set(selection.agent_files).difference(prose)))


def _indexes_of(deleted: Iterable[str], tree: StoredTree) -> set[str]:
    """An index that was left alone may now list a file that is gone."""
    indexes = {index_in(posixpath.dirname(path)) for path in deleted if layout.is_markdown(path)}
    return {index for index in indexes if index in tree}


def _past_symlinks(tree: Tree, selection: Selection) -> tuple[Selection, list[Finding]]:
    """An agent's file that is a symlink stands for its target, unless that is outside the repository."""
    targets = {path: target for path in selection.paths if (target := tree.link_target(path))}
    leaving = [path for path, target in targets.items() if is_outside(target) and not is_outside(path)]
    message, remedy = "this symlink leaves the repository, and is not followed", "Replace it with the file itself."
    findings = [Finding("schema/symlink", "warning", path, 1, message, remedy) for path in leaving]
    followed = {targets.get(path, path) for path in selection.agent_files if path not in leaving}
    in_instances = set(Selection(selection.instances).paths) if targets else set()
    attachments = [path for path in selection.attachments if path not in followed and path not in targets]
    return Selection(selection.instances, sorted(followed - in_instances), attachments), findings


def _moved(old: set[str], new: set[str]) -> dict[str, str]:
    """An instance's new prefix and its old one, when the change moves it."""
    return {(new - old).pop(): (old - new).pop()} if len(new - old) == len(old - new) == 1 else {}


def _check_as_they_stand(tree: WorkTree, prefix: str, paths: list[str], only: Collection[str]) -> list[Finding]:
    snapshot = _readable(tree.instance(prefix), prefix, paths, only)
    return _prefixed(prefix, in_shares(lambda share: check_change(None, snapshot, share, only), paths))


def _check_instances(
    revision: Revision,
    parent: StoredTree,
    tree: StoredTree,
    selection: Selection,
    only: Collection[str],
    moved: dict[str, str],
) -> Iterator[Finding]:
    for prefix, paths in selection.instances.items():
        if prefix in moved.values():
            continue
        if prefix + layout.CONFIG not in tree and not any(layout.is_in_instance(path, prefix) for path in tree):
            yield from [_removal(parent, tree, prefix)] if "policy" in only else []
            continue
        origin = moved.get(prefix, prefix)
        paths = [*{*paths, *selection.instances.get(origin, ())}]
        after = _readable(tree.instance(prefix, [layout.CONFIG, *paths]), prefix, paths, only)
        # The other checks look back only when they have found something.
        before = parent.instance(origin, paths if "policy" in only else ())
        if "policy" in only and layout.CONFIG in paths:
            before = _with_inherited(revision, parent, prefix, before, after)
        yield from _prefixed(prefix, check_change(before, after, paths, only))


def _removal(parent: StoredTree, tree: StoredTree, prefix: str) -> Finding:
    """Taking memtend out of a repository passes. Its last instance gone with the hook untouched is likely a slip."""
    from memtend.render.hook_config import HOOK_CONFIG, has_hook

    hooks = tree.files.document(HOOK_CONFIG)
    is_hook_untouched = hooks and has_hook(hooks.text) and hooks.raw == parent.files.read(HOOK_CONFIG)
    message = "this instance is removed, and only git's history keeps its memory"
    if is_hook_untouched and not instances_holding(tree, tree):
        remedy = f"Put it back. To stop using memtend, take its hook out of {HOOK_CONFIG} in the same commit."
        return Finding("policy/instance-removed", "error", prefix + layout.CONFIG, 1, message, remedy)
    remedy = "Remove its workflows too."
    return Finding("policy/instance-removed", "warning", prefix + layout.CONFIG, 1, message, remedy)


def _with_inherited(revision: Revision, parent: StoredTree, prefix: str, before: Snapshot, after: Snapshot) -> Snapshot:
    from memtend.adapters.store.baseline import inherited, is_instance

    tip = None if is_instance(before) else revision.commit or revision.git.head()
    return before.with_changes(inherited(revision.git, tip, parent, prefix, after)) if tip else before


def _readable(snapshot: Snapshot, prefix: str, paths: list[str], only: Collection[str]) -> Snapshot:
    """Files of a newer format cannot be judged. When config.md is among them, the schema check says so itself."""
    config = snapshot.document(layout.CONFIG)
    if config and not (layout.CONFIG in paths and "schema" in only):
        refuse_newer_schema(config, prefix)
    return snapshot


def _check_outside_instances(
    parent: StoredTree | None,
    tree: Tree,
    selection: Selection,
    only: Collection[str],
    instance: str | None,
    approved: Mapping[str, list[str]],
) -> list[Finding]:
    if not (selection.agent_files or selection.attachments):
        return []
    for side in filter(None, (parent, tree)):
        side.preload([*selection.agent_files, *selection.attachments])
    homes = (
        [instance] if instance is not None else sorted(instances_holding(tree, ["instance/config.md", layout.CONFIG]))
    )
    budgets = budgets_of(tree.files.document(homes[0] + layout.CONFIG)) if homes and "budget" in only else None
    before = parent.files if parent else None
    findings = check_agent_files(Change(before, tree.files, selection.agent_files, approved), only, budgets)
    documents = filter(None, map(tree.files.document, selection.attachments))
    texts = [document.path for document in documents if is_editable(document.raw) and not document.is_too_large]
    return findings + check_agent_files(Change(before, tree.files, texts), {"secrets"}.intersection(only))


def _prefixed(prefix: str, findings: Iterable[Finding]) -> list[Finding]:
    return [replace(finding, path=prefix + finding.path) for finding in findings]
