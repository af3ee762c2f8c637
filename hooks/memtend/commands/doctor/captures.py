"""Captures that the scheduled run cannot see, and private memory that it can."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from memtend.adapters.diagnosis import Diagnosis
from memtend.adapters.forges.remote import ORIGIN, likely_default_branch, origin_url, tracks_every_branch
from memtend.adapters.git.repository import Git
from memtend.adapters.store.workspace import Workspace
from memtend.memory import layout
from memtend.text.lines import output_text
from memtend.text.quoting import counted

_LOOKUP_SECONDS = 15
_TRACK_ALL = f"To have that checked, run `git remote set-branches {ORIGIN} '*'` and `git fetch`."


@dataclass(frozen=True, slots=True)
class _Origin:
    base: str | None  # the default branch's tip
    tips: tuple[str, ...] = ()  # of branches that this clone does not track
    is_known: bool = True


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
    origin = _as_tracked(git) if tracks_every_branch(git) else _as_told(git)
    unpushed = _captures(workspace, git.written_and_unpushed(ORIGIN, origin.tips))
    # A branch that was squashed into the base is not in its history, but its captures are in its tree.
    arrived = set(git.tree(origin.base, workspace.shown(layout.RUNS))) if origin.base else set()
    paths = [path for path in unpushed if path not in arrived]
    if paths and origin.is_known:
        yield Diagnosis("problem", f"not pushed: {_listed(paths)}", "Push, or the scheduled run will not see them.")
    elif paths:
        yield Diagnosis("note", f"this clone cannot tell whether these were pushed: {_listed(paths)}", _TRACK_ALL)
    unmerged = _captures(workspace, git.written_since(origin.base)) if origin.base else []
    if paths := [path for path in unmerged if path not in arrived and path not in unpushed]:
        yield Diagnosis("note", f"pushed, but not yet on the default branch: {_listed(paths)}")
    if origin.base is None and not tracks_every_branch(git):
        yield Diagnosis(
            "note", "this clone lacks the default branch, so it cannot tell what has reached it", _TRACK_ALL
        )


def _as_tracked(git: Git) -> _Origin:
    return _Origin(git.commit_of(f"{ORIGIN}/{likely_default_branch(git)}"))


def _as_told(git: Git) -> _Origin:
    """A clone of one branch keeps no record of a push to another, so origin is asked."""
    done = git.attempt("ls-remote", "--symref", ORIGIN, "HEAD", "refs/heads/*", timeout=_LOOKUP_SECONDS)
    listing = output_text(done.stdout)
    tips = {name: tip for tip, name in re.findall(r"(?m)^(\w+)\trefs/heads/(\S+)", listing)}
    default = re.search(r"ref: refs/heads/(\S+)\tHEAD", listing)
    name = default[1] if default and default[1] in tips else likely_default_branch(git)
    own = {name, *(ref.removeprefix("refs/heads/") for ref in git.refs("refs/heads"))}
    held = {branch: tips[branch] for branch in own & tips.keys() if git.commit_of(tips[branch])}
    # Where somebody has pushed on top of a branch that is not tracked, its history is out of sight.
    moved = (own & tips.keys()) - held.keys() - {name}
    is_hidden = any(not git.commit_of(f"{ORIGIN}/{branch}") for branch in moved)
    head = git.head()
    pushed = (*held.values(), *(tip for tip in tips.values() if tip == head))
    base = held.get(name) or git.commit_of(f"{ORIGIN}/{name}")
    return _Origin(base, pushed, is_known=not (done.returncode or is_hidden))


def _captures(workspace: Workspace, paths: Iterable[str]) -> list[str]:
    places = (workspace.shown(f"{layout.RUNS}/"), workspace.shown(layout.CORRECTIONS))
    return sorted({path for path in paths if path.startswith(places)})


def _listed(paths: list[str]) -> str:
    return f"{counted(len(paths), 'file')} with captures or corrections ({paths[0]}{', …' if paths[1:] else ''})"
