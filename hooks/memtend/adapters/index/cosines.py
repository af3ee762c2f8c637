"""How close in meaning the two texts of each pair are, by the local model, to which the judge's weights are fitted."""

import math
from collections.abc import Sequence
from operator import mul

from memtend.adapters.index.local_model import LocalModel

_BATCH = 32
_LAST_LATIN_LETTER = "\u024f"


def cosines_of(pairs: Sequence[tuple[str, str]]) -> dict[tuple[str, str], float]:
    """Raises ModelUnavailableError. Pairs in another script are left out: to this model they all look alike."""
    readable = [pair for pair in pairs if all(map(_is_latin, pair))]
    if not readable:
        return {}
    model = LocalModel()
    texts = sorted({text for pair in readable for text in pair}, key=lambda text: (len(text), text))  # least padding
    vectors: dict[str, list[float]] = {}
    for start in range(0, len(texts), _BATCH):
        batch = texts[start : start + _BATCH]
        vectors.update(zip(batch, model.embed(batch), strict=True))
    return {(one, other): _cosine(vectors[one], vectors[other]) for one, other in readable}


def _is_latin(text: str) -> bool:
    return all(letter <= _LAST_LATIN_LETTER for letter in text if letter.isalpha())


def _cosine(one: list[float], other: list[float]) -> float:
    """Rounded, so that machines whose arithmetic differs in the last digits agree."""
    product: float = sum(map(mul, one, other))
    return round(product / (math.hypot(*one) * math.hypot(*other)), 3)
