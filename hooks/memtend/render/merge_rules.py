"""The .gitattributes that let git merge the bookkeeping of two branches that each had a run."""

from collections.abc import Iterator

from memtend.memory.captures.capture import OWN_SKILL
from memtend.memory.edit import Edit
from memtend.memory.snapshot import Snapshot

_COMMENT = "# A merge keeps what both sides added to these."
_RULES = {
    "log": ("/maintenance/*.md merge=union", f"/runs/*-{OWN_SKILL}.md merge=union"),
    "queue": ("/review/daily-brief-*.md merge=union",),
    "state": ("/*.md merge=memtend",),  # a union would splice records, and bring closed rows back
}


def merge_rule_edits(snapshot: Snapshot) -> Iterator[Edit]:
    """Written once. After that the files are the person's."""
    for folder, rules in _RULES.items():
        path = f"{folder}/.gitattributes"
        if path not in snapshot and snapshot.paths_under(folder) and not snapshot.is_symlinked(path):
            yield Edit(path, add=(_COMMENT, *rules))
