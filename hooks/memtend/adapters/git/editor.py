"""Lets a person change a text in the editor that git would open."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from memtend.adapters.git.repository import Git
from memtend.errors import MemtendError

_REMEDY = "Set EDITOR, or git's `core.editor`, to one that works. Nothing was changed."


def edited(git: Git, name: str, content: bytes) -> bytes:
    editor = git.answer("var", "GIT_EDITOR") or os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not editor:
        raise MemtendError("no editor is set", _REMEDY)
    with tempfile.TemporaryDirectory(prefix="memtend-") as folder:
        path = Path(folder, name)
        path.write_bytes(content)
        command = f'{editor} "{path}"' if os.name == "nt" else f"{editor} {shlex.quote(str(path))}"
        if subprocess.run(command, shell=True).returncode:  # git, too, takes the setting as a shell command
            raise MemtendError(f"the editor ({editor}) failed", _REMEDY)
        return path.read_bytes()
