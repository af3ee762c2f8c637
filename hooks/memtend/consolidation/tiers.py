"""The one function that decides whether an operation is applied (Tier 1) or waits for a person (Tier 2)."""

from collections.abc import Callable, Iterator, Sized

from memtend.consolidation.operation import Operation
from memtend.memory import layout
from memtend.memory.config.settings import Config
from memtend.memory.edit import HEADER, Edit
from memtend.memory.facts.reader import parse_fact
from memtend.memory.roles import Role, role_of
from memtend.safety.hidden import find_hidden
from memtend.safety.planted import find_planted

_STATES_A_LESSON = ("add", "promote", "supersede")


def tier_two_reasons(operation: Operation, config: Config) -> tuple[str, ...]:
    """Why a person must approve the operation. With no reason it is Tier 1. Settings only ever add reasons."""
    reasons = [reason for edit in operation.tiered_edits for reason in _reasons(operation, edit, config)]
    return tuple(dict.fromkeys([*operation.concerns, *reasons]))


def _reasons(operation: Operation, edit: Edit, config: Config) -> Iterator[str]:
    role = role_of(edit.path)
    if role is Role.AGENT:
        yield "It changes a file that agents read."
        yield from _steering_reasons(operation, edit)
    elif role is Role.FACTS:
        yield from _memory_reasons(operation, edit, config)
    else:
        yield "It edits a file that is not memory."


def _memory_reasons(operation: Operation, edit: Edit, config: Config) -> Iterator[str]:
    scope = layout.scope_of(edit.path)
    if layout.is_candidates(edit.path):
        return  # itself a queue: only `approve` takes a line out of it
    if scope is None:
        yield "It edits a file outside the known folders of memory."
    if scope == "core":
        yield "It changes core memory, which every agent loads."
    if scope == "sources":
        yield "It deletes evidence." if edit.deletes else "It changes evidence."
    is_steering = layout.is_steering(edit.path) and not layout.is_history(edit.path)
    if is_steering:
        yield from _steering_reasons(operation, edit)
    # Ignored user memory cannot be shown in a committed proposal, so the setting leaves its upkeep alone.
    line = config.autonomy.memory_tier_line if scope != "user" or config.personal else "default"
    if line == "all" or (line == "strict" and is_steering):
        yield f"`memory_tier_line` is `{line}`."


def _steering_reasons(operation: Operation, edit: Edit) -> Iterator[str]:
    if operation.source_derived:
        yield "It comes from source-derived material and would steer an agent."
    elif layout.scope_of(edit.path) == "procedural" and operation.op in _STATES_A_LESSON and _adds_unconfirmed(edit):
        yield "It is a rule that no person confirmed."
    if _brings(edit, find_hidden):
        yield "It holds invisible characters."
    if _brings(edit, find_planted):
        yield f"It {find_planted(chr(10).join(edit.add))[0].reason}."


def _adds_unconfirmed(edit: Edit) -> bool:
    facts = (parse_fact(line) for line in edit.add if line not in edit.remove and edit.section != HEADER)
    return any(fact and fact.is_live and fact.origin != "confirmed" for fact in facts)


def _brings(edit: Edit, find: Callable[[str], Sized]) -> bool:
    """Restamping a line that was already there brings nothing in."""
    found = len(find("\n".join(edit.add)))
    return found > 0 and found > len(find("\n".join(edit.remove)))
