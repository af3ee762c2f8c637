"""`demo`: a scratch repository whose AGENTS.md goes stale, then a sample week, a real hook and a blocked commit."""

import secrets
import shlex
import shutil
import sys
import tempfile
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from memtend.adapters.git.repository import Git
from memtend.adapters.store.files import write_atomically
from memtend.adapters.store.workspace import Workspace
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.layout import DEFAULT_PREFIX
from memtend.text.lines import output_text

FIRST_DAY = date(2026, 5, 31)  # of the runs that put AGENTS.md right
DAY = date(2026, 6, 7)  # the Sunday that ends the sample week
BAD_NOTE = "memory/project/staging.md"
_WEEK = Path(__file__).parent.parent / "demo" / "week"
OLD_SCRIPT, NEW_SCRIPT = "scripts/test.sh", "scripts/check.sh"
NEW_FACT = "The API now runs on port 8080"
_AGENTS = (
    f"# Working here\n\n- Run `{OLD_SCRIPT}` before you push\n- Keep commits small\n\n"
    "## Running it\n\n- The API runs on port 3000\n"
)
_SETTINGS = {
    "user.name": "memtend demo",
    "user.email": "demo@example.com",
    "commit.gpgsign": "false",
    "core.hooksPath": ".git/hooks",
}


@dataclass(frozen=True, slots=True)
class Refusal:
    was_blocked: bool
    output: str


def build_repository(folder: Path | None) -> Workspace:
    """Its only memory is an AGENTS.md, which names a script that was renamed since."""
    root = (folder or Path(tempfile.mkdtemp(prefix="memtend-demo-"))).resolve()
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise MemtendError(
            "this is not an empty folder", "Name a new one, or none for a temporary one.", path=str(folder)
        )
    write_atomically(root / "AGENTS.md", _AGENTS.encode())
    write_atomically(root / OLD_SCRIPT, b"#!/bin/sh\npytest\n")
    git = Git.create(root)
    for name, value in _SETTINGS.items():
        git.change_setting(name, value)
    _commit(git, "Tell agents how to test", date(2026, 5, 4))
    (root / OLD_SCRIPT).rename(root / NEW_SCRIPT)
    _commit(git, "Rename the test script", date(2026, 5, 27))
    write_atomically(root / DEFAULT_PREFIX / layout.CONFIG, b"---\ntype: config\nschema: 1\n---\n")
    _commit(git, "Add memtend", FIRST_DAY)
    return Workspace(git, DEFAULT_PREFIX)


def add_the_week(workspace: Workspace) -> None:
    instance = workspace.folder
    facts = instance / "memory" / "project"
    (facts / "project.md").rename(facts / "api.md")  # the week brings a file of that name
    shutil.copytree(_WEEK, instance, copy_function=shutil.copyfile, dirs_exist_ok=True)
    (instance / "config.md.sample").replace(instance / "config.md")  # so named, it is no instance of this project
    _commit(workspace.git, "Add a sample week of memory", DAY)
    _install_hook(workspace.git)


def try_a_bad_commit(workspace: Workspace) -> Refusal:
    """Commits a note with a password in it, as an agent might, and clears up afterwards."""
    git, note = workspace.git, workspace.shown(BAD_NOTE)
    (git.root / note).write_text(f"- The staging password is Otter-{secrets.token_hex(4)}!7\n", encoding="utf-8")
    git.stage(note)
    attempt = git.try_to_commit("Note how to reach staging")
    (git.root / note).unlink()
    git.stage(note)
    return Refusal(attempt.returncode != 0, output_text(attempt.stderr).strip())


def _commit(git: Git, message: str, day: date) -> None:
    """With a fixed author and time, the commits are the same for everyone, and the README can quote one."""
    signature = {"NAME": _SETTINGS["user.name"], "EMAIL": _SETTINGS["user.email"], "DATE": f"{day}T12:00:00Z"}
    env = {f"GIT_{role}_{name}": value for role in ("AUTHOR", "COMMITTER") for name, value in signature.items()}
    git.stage()
    git.with_env(**env).commit_without_hooks(message)


def _install_hook(git: Git) -> None:
    """A plain git hook, so that the demo needs no pre-commit."""
    hook = git.git_dir / "hooks" / "pre-commit"
    python = shlex.quote(Path(sys.executable).as_posix())
    write_atomically(hook, f"#!/bin/sh\nexec {python} -m memtend check --staged\n".encode())
    hook.chmod(0o755)
