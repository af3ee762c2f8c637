"""Runs every examination. One that fails becomes a finding, and the rest go on."""

from collections.abc import Callable, Iterator

from memtend.adapters.diagnosis import Diagnosis
from memtend.adapters.git.repository import Git
from memtend.adapters.store.workspace import Workspace, find_instances, open_workspace
from memtend.commands.doctor.captures import examine_captures
from memtend.commands.doctor.endpoints import examine_endpoints
from memtend.commands.doctor.forge import examine_forge
from memtend.commands.doctor.hooks import examine_hooks
from memtend.commands.doctor.workflows import examine_workflows
from memtend.commands.init.workflows import read_workflows
from memtend.errors import MemtendError
from memtend.memory import layout

Examination = Callable[[Workspace], Iterator[Diagnosis]]

_EXAMINATIONS: dict[str, Examination] = {
    "hooks": examine_hooks,
    "workflows": examine_workflows,
    "forge": examine_forge,
    "endpoints": examine_endpoints,
    "captures": examine_captures,
}


def examine(instance: str | None) -> dict[str, list[Diagnosis]]:
    if instance is None and not find_instances(git := Git.discover()):
        return _run({"hooks": examine_hooks, "instance": _examine_absence}, Workspace(git, layout.DEFAULT_PREFIX))
    return _run(_EXAMINATIONS, open_workspace(instance))


def _examine_absence(workspace: Workspace) -> Iterator[Diagnosis]:
    """The hook needs no instance, so having none is a problem only if something expects one."""
    if (workspace.folder / layout.CONFIG).is_file():
        open_workspace()  # raises what is wrong with that file
    remedy = "Run `memtend init --minimal`."
    if any(step.may_write for step in read_workflows(workspace).steps):
        yield Diagnosis("problem", "the workflows need an instance, and there is none", remedy)
    else:
        yield Diagnosis("note", "there is no instance, so no scheduled job mends memory", remedy)


def _run(examinations: dict[str, Examination], workspace: Workspace) -> dict[str, list[Diagnosis]]:
    found: dict[str, list[Diagnosis]] = {}
    for area, examination in examinations.items():
        found[area] = []
        try:
            for diagnosis in examination(workspace):
                found[area].append(diagnosis)
        except MemtendError as error:
            found[area].append(Diagnosis("problem", error.cause, error.remedy))
    return found
