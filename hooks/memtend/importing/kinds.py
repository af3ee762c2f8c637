"""Where each file of an imported store goes."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from memtend.agents.agent import StoreKind
from memtend.agents.agent_files import PERSONA_FILES, kind_of
from memtend.memory.layout import IMPORTED_FOLDER, Layout
from memtend.memory.markdown.header import Header
from memtend.text.names import slug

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
    is_persona = source.name in PERSONA_FILES and source.kind.has_persona
    return is_persona or is_instructions_path(source.shown)


def is_instructions_path(path: str) -> bool:
    return kind_of(path) == "instructions"


def joins_our_files(source: StoreFile) -> bool:
    return source.name in source.kind.joins_ours


def destination(source: StoreFile, header: Header, layout: Layout) -> str:
    if joins_our_files(source):
        return layout.path("project", source.name)
    name = _safe_path(source.name)
    store = slug(source.store_name) or "notes"
    folder = source.kind.folder.format(name=store)
    origin = "/".join(part for part in folder.split("/") if part != IMPORTED_FOLDER)
    if source.is_personal_part or is_about_the_person(source, header):
        return layout.path("user", f"{IMPORTED_FOLDER}/{origin}/{name}")
    match name.split("/"):
        case [source.kind.skills, skill, *rest] if rest:
            return layout.path("procedural", "/".join([skill, IMPORTED_FOLDER, *rest]))
        case [source.kind.episodes, *rest]:
            return layout.path("episodic", "/".join([IMPORTED_FOLDER, origin, *rest]))
    return layout.path(source.kind.scope, f"{folder}/{name}")


def is_about_the_person(source: StoreFile, header: Header) -> bool:
    nested = header.fields.get("metadata")
    types = (header.text("type"), str(nested.get("type", "")) if isinstance(nested, dict) else "")
    return "user" in (word.strip().lower() for word in types) or bool(_ABOUT_THE_PERSON.search(source.name))


def _safe_path(name: str) -> str:
    """Names stay as they are where they can, so that the links between the files still work."""
    path = PurePosixPath(name)
    parts = (part if _SAFE_NAME.fullmatch(part) else slug(part) or "note" for part in (*path.parts[:-1], path.stem))
    return "/".join(parts) + ".md"
