"""The workflows that a repository has, and which of memtend's three duties they do. For `init` and `doctor`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from memtend.adapters.forges.remote import origin_host
from memtend.adapters.forges.table import forges_at, misnamed_action
from memtend.adapters.git.repository import Git
from memtend.adapters.store.workspace import Workspace
from memtend.render.hook_config import HOOK_CONFIG, named_source
from memtend.render.template import names_instance
from memtend.text.lines import decode


@dataclass(frozen=True, slots=True)
class WorkflowStep:
    """A step that runs memtend, with what its workflow and job give it."""

    path: str
    job: str
    index: int  # among the job's steps
    command: str
    uses: str
    triggers: str
    may_write: bool

    @property
    def is_from_init(self) -> bool:
        return self.path.rpartition("/")[2].startswith("memtend-")


@dataclass(frozen=True, slots=True)
class Duty:
    kind: str  # names the workflow that `init` writes for it
    command: str  # a pattern
    purpose: str
    trigger: str
    writes: bool

    def is_done_by(self, step: WorkflowStep) -> bool:
        return self.trigger in step.triggers and (step.may_write or not self.writes)


DUTIES = (
    Duty("consolidate", r"\bconsolidate\b.*--pr\b", "consolidates on a schedule", "schedule", writes=True),
    Duty("sync", r"\bsync-review\b(?!.*--check)", "carries ticks to the review branch", "edited", writes=True),
    Duty("check", r"(?<!-)\bcheck\b", "checks pull requests", "pull_request", writes=False),
)


@dataclass(slots=True)
class Workflows:
    folder: str
    steps: list[WorkflowStep] = field(default_factory=list)  # for this instance
    unreadable: list[str] = field(default_factory=list)  # paths

    def step_for(self, duty: Duty, path: str = "") -> WorkflowStep | None:
        """One that does it, or else one that tries to; with `path`, in that file."""
        trying = (step for step in self.steps if re.search(duty.command, step.command) and path in ("", step.path))
        return max(trying, key=duty.is_done_by, default=None)


def read_workflows(workspace: Workspace) -> Workflows:
    root, found = workspace.git.root, Workflows(_folder(workspace.git))
    for file in sorted(file for file in (root / found.folder).glob("*.y*ml") if file.is_file()):
        text, path = decode(file.read_bytes()), file.relative_to(root).as_posix()
        if "memtend" in text and names_instance(text, workspace.name):
            try:
                found.steps += _steps(path, text)
            except yaml.YAMLError:
                found.unreadable.append(path)
    return found


def misnamed_use(git: Git, source: tuple[str, str] | None = None) -> str | None:
    """A `uses:` that an older `init` wrote for this URL and revision, or else the hook's, and that means another."""
    file = git.root / HOOK_CONFIG
    source = source or (named_source(decode(file.read_bytes())) if file.is_file() else None)
    name = misnamed_action(source[0], origin_host(git)) if source else None
    return f"{name}@{source[1]}" if source and name else None


def _folder(git: Git) -> str:
    folders = [folder for forge in forges_at(origin_host(git)) for folder in forge.workflow_folders]
    return next((folder for folder in folders if (git.root / folder).is_dir()), folders[-1])


def _steps(path: str, text: str) -> Iterator[WorkflowStep]:
    workflow = _mapping(yaml.load(text, yaml.BaseLoader))  # keeps `on` a string
    triggers = workflow.get("on")
    for job_name, written in _mapping(workflow.get("jobs")).items():
        job = _mapping(written)
        rights = job.get("permissions", workflow.get("permissions"))
        granted = [_mapping(rights).get(name) for name in ("contents", "pull-requests")]
        may_write = rights == "write-all" or granted == ["write", "write"]
        for index, step in enumerate(map(_mapping, job.get("steps") or [])):
            if command := _command(step):
                yield WorkflowStep(path, job_name, index, command, str(step.get("uses", "")), str(triggers), may_write)


def _command(step: dict[str, Any]) -> str:
    uses, inputs = str(step.get("uses", "")), _mapping(step.get("with"))
    if "memtend" in uses or (uses and "command" in inputs):
        return f"{inputs.get('command', 'consolidate')} {inputs.get('args', '')} --pr"  # the action implies that
    return " ".join(re.findall(r"\bmemtend (.*)", str(step.get("run", ""))))


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
