"""A setting that loosens a guard, or takes room from core, changes only by approval."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from memtend.checks.budget import core_tokens
from memtend.checks.change import Change
from memtend.checks.finding import Finding
from memtend.memory import layout
from memtend.memory.config.reader import read_config
from memtend.memory.config.settings import Config
from memtend.memory.proposals import read_queue
from memtend.memory.snapshot import Snapshot
from memtend.text.quoting import code

_UNSET = "unset"
_BOOT_TOKENS = "budgets.boot_tokens"
_THRESHOLDS = "write_back.thresholds."
# Higher is looser. The words of one setting are only ever compared with each other.
_WORDS = {"all": 0, "strict": 1, "default": 2, "pr": 0, "push": 1, "false": 0, "true": 1, "listed": 0, _UNSET: math.inf}
_REMEDY = "If the edit is yours, stage it and run `memtend approve --staged`; otherwise take it back."


@dataclass(frozen=True, slots=True)
class Loosening:
    name: str
    old: str
    new: str
    effect: str

    @property
    def record(self) -> str:
        """As an approval lists it."""
        return f"{self.name}={self.new}"

    def is_allowed_by(self, record: str) -> bool:
        """A later commit of the same branch may go part of the way back."""
        name, _, approved = record.rpartition("=")
        if name != self.name or not (approved in _WORDS or approved.isdecimal()):
            return False
        ends = _looseness(name, self.old), _looseness(name, approved)
        return min(ends) <= _looseness(name, self.new) <= max(ends)

    def __str__(self) -> str:
        return f"{code(self.name)} goes from {self.old} to {self.new}, which {self.effect}"


def check_settings(change: Change) -> Iterator[Finding]:
    loosened = loosenings(change.before, change.after)
    if not loosened:
        return
    proposals = [path for path in change.paths if path.startswith(f"{layout.PROPOSALS}/")]
    approved = _approved_records(change.after, proposals) - _approved_records(change.before, proposals)
    for loosening in loosened:
        if not any(loosening.is_allowed_by(record) for _, record in approved):
            line, message = _line_of(loosening.name, change.after), f"{loosening}, with no approval"
            yield Finding("policy/guard-loosened", "error", layout.CONFIG, line, message, _REMEDY, loosening.name)


def loosenings(before: Snapshot, after: Snapshot) -> list[Loosening]:
    """From the settings as they are read, so that deleting a line or overriding it counts as editing it does."""
    old_config, _ = read_config(before.document(layout.CONFIG))
    new_config, faults = read_config(after.document(layout.CONFIG))
    if layout.CONFIG not in after or not all(fault.is_warning for fault in faults):
        return []  # nothing runs under it
    new_values = _guards(new_config)
    found = []
    for name, old in _guards(old_config).items():
        new = new_values.get(name, _UNSET)
        if _looseness(name, new) > _looseness(name, old):
            found.append(Loosening(name, old, new, "loosens a guard"))
        elif name == _BOOT_TOKENS and new != old and core_tokens(after) > int(new):
            found.append(Loosening(name, old, new, "leaves part of core out of `boot`"))
    return found


def _guards(config: Config) -> dict[str, str]:
    budgets, write_back = config.budgets, config.write_back
    values = {
        "personal": config.personal,
        "user_memory": config.user_memory,
        "autonomy.memory_tier_line": config.autonomy.memory_tier_line,
        "review.tier1": config.review.tier1,
        "write_back.source_derived_cap_per_batch": write_back.source_derived_cap_per_batch,
        **{_THRESHOLDS + tag: count for tag, count in asdict(write_back.thresholds).items()},
        _BOOT_TOKENS: budgets.boot_tokens,
        "budgets.core_chars": budgets.core_chars,
        **{f"budgets.files.{glob}": limit for glob, limit in budgets.files.items()},
        **{f"tend.exclude.{glob}": "listed" for glob in config.tend.exclude},
    }
    return {name: str(value).lower() for name, value in values.items()}


def _looseness(name: str, value: str) -> float:
    if value in _WORDS:
        return _WORDS[value]
    return -int(value) if name.startswith(_THRESHOLDS) else int(value)


def _approved_records(snapshot: Snapshot, paths: list[str]) -> set[tuple[str, str]]:
    approved = read_queue(snapshot.documents_at(paths)).having("approved")
    return {(proposal.id, record) for proposal in approved for record in proposal.settings}


def _line_of(name: str, snapshot: Snapshot) -> int:
    """The last line that names the setting, as that one has the last word."""
    document, key = snapshot.document(layout.CONFIG), name.split(".", 2)[-1]
    numbered = enumerate(document.lines if document else (), 1)
    return max((number for number, line in numbered if key in line), default=1)
