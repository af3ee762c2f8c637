"""The kinds of store that can be imported, and where each of their files goes."""

import re
from dataclasses import dataclass
from enum import Enum
from pathlib import PurePosixPath

from memtend.agents.agent_files import PERSONA_FILES, kind_of
from memtend.memory.layout import IMPORTED_FOLDER, Layout, Scope
from memtend.memory.markdown.header import Header
from memtend.text.names import slug


class StoreKind(Enum):
    CLAUDE = "Claude Code memory"
    CLAUDE_AGENT = "Claude Code sub-agent memory"
    CODEX = "Codex memory"
    GEMINI = "Gemini CLI memory"
    KILO = "Kilo memory"
    MEMORY_BANK = "memory bank"
    SERENA = "Serena memories"
    SERENA_GLOBAL = "Serena global memories"
    HERMES = "Hermes memory"
    OPENCLAW = "OpenClaw workspace"
    LETTA = "Letta memory"
    BASIC_MEMORY = "basic-memory notes"
    NOTES = "Markdown notes"


_HOMES: dict[StoreKind, tuple[Scope, str]] = {
    StoreKind.CLAUDE: ("project", "imported/claude"),
    StoreKind.CLAUDE_AGENT: ("agents", "{name}/imported"),
    StoreKind.CODEX: ("agents", "codex/imported"),
    StoreKind.GEMINI: ("project", "imported/gemini"),
    StoreKind.KILO: ("project", "imported/kilo"),
    StoreKind.MEMORY_BANK: ("project", "imported/memory-bank"),
    StoreKind.SERENA: ("project", "imported/serena"),
    StoreKind.SERENA_GLOBAL: ("shared", "imported/serena"),
    StoreKind.HERMES: ("agents", "hermes/imported"),
    StoreKind.OPENCLAW: ("agents", "openclaw/imported"),
    StoreKind.LETTA: ("agents", "letta/imported/{name}"),
    StoreKind.BASIC_MEMORY: ("shared", "imported/basic-memory"),
    StoreKind.NOTES: ("project", "imported/{name}"),
}
_KILO_FILES = ("project.md", "environment.md", "corrections.md")
_ABOUT_THE_PERSON = re.compile(
    r"(?i)(?:^|/)(?:human(?:\.md|/.*)|(?:user|about[-_]me)\.md|user[-_](?:profile|preferences?|prefs)\.md)$"
)
_SAFE_NAME = re.compile(r"[\w+@,&'][\w .+@,&'()-]{0,100}(?<![ .])")


@dataclass(frozen=True, slots=True)
class StoreFile:
    """One file of a store. `name` is its path in the store; `shown` is what its facts cite."""

    kind: StoreKind
    store_name: str
    name: str
    shown: str
    raw: bytes
    is_personal_part: bool = False  # only the lines of the file that are about the person


def is_instructions(source: StoreFile) -> bool:
    """Its agent loads such a file already, so a copy would only go stale."""
    is_persona = source.name in PERSONA_FILES and source.kind in (StoreKind.OPENCLAW, StoreKind.HERMES)
    return is_persona or is_instructions_path(source.shown)


def is_instructions_path(path: str) -> bool:
    return kind_of(path) == "instructions"


def joins_our_files(source: StoreFile) -> bool:
    """Kilo's three files have the shape of ours, and are merged into them."""
    return source.kind is StoreKind.KILO and source.name in _KILO_FILES


def destination(source: StoreFile, header: Header, layout: Layout) -> str:
    if joins_our_files(source):
        return layout.path("project", source.name)
    name = _safe_path(source.name)
    store = slug(source.store_name) or "notes"
    scope, folder = _HOMES[source.kind]
    folder = folder.format(name=store)
    origin = "/".join(part for part in folder.split("/") if part != IMPORTED_FOLDER)
    if source.is_personal_part or is_about_the_person(source, header):
        return layout.path("user", f"{IMPORTED_FOLDER}/{origin}/{name}")
    match source.kind, name.split("/"):
        case StoreKind.LETTA, ["skills", skill, *rest] if rest:
            return layout.path("procedural", "/".join([skill, IMPORTED_FOLDER, *rest]))
        case (StoreKind.OPENCLAW, ["memory", *rest]) | (StoreKind.KILO, ["sessions", *rest]):
            return layout.path("episodic", "/".join([IMPORTED_FOLDER, origin, *rest]))
    return layout.path(scope, f"{folder}/{name}")


def is_about_the_person(source: StoreFile, header: Header) -> bool:
    nested = header.fields.get("metadata")
    types = (header.text("type"), str(nested.get("type", "")) if isinstance(nested, dict) else "")
    return "user" in (word.strip().lower() for word in types) or bool(_ABOUT_THE_PERSON.search(source.name))


def _safe_path(name: str) -> str:
    """Names stay as they are where they can, so that the links between the files still work."""
    path = PurePosixPath(name)
    parts = (part if _SAFE_NAME.fullmatch(part) else slug(part) or "note" for part in (*path.parts[:-1], path.stem))
    return "/".join(parts) + ".md"
