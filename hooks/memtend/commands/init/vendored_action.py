"""The copy of memtend that a repository keeps for its workflows and its hook. For `init` and `doctor`."""

from pathlib import Path

from memtend.adapters.install.own_wheel import WHEEL_NAME, is_newer_wheel, own_wheel
from memtend.render import template
from memtend.render.template import VENDORED_ACTION_FOLDER, VENDORED_HOOK

WHEEL = f"{VENDORED_ACTION_FOLDER}/{WHEEL_NAME}"


def wheels(root: Path) -> list[str]:
    """Paths from the repository's root."""
    return sorted(path.relative_to(root).as_posix() for path in (root / VENDORED_ACTION_FOLDER).glob("memtend-*.whl"))


def newer_wheel(root: Path) -> str | None:
    return next((path for path in wheels(root) if is_newer_wheel(Path(path).name)), None)


def is_source_copy(root: Path) -> bool:
    """A source tree or submodule that somebody put there works as an action, and may hold their changes."""
    return (root / VENDORED_ACTION_FOLDER / "pyproject.toml").is_file()


def is_current(root: Path) -> bool:
    present = (root / WHEEL).read_bytes() if WHEEL in wheels(root) else None
    return own_wheel(present) == present


def wanted_files(root: Path) -> dict[str, bytes | None]:
    """What this memtend would have in the folder, by path from the root. None is a file to delete."""
    if newer_wheel(root):
        return {}
    if is_source_copy(root):
        return {VENDORED_HOOK: template.action_files(VENDORED_ACTION_FOLDER)[VENDORED_HOOK].encode()}
    present = wheels(root)
    files: dict[str, bytes | None] = dict.fromkeys(present)
    files[WHEEL] = own_wheel((root / WHEEL).read_bytes() if WHEEL in present else None)
    return files | {path: text.encode() for path, text in template.action_files(WHEEL).items()}
