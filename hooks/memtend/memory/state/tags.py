"""The kinds of correction."""

import re
from typing import Literal, get_args

from memtend.text.spelling import one_of

Tag = Literal["fact", "relationship", "process", "omission", "voice", "priority", "scope", "other"]
TAGS: tuple[Tag, ...] = get_args(Tag)
_BY_NAME: dict[str, Tag] = {tag: tag for tag in TAGS}
_COMMENT = re.compile(r"(?<=\])\s*#.*|\s#(?:\s.*)?$")


def parse_tags(text: str) -> tuple[Tag, ...]:
    """From `[#fact, #voice]`, `Fact`, `"#fact"` and the like."""
    words = re.findall(r"\w[\w-]*", _COMMENT.sub("", text).lower())
    for word in words:
        if word not in _BY_NAME:
            raise ValueError(f'"{word[:40]}" is not a tag. {one_of(word, TAGS)}')
    return tuple(_BY_NAME[word] for word in dict.fromkeys(words))
