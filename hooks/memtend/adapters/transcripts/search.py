"""Find the transcripts of sessions that ran in one repository, where each agent keeps them."""

import hashlib
import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from memtend.adapters.transcripts import opencode_store
from memtend.adapters.transcripts.files import JsonLines
from memtend.agents.transcripts.turns import mapping, string
from memtend.text.lines import decode

_RECORDS_TO_TRY = 50


def find_transcripts(root: Path) -> list[Path]:
    """Oldest first, so that a later correction is captured after what it corrects."""
    found = {*_claude(root), *_codex(root), *_gemini(root), *_opencode(root), *_cursor(root)}
    return sorted((path for path in found if path.is_file()), key=lambda path: (path.stat().st_mtime_ns, path))


def ran_in(root: Path, directory: str) -> bool:
    """Whether a session's directory is in this repository, and not in another one nested inside it."""
    if not directory or not Path(directory).is_absolute():
        return False
    folder, root = Path(directory).resolve(), root.resolve()
    between = [parent for parent in (folder, *folder.parents) if parent != root and parent.is_relative_to(root)]
    return folder.is_relative_to(root) and not any((parent / ".git").is_dir() for parent in between)


def _home(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default)


def _slug(path: Path | str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", str(path))


def _claude(root: Path) -> Iterator[Path]:
    for path in _home("CLAUDE_CONFIG_DIR", ".claude").glob("projects/*/*.jsonl"):
        # The folder's name cannot tell /src/app-two from /src/app/two; the records can.
        directory = _working_directory(path)
        is_ours = ran_in(root, directory) if directory else path.parent.name == _slug(root)
        if is_ours and not path.name.startswith("agent-"):
            yield path


def _codex(root: Path) -> Iterator[Path]:
    rollouts = _home("CODEX_HOME", ".codex").glob("sessions/**/rollout-*.jsonl")
    return (path for path in rollouts if ran_in(root, _working_directory(path)))


def _gemini(root: Path) -> Iterator[Path]:
    digest = hashlib.sha256(os.fsencode(root)).hexdigest()
    for project in (_home("GEMINI_CLI_HOME", "") / ".gemini").glob("tmp/*"):
        marker = project / ".project_root"
        owner = decode(marker.read_bytes()).strip() if marker.is_file() else ""
        for path in project.glob("chats/session-*.json*"):
            if project.name == digest or ran_in(root, owner) or digest in _opening(path):
                yield path


def _opencode(root: Path) -> Iterator[Path]:
    for product in ("opencode", "kilo"):
        store = _home("XDG_DATA_HOME", ".local/share") / product
        yield store / f"{product}.db"
        if not (store / f"{product}.db").exists():
            sessions = store.glob("storage/session/*/*.json")
            yield from (path for path in sessions if ran_in(root, opencode_store.folder_session_directory(path)))


def _cursor(root: Path) -> Iterator[Path]:
    folder = Path.home() / ".cursor" / "projects" / _slug(root).strip("-") / "agent-transcripts"
    yield from folder.glob("*.jsonl")
    yield from folder.glob("*/*.jsonl")


def _working_directory(path: Path) -> str:
    try:
        for record in islice(JsonLines(path), _RECORDS_TO_TRY):
            if directory := string(record.get("cwd") or mapping(record.get("payload")).get("cwd")):
                return directory
    except OSError:
        pass  # somebody else's file, or one that its agent has just cleaned up
    return ""


def _opening(path: Path) -> str:
    try:
        return JsonLines(path).opening()[:1000]
    except OSError:
        return ""
