"""What each file is to memtend. The tier, the gate and the reader of proposals all ask here."""

from enum import Enum, auto

from memtend.agents import agent_files
from memtend.memory import layout


class Role(Enum):
    FACTS = auto()  # the instance's memory and its archive
    BOOKKEEPING = auto()  # captures, corrections, tables, the ledger and proposals
    AGENT = auto()  # a file that an agent reads for itself
    GENERATED = auto()  # changelogs and briefs
    OTHER = auto()


_BY_FOLDER = (
    (f"{layout.MAINTENANCE}/", Role.GENERATED),
    (f"{layout.BRIEFS}/", Role.GENERATED),
    ("state/", Role.BOOKKEEPING),
    ("log/", Role.BOOKKEEPING),
    ("queue/", Role.BOOKKEEPING),
)


def role_of(path: str) -> Role:
    """The role that a path can have by its name.

    Any text file of the repository may be pulled in with `@`. Whether it is, only a commit can tell, so a snapshot
    refuses an edit of each file that it does not list as tended.
    """
    if not layout.is_plain(path.removeprefix("/")):
        return Role.OTHER
    if layout.is_in_repository(path):
        return Role.AGENT if agent_files.can_be_tended(path[1:]) else Role.OTHER
    if layout.is_memory(path):
        return Role.FACTS
    return next((role for folder, role in _BY_FOLDER if path.startswith(folder)), Role.OTHER)
