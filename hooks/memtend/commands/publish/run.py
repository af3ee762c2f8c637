"""`publish`: turn the block on or off, and write it. Like `connect`, it leaves the commit to the person."""

import contextlib
from dataclasses import dataclass
from datetime import date

from memtend.adapters.store.transaction import transaction
from memtend.adapters.store.trees import WorkTree
from memtend.adapters.store.workspace import Workspace
from memtend.agents.agent_files import is_published_rule
from memtend.commands.publish.refresh import told, without_ignored
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.config.reader import read_config
from memtend.memory.document import Document
from memtend.publishing.plan import publication, wanted_blocks
from memtend.publishing.switch import switched

Contents = tuple[bytes | None, bytes | None]  # before and after


@dataclass(frozen=True, slots=True)
class Published:
    files: dict[str, Contents]  # by path from the root
    warnings: tuple[str, ...]


def publish(
    workspace: Workspace, today: date | None = None, *, remove: bool = False, dry_run: bool = False
) -> Published:
    git, prefix = workspace.git, workspace.prefix
    with transaction(workspace) as writer:
        tree = WorkTree(git.root, git)
        old_config, new_config = _config(workspace, on=not remove)
        memory = workspace.snapshot_at(git.head()).with_changes({layout.CONFIG: new_config})
        wanted = {} if remove else wanted_blocks(memory, tree, prefix, workspace.today(today), keep_agents=False)
        wanted, ignored = without_ignored(workspace, wanted)
        planned = publication(wanted, tree, tree.files, prefix, memory.config.tend.exclude)
        for fault in planned.faults:
            raise MemtendError(fault.cause, f"{fault.remedy} Nothing was changed.", path=fault.path, line=fault.line)
        files: dict[str, Contents] = {path: (tree.files.read(path), raw) for path, raw in planned.changes.items()}
        if new_config != old_config:
            files[workspace.shown(layout.CONFIG)] = old_config, new_config
        if files and not dry_run:
            writer.put(files)
            for path in filter(is_published_rule, files):
                with contextlib.suppress(OSError):  # a folder that holds anything stays
                    (git.root / path).parent.rmdir()
    warnings = [*map(told, planned.warnings), *(f"git ignores {path}, so it is not written." for path in ignored)]
    if not remove and any(layout.is_steering(path) for path in workspace.uncommitted()):
        warnings.append("some memory is not committed yet, and is left out until it is.")
    return Published(files, tuple(warnings))


def _config(workspace: Workspace, *, on: bool) -> tuple[bytes, bytes]:
    config = workspace.snapshot().document(layout.CONFIG)
    assert config, "an instance is known by its config"
    if workspace.config.publish_memory == on:
        return config.raw, config.raw
    raw = config.raw if config.text_obstacle else switched(config, on=on)
    if read_config(Document(layout.CONFIG, raw))[0].publish_memory != on:
        remedy = f"Write `publish_memory: {str(on).lower()}` in a `yaml` block there, and run this again."
        raise MemtendError("the setting cannot be changed in this file", remedy, path=workspace.shown(layout.CONFIG))
    return config.raw, raw
