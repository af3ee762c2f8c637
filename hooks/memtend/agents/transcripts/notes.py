"""Plain notes, a paragraph at a time. Code, comments, front matter and boot text are left out."""

import re
from collections.abc import Iterable, Iterator

from memtend.agents.transcripts.injected import without_injected
from memtend.agents.transcripts.turns import Author, Turn, spoken
from memtend.text.boot_frame import FIRST_LINE, LAST_LINE

_LONGEST_PARAGRAPH = 200  # lines
_CLOSERS = {"```": "```", "~~~": "~~~", "<!--": "-->", "<system-reminder>": "</system-reminder>", FIRST_LINE: LAST_LINE}
_ASSISTANT_LABEL = re.compile(r"\W*(?:assistant|ai|claude|codex|gemini|chatgpt)\W*:", re.IGNORECASE)
_PERSON_LABEL = re.compile(r"\W*(?:user|human|me)\W*:[\s*]*", re.IGNORECASE)


def read(lines: Iterable[str]) -> Iterator[Turn]:
    """A label such as `Assistant:` is believed, since it lowers trust. `User:` raises nothing."""
    author = Author.NOTE
    paragraph: list[str] = []
    for line in _prose(lines):
        label = _ASSISTANT_LABEL.match(line) or _PERSON_LABEL.match(line)
        if label or not line.strip() or len(paragraph) == _LONGEST_PARAGRAPH:
            yield from spoken(author, [without_injected("\n".join(paragraph))])
            paragraph.clear()
        if label:
            author = Author.ASSISTANT if label.re is _ASSISTANT_LABEL else Author.NOTE
        paragraph.append(line[label.end() :] if label else line)
    yield from spoken(author, [without_injected("\n".join(paragraph))])


def _prose(lines: Iterable[str]) -> Iterator[str]:
    closer = ""
    for number, line in enumerate(lines):
        bare = line.strip()
        if closer:
            closer = "" if closer in bare else closer
        elif number == 0 and bare == "---":
            closer = "---"
        elif opener := next((mark for mark in _CLOSERS if bare.startswith(mark)), ""):
            closer = "" if _CLOSERS[opener] in bare[len(opener) :] else _CLOSERS[opener]
        else:
            yield line.rstrip()
