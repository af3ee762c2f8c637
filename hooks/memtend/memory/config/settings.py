"""The settings and their defaults. Plain dataclasses, so that only validating them costs pydantic's import."""

from dataclasses import dataclass, field
from typing import Any, Literal

ModelRole = Literal["extract", "summarize", "advise", "review", "embed"]
AgentName = Literal["claude", "codex", "gemini"]
AGENT_DAILY_TOKENS = 200_000


def _at_least(minimum: int, default: int) -> Any:
    return field(default=default, metadata={"ge": minimum, "le": 100_000_000})


@dataclass(frozen=True, slots=True)
class Autonomy:
    memory_tier_line: Literal["default", "strict", "all"] = "default"


@dataclass(frozen=True, slots=True)
class Thresholds:
    voice: int = _at_least(1, 3)
    fact: int = _at_least(1, 1)
    process: int = _at_least(1, 2)
    priority: int = _at_least(1, 2)
    scope: int = _at_least(1, 2)
    relationship: int = _at_least(1, 1)
    omission: int = _at_least(1, 2)
    other: int = _at_least(1, 2)


@dataclass(frozen=True, slots=True)
class HalfLives:
    inferred: int = _at_least(1, 30)
    derived: int = _at_least(1, 60)
    observed: int = _at_least(1, 180)
    imported: int = _at_least(1, 180)


@dataclass(frozen=True, slots=True)
class WriteBack:
    thresholds: Thresholds = Thresholds()
    decay_weeks: int = _at_least(1, 4)
    volume_floor: int = _at_least(0, 4)
    health_weeks: int = field(default=8, metadata={"ge": 1, "le": 520})
    source_derived_cap_per_batch: int = _at_least(0, 5)
    half_life_days: HalfLives = HalfLives()


@dataclass(frozen=True, slots=True)
class Budgets:
    boot_tokens: int = _at_least(1, 1500)
    block_tokens: int = _at_least(300, 1200)
    core_chars: int = _at_least(1, 1200)
    files: dict[str, int] = field(default_factory=dict)  # glob -> characters


@dataclass(frozen=True, slots=True)
class Review:
    tier1: Literal["push", "pr"] = "push"
    max_proposals: int = _at_least(1, 20)


@dataclass(frozen=True, slots=True)
class Tend:
    exclude: tuple[str, ...] = ()  # globs of agents' own files to leave alone


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str = ""
    model: str = ""
    api: Literal["ollama", "openai", "agent"] = "ollama"
    api_key_env: str | None = None
    daily_tokens: int | None = field(default=None, metadata={"ge": 0})
    roles: tuple[ModelRole, ...] = ("extract",)
    timeout_seconds: int = _at_least(1, 120)
    agent: AgentName | None = None

    @property
    def address(self) -> str:
        """What trust and the quota are recorded for."""
        return f"agent:{self.agent}" if self.agent else self.url.strip().rstrip("/")

    @property
    def daily_limit(self) -> int | None:
        """An agent spends the person's own plan, so it always has one."""
        return AGENT_DAILY_TOKENS if self.agent and self.daily_tokens is None else self.daily_tokens


@dataclass(frozen=True, slots=True)
class Llm:
    endpoints: dict[str, Endpoint] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Config:
    timezone: str | None = None
    personal: bool = False
    user_memory: bool = False
    publish_memory: bool = False
    autonomy: Autonomy = Autonomy()
    write_back: WriteBack = WriteBack()
    budgets: Budgets = Budgets()
    review: Review = Review()
    tend: Tend = Tend()
    llm: Llm = Llm()
