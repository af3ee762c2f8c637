"""What a connected agent's hooks do."""

import contextlib
import os

from memtend.adapters.agents import hooks
from memtend.adapters.agents.hooks import HookInput
from memtend.adapters.git.repository import Git
from memtend.adapters.store.workspace import open_workspace


def session_start(agent: str, given: HookInput, instance: str | None) -> dict[str, object]:
    from memtend.commands.boot import boot  # the end hook has no time for this import

    git = Git.discover(given.folder)
    if _is_fired_twice(agent, given, git):
        return {}
    with contextlib.chdir(given.folder):
        workspace = open_workspace(git.root / instance if instance else None)
    return hooks.context_answer(agent, boot(workspace, agent=agent).text)


def session_end(agent: str, given: HookInput, instance: str | None) -> dict[str, object]:
    """With no transcript named, `extract` looks for the unread ones itself."""
    git = Git.discover(given.folder)
    if not _is_fired_twice(agent, given, git):
        arguments = ["extract", *(["--instance", str(git.root / instance)] if instance else [])]
        if given.transcript and os.access(given.folder / given.transcript, os.R_OK):
            arguments.append(str(given.folder / given.transcript))
        hooks.start_detached(arguments, given.folder, git.git_dir / "memtend" / "extract.log")
    return {}


def _is_fired_twice(agent: str, given: HookInput, git: Git) -> bool:
    """Cursor runs Claude Code's hooks as well as its own."""
    return agent == "claude" and given.from_cursor and hooks.cursor_is_connected(git.root)
