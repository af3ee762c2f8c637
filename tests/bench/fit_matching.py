"""Fits matching/weights.json: `SNAPSHOTS=FOLDER python -m tests.bench.fit_matching`. Needs the `vectors` extra.

Run it after a change to the signs, the table of rivals or the pairs. Held-out pairs are never seen here.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from memtend import matching
from memtend.adapters.index.cosines import cosines_of
from memtend.matching.judge import candidates
from memtend.matching.likeness import with_cosine
from memtend.matching.nearby import Nearby
from tests.bench.pairs import sets

UNITS, STEPS, RATE, DECAY = 16, 600, 0.02, 0.002
# What an example of each kind weighs. A sibling in a list is the commonest false alarm, so it weighs most.
REAL = {"replaces": 1.3, "same": 1.3, "apart": 2.0}
EVERYDAY = {"replaces": 1.0, "same": 2.4, "apart": 2.6}
WORLD = {"replaces": 0.7, "apart": 0.4}
REMARK, BYSTANDER, ORDINARY = 1.0, 0.5, 0.8


@dataclass(frozen=True)
class Example:
    pair: tuple
    signs: dict
    is_match: bool
    weight: float


def examples_from(pairs, weights, bystander):
    """Each pair is seen in a memory of many lines and in one of two. `bystander` weighs the other lines found."""
    for batch in sets.memories([pair for pair in pairs if not pair.is_held_out]):
        memory = Nearby(sets.live_lines(batch))
        for pair in batch:
            for nearby in (memory, Nearby([pair.old, *pair.neighbours[:1]])):
                for old, signs in candidates(pair.new, nearby):
                    if old == pair.old:
                        weight = REMARK if pair.is_remark else weights[pair.relation]
                        yield Example((old, pair.new), signs, pair.relation != "apart", weight)
                    elif bystander:
                        yield Example((old, pair.new), signs, False, bystander)
            memory.add(pair.new)


def ordinary_examples():
    for texts, is_held_out in sets.ordinary_files():
        nearby = Nearby(texts)
        for number, new in enumerate(() if is_held_out else texts):
            for old, signs in candidates(new, nearby, texts[:number].__contains__):
                yield Example((old, new), signs, False, ORDINARY)


def fit(examples, measures):
    """Adam on the weighted log loss, from a fixed seed. `measures` has each example's signs."""
    names = list(measures[0])
    signs = np.array([[measured[name] for name in names] for measured in measures], dtype=np.float32)
    labels = np.array([example.is_match for example in examples], dtype=np.float32)
    shares = np.array([example.weight for example in examples], dtype=np.float32)
    shares /= shares.sum()
    means = signs.mean(axis=0)
    inputs = (signs - means) * 2
    rng = np.random.default_rng(0)
    shapes = ((len(names), UNITS), UNITS, UNITS, 1)
    parameters = [rng.normal(0, 0.3, shape).astype(np.float32) for shape in shapes]
    units, biases, outputs, offset = parameters
    momenta, spreads = ([np.zeros_like(parameter) for parameter in parameters] for _ in range(2))
    for step in range(STEPS):
        hidden = np.maximum(inputs @ units + biases, 0)
        errors = (1 / (1 + np.exp(-(hidden @ outputs + offset))) - labels) * shares
        blame = np.outer(errors, outputs) * (hidden > 0)
        slopes = (
            inputs.T @ blame + DECAY * units,
            blame.sum(axis=0),
            hidden.T @ errors + DECAY * outputs,
            errors.sum(),
        )
        for parameter, slope, momentum, spread in zip(parameters, slopes, momenta, spreads, strict=True):
            momentum += 0.1 * (slope - momentum)
            spread += 0.01 * (slope * slope - spread)
            parameter -= RATE * (1 - step / STEPS) * momentum / (np.sqrt(spread) + 1e-8)
    alive = np.abs(outputs) > 0.01
    return {
        "signs": names,
        "units": rounded(units.T[alive] * 2),
        "biases": rounded((biases - 2 * means @ units)[alive]),
        "outputs": rounded(outputs[alive]),
        "offset": rounded(offset[0]),
    }


def rounded(values):
    return values.astype(float).round(3).tolist()


def main():
    real = sets.real_pairs()
    if not real:
        raise SystemExit("No real pairs. Clone the repositories in pairs/real.tsv to $SNAPSHOTS/OWNER+NAME/repo.")
    examples = [
        *examples_from(real, REAL, 0),  # another line of that repository may be a version of the same one
        *examples_from(sets.everyday_pairs(), EVERYDAY, BYSTANDER),
        *examples_from(sets.world_pairs(), WORLD, BYSTANDER),
        *ordinary_examples(),
    ]
    cosines = cosines_of([example.pair for example in examples])
    embedded = [example for example in examples if example.pair in cosines]
    networks = {
        "words": fit(examples, [example.signs for example in examples]),
        "vectors": fit(embedded, [with_cosine(example.signs, cosines[example.pair]) for example in embedded]),
    }
    a_list_a_line = re.sub(r"(?<=\],) ", "\n", json.dumps(networks))
    Path(matching.__file__).with_name("weights.json").write_text(a_list_a_line + "\n", encoding="utf-8")
    print(f"Fitted on {len(examples):,} examples, from {len({pair.group for pair in real})} repositories and our own")


if __name__ == "__main__":
    main()
