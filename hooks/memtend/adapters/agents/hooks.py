"""What an agent sends to a hook, and the answer that it expects."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

_DRIVE_AFTER_SLASH = re.compile(r"^/(?=[A-Za-z]:)")  # how Cursor spells a Windows path


@dataclass(frozen=True, slots=True)
class HookInput:
    folder: Path
    transcript: Path | None
    shell_command: str
    session: str
    prompt: str
    fields: dict[str, object]


def read_input(raw: bytes) -> HookInput:
    """Any input gives a usable value: a field that is missing or odd is simply unset."""
    try:
        fields = json.loads(raw)
    except ValueError:
        fields = {}
    if not isinstance(fields, dict):
        fields = {}
    roots = fields.get("workspace_roots")
    folders = map(_path, [fields.get("cwd"), *(roots if isinstance(roots, list) else [])])
    tool_input = fields.get("tool_input")
    return HookInput(
        folder=next((folder for folder in folders if folder and folder.is_dir()), Path.cwd()),
        transcript=_path(fields.get("transcript_path")),
        shell_command=str((tool_input if isinstance(tool_input, dict) else fields).get("command") or ""),
        session=str(fields.get("session_id") or fields.get("transcript_path") or ""),
        prompt=prompt if isinstance(prompt := fields.get("prompt"), str) else "",
        fields=fields,
    )


def start_detached(arguments: Sequence[str], folder: Path, log: Path) -> None:
    """Run memtend in a process that outlives the agent and holds none of its pipes open."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("wb") as output:
        subprocess.Popen(
            # -P: a folder named memtend in the project must not be imported in our place.
            [sys.executable, "-P", "-m", "memtend", *arguments],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=os.name == "posix",
            creationflags=flags,
        )


def _path(value: object) -> Path | None:
    if not isinstance(value, str) or not value or "\0" in value:
        return None
    return Path(_DRIVE_AFTER_SLASH.sub("", value)).expanduser()
