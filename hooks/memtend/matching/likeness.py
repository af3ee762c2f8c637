"""How likely it is that a newer line restates or outdates an older one, by the fitted weights in `weights.json`."""

import json
import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from operator import mul

from memtend.matching.signs import Signs


@dataclass(frozen=True, slots=True)
class _Network:
    """One hidden layer. A sum of signs would not do: like wording marks an update in prose, and a sibling in a list."""

    signs: list[str]
    units: list[list[float]]  # each unit's weight for each sign
    biases: list[float]
    outputs: list[float]
    offset: float


def log_odds(signs: Signs, cosine: float | None = None) -> float:
    """`cosine` is that of the two lines' MiniLM vectors."""
    network = _networks()["words" if cosine is None else "vectors"]
    measured = signs if cosine is None else with_cosine(signs, cosine)
    values = [measured[name] for name in network.signs]
    total = network.offset
    for weights, bias, output in zip(network.units, network.biases, network.outputs, strict=True):
        total += output * max(bias + sum(map(mul, weights, values)), 0)
    return total


def with_cosine(signs: Signs, cosine: float) -> Signs:
    return signs | {"cosine": cosine, "high cosine": cosine**3}


def probability(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2


@cache
def _networks() -> dict[str, _Network]:
    stored = json.loads(files(__package__).joinpath("weights.json").read_text(encoding="utf-8"))
    return {name: _Network(**fields) for name, fields in stored.items()}
