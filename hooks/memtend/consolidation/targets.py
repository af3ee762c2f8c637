"""Which file a fact or a rule goes to, and how a new file opens."""

import re
from dataclasses import replace
from functools import cached_property

from memtend.matching.entity_files import EntityFiles, singular
from memtend.memory import layout, path_scope
from memtend.memory.document import Document
from memtend.memory.edit import Edit
from memtend.memory.facts.fact import Fact, fact_line
from memtend.memory.markdown.header import yaml_value
from memtend.memory.markdown.outline import fold_title
from memtend.memory.snapshot import Snapshot
from memtend.text.names import slug, stem_of, title_of
from memtend.text.quoting import code

FACTS, RULES = "Facts", "Rules"
_PROJECT_FILES = {
    "project.md": ("Facts", "Decisions", "Constraints", "Open Questions"),
    "environment.md": ("Commands", "Paths", "Tooling"),
    "corrections.md": ("Corrections",),
}
_SHARED_SECTIONS = ("Workflows", "Terms", "Decisions")
_NOT_FOR_FACTS = re.compile(r"(?i)^$|history|timeline|log|past|open|meeting|question|superseded")
_DEFAULT_SKILL = "general"

SESSIONS = "Sessions"
Place = tuple[str, str]  # a path and a section


class Targets:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._layout = snapshot.layout
        self.entities = EntityFiles(snapshot)
        self._new_skills: dict[str, str] = {}

    def project(self, section: str = "") -> Place:
        for name, sections in _PROJECT_FILES.items():
            if known := _named(section, sections):
                return self._layout.path("project", name), known
        return self.project(FACTS)

    def shared(self, section: str) -> Place:
        return self._layout.path("shared", "shared.md"), _named(section, _SHARED_SECTIONS) or FACTS

    def agent(self, name: str) -> Place:
        folders = (
            layout.within_scope(document.path).split("/")[0] for document in self._snapshot.documents_in("agents")
        )
        folder = next((folder for folder in folders if slug(folder) == slug(name)), slug(name))
        return self._layout.path("agents", f"{folder}/lessons.md"), "Lessons"

    def entity(self, name: str, listed: tuple[str, ...] = ()) -> Place | None:
        path = self.entities.path_of(name, listed)
        return (path, facts_section(self._snapshot.document(path))) if path else None

    def skill(self, name: str) -> str:
        key = skill_key(name)
        new = self._layout.path("procedural", f"{slug(name) or _DEFAULT_SKILL}.md")
        return self._skills.get(key) or self._new_skills.setdefault(key, new)

    @cached_property
    def _skills(self) -> dict[str, str]:
        documents = list(self._snapshot.documents_in("procedural"))
        by_header = {
            skill_key(name): document.path for document in documents if (name := document.header.text("skill"))
        }
        paths = (document.path for document in documents)
        return by_header | {skill_key(stem_of(path.removesuffix("/SKILL.md"))): path for path in paths}


def facts_section(entity: Document | None) -> str:
    """Facts, unless the file has none of that name and keeps all its dated facts under one other heading."""
    if entity is None or entity.outline.section(FACTS):
        return FACTS
    sections = {fact.section for fact in entity.live_facts if fact.date}
    return sections.pop() if len(sections) == 1 and not _NOT_FOR_FACTS.search(min(sections)) else FACTS


def skill_key(name: str) -> str:
    return slug(name).removeprefix("cos-") or _DEFAULT_SKILL


def append_edit(path: str, section: str, *lines: str) -> Edit:
    return Edit(path, section, add=lines, preamble=_preamble(path))


def fact_edit(fact: Fact) -> Edit:
    """Adds a fact where its path and section say."""
    edit = append_edit(fact.path, fact.section, fact_line(fact))
    if not fact.applies_to:
        return edit
    header = ("---", f"{path_scope.FIELD}: {yaml_value(fact.applies_to)}", "---")
    return replace(edit, preamble=(*header, "", f"# For {code(fact.applies_to)}"))


def _preamble(path: str) -> tuple[str, ...]:
    scope, name = layout.scope_of(path), stem_of(path)
    if scope == "semantic":
        return (
            "---",
            f"type: {yaml_value(singular(path.split('/')[-2]))}",
            "status: active",
            "---",
            "",
            f"# {title_of(name)}",
        )
    if scope == "procedural":
        return ("---", "type: procedural", f"skill: {yaml_value(name)}", "---", "", f"# {name}")
    if scope in ("core", "episodic"):
        return ("---", f"type: {scope}", "---", "", f"# {name.replace('-', ' ').capitalize()}")
    if name == "corrections":
        return ("# Corrected project facts",)  # a title unlike its one section, which would otherwise be left out
    return (f"# {title_of(path.split('/')[-2] if scope == 'agents' else name)}",)


def _named(section: str, sections: tuple[str, ...]) -> str | None:
    wanted = fold_title(section.replace("_", " ")).removesuffix("s")
    return next((known for known in sections if fold_title(known).removesuffix("s") == wanted), None)
