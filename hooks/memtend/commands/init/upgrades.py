"""What a workflow from an older memtend may lack. `doctor` names it, and `init` adds it around a person's edits."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from memtend.commands.init.workflows import WorkflowStep
from memtend.render.hook_config import yaml_string
from memtend.render.yaml_edit import NotEditable, YamlText

_APP_ID = re.compile(r"\bapp-id(?=: *['\"]?\$\{\{ *vars\.MEMTEND_APP_ID)")
_BY_NUMBER = r"(pull_request\.number)(?= *\}\})"
_IS_PUSH = "github.event_name == 'push'"


@dataclass(frozen=True, slots=True)
class Target:
    step: WorkflowStep
    base: str  # the default branch

    @property
    def job(self) -> tuple[str, ...]:
        return ("jobs", self.step.job)

    @property
    def inputs(self) -> tuple[str | int, ...]:
        return (*self.job, "steps", self.step.index, "with")


@dataclass(frozen=True, slots=True)
class Upgrade:
    kinds: tuple[str, ...]  # of duty
    lack: str  # reads after "it"
    by_hand: str
    apply: Callable[[YamlText, Target], YamlText]  # changes nothing where nothing is lacking
    is_vital: bool = True

    def is_lacking(self, text: str, target: Target) -> bool:
        try:
            return self.apply(YamlText(text), target).text != text
        except NotEditable:
            return True


def lacking(text: str, kind: str, target: Target) -> list[Upgrade]:
    return [upgrade for upgrade in UPGRADES if kind in upgrade.kinds and upgrade.is_lacking(text, target)]


def upgraded(text: str, kind: str, target: Target) -> tuple[str, list[Upgrade]]:
    """Also returns those that only a person can make."""
    workflow, left = YamlText(text), []
    for upgrade in (upgrade for upgrade in UPGRADES if kind in upgrade.kinds):
        try:
            workflow = upgrade.apply(workflow, target)
        except NotEditable:
            left.append(upgrade)
    return workflow.text, left


def _run_in_a_merge_queue(workflow: YamlText, target: Target) -> YamlText:
    if "merge_group" in target.step.triggers:
        return workflow
    return workflow.with_entry(("on",), "merge_group: # a merge queue waits for the required checks")


def _skip_closed_pull_requests(workflow: YamlText, target: Target) -> YamlText:
    if workflow.has(*target.job, "if") or "edited" not in target.step.triggers:
        return workflow
    condition = "if: github.event.pull_request.state != 'closed' # a closed one can still be edited"
    return workflow.with_entry(target.job, condition, after="name")


def _sync_when_the_base_moves(workflow: YamlText, target: Target) -> YamlText:
    if "push" not in target.step.triggers:
        why = "a review that conflicts with its base starts no run of its own"
        workflow = workflow.with_entry(("on",), f"push: # {why}\n  branches: [{yaml_string(target.base)}]")
    condition = workflow.value(*target.job, "if")
    if "pull_request" not in condition or "event_name" in condition:
        return workflow
    # `&&` binds more tightly than `||`, so the old condition needs no brackets.
    if condition.startswith("${{"):
        return workflow.with_replaced((*target.job, "if"), r"\$\{\{ *", rf"\g<0>{_IS_PUSH} || ")
    try:
        return workflow.with_replaced((*target.job, "if"), r"\A[>|].*\n( +)", rf"\g<0>{_IS_PUSH} ||\n\1")
    except NotEditable:
        return workflow.with_replaced((*target.job, "if"), r'\A"|\A(?=\w)', rf"\g<0>{_IS_PUSH} || ")


def _group_by_ref(workflow: YamlText, target: Target) -> YamlText:
    has_other_events = workflow.has("on", "merge_group") or workflow.has("on", "push")
    if not (has_other_events and re.search(_BY_NUMBER, workflow.value("concurrency", "group"))):
        return workflow
    return workflow.with_replaced(("concurrency", "group"), _BY_NUMBER, r"\1 || github.ref")


def _compare_by_meaning(workflow: YamlText, target: Target) -> YamlText:
    """Only beside `app-id`, which dates the file: from a newer one, a person took it out."""
    if not _APP_ID.search(workflow.text) or not target.step.uses or workflow.has(*target.inputs, "extras"):
        return workflow
    return workflow.with_entry(target.inputs, "extras: vectors # also compares lines by meaning", after="command")


def _name_the_app_as_a_client(workflow: YamlText, target: Target) -> YamlText:
    """The new input takes an App's number too."""
    return YamlText(_APP_ID.sub("client-id", workflow.text))


UPGRADES = (
    Upgrade(
        ("check",),
        "does not run on `merge_group`, so a merge queue that requires it merges nothing",
        "Add `merge_group:` under `on:`.",
        _run_in_a_merge_queue,
    ),
    Upgrade(
        ("check",),
        "runs when a closed pull request is edited, and may fail there",
        "Give its job `if: github.event.pull_request.state != 'closed'`.",
        _skip_closed_pull_requests,
        is_vital=False,
    ),
    Upgrade(
        ("sync",),
        "does not run on a `push` to the base, so a review that conflicts waits for the schedule",
        f"Add `push:` for the default branch under `on:`, and start the job's `if` with `{_IS_PUSH} ||`.",
        _sync_when_the_base_moves,
    ),
    Upgrade(
        ("check", "sync"),
        "puts all runs that have no pull request in one concurrency group, where they cancel each other",
        "Add `|| github.ref` after the pull request's number in `concurrency`.",
        _group_by_ref,
    ),
    Upgrade(
        ("consolidate",),
        "compares lines by their words alone",
        "Give the action `extras: vectors`.",
        _compare_by_meaning,
        is_vital=False,
    ),
    Upgrade(
        ("consolidate", "sync"),
        "uses the deprecated input `app-id`",
        "Rename `app-id` to `client-id`.",
        _name_the_app_as_a_client,
        is_vital=False,
    ),
)
