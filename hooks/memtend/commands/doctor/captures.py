"""Captures that the scheduled run cannot see, and private memory that it can."""

from collections.abc import Iterable, Iterator

from memtend.adapters.diagnosis import Diagnosis
from memtend.adapters.forges.remote import ORIGIN, origin_url
from memtend.adapters.store.workspace import Workspace
from memtend.memory import layout
from memtend.text.quoting import counted


def examine_captures(workspace: Workspace) -> Iterator[Diagnosis]:
    found = [*_uncommitted(workspace), *_not_on_origin(workspace)]
    yield from found or [Diagnosis("ok", "no capture waits to be committed or pushed")]
    committed = workspace.snapshot_at(workspace.git.head())
    if workspace.config.personal:
        return
    if any(layout.scope_of(path) == "user" and layout.is_markdown(path) for path in committed.paths):
        folder = workspace.shown(committed.layout.folder("user"))
        remedy = f"Run `git rm -r --cached {folder}`, or `memtend init --personal` if that is meant."
        yield Diagnosis("problem", "user memory is committed, though this instance is not personal", remedy)


def _uncommitted(workspace: Workspace) -> Iterator[Diagnosis]:
    if paths := _captures(workspace, map(workspace.shown, workspace.uncommitted())):
        remedy = "Commit and push, or the scheduled run will not see them."
        yield Diagnosis("problem", f"not committed: {_listed(paths)}", remedy)
    if workspace.git.ignored([workspace.shown(f"{layout.RUNS}/capture.md")]):
        remedy = f"Find the rule with `git check-ignore -v {workspace.shown(layout.RUNS)}/capture.md`, and narrow it."
        yield Diagnosis("problem", "git ignores captures, so they never leave this machine", remedy)


def _not_on_origin(workspace: Workspace) -> Iterator[Diagnosis]:
    git = workspace.git
    if not git.head() or not origin_url(git):
        return
    unpushed = _captures(workspace, git.written_and_unpushed(ORIGIN))
    base = next(filter(git.commit_of, (f"{ORIGIN}/{name}" for name in ("HEAD", "main", "master"))), None)
    # A branch that was squashed into the base is not in its history, but its captures are in its tree.
    arrived = set(git.tree(base, workspace.shown(layout.RUNS))) if base else set()
    if paths := [path for path in unpushed if path not in arrived]:
        yield Diagnosis("problem", f"not pushed: {_listed(paths)}", "Push, or the scheduled run will not see them.")
    unmerged = _captures(workspace, git.written_since(base)) if base else []
    if paths := [path for path in unmerged if path not in arrived and path not in unpushed]:
        yield Diagnosis("note", f"pushed, but not yet on the default branch: {_listed(paths)}")


def _captures(workspace: Workspace, paths: Iterable[str]) -> list[str]:
    places = (workspace.shown(f"{layout.RUNS}/"), workspace.shown(layout.CORRECTIONS))
    return sorted({path for path in paths if path.startswith(places)})


def _listed(paths: list[str]) -> str:
    return f"{counted(len(paths), 'file')} with captures or corrections ({paths[0]}{', …' if paths[1:] else ''})"
