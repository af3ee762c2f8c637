"""Which of the changes that lie in the work tree a run may commit."""

from dataclasses import dataclass

from memtend.checks.finding import Finding
from memtend.checks.gate import check_change
from memtend.memory.snapshot import Snapshot

_HARMLESS_IF_LEFT = ("schema/", "budget/")


@dataclass(frozen=True, slots=True)
class Uncommitted:
    """One damaged file need not hold up the rest: it is left for its author. A secret or a breach stops the run."""

    passing: list[str]
    left: list[Finding]
    refused: list[Finding]

    def warnings(self, prefix: str) -> list[str]:
        return [
            f"{prefix}{fault.path}:{fault.line}: left uncommitted: {fault.rule} {fault.message}. {fault.remedy}"
            for fault in self.left
        ]


def sort_uncommitted(committed: Snapshot, work: Snapshot, paths: list[str]) -> Uncommitted:
    """The whole gate, on exactly what would be committed. Without one file another may fail, so it is run again."""
    left: list[Finding] = []
    while paths:
        result = committed.with_changes({path: work.read(path) for path in paths})
        errors = [finding for finding in check_change(committed, result, paths) if finding.blocks]
        if not errors:
            break
        failing = {finding.path for finding in errors}
        refused = [finding for finding in errors if not finding.rule.startswith(_HARMLESS_IF_LEFT)]
        if refused or failing.isdisjoint(paths):
            return Uncommitted([], left, [*left, *(refused or errors)])
        left += errors
        paths = [path for path in paths if path not in failing]
    return Uncommitted(paths, left, [])
