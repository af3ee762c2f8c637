"""Puts a recheck's questions to git. The log needs commits and trees only; old files are read in batches."""

import os
import posixpath
import stat
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from memtend.adapters.git.repository import SYMLINK_MODE, Git, TreeEntry
from memtend.adapters.store.files import read_capped
from memtend.adapters.store.trees import StoredTree, Tree, WorkTree
from memtend.errors import MemtendError
from memtend.recheck.history import Log, PastChange, Rename
from memtend.recheck.stale import Cause
from memtend.text.lines import output_text

_BATCH = 1000  # files held in memory at once
_CERTAIN_SIMILARITY = 80
_FETCH_SECONDS = 300
_FILE_MODES = (":100644", ":100755")
_LINK_MODES = (SYMLINK_MODE, "160000")  # the second is a submodule's
_EMPTY_BLOBS = (
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
)
_RAW = ("--raw", "-z", "--no-abbrev", "--no-ext-diff", "--no-relative", "--no-color")
_FORMAT = "--format=%H %P%n%cs%n%s"
_LOG = ("-c", "log.showRoot=false", "log", "--no-show-signature", "--no-follow", "--no-notes", "--encoding=UTF-8")


class Past:
    """The history of `commit`, or of HEAD and what `tree` has changed since. `depth` limits the commits read."""

    def __init__(self, git: Git, tree: Tree, commit: str | None, depth: int | None = None) -> None:
        self._git = git
        self._tree = tree
        self._commit = commit
        self._depth = depth
        self._pending = ("--cached",) if isinstance(tree, StoredTree) else ("HEAD",)
        self._commits = [""]  # by step, as `_FORMAT` gives them
        self._renames: dict[int, dict[str, Rename] | None] = {}
        self._on_branch: dict[tuple[int, str], str | None] = {}

    def log(self) -> Log:
        fields = list(self._uncommitted)
        if self._tip and self._depth != 0:
            limit = () if self._depth is None else (f"--max-count={self._depth}",)
            options = ("--first-parent", "-m", *_RAW, "--no-renames", _FORMAT, *limit)
            # If git meets a gap in the history, what it has said up to there still holds.
            fields += os.fsdecode(self._git.attempt(*_LOG, *options, self._tip, "--").stdout).split("\0")[:-1]
        changes: defaultdict[str, list[PastChange]] = defaultdict(list)
        if isinstance(self._tree, WorkTree):  # `git diff` leaves out the files that are not tracked yet
            edited = set(self._uncommitted[1::2])
            changes |= {path: [PastChange(0, "")] for path in set(self._tree) - self._index.keys() - edited}
        links, step, rows = set(), 0, iter(fields)
        self._commits = [""]
        for row in rows:
            if row[:1] not in ":\n":
                step += 1
                self._commits.append(row)
            elif path := next(rows, ""):
                old_mode, new_mode, old_blob, _, _ = row.split()
                changes[path].append(PastChange(step, old_blob if old_mode in _FILE_MODES else ""))
                if new_mode in _LINK_MODES and len(changes[path]) == 1:
                    links.add(path)
        return Log(dict(changes), last_state=step + 1 if self._tip else 0, links=links)

    def files(self) -> Collection[str]:
        rows = zip(self._uncommitted[::2], self._uncommitted[1::2], strict=True)
        return set(self._tree) - {path for row, path in rows if row.endswith("D") and path not in self._tree}

    def is_on_disk(self, path: str) -> bool:
        """A file that git has stopped tracking, such as .env, may still be there."""
        return self._commit is None and path in WorkTree(self._git.root, None)

    def ignored(self, paths: Collection[str]) -> set[str]:
        # One path beyond a symlink would make git refuse them all.
        root = self._git.root
        plain = [
            path
            for path in paths
            if os.path.realpath(root / posixpath.dirname(path)) == str(root / posixpath.dirname(path))
        ]
        return self._git.ignored(plain)

    def read_present(self, paths: Sequence[str]) -> Iterator[bytes | None]:
        tree = self._tree
        if isinstance(tree, StoredTree):
            return self.read_blobs([tree.entries[path].blob for path in paths])
        return map(self._read_from_disk, paths)

    def read_blobs(self, blobs: Sequence[str]) -> Iterator[bytes | None]:
        absent = self._fetch(blobs) if blobs and self._promisor else set()
        for first in range(0, len(blobs), _BATCH):
            batch = blobs[first : first + _BATCH]
            wanted = [blob for blob in batch if blob not in absent]
            try:
                contents = dict(zip(wanted, self._git.blobs(wanted), strict=True))
            except MemtendError:
                contents = {}
            yield from map(contents.get, batch)

    def renames(self, step: int) -> dict[str, Rename] | None:
        if step not in self._renames:
            commit, *parents = self._commit_and_parents(step)
            sides = (parents[0], commit) if step else self._pending
            done = self._git.attempt("diff", *_RAW, "-M", "-l5000", "--diff-filter=R", *sides, "--")
            self._renames[step] = None if done.returncode else _renames_in(os.fsdecode(done.stdout).split("\0")[:-1])
        return self._renames[step]

    def cause(self, step: int, path: str) -> Cause:
        """For a merge, the commit on the merged branch that last touched the path."""
        if not step:
            return Cause()
        commit, *parents = self._commit_and_parents(step)
        if len(parents) > 1 and (step, path) not in self._on_branch:
            branch = ("--no-merges", f"{parents[0]}..{commit}", "--", path)
            self._on_branch[step, path] = self._git.answer(*_LOG, "-1", _FORMAT, *branch)
        described = self._on_branch.get((step, path)) or self._commits[step]
        commits, day, subject = f"{described}\n".split("\n")[:3]
        return Cause(commits.split()[0], output_text(os.fsencode(subject)), day)

    def _commit_and_parents(self, step: int) -> list[str]:
        return self._commits[step].partition("\n")[0].split(" ")

    @cached_property
    def _tip(self) -> str | None:
        return self._commit or self._git.head()

    @cached_property
    def _uncommitted(self) -> list[str]:
        if self._commit or not self._tip:
            return []
        return self._git.paths("diff", *_RAW, "--no-renames", *self._pending, "--")

    @cached_property
    def _promisor(self) -> str | None:
        """The remote from which a partial clone gets what it lacks."""
        settings = self._git.answer("config", "--get-regexp", r"^remote\..*\.promisor$", "true")
        return settings.split()[0].removeprefix("remote.").removesuffix(".promisor") if settings else None

    @cached_property
    def _local_objects(self) -> set[str]:
        return set(
            self._git.text("cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)").split()
        )

    def _fetch(self, blobs: Sequence[str]) -> set[str]:
        """Those that cannot be had. Left to itself, git would make one trip to the server for each."""
        absent = set(blobs) - self._local_objects
        if absent:
            options = ("--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none", "--stdin")
            command = ("-c", "fetch.negotiationAlgorithm=noop", "fetch", *options, "--", self._promisor or "")
            if self._git.attempt(*command, stdin="\n".join(absent).encode(), timeout=_FETCH_SECONDS).returncode:
                return absent
            self._local_objects.update(absent)
        return set()

    def _read_from_disk(self, path: str) -> bytes | None:
        """A sparse checkout leaves tracked files off the disk."""
        location = f"{self._git.root}/{path}"  # several times quicker than a Path
        try:
            return read_capped(location) if stat.S_ISREG(os.lstat(location).st_mode) else b""
        except OSError:
            entry = self._index.get(path)
            return next(self.read_blobs([entry.blob])) if entry else None

    @cached_property
    def _index(self) -> dict[str, TreeEntry]:
        return self._git.index()


def _renames_in(fields: list[str]) -> dict[str, Rename]:
    """Git pairs files of equal content at random, so such a pair needs the same name to be certain."""
    rows = [row.split() for row in fields[::3]]
    copies = Counter(row[2] for row in rows)
    renames = {}
    for (_, _, blob, _, status), old, new in zip(rows, fields[1::3], fields[2::3], strict=True):
        keeps_its_name = posixpath.basename(old) == posixpath.basename(new)
        if keeps_its_name or blob not in _EMPTY_BLOBS:
            is_alike = int(status[1:]) >= _CERTAIN_SIMILARITY and copies[blob] == 1
            renames[old] = Rename(new, is_certain=keeps_its_name or is_alike)
    return renames
