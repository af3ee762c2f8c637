"""Which files are searched, and what each part of them is to `boot`."""

from memtend.memory import layout
from memtend.memory.markdown.outline import fold_title
from memtend.memory.path_scope import is_scoped
from memtend.recall.passages import PassageKind
from memtend.text.names import slug, stem_of

GENERAL = "general"  # stands for the skill of a rule that has none
_PROJECT_FILES = {"corrections": PassageKind.CORRECTION, "status": PassageKind.STATUS}
_PROJECT_SECTIONS = {"constraints": PassageKind.CONSTRAINT, "commands": PassageKind.COMMAND}


def is_searched(path: str) -> bool:
    """Memory and the state tables. Logs, proposals and candidates hold what nobody has approved yet."""
    if path in layout.TABLES:
        return True
    if not layout.is_memory(path) or layout.is_candidates(path) or path.rpartition("/")[2].startswith("."):
        return False
    if layout.is_history(path) and not layout.is_archived(path):
        return False
    return layout.is_markdown(path) or layout.scope_of(path) == "sources"


def kind_of(path: str, section: str, *, is_fact: bool) -> PassageKind:
    name = layout.within_scope(path)
    match layout.scope_of(path):
        case "core":
            return PassageKind.CORE
        case "user" if name == layout.USER_CONFIRMED:
            return PassageKind.USER
        case "procedural":
            return PassageKind.RULE if owner_of(path) == GENERAL else PassageKind.SKILL
        case "agents":
            return PassageKind.AGENT if is_fact or "imported/" not in name else PassageKind.RECORD
        case "project" if stem_of(name) in _PROJECT_FILES and "/" not in name:
            return _PROJECT_FILES[stem_of(name)]
        case "project" if is_fact and is_scoped(path) and fold_title(section) == "corrections":
            return PassageKind.CORRECTION
        case "project" if is_fact:
            return _PROJECT_SECTIONS.get(
                fold_title(section), PassageKind.OTHER if "imported/" in name else PassageKind.PROJECT
            )
        case "project" | "shared" | "semantic":
            return PassageKind.OTHER if is_fact else PassageKind.NOTE
    return PassageKind.RECORD


def owners_for(agent: str, skill: str) -> dict[PassageKind, str]:
    """The kinds that are loaded unasked, each with the agent or skill that it must be for."""
    never = (PassageKind.NOTE, PassageKind.RECORD, PassageKind.FIELD)
    owners = {PassageKind.RULE: GENERAL, PassageKind.AGENT: owner_name(agent), PassageKind.SKILL: owner_name(skill)}
    return {kind: owners.get(kind, "") for kind in PassageKind if kind not in never}


def owner_of(path: str) -> str:
    """The agent of `agents/NAME/…`, or the skill of `procedural/NAME.md` and `procedural/NAME/…`."""
    if layout.scope_of(path) not in ("agents", "procedural"):
        return ""
    return owner_name(stem_of(layout.within_scope(path).partition("/")[0]))


def owner_name(name: str) -> str:
    return slug(name).removeprefix("cos-")
