"""The lines of .gitattributes by which a forge collapses the bookkeeping in a diff."""

import re

from memtend.memory import layout
from memtend.text.lines import decode, splice, split_lines

ATTRIBUTES = ".gitattributes"
_COMMENT = "# memtend's bookkeeping is collapsed in pull requests."
# Erasures and state/ stay open, since a reviewer should see them.
_FOLDERS = (layout.RUNS, layout.MAINTENANCE, layout.CONSOLIDATED, layout.PROPOSALS, layout.BRIEFS)


def with_bookkeeping_marked(raw: bytes, prefix: str) -> bytes:
    """A folder that already has a line on this keeps it, whichever way it says."""
    lines = split_lines(decode(raw))
    settled = {line.split()[0] for line in lines if "linguist-generated" in line}
    patterns = (_pattern(prefix + folder) for folder in _FOLDERS)
    missing = [f"{pattern} linguist-generated" for pattern in patterns if pattern not in settled]
    gap = [""] if lines and lines[-1].strip() else []
    return splice(raw, len(lines), len(lines), [*gap, _COMMENT, *missing]) if missing else raw


def _pattern(folder: str) -> str:
    """A space would end the pattern, and forges differ on quoted ones."""
    escaped = re.sub(r"[\\*?\[]", r"\\\g<0>", folder)
    return "/" + re.sub(r"\s", "?", escaped) + "/**"
