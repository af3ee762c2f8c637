"""`check --fix`: makes the certain mends in the work tree, and leaves staging them to the person."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import date

from memtend.adapters.git.repository import Git
from memtend.adapters.store.agent_memory import tended_in_work_tree
from memtend.adapters.store.files import write_atomically
from memtend.adapters.store.stale_mentions import homes_of, recheck
from memtend.adapters.store.trees import WorkTree
from memtend.adapters.store.workspace import Workspace, find_instances
from memtend.checks.change import Change
from memtend.checks.finding import ALL, Finding
from memtend.checks.gate import budgets_of, check_agent_files, check_change
from memtend.checks.selection import Selection, select
from memtend.consolidation.operations.mending.facts import passages_in, superseding
from memtend.consolidation.stale_lines import lines_of
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.edit import apply_edit
from memtend.memory.snapshot import Snapshot
from memtend.recheck.stale import Stale
from memtend.text.lines import splice


@dataclass(slots=True)
class Fixed:
    mended: list[Stale] = field(default_factory=list)
    left: dict[str, Finding] = field(default_factory=dict)  # a file, and the finding that mending it would draw


def fix(git: Git, paths: Collection[str]) -> Fixed:
    """`paths` are the files that have stale lines, from the repository's root."""
    tree = WorkTree(git.root, git)
    workspaces = {prefix: Workspace(git, prefix) for prefix in find_instances(git)}
    excluded = [glob for workspace in workspaces.values() for glob in workspace.config.tend.exclude]
    documents = tended_in_work_tree(git.root, git, excluded)
    tended = {document.path for document in documents if not document.text_obstacle}
    selection = Selection(select(paths, workspaces, tree, ()).instances, sorted(tended.intersection(paths)))
    certain = [mention for mention in recheck(git, tree, homes_of(selection)) if mention.is_certain]
    config = next((tree.files.document(prefix + layout.CONFIG) for prefix in workspaces), None)
    fixed = Fixed()
    for path in dict.fromkeys(mention.path for mention in certain):
        mentions = [mention for mention in certain if mention.path == path]
        if path in selection.agent_files:
            mend = _in_agents_file(tree.files, path, mentions, config)
        else:
            workspace = workspaces[max((prefix for prefix in workspaces if path.startswith(prefix)), key=len)]
            mend = _in_instance(workspace.snapshot(), path.removeprefix(workspace.prefix), mentions, workspace.today())
        if mend and mend.drawn:
            fixed.left[path] = mend.drawn[0]
        elif mend:
            write_atomically(git.root / path, mend.raw)
            fixed.mended += mend.mentions
    return fixed


@dataclass(frozen=True, slots=True)
class _Mend:
    raw: bytes
    mentions: list[Stale]
    drawn: list[Finding]  # what the checks would newly say of it


def _in_agents_file(files: Snapshot, path: str, mentions: list[Stale], config: Document | None) -> _Mend | None:
    document = files.document(path)
    if document is None:
        return None
    raw = document.raw
    for line in lines_of(document, mentions):
        raw = splice(raw, line.number - 1, line.number, [line.mended])
    was, now = (
        check_agent_files(Change(files, side, [path]), ALL, budgets_of(config))
        for side in (files, files.with_changes({path: raw}))
    )
    return _Mend(raw, mentions, list(_new(was, now)))


def _in_instance(snapshot: Snapshot, path: str, mentions: list[Stale], today: date) -> _Mend | None:
    document = snapshot.document(path)
    if document is None or document.obstacle or snapshot.is_symlinked(path):
        return None
    passages = passages_in(document, lines_of(document, mentions))
    raw = document.raw
    for line in (passage.lines[0] for passage in passages if not passage.fact):
        raw = splice(raw, line.number - 1, line.number, [line.mended])
    for passage in (passage for passage in passages if passage.fact):
        raw = apply_edit(Document(path, raw), superseding(passage, document, today)) or raw
    if raw == document.raw:
        return None
    was, now = (check_change(snapshot, side, [path]) for side in (snapshot, snapshot.with_changes({path: raw})))
    return _Mend(raw, [mention for passage in passages for mention in passage.mentions], list(_new(was, now)))


def _new(was: list[Finding], now: list[Finding]) -> Iterator[Finding]:
    known = {finding.rule for finding in was}
    return (finding for finding in now if finding.blocks or finding.rule not in known)
