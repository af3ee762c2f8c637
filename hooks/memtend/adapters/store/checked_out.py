"""An agent's own file is edited as it was committed. These bring the copy in the work tree along."""

from memtend.adapters.git.repository import Git
from memtend.errors import MemtendError


def require_untouched(git: Git, path: str, committed: bytes | None) -> None:
    """A person's changes must be neither committed nor overwritten. `git status` can be told to hide them."""
    work = _on_disk(git, path)
    is_staged = git.index(path) != git.tree("HEAD", path)
    is_linked = (git.root / path).resolve() != git.root / path
    if is_staged or is_linked or (work != committed and (work is None or work != _converted(git, "HEAD", path))):
        remedy = "Commit or stash them, then try again. Nothing was changed."
        raise MemtendError("this file has uncommitted changes", remedy, path=path)


def as_checked_out(
    git: Git, path: str, commit: str | None, old: bytes | None, new: bytes | None
) -> tuple[bytes | None, bytes | None]:
    """The old and new bytes for the work tree, which may have CRLF where git keeps LF."""
    work = _on_disk(git, path)
    if work == old or work != _converted(git, "HEAD", path):
        return old, new
    return work, _converted(git, commit, path) if commit else new


def _on_disk(git: Git, path: str) -> bytes | None:
    file = git.root / path
    return file.read_bytes() if file.is_file() else None


def _converted(git: Git, commit: str, path: str) -> bytes | None:
    done = git.attempt("cat-file", "--filters", f"{commit}:{path}")
    return None if done.returncode else done.stdout
