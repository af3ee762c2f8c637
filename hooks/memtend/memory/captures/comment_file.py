"""The capture of a comment on a pull request. Its name says which comment, and its first line links to it.

The link is prose and not the items' `source`, where an address would mark a maintainer's words as outside text.
"""

import re
from datetime import datetime

from memtend.memory import layout
from memtend.memory.document import Document

_NAME = re.compile(r"-comment-([0-9a-f]{12})\.md$")
_LINK = re.compile(r"Said in <(https?://[\w.:/#%~\[\]-]+)>")


def comment_path(when: datetime, key: str) -> str:
    return f"{layout.RUNS}/{when:%Y-%m-%d-%H%M%S}-comment-{key}.md"


def comment_key(path: str) -> str:
    found = _NAME.search(path)
    return found[1] if found else ""


def link_line(url: str) -> str:
    return f"Said in <{url}>"


def link_in(capture: Document | None) -> str:
    """Empty for any other capture."""
    found = _LINK.match(capture.text) if capture and comment_key(capture.path) else None
    return found[1] if found else ""
