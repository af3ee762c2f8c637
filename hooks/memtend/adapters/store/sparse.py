"""The part of an instance that a sparse checkout leaves out of the work tree."""

from memtend.adapters.git.repository import Git
from memtend.adapters.store.files import StoredFiles
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.config.mark import is_config
from memtend.memory.document import Document


def hidden_files(git: Git, prefix: str) -> list[str]:
    """By their path from the root."""
    return [path for path in git.outside_sparse_checkout(prefix) if prefix or layout.is_instance_file(path)]


def sparse_remedy(prefix: str, path: str) -> str:
    return f"Run `git sparse-checkout add {prefix or path.partition('/')[0]}`, then try again."


def refuse_hidden_instance(git: Git) -> None:
    """For when none was found: `memtend init` would be the wrong advice."""
    for path in git.outside_sparse_checkout():
        if path.rpartition("/")[2] == layout.CONFIG:
            raw = StoredFiles(git, "", git.index(path), whole_repository=True).get(path, b"")
            if is_config(Document(layout.CONFIG, raw)):
                remedy = sparse_remedy(path.removesuffix(layout.CONFIG), path)
                raise MemtendError("the sparse checkout hides this instance", remedy, path=path)
