"""Put memtend into an agent's settings, or take it out. Every file is read and merged before any is written."""

import contextlib
import importlib.util
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import typing
from dataclasses import dataclass
from pathlib import Path

from memtend.adapters.agents.connected import connected_repositories, record_connection
from memtend.adapters.agents.disk import LocalDisk
from memtend.adapters.agents.json_settings import JsonSettings
from memtend.adapters.agents.stores import shown_path
from memtend.adapters.agents.text_settings import OwnFile, TomlSettings, YamlSettings
from memtend.adapters.git.repository import Git
from memtend.adapters.store.files import write_atomically
from memtend.adapters.store.workspace import Workspace, find_instances
from memtend.agents.agent import Wiring, wirings
from memtend.agents.settings import (
    Launch,
    Reach,
    SettingsFile,
    SettingsFormat,
    UnreadableSettingsError,
    present_sections,
)
from memtend.agents.table import ROWS
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.config.settings import AGENT_DAILY_TOKENS, AgentName
from memtend.text.lines import encoding_of

_THE_FILE_ITSELF = ""
_EMPTY = re.compile(r'(\{\s*("\$schema"\s*:\s*"[^"]*"[\s,]*)?\})?')  # OpenCode and Kilo add this key themselves
_FORMATS: dict[str, SettingsFormat] = {
    ".json": JsonSettings(),
    ".jsonc": JsonSettings(),
    ".toml": TomlSettings(),
    ".yaml": YamlSettings(),
}

Found = dict[str, list[str]]  # by file: the sections that it had before memtend was added, which must stay


@dataclass(frozen=True, slots=True)
class FileChange:
    path: Path
    shown: str
    purpose: str
    before: bytes | None
    after: bytes | None


@dataclass(frozen=True, slots=True)
class Connection:
    title: str
    changes: tuple[FileChange, ...]
    advice: tuple[str, ...] = ()


def connect(workspace: Workspace, name: str, *, remove: bool = False, dry_run: bool = False) -> Connection:
    agent, root = wirings()[name], workspace.git.root
    launch = _launch(workspace, name, agent)
    record = workspace.git.git_dir / "memtend" / f"connect-{name}.json"
    found = _read_record(record)
    files = agent.files(LocalDisk(root), launch)
    is_shared = remove and bool(connected_repositories(name).keys() - {root.resolve()})
    to_change = [file for file in files if not (is_shared and file.reach is Reach.MACHINE)]
    changes = tuple(_merge(file, root, found, remove=remove) for file in to_change)
    if not dry_run:
        _write_all(changes)
        for file in files:
            if file.reach is Reach.MACHINE:
                record_connection(name, root, launch.instance, is_connected=not remove)
            elif file.reach is Reach.CLONE and not remove:
                _keep_out_of_git(workspace.git, file.path.relative_to(root).as_posix())
        if remove:
            record.unlink(missing_ok=True)
        else:
            write_atomically(record, json.dumps(found).encode())
    return Connection(ROWS[name].title, changes, () if remove else _advice(workspace, agent, launch))


def is_connected(workspace: Workspace) -> bool:
    """Whether any agent's settings call memtend."""
    disk = LocalDisk(workspace.git.root)
    files = (file for name, agent in wirings().items() for file in agent.files(disk, _launch(workspace, name, agent)))
    return any(b"memtend" in disk.read(file.path) for file in files if file.reach is not Reach.MACHINE)


def _keep_out_of_git(git: Git, path: str) -> None:
    if not git.ignored([path]):
        exclude = git.root / git.text("rev-parse", "--git-path", "info/exclude")
        lines = exclude.read_bytes().splitlines() if exclude.exists() else []
        if (pattern := f"/{path}".encode()) not in lines:
            write_atomically(exclude, b"\n".join([*lines, pattern, b""]))


def _launch(workspace: Workspace, name: str, agent: Wiring) -> Launch:
    # Forward slashes, since Claude Code on Windows runs hooks in Git Bash.
    program = ("memtend",) if shutil.which("memtend") else (Path(sys.executable).as_posix(), "-m", "memtend")
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    if not agent.per_repository:
        return Launch(name, program, str(workspace.folder), join)
    is_only_instance = find_instances(workspace.git) == [workspace.prefix]
    return Launch(name, program, None if is_only_instance else workspace.name, join)


def _merge(file: SettingsFile, root: Path, found: Found, *, remove: bool) -> FileChange:
    shown = shown_path(file.path, root)
    if file.path.is_relative_to(root) and not file.path.resolve().is_relative_to(root):
        raise MemtendError("this is a link that leaves the repository", "Replace it with a real file.", path=shown)
    before = file.path.read_bytes() if file.path.exists() else None
    mark, _ = encoding_of(before or b"")
    try:
        text = (before or b"").decode("utf-8-sig")
        if remove:
            merged = _without_ours(file, text, found.get(shown, []))
        else:
            merged = _format(file).add(_without_outdated(file, text, found.get(shown, [])), file.entries)
            if shown not in found:
                bare = _format(file).remove(text, file.entries, ())
                found[shown] = _sections(file, text) if before is not None and not _has_ours(text, bare) else []
        _format(file).load(merged or "")
    except UnicodeDecodeError:
        raise MemtendError("the file is not UTF-8", "Nothing was changed. Save it as UTF-8.", path=shown) from None
    except UnreadableSettingsError as error:
        remedy = "Nothing was changed. Mend the file and run this again."
        raise MemtendError(error.cause, remedy, path=shown, line=error.line or 0) from None
    after = None if merged is None or (remove and before is None) else mark + merged.encode()
    return FileChange(file.path.resolve(), shown, file.purpose, before, after)


def _format(file: SettingsFile) -> SettingsFormat:
    return _FORMATS.get(file.path.suffix, OwnFile())


def _has_ours(text: str, without: str) -> bool:
    """A clone of connected settings cannot tell which sections came with memtend."""
    return text.count("memtend") > without.count("memtend")


def _sections(file: SettingsFile, text: str) -> list[str]:
    return sorted({_THE_FILE_ITSELF, *present_sections(_format(file).load(text), file.entries)})


def _without_ours(file: SettingsFile, text: str, keep: list[str]) -> str | None:
    """None when the file was made for memtend and holds nothing else."""
    rest = _format(file).remove(_without_outdated(file, text, keep), file.entries, keep)
    if not _has_ours(text, rest):
        return text
    return None if _EMPTY.fullmatch(rest.strip()) and _THE_FILE_ITSELF not in keep else rest


def _without_outdated(file: SettingsFile, text: str, keep: list[str]) -> str:
    rest = _format(file).remove(text, file.outdated, keep)
    return rest if _has_ours(text, rest) else text


def _read_record(path: Path) -> Found:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _write_all(changes: tuple[FileChange, ...]) -> None:
    written: list[FileChange] = []
    try:
        for change in changes:
            if change.after != change.before:
                _put(change.path, change.after)
                written.append(change)
    except OSError:
        for change in written:
            _put(change.path, change.before)
        raise


def _put(path: Path, content: bytes | None) -> None:
    if content is not None:
        write_atomically(path, content)
        return
    path.unlink()
    with contextlib.suppress(OSError):  # a folder that holds anything else stays
        for folder in path.parents[:2]:
            folder.rmdir()


def _advice(workspace: Workspace, agent: Wiring, launch: Launch) -> tuple[str, ...]:
    advice = [agent.next_step]
    if launch.program != ("memtend",):
        advice.append("memtend is not on PATH, so the settings name this machine's Python. Do not commit them so.")
    if not importlib.util.find_spec("mcp"):
        advice.append("The MCP server needs memtend's `mcp` extra, which is not installed.")
    if launch.agent in typing.get_args(AgentName) and not workspace.config.llm.endpoints:
        advice.append(_offer_to_read(launch.agent, workspace.shown(layout.CONFIG)))
    return tuple(advice)


def _offer_to_read(name: str, config: str) -> str:
    return (
        f"\nTranscripts are read by rules. {ROWS[name].title} can read them instead, on your login: that spends up to\n"
        f"{AGENT_DAILY_TOKENS:,} tokens a day of your plan or credit. To have it, put this in a `yaml` block of\n"
        f"{config} and run `memtend trust {name}`:\n"
        f"  llm: {{endpoints: {{{name}: {{api: agent, agent: {name}}}}}}}"
    )
