"""Which facts match a prompt well enough to be added unasked. A needless one costs more than a missed one."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from memtend.agents.agent_files import INDEX
from memtend.recall import boot_text
from memtend.recall.passages import Passage
from memtend.text.boot_frame import FIRST_LINE, LAST_LINE, PROMPT_NOTE
from memtend.text.lines import digest
from memtend.text.links import find_links
from memtend.text.token_estimate import estimate_tokens

MOST_FACTS = 3
_MOST_TOKENS = 400
_LEAST_SHARED = 2
_LEAST_RARITY = 1.0  # of the shared terms together; one that a single passage has counts nearly 1
_LEAST_OVERLAP = 0.22  # the cosine of the two sets of terms
_CLOSE_OVERLAP = 0.5


@dataclass(frozen=True, slots=True)
class Match:
    passage: Passage
    terms: int  # that the passage has
    rarities: Sequence[float]  # of those that the prompt has too


def rarity(matches: int, total: int) -> float:
    return math.log((total + 1) / (matches + 0.5)) / math.log(total + 2)


def is_good(match: Match, prompt_terms: int) -> bool:
    """The two are much the same in their terms, or share rare ones, and more than such texts do by chance."""
    shared = len(match.rarities)
    if shared < _LEAST_SHARED or _is_list_of_links(match.passage):
        return False
    overlap = shared / math.sqrt(prompt_terms * max(match.terms, 1))
    return overlap >= _CLOSE_OVERLAP or (sum(match.rarities) >= _LEAST_RARITY and overlap >= _LEAST_OVERLAP)


def _is_list_of_links(passage: Passage) -> bool:
    """An index's line of titles matches many prompts, and states nothing."""
    return passage.home.endswith(f"/{INDEX}") and len(list(find_links(passage.text))) > 1


def mark_of(passage: Passage) -> str:
    """What a session's record keeps of a fact that it was given."""
    return digest(passage.text)


def choose(best_first: Iterable[Passage], given: set[str]) -> list[Passage]:
    chosen: dict[str, Passage] = {}
    for passage in best_first:
        fits = estimate_tokens(passage.text, *(other.text for other in chosen.values())) <= _MOST_TOKENS
        if fits and len(chosen) < MOST_FACTS and mark_of(passage) not in given:
            chosen.setdefault(mark_of(passage), passage)
    return list(chosen.values())


def text_of(passages: Sequence[Passage], prefix: str) -> str:
    """In boot's frame, so that `extract` does not take it for the person's words."""
    return "\n".join([FIRST_LINE, PROMPT_NOTE, *boot_text.body_lines(passages, prefix), LAST_LINE])
