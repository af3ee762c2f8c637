"""Bring in the memory that a repository and its agents already have, in one commit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from memtend.adapters.agents.stores import Store, find_stores, shown_path, stores_at
from memtend.adapters.store.files import read_capped
from memtend.adapters.store.transaction import transaction
from memtend.adapters.store.workspace import Workspace, holds_instance
from memtend.checks.change import Change
from memtend.checks.finding import ALL, Finding
from memtend.checks.gate import check_agent_files
from memtend.commands.check.run import check
from memtend.commands.publish.refresh import with_refresh
from memtend.consolidation.draft import Draft
from memtend.consolidation.operation import Plan
from memtend.consolidation.operations.imports import Account, plan_import
from memtend.errors import MemtendError
from memtend.importing.kinds import StoreFile, is_instructions, is_instructions_path
from memtend.importing.personal_lines import with_personal_lines_apart
from memtend.memory import layout
from memtend.memory.copies import copies_in, source_of
from memtend.memory.snapshot import Snapshot
from memtend.text.quoting import counted

_SHARED = "its agent also keeps the memory of {} there. Read it, then name the files that are this project's"


@dataclass(frozen=True, slots=True)
class Imported:
    stores: tuple[tuple[Store, tuple[Account, ...]], ...]
    proposals: tuple[str, ...]
    unread: tuple[tuple[str, str], ...]  # a file, and why
    checked: tuple[str, ...]  # instruction files, which are not copied
    findings: tuple[Finding, ...]
    is_change: bool
    commit: str | None


def find_importable(workspace: Workspace, paths: Sequence[str | Path] = ()) -> list[Store]:
    """The stores at these paths, or with none all that belong to this repository and its agents. Reads no memory."""
    git = workspace.git
    if not paths:
        return _outside_the_instance(workspace, find_stores(git))
    stores = []
    for path in map(Path, paths):
        if holds_instance(path) and path.resolve() not in (git.root, workspace.folder):
            remedy = "Use it where it is, with --instance PATH, or move it into this repository."
            raise MemtendError("this is an instance already, and needs no conversion", remedy, path=str(path))
        found = stores_at(path, git.root)
        if not found:
            raise MemtendError(
                "no Markdown or text files here", "Name the folder that holds the memory.", path=str(path)
            )
        stores += found
    return _outside_the_instance(workspace, stores)


def import_stores(
    workspace: Workspace, stores: Sequence[Store], *, today: date | None = None, dry_run: bool = False
) -> Imported:
    unread = [(store.shown, _SHARED.format(store.shared_with)) for store in stores if store.shared_with]
    stores = [store for store in stores if not store.shared_with]
    by_store = [list(with_personal_lines_apart([*_read(store, workspace.git.root, unread)])) for store in stores]
    sources = [source for sources in by_store for source in sources]
    checked, findings = _check_instructions(workspace, sources)
    day, commit = workspace.today(today), None
    if dry_run:
        plan, accounts = _plan(workspace.snapshot(), day, stores, sources)
    else:
        with transaction(workspace) as writer:
            plan, accounts = _plan(workspace.snapshot(), day, stores, sources)
            if changes := plan.after.changes_since(plan.before):
                commit = writer.commit(
                    plan.before, with_refresh(workspace, plan.before, changes, day), _message(plan, changes)
                )
    remaining = iter(accounts)
    grouped = tuple((store, tuple(next(remaining) for _ in own)) for store, own in zip(stores, by_store, strict=True))
    proposals = tuple(proposal.id for proposal in plan.proposals)
    return Imported(grouped, proposals, tuple(unread), checked, findings, bool(plan.steps), commit)


def _plan(
    snapshot: Snapshot, day: date, stores: Sequence[Store], sources: list[StoreFile]
) -> tuple[Plan, list[Account]]:
    """A store that is gone altogether has been moved here, or is on another machine, so it retires nothing."""
    orphans = [copy.path for copy in copies_in(snapshot) if any(store.has_lost(source_of(copy)) for store in stores)]
    return plan_import(Draft(snapshot, day), sources, orphans)


def _outside_the_instance(workspace: Workspace, stores: list[Store]) -> list[Store]:
    """An instance is in our format already, and a file that is named twice is taken once."""
    seen: set[Path] = set()
    kept = []
    for store in stores:
        files = tuple(path for path in store.files if path not in seen and not _is_ours(workspace, path))
        seen.update(files)
        if files:
            kept.append(replace(store, files=files))
    return kept


def _is_ours(workspace: Workspace, path: Path) -> bool:
    if not path.is_relative_to(workspace.folder):
        return False
    return bool(workspace.prefix) or layout.is_instance_file(path.relative_to(workspace.folder).as_posix())


def _read(store: Store, root: Path, unread: list[tuple[str, str]]) -> Iterator[StoreFile]:
    for path in store.files:
        shown = shown_path(path, root).encode(errors="replace").decode()
        if path.is_symlink() and not path.resolve().is_relative_to(store.folder.resolve()):
            unread.append((shown, "it is a link to a file outside its store. Import that file by its own path."))
            continue
        try:
            yield StoreFile(store.kind, store.name, path.relative_to(store.folder).as_posix(), shown, read_capped(path))
        except OSError as error:
            unread.append((shown, f"it cannot be read ({error.strerror})."))


def _check_instructions(workspace: Workspace, sources: list[StoreFile]) -> tuple[tuple[str, ...], tuple[Finding, ...]]:
    """The repository's own instruction files, and those that lie in the stores."""
    git = workspace.git
    own = sorted({path for path in git.tracked_and_new() if is_instructions_path(path) and (git.root / path).is_file()})
    others = {source.shown: source.raw for source in sources if is_instructions(source) and source.shown not in own}
    findings = [
        *(check([git.root / path for path in own], instance=workspace.folder).findings if own else ()),
        *check_agent_files(Change(None, Snapshot(others), others), ALL),
    ]
    return (*own, *others), tuple(findings)


def _message(plan: Plan, changes: dict[str, bytes | None]) -> str:
    files = [path for path in changes if layout.is_memory(path) and not plan.before.is_private(path)]
    counts = f"{counted(len(files), 'memory file')}, {counted(len(plan.proposals), 'proposal')}"
    return f"Import existing agent memory\n\n{counts}. Each names its source; the originals are untouched."
