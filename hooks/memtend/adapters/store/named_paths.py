"""The files that paths on the command line stand for."""

import os
from pathlib import Path

from memtend.adapters.store.trees import path_from
from memtend.errors import MemtendError
from memtend.memory import layout

_NEVER_MEMORY = (".git", ".venv", "node_modules")


def from_root(root: Path, path: str | os.PathLike[str], *, must_exist: bool) -> str:
    location = Path(os.path.abspath(path))  # noqa: PTH100  unlike `resolve`, it leaves a symlink as it is
    if must_exist and not os.path.lexists(location):
        raise MemtendError(
            "no such file or folder", "Check the path, which is from the current folder.", path=str(path)
        )
    return path_from(root, location.parent.resolve() / location.name)


def files_at(root: Path, named: list[str]) -> dict[str, bool]:
    """Every file at or below the named paths, and whether to check it even if it is not known as memory."""
    files: dict[str, bool] = {}
    for name in named:
        if (root / name).is_symlink() or not (root / name).is_dir():
            files[name] = True
            continue
        for folder, folders, names in os.walk(root / name):
            folders[:] = [inner for inner in folders if inner not in _NEVER_MEMORY]
            for file in names:
                files.setdefault(path_from(root, Path(folder, file)), layout.is_markdown(file))
    return files
