"""`init`: adds an instance, the hook, the workflows and their action. It is safe to repeat."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from memtend.adapters.forges.remote import likely_default_branch, origin_host
from memtend.adapters.forges.table import action_at
from memtend.adapters.git.repository import Git
from memtend.adapters.install.source import InstallSource, installed_source, named_source, own_program
from memtend.adapters.store.files import write_atomically
from memtend.adapters.store.transaction import IGNORE_EVERYTHING
from memtend.adapters.store.workspace import SPARE_PREFIX, Workspace, find_instances, holds_instance, open_workspace
from memtend.commands.init import vendored_action
from memtend.commands.init.attributes import ATTRIBUTES, with_bookkeeping_marked
from memtend.commands.init.upgrades import Target, upgraded
from memtend.commands.init.workflows import DUTIES, Duty, misnamed_use, read_workflows
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.snapshot import Snapshot
from memtend.render import hook_config, template
from memtend.text.lines import decode, is_editable, splice, split_lines

PROGRAM_SETTING = "memtend.program"  # hook.sh reads it


@dataclass(slots=True)
class Setup:
    """What `init` does, by path from the repository's root."""

    workspace: Workspace
    writes: dict[str, bytes | None] = field(default_factory=dict)  # None deletes
    existing: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def read(self, path: str) -> bytes | None:
        file = self.workspace.git.root / path
        if not file.exists():
            return None
        self.existing.add(path)
        return file.read_bytes()

    def create(self, path: str, content: bytes) -> None:
        if self.read(path) is None:
            self.writes[path] = content

    @property
    def kept(self) -> list[str]:
        return sorted(self.existing - set(self.writes))


def init(
    instance: str | None,
    *,
    personal: bool = False,
    minimal: bool = False,
    source: str | None = None,
    dry_run: bool = False,
) -> Setup:
    setup = Setup(_workspace(instance, minimal))
    origin = named_source(source) if source else installed_source()
    _add_instance(setup, personal, minimal)
    _note_if_ignored(setup)
    _mark_bookkeeping(setup)
    hooks = _add_hook(setup, origin)
    workflows = _add_workflows(setup, origin)
    if template.VENDORED_ACTION_FOLDER in hooks + workflows:
        _add_action(setup, hooks)
    elif setup.writes and vendored_action.wheels(setup.workspace.git.root):
        setup.notes.append(f"The hook and these workflows no longer use {template.VENDORED_ACTION_FOLDER}.")
    root = setup.workspace.git.root
    for path in setup.writes:
        _require_plain_path(root, path)
    if not dry_run:
        _write(root, setup.writes)
        # This machine's path belongs in the clone's own settings, which are never committed.
        if template.VENDORED_HOOK in hooks and (program := own_program()):
            setup.workspace.git.change_setting(PROGRAM_SETTING, program)
    return setup


def _workspace(instance: str | None, minimal: bool) -> Workspace:
    git = Git.discover()
    if instance is None:
        if find_instances(git):
            return open_workspace()
        # Scripts count on a plain `init` writing instance/, so that one only gets a note.
        is_ignored = minimal and git.ignored([layout.DEFAULT_PREFIX + layout.CONFIG])
        return Workspace(git, SPARE_PREFIX if is_ignored else layout.DEFAULT_PREFIX)
    folder = Path(instance).resolve()
    if not folder.is_relative_to(git.root) or ".git" in folder.relative_to(git.root).parts:
        raise MemtendError("this is outside the repository's files", "Name a folder inside it.", path=instance)
    return Workspace(git, "" if folder == git.root else f"{folder.relative_to(git.root).as_posix()}/")


def _add_instance(setup: Setup, personal: bool, minimal: bool) -> None:
    workspace = setup.workspace
    config_path = workspace.shown(layout.CONFIG)
    is_new = setup.read(config_path) is None
    if not is_new and not holds_instance(workspace.folder):
        remedy = "Give it the header `type: config`, or choose another folder with --instance PATH."
        raise MemtendError("this file is in the way: it is not a memtend config", remedy, path=config_path)
    places = (workspace.snapshot() if workspace.folder.is_dir() else Snapshot({})).layout
    if is_new:
        # An instance in use gets no files: adding to its core would need an approval.
        for path, text in template.instance_files().items():
            if minimal and path != layout.CONFIG:
                continue
            scope = layout.scope_of(path)
            setup.create(
                workspace.shown(places.path(scope, layout.within_scope(path)) if scope else path), text.encode()
            )
    was_personal = not is_new and workspace.config.personal
    ignore_file = workspace.shown(places.path("user", ".gitignore"))
    if personal and not was_personal:
        setup.writes[config_path] = _made_personal(setup.writes.get(config_path) or setup.read(config_path) or b"")
    if personal and not (was_personal or is_new):
        setup.notes.append("`personal: true` loosens a guard: stage config.md and run `memtend approve --staged`.")
    if personal and setup.read(ignore_file) == IGNORE_EVERYTHING:
        setup.writes[ignore_file] = None
    # A minimal instance gets this file with its first user memory.
    is_minimal = minimal if is_new else list(workspace.folder.iterdir()) == [workspace.folder / layout.CONFIG]
    if not (personal or was_personal or is_minimal):
        setup.create(ignore_file, IGNORE_EVERYTHING)


def _mark_bookkeeping(setup: Setup) -> None:
    raw = setup.read(ATTRIBUTES) or b""
    if not is_editable(raw) or (setup.workspace.git.root / ATTRIBUTES).is_symlink():
        setup.notes.append(f"{ATTRIBUTES} is no plain UTF-8 file, so pull requests will show the bookkeeping in full.")
    elif (marked := with_bookkeeping_marked(raw, setup.workspace.prefix)) != raw:
        setup.writes[ATTRIBUTES] = marked


def _note_if_ignored(setup: Setup) -> None:
    """The usual .gitignore for Python lists `instance/`, and many others list `log/`."""
    samples = [setup.workspace.shown(path) for path in (layout.CONFIG, f"{layout.RUNS}/capture.md")]
    if ignored := setup.workspace.git.ignored(samples):
        folder = setup.workspace.prefix if samples[0] in ignored else setup.workspace.shown("log/")
        setup.notes.append(f"Git ignores {folder}, so it would never be committed. Add `!/{folder}` to .gitignore.")


def _made_personal(config: bytes) -> bytes:
    lines = split_lines(decode(config))
    for index, line in enumerate(lines):
        if setting := re.match(r"(personal\s*:\s*)\w+", line):
            return splice(config, index, index + 1, [f"{setting[1]}true{line[setting.end() :]}"])
    return splice(config, len(lines), len(lines), ["", "```yaml", "personal: true", "```"])


def _add_hook(setup: Setup, source: InstallSource | None) -> str:
    """Returns the hooks' config as it will be."""
    raw = setup.read(hook_config.HOOK_CONFIG) or b""
    if not is_editable(raw):
        raise MemtendError("this file is not UTF-8", "Convert it and run init again.", path=hook_config.HOOK_CONFIG)
    old = decode(raw)
    if source:
        entry = hook_config.remote_entry(source.url, source.revision)
    else:
        entry = hook_config.local_entry(f"sh {template.VENDORED_HOOK}")
    if hook_config.has_hook(old):
        new = hook_config.with_local_entry_replaced(old, entry)
    else:
        new = hook_config.with_entry(old, entry)
    if new != old:
        setup.writes[hook_config.HOOK_CONFIG] = _rewritten(raw, new)
        if source:
            _note_if_unreachable(setup, source)
    return new


def _note_if_unreachable(setup: Setup, source: InstallSource) -> None:
    if not source.host:
        setup.notes.append(f"The hook comes from {source.url}, which only this machine can reach.")
    elif not source.is_pinned:
        setup.notes.append(
            f"{source.url} did not tell which commit `{source.revision}` is. Check that it exists, or the hook and the "
            "workflows cannot start, and put its commit in its place."
        )


def _add_workflows(setup: Setup, source: InstallSource | None) -> str:
    """Returns the text of the three as they will be; of one that a person wrote, the action that it uses."""
    instance = setup.workspace.name
    present = read_workflows(setup.workspace)
    first = setup.workspace.git.root / template.workflow_path(present.folder, "consolidate")
    is_further = first.is_file() and not template.names_instance(decode(first.read_bytes()), instance)
    suffix = template.workflow_suffix(instance) if is_further else ""
    git = setup.workspace.git
    name = action_at(source.url, origin_host(git)) if source else None
    action = f"{name}@{source.revision}" if source and name else template.VENDORED_ACTION
    misnamed = {misnamed_use(git), misnamed_use(git, (source.url, source.revision)) if source else None}
    base, texts = likely_default_branch(git), []
    for duty in DUTIES:
        path = template.workflow_path(present.folder, duty.kind, suffix)
        raw, step = setup.read(path), present.step_for(duty)
        if raw is None and step and duty.writes and duty.is_done_by(step):
            setup.existing.add(step.path)  # a second workflow would race it
            texts.append(step.uses)
            continue
        old = template.workflow(duty.kind, action, instance, base, suffix) if raw is None else decode(raw)
        own_step = present.step_for(duty, path)
        new = _brought_up_to_date(setup, old, duty, Target(own_step, base), action) if own_step else old
        new = new.replace(template.VENDORED_ACTION, action)
        for use in filter(None, misnamed):
            new = new.replace(f"uses: {use}", f"uses: {action}")
        if raw is None or new != old:
            setup.writes[path] = _rewritten(raw or b"", new)
        texts.append(new)
    return "\n".join(texts)


def _brought_up_to_date(setup: Setup, text: str, duty: Duty, target: Target, action: str) -> str:
    new, left = upgraded(text, duty.kind, target)
    setup.notes += [f"{target.step.path} {upgrade.lack}. {upgrade.by_hand}" for upgrade in left]
    # The action that an older workflow is pinned to knows nothing of what was added.
    if new != text and target.step.uses.partition("@")[0] == action.partition("@")[0]:
        return new.replace(target.step.uses, action)
    return new


def _add_action(setup: Setup, hooks: str) -> None:
    root, folder = setup.workspace.git.root, template.VENDORED_ACTION_FOLDER
    for path, content in vendored_action.wanted_files(root).items():
        if setup.read(path) != content:
            setup.writes[path] = content
    if newer := vendored_action.newer_wheel(root):
        setup.notes.append(f"The action is newer than this memtend, so it was kept. To catch up, install ./{newer}.")
    elif vendored_action.is_source_copy(root):
        setup.notes.append(f"{folder} holds a source tree, which was kept. To upgrade, delete it and run init again.")
    is_wheel_added = vendored_action.WHEEL in set(setup.writes) - setup.existing
    if is_wheel_added and "check-added-large-files" in hooks:
        setup.notes.append(
            "Your check-added-large-files hook may refuse the action's wheel, which is over 500 kB. "
            "Let it through once with `SKIP=check-added-large-files git commit`."
        )


def _rewritten(raw: bytes, text: str) -> bytes:
    """`raw` with this text, keeping its encoding, and its bytes before and after the lines that differ."""
    old, new = split_lines(decode(raw)), split_lines(text)
    start = 0
    while start < min(len(old), len(new)) and old[start] == new[start]:
        start += 1
    while len(old) > start and len(new) > start and old[-1] == new[-1]:
        del old[-1], new[-1]
    return splice(raw, start, len(old), new[start:])


def _require_plain_path(root: Path, path: str) -> None:
    file = root / path
    if not file.resolve().is_relative_to(root):
        raise MemtendError("this path leaves the repository by a symlink", "Replace the link.", path=path)
    blocker = next(parent for parent in file.parents if parent.exists())
    if not blocker.is_dir():
        raise MemtendError("a folder is needed here", "Rename this file.", path=blocker.relative_to(root).as_posix())


def _write(root: Path, writes: dict[str, bytes | None]) -> None:
    # The config goes last, so that an interrupted init still sees a new instance and finishes it.
    for path in sorted(writes, key=lambda path: Path(path).name == layout.CONFIG):
        if (content := writes[path]) is None:
            (root / path).unlink()
        else:
            write_atomically((root / path).resolve(), content)
