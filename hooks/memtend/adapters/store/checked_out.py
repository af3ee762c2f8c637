"""An agent's own file is edited as it was committed. These bring the copy in the work tree along."""

from memtend.adapters.git.repository import Git
from memtend.errors import MemtendError
from memtend.memory.document import Document
from memtend.memory.published import blocks_in, without_blocks


def require_untouched(git: Git, path: str, committed: bytes | None) -> None:
    if not is_untouched(git, path, committed):
        remedy = "Commit or stash them, then try again. Nothing was changed."
        raise MemtendError("this file has uncommitted changes", remedy, path=path)


def is_untouched(git: Git, path: str, committed: bytes | None) -> bool:
    """A person's changes must be neither committed nor overwritten. `git status` can be told to hide them."""
    if (git.root / path).resolve() != git.root / path:
        return False
    copies = [_on_disk(git, path)]
    if git.index(path) != (git.tree("HEAD", path) if git.head() else {}):
        copies.append(_converted(git, "", path))
    return all(
        _is_alike(path, copy, committed) or _is_alike(path, copy, _converted(git, "HEAD", path)) for copy in copies
    )


def as_checked_out(
    git: Git, path: str, commit: str | None, old: bytes | None, new: bytes | None
) -> tuple[bytes | None, bytes | None]:
    """The old and new bytes for the work tree, which may have CRLF where git keeps LF."""
    work = _on_disk(git, path)
    if work == old or not _is_alike(path, work, _converted(git, "HEAD", path)):
        return work if _is_alike(path, work, old) else old, new
    return work, _converted(git, commit, path) if commit else new


def _is_alike(path: str, copy: bytes | None, committed: bytes | None) -> bool:
    """A block that `publish` wrote or took out, committed or not, is no person's change."""
    if copy == committed:
        return True
    ours, theirs = (None if raw is None else Document(path, raw) for raw in (copy, committed))
    return all(block.is_as_written for block in blocks_in(ours)) and without_blocks(ours) == without_blocks(theirs)


def _on_disk(git: Git, path: str) -> bytes | None:
    file = git.root / path
    return file.read_bytes() if file.is_file() else None


def _converted(git: Git, commit: str, path: str) -> bytes | None:
    done = git.attempt("cat-file", "--filters", f"{commit}:{path}")
    return None if done.returncode else done.stdout
