"""What a change is judged against. An instance that appears answers to the one that it replaces or joins."""

from collections.abc import Iterator
from pathlib import Path

from memtend.adapters.git.repository import Git
from memtend.adapters.store.trees import StoredTree
from memtend.adapters.store.workspace import Workspace
from memtend.memory import layout
from memtend.memory.config.mark import is_config
from memtend.memory.snapshot import Changes, Snapshot
from memtend.text.lines import decode

_TEMPLATE = Path(__file__).parents[2] / "template" / "instance"


def is_instance(snapshot: Snapshot) -> bool:
    config = snapshot.document(layout.CONFIG)
    return config is not None and is_config(config)


def baseline_of(workspace: Workspace, new: Snapshot) -> Snapshot:
    """The last commit, for the index or the work tree to be judged against."""
    git, head = workspace.git, workspace.git.head()
    committed = workspace.snapshot_at(head)
    if head is None or is_instance(committed):
        return committed
    return committed.with_changes(inherited(git, head, StoredTree(git, git.tree(head)), workspace.prefix, new))


def inherited(git: Git, tip: str, parent: StoredTree, prefix: str, new: Snapshot) -> Changes:
    """The core and settings to lay over a parent that lacks this instance. Empty when it starts afresh.

    Otherwise core could be changed by taking config.md away for a while, or by starting again in another folder.
    """
    core = _core(new)
    if core and all(_is_from_template(path, raw) for path, raw in core.items()):
        return {}
    earlier = dict(_ended_instances(git, tip))
    nothing = dict.fromkeys(_core(parent.instance(prefix)))
    if same := earlier.get(prefix):
        return {**nothing, **_core(same), layout.CONFIG: same.read(layout.CONFIG)}
    beside = (parent.instance(path.removesuffix(layout.CONFIG)) for path in parent if _may_be_config(path))
    others = [*earlier.values(), *filter(is_instance, beside)]
    if not others:
        return {}
    known = {decode(raw) for other in others for raw in _core(other).values()}
    approved = {path: raw for path, raw in core.items() if decode(raw) in known or _is_from_template(path, raw)}
    if approved == core:
        return {}
    return {**nothing, **approved, layout.CONFIG: new.read(layout.CONFIG)}


def _ended_instances(git: Git, tip: str) -> Iterator[tuple[str, Snapshot]]:
    """Each prefix that lost its instance, with the instance as it last was. Oldest first."""
    with_globs = git.with_env(GIT_LITERAL_PATHSPECS="0")
    log = ("log", "--first-parent", "--reverse", "--no-renames", "--diff-filter=DMT", "--format=%H")
    for commit in with_globs.text(*log, tip, "--", f":(glob)**/{layout.CONFIG}").split():
        for path in filter(_may_be_config, git.changed(f"{commit}^", commit)):
            prefix = path.removesuffix(layout.CONFIG)
            was, now = (StoredTree(git, git.tree(side, path)).instance(prefix) for side in (f"{commit}^", commit))
            if is_instance(was) and not is_instance(now):
                yield prefix, StoredTree(git, git.tree(f"{commit}^", prefix)).instance(prefix)


def _may_be_config(path: str) -> bool:
    return path.rpartition("/")[2] == layout.CONFIG


def _core(snapshot: Snapshot) -> dict[str, bytes]:
    return {path: snapshot.read(path) or b"" for path in snapshot.paths if layout.scope_of(path) == "core"}


def _is_from_template(path: str, raw: bytes) -> bool:
    original = _TEMPLATE / "memory" / "core" / layout.within_scope(path)
    return original.is_file() and decode(original.read_bytes()) == decode(raw)
