"""What a commit in the making, or a range of commits, changes."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from memtend.adapters.git.repository import Git, TreeEntry
from memtend.errors import MemtendError

Difference = Mapping[str, TreeEntry | None]  # each changed path, and what the parent had there

_NO_FILE = ("000000", "160000")  # the modes of nothing and of a submodule
_MOST_PATHSPECS = 200
_MOST_MERGES = 50
_RAW = ("--raw", "-z", "--no-renames", "--no-abbrev", "--no-ext-diff", "--no-relative")


@dataclass(frozen=True, slots=True)
class Revision:
    """`commit` is None for the index. A merge has a difference for each parent."""

    git: Git
    commit: str | None
    differences: tuple[Difference, ...]
    deleted: frozenset[str]
    bases: tuple[str, ...] = ()  # of a range

    @property
    def paths(self) -> set[str]:
        return {path for difference in self.differences for path in difference}

    def entries(self, among: Collection[str] = ()) -> dict[str, TreeEntry]:
        """The files of the result. Listing all takes time in a large repository, so a few can be asked for."""
        paths = among if len(among) <= _MOST_PATHSPECS else ()
        return self.git.tree(self.commit, *paths) if self.commit else self.git.index(*paths)


@dataclass(frozen=True, slots=True)
class Merge:
    commit: str | None  # None for the index
    parents: tuple[str, ...]


def staged(git: Git) -> Revision:
    # With no commit named, `diff --cached` also works before the first one.
    commands = [("diff", "--cached", *_RAW, *parent, "--") for parent in [(), *((head,) for head in _merge_heads(git))]]
    return _revision(git, None, commands)


def in_range(git: Git, text: str) -> Revision:
    """From the merge base, so that a branch is not blamed for what its base has gained."""
    start, dots, end = re.fullmatch(r"(?s)(.*?)(\.{2,3}|$)(.*)", text).groups()  # type: ignore[union-attr]
    if not dots:
        raise MemtendError(f"{text!r} is not a range", f"Write it as BASE..TIP, such as `{text or 'main'}..HEAD`.")
    tip = _commit(git, end or "HEAD")
    if re.fullmatch("0{40,64}", start):  # how git names the parent of a new branch
        bases = [git.text("hash-object", "-t", "tree", "--stdin")]
    else:
        bases = (git.answer("merge-base", "--all", _commit(git, start or "HEAD"), tip) or "").split()
    if not bases:
        remedy = "In a shallow clone, fetch more history (`fetch-depth: 0` in a workflow)."
        raise MemtendError(f"the two ends of {text} have no commit in common", remedy)
    revision = _revision(git, tip, [("diff", *_RAW, base, tip, "--") for base in bases])
    return replace(revision, bases=tuple(bases))


def merges_in(revision: Revision) -> list[Merge]:
    """The merge that is being committed, or the newest of those in a range."""
    git = revision.git
    if revision.commit is None:
        return [Merge(None, ("HEAD", *_merge_heads(git)))] if revision.differences[1:] else []
    newest = ("--merges", "--parents", f"--max-count={_MOST_MERGES}")
    rows = git.answer("rev-list", *newest, revision.commit, "--not", *revision.bases, "--") or ""
    return [Merge(commit, tuple(parents)) for commit, *parents in map(str.split, rows.splitlines())]


def since(git: Git, start: str, commit: str | None) -> Revision:
    """From a commit to another, or to the index."""
    ends = (start, commit) if commit else ("--cached", start)
    return _revision(git, commit, [("diff", *_RAW, *ends, "--")])


def _commit(git: Git, name: str) -> str:
    if commit := git.commit_of(name):
        return commit
    raise MemtendError(f"{name!r} names no commit here", "Check the spelling, or fetch it first.")


def _merge_heads(git: Git) -> list[str]:
    """A merge with no conflict runs its hook before it writes MERGE_HEAD, and names its heads in variables."""
    marker = git.git_dir / "MERGE_HEAD"
    if marker.exists():
        return marker.read_text(encoding="ascii").split()
    named = (name.removeprefix("GITHEAD_").lower() for name in os.environ if name.startswith("GITHEAD_"))
    return [commit for commit in named if git.commit_of(commit)]


def _revision(git: Git, commit: str | None, commands: list[tuple[str, ...]]) -> Revision:
    differences, deleted = [], set()
    for command in commands:
        fields = git.paths(*command)
        difference: dict[str, TreeEntry | None] = {}
        for summary, path in zip(fields[::2], fields[1::2], strict=True):
            old_mode, _, old_blob, _, status = summary.removeprefix(":").split()
            difference[path] = None if old_mode in _NO_FILE else TreeEntry(old_mode, old_blob)
            deleted |= {path} if status == "D" else set()
        differences.append(difference)
    return Revision(git, commit, tuple(differences), frozenset(deleted))
