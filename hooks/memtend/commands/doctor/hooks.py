"""Whether a commit in this clone is checked."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from memtend.adapters.diagnosis import Diagnosis
from memtend.adapters.git.repository import Git
from memtend.adapters.store.workspace import Workspace
from memtend.commands.doctor.hook_scripts import commands_run_by
from memtend.commands.init.run import PROGRAM_SETTING
from memtend.render.hook_config import HOOK_CONFIG, has_hook, with_local_entry_replaced
from memtend.render.template import VENDORED_HOOK
from memtend.text.lines import decode

_RUNS_PRE_COMMIT = re.compile(
    r"pre[-_]commit(\.exe)?( +(run|hook-impl)\b| +\"\$)|^ *pre-commit *$|\bprek\b", re.MULTILINE
)
_RUNS_MEMTEND = re.compile(r"\bmemtend['\"]? +check\b|memtend/hook\.sh")
_HUSKY_HOOK = ".husky/pre-commit"


def examine_hooks(workspace: Workspace) -> Iterator[Diagnosis]:
    file = workspace.git.root / HOOK_CONFIG
    config = decode(file.read_bytes()) if file.is_file() else ""
    hook = workspace.git.hook_path("pre-commit")
    commands = commands_run_by(hook, workspace.git.root)
    if _RUNS_MEMTEND.search(commands):
        yield Diagnosis("ok", "git's hook calls memtend itself")
    elif not has_hook(config):
        yield Diagnosis("problem", f"{HOOK_CONFIG} has no memtend hook", "Run `memtend init`.")
    elif VENDORED_HOOK not in config and with_local_entry_replaced(config, "") != config:
        cause = "the hook blocks every commit from a terminal or a machine that lacks this memtend"
        yield Diagnosis("problem", cause, "Run `memtend init`, which replaces its entry.")
    elif re.search(r"entry: memtend\b.*\n *language: system", config) and not shutil.which("memtend"):
        remedy = "Put it on PATH, or delete that entry and run `memtend init`."
        yield Diagnosis("problem", "the local hook runs `memtend`, which is not on PATH", remedy)
    elif VENDORED_HOOK in config and not (workspace.git.root / VENDORED_HOOK).is_file():
        yield Diagnosis("problem", f"the hook runs {VENDORED_HOOK}, which is missing", "Run `memtend init`.")
    elif VENDORED_HOOK in config and not _is_found_without_path(workspace.git):
        cause = "the hook finds memtend only on PATH, so a commit from an editor may go unchecked"
        yield Diagnosis("note", cause, "Run `memtend init`, which tells this clone where memtend is.")
    else:
        yield Diagnosis("ok", f"{HOOK_CONFIG} has a memtend hook")
    yield _installed_hook(workspace.git, hook, commands)


def _is_found_without_path(git: Git) -> bool:
    programs = (git.setting(PROGRAM_SETTING), Path.home() / ".local/bin/memtend")
    return any(shutil.which(program) for program in programs)


def _installed_hook(git: Git, hook: Path, commands: str) -> Diagnosis:
    if _RUNS_PRE_COMMIT.search(commands) or _RUNS_MEMTEND.search(commands):
        if os.access(hook, os.X_OK):
            return Diagnosis("ok", "git runs the hook on every commit")
        return Diagnosis("problem", "git's pre-commit hook is not executable", f"Run `chmod +x {hook}`.")
    folder = git.setting("core.hooksPath")
    if (git.root / _HUSKY_HOOK).is_file() and not hook.is_file():
        return Diagnosis("problem", "husky is not installed in this clone, so commits go unchecked", "Run `npx husky`.")
    if ".husky" in folder:
        remedy = f"Add the line `pre-commit run` or `memtend check --staged` to {_HUSKY_HOOK}."
        return Diagnosis("problem", "core.hooksPath points git at husky, which does not seem to run memtend", remedy)
    if folder:
        remedy = f"Unset it and run `pre-commit install`, or call `memtend check --staged` from the hook in {folder}."
        return Diagnosis("problem", "core.hooksPath points git at hooks that do not seem to run memtend", remedy)
    return Diagnosis(
        "problem", "the hook is not installed in this clone, so commits go unchecked", "Run `pre-commit install`."
    )
