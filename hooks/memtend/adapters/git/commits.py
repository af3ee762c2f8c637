"""Builds commits through a private index, so that a person's staged and unstaged work is never touched."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from memtend.adapters.git.repository import Git, TreeEntry, nul_list

_FALLBACK_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "memtend"), ("EMAIL", "memtend@localhost"))
}
# These describe the real index and work tree, and would mislead git about the private ones.
_PLAIN_INDEX = ("-c", "core.fsmonitor=false", "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false")


def tree_with_changes(git: Git, base: str | None, changes: Mapping[str, bytes | None]) -> str:
    """The files go through a scratch work tree, so that git converts line ends as it would on `git add`."""
    with _private_index(git, base) as (private, scratch):
        files = scratch / "files"
        files.mkdir()
        for path, content in changes.items():
            if content is not None:
                (files / path).parent.mkdir(parents=True, exist_ok=True)
                (files / path).write_bytes(content)
        inside = Git(files, git.git_dir, git.common_dir, private.env).with_env(
            GIT_DIR=str(git.git_dir), GIT_WORK_TREE=str(files)
        )
        return _tree_from_files(inside, changes, "-c", "core.fileMode=false")


def tree_with_work(git: Git, base: str | None, paths: Iterable[str]) -> str:
    """The base's tree with these paths as they are in the work tree."""
    with _private_index(git, base) as (private, _):
        return _tree_from_files(private, paths)


def tree_with_entries(git: Git, base: str | None, entries: Mapping[str, TreeEntry | None]) -> str:
    with _private_index(git, base) as (private, _):
        set_index_entries(private, entries)
        return private.text("write-tree")


def checked_out(git: Git, commit: str, paths: Sequence[str]) -> dict[str, bytes]:
    """These files of a commit as a checkout would write them: through its filters, and with its line ends."""
    with _private_index(git, commit) as (private, scratch):
        folder = scratch / "files"
        private.run(*_PLAIN_INDEX, "checkout-index", f"--prefix={folder}/", "-z", "--stdin", stdin=nul_list(paths))
        return {path: (folder / path).read_bytes() for path in paths}


def set_index_entries(git: Git, entries: Mapping[str, TreeEntry | None]) -> None:
    no_blob = "0" * (64 if git.answer("rev-parse", "--show-object-format") == "sha256" else 40)
    rows = (
        f"{entry.mode} {entry.blob}\t{path}" if entry else f"0 {no_blob}\t{path}" for path, entry in entries.items()
    )
    git.run("update-index", "-z", "--index-info", stdin=nul_list(rows))


def commit_tree(git: Git, tree: str, parents: Sequence[str], message: str) -> str:
    """Signed if the person's commits are. A CI checkout has no identity, so memtend lends its own."""
    if git.answer("var", "GIT_COMMITTER_IDENT") is None or git.answer("var", "GIT_AUTHOR_IDENT") is None:
        git = git.with_env(**{name: os.environ.get(name) or value for name, value in _FALLBACK_IDENTITY.items()})
    signing = ["-S"] if git.answer("config", "--type=bool", "commit.gpgsign") == "true" else []
    links = (word for parent in parents for word in ("-p", parent))
    return git.text("commit-tree", *signing, *links, tree, stdin=f"{message.rstrip()}\n".encode())


def _tree_from_files(private: Git, paths: Iterable[str], *settings: str) -> str:
    update = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
    private.run(*_PLAIN_INDEX, *settings, *update, stdin=nul_list(paths))
    return private.text("write-tree")


@contextmanager
def _private_index(git: Git, base: str | None) -> Iterator[tuple[Git, Path]]:
    with tempfile.TemporaryDirectory(prefix="memtend-") as scratch:
        private = git.with_env(GIT_INDEX_FILE=str(Path(scratch, "index")))
        private.run(*_PLAIN_INDEX, "read-tree", base or "--empty")
        yield private, Path(scratch)
