"""Finding the memory that a repository and its agents already have. Only folders are listed; no memory is read."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from memtend.errors import MemtendError
from memtend.importing.kinds import StoreKind

TEXT_SUFFIXES = (".md", ".markdown", ".txt")
_DAILY_NOTE = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*.md"
_NOT_MEMORY = ("node_modules", "__pycache__")


@dataclass(frozen=True, slots=True)
class Store:
    """One agent's memory. `name` tells stores of a kind apart; `shown` is the folder as a person would write it."""

    kind: StoreKind
    folder: Path
    shown: str
    files: tuple[Path, ...]
    name: str = ""
    machine_wide: bool = False
    is_whole: bool = True  # false when only a part of it was named

    @property
    def label(self) -> str:
        return f"{self.kind.value} ({self.name})" if self.name else self.kind.value

    def has_lost(self, shown: str) -> bool:
        """Whether a file that facts cite under this name would be in this store, and is not."""
        path = PurePosixPath(shown)
        if not self.is_whole or not path.is_relative_to(self.shown) or (self.shown == "." and shown[0] in "~/"):
            return False
        return not os.path.lexists(self.folder / path.relative_to(self.shown))


def find_stores(root: Path, main_checkout: Path) -> list[Store]:
    """Agents key their stores by the main checkout, so every worktree shares them."""
    own = [*_in_folder(root), *_kept_at_home(root, main_checkout)]
    stores = [_store(kind, folder, root) for kind, folder in own]
    stores += [_store(kind, folder, root, machine_wide=True) for kind, folder in _machine_wide()]
    return _distinct(stores)


def stores_at(path: Path, root: Path) -> list[Store]:
    """What a named file or folder holds: known stores inside it, or else the folder as one store."""
    path = path.expanduser().resolve()
    if not path.exists():
        raise MemtendError("no such file or folder", "Check the path.", path=shown_path(path, root))
    if path.is_file():
        kind, folder = _enclosing_store(path.parent)
        return [Store(kind, folder, shown_path(folder, root), (path,), _name(kind, folder), is_whole=False)]
    inside = _distinct([_store(kind, folder, root) for kind, folder in _in_named_folder(path)])
    if inside:
        return inside
    kind, folder = _enclosing_store(path)
    shown, name = shown_path(folder, root), _name(kind, folder)
    return _distinct([Store(kind, folder, shown, _files(kind, path), name, is_whole=folder == path)])


def shown_path(path: Path, root: Path) -> str:
    """No home folder's name gets into committed memory."""
    if path.is_relative_to(root):
        return path.relative_to(root).as_posix()
    home = Path.home().resolve()
    if not path.is_relative_to(home):
        return path.as_posix()
    return f"~/{path.relative_to(home).as_posix()}"


def _in_folder(folder: Path) -> Iterator[tuple[StoreKind, Path]]:
    yield StoreKind.CLAUDE, folder / ".claude/memory"
    for parent in (".claude/agent-memory", ".claude/agent-memory-local"):
        yield from ((StoreKind.CLAUDE_AGENT, agent) for agent in _subfolders(folder / parent))
    for bank in ("memory-bank", "docs/memory-bank", "cline_docs", ".kilocode/rules/memory-bank"):
        yield StoreKind.MEMORY_BANK, folder / bank
    yield StoreKind.SERENA, folder / ".serena/memories"
    yield StoreKind.KILO, folder / ".kilo/memory"
    if _is_hermes(folder / "memories"):
        yield StoreKind.HERMES, folder / "memories"
    if _is_openclaw(folder):
        yield StoreKind.OPENCLAW, folder


def _in_named_folder(folder: Path) -> Iterator[tuple[StoreKind, Path]]:
    """A project, or a folder on the way down to stores, such as `.claude` or `.serena`."""
    yield from _in_folder(folder)
    for above in list(folder.parents)[:2]:
        yield from ((kind, store) for kind, store in _in_folder(above) if folder in store.parents)
    yield from ((kind, store) for kind, store in _machine_wide() if folder in store.parents)


def _kept_at_home(root: Path, main_checkout: Path) -> Iterator[tuple[StoreKind, Path]]:
    claude = _home("CLAUDE_CONFIG_DIR", ".claude")
    for checkout in (main_checkout, root):
        yield StoreKind.CLAUDE, claude / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(checkout)) / "memory"
    if moved := _moved_claude_memory(root, claude):
        yield StoreKind.CLAUDE, moved
    digest = hashlib.sha1(os.fsencode(main_checkout), usedforsecurity=False).hexdigest()[:12]
    for parent in (Path.home() / ".kilo/memory", _home("XDG_DATA_HOME", ".local/share") / "kilo/memory"):
        yield from ((StoreKind.KILO, store) for store in _subfolders(parent) if store.name.endswith(f"-{digest}"))
    for project in _subfolders(Path.home() / ".gemini/tmp"):
        if _is_gemini_project(project, root):
            yield StoreKind.GEMINI, project / "memory"


def _moved_claude_memory(root: Path, claude: Path) -> Path | None:
    """Not from the committed settings: a commit must not choose which of a person's folders is copied into git."""
    for settings in (root / ".claude/settings.local.json", claude / "settings.json"):
        try:
            return root / Path(json.loads(settings.read_bytes())["autoMemoryDirectory"]).expanduser()
        except (OSError, ValueError, KeyError, TypeError):
            continue
    return None


def _is_gemini_project(project: Path, root: Path) -> bool:
    marker = project / ".project_root"
    if marker.is_file():
        return marker.read_bytes().strip() == os.fsencode(root)
    return project.name in (root.name.lower(), hashlib.sha256(os.fsencode(root)).hexdigest())


def _machine_wide() -> Iterator[tuple[StoreKind, Path]]:
    home = Path.home().resolve()
    yield from (
        (StoreKind.CLAUDE_AGENT, agent) for agent in _subfolders(_home("CLAUDE_CONFIG_DIR", ".claude") / "agent-memory")
    )
    yield StoreKind.CODEX, _home("CODEX_HOME", ".codex") / "memories"
    yield StoreKind.SERENA_GLOBAL, home / ".serena/memories/global"
    yield StoreKind.HERMES, _home("HERMES_HOME", ".hermes") / "memories"
    yield StoreKind.OPENCLAW, home / ".openclaw/workspace"
    yield from ((StoreKind.LETTA, agent / "memory") for agent in _subfolders(home / ".letta/agents"))
    yield StoreKind.BASIC_MEMORY, home / "basic-memory"


def _enclosing_store(folder: Path) -> tuple[StoreKind, Path]:
    """So that a part of a store goes where it would have gone with the whole."""
    for candidate in (folder, *folder.parents):
        if kind := _kind_by_place(candidate):
            return kind, candidate
    if folder.name == "memory" and _is_openclaw(folder.parent):
        return StoreKind.OPENCLAW, folder.parent
    return _kind_by_content(folder), folder


def _kind_by_place(folder: Path) -> StoreKind | None:
    patterns = {
        ".claude/projects/*/memory": StoreKind.CLAUDE,
        ".claude/memory": StoreKind.CLAUDE,
        "agent-memory/*": StoreKind.CLAUDE_AGENT,
        "agent-memory-local/*": StoreKind.CLAUDE_AGENT,
        ".gemini/tmp/*/memory": StoreKind.GEMINI,
        ".codex/memories": StoreKind.CODEX,
        ".kilo/memory/*": StoreKind.KILO,
        "memory-bank": StoreKind.MEMORY_BANK,
        ".serena/memories/global": StoreKind.SERENA_GLOBAL,
        ".serena/memories": StoreKind.SERENA,
        ".hermes/memories": StoreKind.HERMES,
        ".openclaw/workspace": StoreKind.OPENCLAW,
        ".letta/agents/*/memory": StoreKind.LETTA,
        "basic-memory": StoreKind.BASIC_MEMORY,
    }
    return next((kind for pattern, kind in patterns.items() if folder.match(pattern)), None)


def _kind_by_content(folder: Path) -> StoreKind:
    if _is_openclaw(folder):
        return StoreKind.OPENCLAW
    if _is_hermes(folder) or _has(folder, "USER.md"):
        return StoreKind.HERMES
    if (
        _has(folder, "index.kmem")
        or sum(_has(folder, f"{name}.md") for name in ("project", "environment", "corrections")) > 1
    ):
        return StoreKind.KILO
    if _has(folder, "projectbrief.md", "activeContext.md"):
        return StoreKind.MEMORY_BANK
    if _has(folder, "system/*.md"):
        return StoreKind.LETTA
    return StoreKind.CLAUDE if _has(folder, "MEMORY.md") else StoreKind.NOTES


def _is_hermes(folder: Path) -> bool:
    return folder.name == "memories" and _has(folder, "MEMORY.md", "USER.md")


def _is_openclaw(folder: Path) -> bool:
    has_persona = _has(folder, "SOUL.md", "IDENTITY.md", "HEARTBEAT.md")
    has_notes = _has(folder, f"memory/{_DAILY_NOTE}")
    return (has_persona or has_notes) and (_has(folder, "MEMORY.md", "USER.md") or (has_persona and has_notes))


def _has(folder: Path, *patterns: str) -> bool:
    return any(next(folder.glob(pattern), None) for pattern in patterns)


def _store(kind: StoreKind, folder: Path, root: Path, *, machine_wide: bool = False) -> Store:
    leaves_repository = folder.is_relative_to(root) and not folder.resolve().is_relative_to(root)
    files = () if leaves_repository else _files(kind, folder)
    return Store(kind, folder, shown_path(folder, root), files, _name(kind, folder), machine_wide)


def _name(kind: StoreKind, folder: Path) -> str:
    if kind is StoreKind.LETTA and folder.name == "memory":
        return folder.parent.name
    return folder.name if kind in (StoreKind.CLAUDE_AGENT, StoreKind.LETTA, StoreKind.NOTES) else ""


def _files(kind: StoreKind, folder: Path) -> tuple[Path, ...]:
    if kind is StoreKind.OPENCLAW and folder.name != "memory":
        # A workspace is also where its agent works, so most of it is not memory.
        named = ("MEMORY", "USER", "AGENTS", "SOUL", "TOOLS", "IDENTITY", "HEARTBEAT", "BOOTSTRAP")
        top = [folder / f"{name}.md" for name in named]
        return (*(path for path in top if path.is_file()), *_files(StoreKind.NOTES, folder / "memory"))
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _NOT_MEMORY]
        found += [Path(parent, name) for name in names if name.lower().endswith(TEXT_SUFFIXES)]
    return tuple(sorted(found))


def _subfolders(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.is_dir())


def _home(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default).resolve()


def _distinct(stores: list[Store]) -> list[Store]:
    by_folder: dict[Path, Store] = {}
    for store in stores:
        if store.files:
            by_folder.setdefault(store.folder.resolve(), store)
    return list(by_folder.values())
