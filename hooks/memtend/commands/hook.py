"""What a connected agent's hooks do."""

import contextlib
import os

from memtend.adapters.agents import hooks
from memtend.adapters.agents.disk import LocalDisk
from memtend.adapters.agents.hooks import HookInput
from memtend.adapters.git.repository import Git
from memtend.adapters.store.workspace import open_workspace
from memtend.agents.agent import wirings

START_ANSWERS = {name: wiring.start_answer for name, wiring in wirings().items() if wiring.start_answer}


def session_start(agent: str, given: HookInput, instance: str | None) -> dict[str, object]:
    from memtend.commands.boot import boot  # the end hook has no time for this import

    git = Git.discover(given.folder)
    if _is_fired_twice(agent, given, git):
        return {}
    with contextlib.chdir(given.folder):
        workspace = open_workspace(git.root / instance if instance else None)
    return START_ANSWERS[agent](boot(workspace, agent=agent).text)


def session_end(agent: str, given: HookInput, instance: str | None) -> dict[str, object]:
    """With no transcript named, `extract` looks for the unread ones itself."""
    git = Git.discover(given.folder)
    if not _is_fired_twice(agent, given, git):
        arguments = ["extract", *(["--instance", str(git.root / instance)] if instance else [])]
        if given.transcript and os.access(given.folder / given.transcript, os.R_OK):
            arguments.append(str(given.folder / given.transcript))
        hooks.start_detached(arguments, given.folder, git.git_dir / "memtend" / "extract.log")
    return {}


def before_shell(agent: str, given: HookInput) -> dict[str, object]:
    """An agent with no such hook of its own is answered as the first that has one."""
    answers = (wiring.shell_answer for wiring in (wirings()[agent], *wirings().values()))
    return next(filter(None, answers))(given.shell_command)


def _is_fired_twice(agent: str, given: HookInput, git: Git) -> bool:
    return any(wiring.repeats_hook_of(LocalDisk(git.root), agent, given.fields) for wiring in wirings().values())
