"""Whether the three workflows exist, and have the triggers and rights that they need."""

from collections.abc import Iterator
from pathlib import Path

from memtend.adapters.diagnosis import Diagnosis
from memtend.adapters.forges.remote import likely_default_branch
from memtend.adapters.store.workspace import Workspace
from memtend.commands.init import vendored_action
from memtend.commands.init.upgrades import Target, lacking
from memtend.commands.init.workflows import DUTIES, Duty, WorkflowStep, misnamed_use, read_workflows
from memtend.render.template import VENDORED_ACTION_FOLDER
from memtend.text.lines import decode


def examine_workflows(workspace: Workspace) -> Iterator[Diagnosis]:
    workflows = read_workflows(workspace)
    for path in workflows.unreadable:
        yield Diagnosis("problem", f"{path} is not valid YAML", "Mend it, or delete it and run `memtend init`.")
    for duty in DUTIES:
        if step := workflows.step_for(duty):
            yield _judged(duty, step)
            yield from _what_it_lacks(workspace, duty, step)
        elif not workflows.unreadable:
            yield Diagnosis("problem", f"no workflow in {workflows.folder} {duty.purpose}", "Run `memtend init`.")
    if (use := misnamed_use(workspace.git)) and any(step.uses == use for step in workflows.steps):
        cause = f"`uses: {use}` names a repository on github.com, and not the one that the hook comes from"
        yield Diagnosis("problem", cause, "Run `memtend init`.")
    if any(_lacks_its_action(workspace.git.root, step) for step in workflows.steps):
        yield Diagnosis("problem", "the workflows use an action that is not in this repository", "Run `memtend init`.")
    elif any(VENDORED_ACTION_FOLDER in step.uses for step in workflows.steps):
        yield from _examine_action(workspace)


def _examine_action(workspace: Workspace) -> Iterator[Diagnosis]:
    root = workspace.git.root
    if vendored_action.is_source_copy(root):
        return
    if not vendored_action.wheels(root):
        yield Diagnosis("problem", f"{VENDORED_ACTION_FOLDER} lacks its wheel", "Run `memtend init`.")
    elif workspace.git.ignored(vendored_action.wheels(root)) or workspace.git.uncommitted(VENDORED_ACTION_FOLDER):
        remedy = f"Run `git add --force {VENDORED_ACTION_FOLDER}`, then commit and push."
        yield Diagnosis("problem", "the action is not committed as it is here", remedy)
    elif newer := vendored_action.newer_wheel(root):
        yield Diagnosis("note", "the workflows run a newer memtend than this one", f"To catch up, install ./{newer}.")
    elif not vendored_action.is_current(root):
        remedy = "Run `memtend init` to give them this one."
        yield Diagnosis("note", "the workflows run another build of memtend than this one", remedy)


def _judged(duty: Duty, step: WorkflowStep) -> Diagnosis:
    if duty.is_done_by(step):
        return Diagnosis("ok", f"{step.path} {duty.purpose}")
    if duty.trigger not in step.triggers:
        return Diagnosis("problem", f"{step.path} does not run on `{duty.trigger}`", "Add that under `on:`.")
    remedy = "Give its job `contents: write` and `pull-requests: write` under `permissions:`."
    return Diagnosis("problem", f"{step.path} does not ask for write access", remedy)


def _what_it_lacks(workspace: Workspace, duty: Duty, step: WorkflowStep) -> Iterator[Diagnosis]:
    """One that a person wrote gets only notes, as they may have no use for it."""
    text = decode((workspace.git.root / step.path).read_bytes())
    for upgrade in lacking(text, duty.kind, Target(step, likely_default_branch(workspace.git))):
        cause = f"{step.path} {upgrade.lack}"
        if step.is_from_init:
            remedy = "Run `memtend init`, which brings it up to date and keeps your edits."
            yield Diagnosis("problem" if upgrade.is_vital else "note", cause, remedy)
        else:
            yield Diagnosis("note", cause, upgrade.by_hand)


def _lacks_its_action(root: Path, step: WorkflowStep) -> bool:
    return step.uses.startswith("./") and not (root / step.uses / "action.yml").is_file()
