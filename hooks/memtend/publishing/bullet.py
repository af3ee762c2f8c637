"""A passage as the block states it. Apart from `body.py`, so that a hook can compare lines without its imports."""

from memtend.recall.passages import Passage
from memtend.text.inert import inert


def bullet(passage: Passage) -> str:
    said = f" (said on {passage.touched})" if passage.names_a_relative_day else ""
    doubt = f" (doubted: {passage.doubt})" if passage.doubt else ""
    return f"- {inert(passage.text)}{said}{doubt}"
