"""The .gitattributes that let git merge the bookkeeping of two branches that each had a run."""

from collections.abc import Iterator

from memtend.memory.captures.capture import OWN_SKILL
from memtend.memory.edit import Edit
from memtend.memory.layout import STATUS_FILE
from memtend.memory.snapshot import Snapshot

_COMMENT = "# A merge keeps what both sides added to these."
_RULES = {
    "log": ("/maintenance/*.md merge=union", f"/runs/*-{OWN_SKILL}.md merge=union"),
    "queue": ("/review/daily-brief-*.md merge=union",),
    "state": ("/*.md merge=memtend",),  # a union would splice records, and bring closed rows back
}
_MONTHS = "*-folded.md merge=memtend"


def merge_rule_edits(before: Snapshot, after: Snapshot) -> Iterator[Edit]:
    """Written once, and the rule for folded months with the first of them. After that the files are the person's."""
    for folder, rules in (_RULES | _rules_for_sessions(before, after)).items():
        path = f"{folder}/.gitattributes"
        if not after.paths_under(folder) or after.is_symlinked(path):
            continue
        document = after.document(path)
        if document is None:
            yield Edit(path, add=(_COMMENT, *rules))
        was, now = (any(month.startswith(folder) for month in side.month_paths) for side in (before, after))
        if now and not was and not (document and (document.obstacle or _MONTHS in document.lines)):
            yield Edit(path, add=(_MONTHS,))


def _rules_for_sessions(before: Snapshot, after: Snapshot) -> dict[str, tuple[str, ...]]:
    """Most runs add to both lists of sessions, at the same place."""
    sessions, project = after.layout.path("episodic", "sessions"), after.layout.folder("project")
    changed = after.changes_since(before)
    rules: dict[str, tuple[str, ...]] = {}
    if any(path.startswith(f"{sessions}/") for path in changed):
        rules[sessions] = ("/*.md merge=union",)
        if f"{project}/{STATUS_FILE}" in changed:
            rules[project] = (f"/{STATUS_FILE} merge=union",)
    return rules
