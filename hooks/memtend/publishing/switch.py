"""Turns publishing on and off in config.md, so that off gives back the bytes that were there before on."""

import re

from memtend.memory.document import Document
from memtend.text.lines import splice

_SETTING = re.compile(r"(?i)^(\s*publish[_-]memory\s*:[ \t]*)(?:[^\s#]+)?")
_SECTION = ("", "## Publishing", "", "```yaml", "publish_memory: true", "```")


def switched(config: Document, *, on: bool) -> bytes:
    lines, count = config.lines, len(config.lines)
    for start in range(1, count):
        if tuple(lines[start : start + len(_SECTION)]) == _SECTION and not on:
            return splice(config.raw, start - 1, start + len(_SECTION), [lines[start - 1]])
    stated = [index for index in config.outline.fenced_lines() if _SETTING.match(lines[index])]
    if stated:
        index = stated[-1]
        line = _SETTING.sub(lambda found: f"{found[1].rstrip()} {str(on).lower()}", lines[index])
        return splice(config.raw, index, index + 1, [line])
    return splice(config.raw, count - 1, count, [lines[-1], *_SECTION]) if on else config.raw
