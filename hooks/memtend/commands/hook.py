"""What a connected agent's hooks do."""

import contextlib
import os

from memtend.adapters.agents import hooks
from memtend.adapters.agents.boundary import is_capture_off, note_session
from memtend.adapters.agents.disk import LocalDisk
from memtend.adapters.agents.hooks import HookInput
from memtend.adapters.agents.sessions import GivenRecord
from memtend.adapters.git.repository import Git
from memtend.adapters.store.workspace import Workspace, open_workspace
from memtend.agents.agent import wirings
from memtend.agents.settings import context_answer

START_ANSWERS = {name: wiring.start_answer for name, wiring in wirings().items() if wiring.start_answer}


def session_start(agent: str, given: HookInput, instance: str | None) -> dict[str, object]:
    from memtend.commands.boot import boot  # the end hook has no time for this import
    from memtend.commands.publish.given import in_block_for
    from memtend.recall.prompting import mark_of

    git = Git.discover(given.folder)
    _note_session(given, git)
    if _is_fired_twice(agent, given, git):
        return {}
    workspace = _workspace(given, git, instance)
    booted = boot(workspace, agent=agent, is_known=in_block_for(workspace, agent, given.folder))
    if given.session:  # a start after a compaction begins the record anew, as the agent has lost the rest
        record = GivenRecord(git.git_dir, workspace.prefix, given.session)
        record.drop_old_ones()
        record.write(map(mark_of, booted.given))
    return START_ANSWERS[agent](booted.text)


def at_prompt(agent: str, given: HookInput, instance: str | None) -> dict[str, object]:
    from memtend.commands.prompt import context_for

    event, git = wirings()[agent].prompt_event, Git.discover(given.folder)
    if not event or _is_fired_twice(agent, given, git):
        return {}
    text = context_for(_workspace(given, git, instance), agent, given)
    return context_answer(event, text) if text else {}


def session_end(agent: str, given: HookInput, instance: str | None) -> dict[str, object]:
    """With no transcript named, `extract` looks for the unread ones itself."""
    git = Git.discover(given.folder)
    _note_session(given, git)
    if not (is_capture_off() or _is_fired_twice(agent, given, git)):
        arguments = ["extract", *(["--instance", str(git.root / instance)] if instance else [])]
        if given.transcript and os.access(given.folder / given.transcript, os.R_OK):
            arguments.append(str(given.folder / given.transcript))
        hooks.start_detached(arguments, given.folder, git.git_dir / "memtend" / "extract.log")
    return {}


def before_shell(agent: str, given: HookInput) -> dict[str, object]:
    """An agent with no such hook of its own is answered as the first that has one."""
    answers = (wiring.shell_answer for wiring in (wirings()[agent], *wirings().values()))
    return next(filter(None, answers))(given.shell_command)


def _note_session(given: HookInput, git: Git) -> None:
    with contextlib.suppress(OSError):  # a read-only checkout still gets its memory
        note_session(git, given.transcript and given.folder / given.transcript)


def _workspace(given: HookInput, git: Git, instance: str | None) -> Workspace:
    with contextlib.chdir(given.folder):
        return open_workspace(git.root / instance if instance else None)


def _is_fired_twice(agent: str, given: HookInput, git: Git) -> bool:
    return any(wiring.repeats_hook_of(LocalDisk(git.root), agent, given.fields) for wiring in wirings().values())
