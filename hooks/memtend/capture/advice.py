"""What models suggested, gathered before planning so that the planner stays pure."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Advice:
    """Suggestions only: the planner still applies its guards and tiers to each."""

    rules: Mapping[frozenset[str], str] = field(default_factory=dict)
    """One wording for the corrections with these ids."""

    tags: Mapping[str, str] = field(default_factory=dict)
    """A tag for each untagged correction, by its id."""

    comments: Mapping[str, str] = field(default_factory=dict)
    """The reviewer's comment, by the text of the fact."""

    warnings: tuple[str, ...] = ()
    """Why some advice is missing, for the person to read."""
