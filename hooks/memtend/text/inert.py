"""Memory text as one line of an agent's file, where it cannot end the block, hide text or pull in a file."""

import re

from memtend.text.lines import one_line

_CODE_SPAN = re.compile(r"(?<![\\`])(`+)(?!`).+?(?<!`)\1(?!`)")
# Each match is the place for a backslash, which Markdown does not show: before an import, a tag, and a link's target.
_LIVE = re.compile(r"(?<![^\W_])(?=@|#file:)|(?=<[A-Za-z/?])|(?<=\])(?=[(:])")
_OPENS_A_BLOCK = re.compile(r"^(?=[#>]|~~~|[-*+] )")


def inert(text: str) -> str:
    line = one_line(text).replace("<!--", "<\\!--")
    parts, position = [], 0
    for span in _CODE_SPAN.finditer(line):
        parts += [_outside_code(line[position : span.start()]), span[0]]
        position = span.end()
    return _OPENS_A_BLOCK.sub(r"\\", "".join([*parts, _outside_code(line[position:])]))


def _outside_code(text: str) -> str:
    """A stray backtick would pair with a later one, and turn that code into live text."""
    return _LIVE.sub(r"\\", text.replace("`", "'"))
