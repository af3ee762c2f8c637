"""Memory for some paths only. It has files of its own, each of which names its globs in the header."""

from contextlib import suppress

from memtend.memory import layout
from memtend.memory.document import Document
from memtend.text.lines import digest
from memtend.text.names import slug
from memtend.text.path_globs import parse_globs

FIELD = "applies_to"
NOWHERE = "?"
_FOLDER = "paths"
_LONGEST_NAME = 40


def name_of(globs: str) -> str:
    """The digest tells `web/*` from `web/**`."""
    return f"{slug(globs)[:_LONGEST_NAME]}-{digest(globs, length=6)}".strip("-")


def scoped_path(path: str, globs: str) -> str:
    """Where a line goes that would go to `path` if it held everywhere."""
    if not globs:
        return path
    is_skill = layout.scope_of(path) == "procedural"
    folder = path.removesuffix(".md").removesuffix("/SKILL") if is_skill else path.rpartition("/")[0]
    return f"{folder}/{_FOLDER}/{name_of(globs)}.md"


def is_scoped(path: str) -> bool:
    return path.rpartition("/")[0].endswith(f"/{_FOLDER}") and layout.is_steering(path) and "/imported/" not in path


def globs_of(document: Document) -> str:
    """Empty for a file that holds everywhere. Globs that cannot be read match nothing."""
    written = document.header.texts(FIELD) if is_scoped(document.path) else []
    with suppress(ValueError):
        return parse_globs([",".join(written)] if written else [])
    return NOWHERE
