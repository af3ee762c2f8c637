"""Finds what was rewound, in a transcript whose records name their parents."""

from collections.abc import Iterable
from typing import NamedTuple

_TOP = -1


class Node(NamedTuple):
    id: str
    parent: str | None  # None: it starts the conversation. Empty: the record does not say
    is_prompt: bool


def rewound(nodes: Iterable[Node]) -> set[int]:
    """The positions of the records under a prompt that does not lead to the last one.

    Only prompts count as forks in the road, since tools that run side by side branch the tree too.
    """
    under: dict[int, int] = {}  # by the hash of an id, which is a fraction of its size
    prompt_before: list[int] = []
    owners: list[int] = []
    is_tree = False
    for node in nodes:
        latest = len(prompt_before) - 1
        is_tree = is_tree or (bool(node.parent) and hash(node.parent) in under)
        starts_anew = node.is_prompt and node.parent is None and is_tree
        owner = _TOP if starts_anew else under.get(hash(node.parent), latest)
        if node.is_prompt:
            prompt_before.append(owner)
            owner = latest + 1
        if node.id:
            under[hash(node.id)] = owner
        owners.append(owner)
    kept, prompt = {_TOP}, len(prompt_before) - 1
    while prompt != _TOP:
        kept.add(prompt)
        prompt = prompt_before[prompt]
    return {position for position, owner in enumerate(owners) if owner not in kept}
