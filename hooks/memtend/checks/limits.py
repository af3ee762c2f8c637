"""A size against a limit, as a ratchet: growing past it is an error, and staying past it a warning."""

from collections.abc import Iterator
from dataclasses import dataclass

from memtend.checks.finding import Finding

_NEAR = 0.9


@dataclass(frozen=True, slots=True)
class Usage:
    """`line` is the first that does not fit, in the file at `path`. `name` reads after "over"."""

    rule: str
    path: str
    line: int
    size: int
    limit: int
    unit: str
    name: str
    consequence: str
    remedy: str

    @property
    def is_near_or_over(self) -> bool:
        return self.size >= self.limit * _NEAR


def judged(
    usage: Usage, earlier_size: int | None, approved_growth: int = 0, published_growth: int = 0
) -> Iterator[Finding]:
    """`earlier_size` is None when there is nothing to compare with."""
    amount = f"{usage.size:,} {usage.unit}"
    if usage.size <= usage.limit:
        if usage.is_near_or_over and (earlier_size is None or usage.size > earlier_size):
            message = f"{amount}, near {usage.name} of {usage.limit:,}"
            yield Finding("budget/near-limit", "warning", usage.path, usage.line or 1, message, usage.remedy)
        return
    message = f"{amount}, {usage.size - usage.limit:,} over {usage.name} of {usage.limit:,}; {usage.consequence}"
    finding = Finding(usage.rule, "error", usage.path, usage.line, message, usage.remedy)
    if earlier_size is not None and usage.size <= earlier_size:
        yield finding.as_warning("not growing")
    elif usage.size - approved_growth <= max(usage.limit, earlier_size or 0):
        yield finding.as_warning("through an approved proposal")
    elif usage.size - approved_growth - published_growth <= max(usage.limit, earlier_size or 0):
        yield finding.as_warning("through the published block, which `budgets.block_tokens` limits")
    else:
        yield finding
