"""The one table of the files that agents keep for themselves, known by their paths from the repository's root."""

import posixpath
import re
from collections.abc import Container, Iterable
from typing import Literal

from memtend.text.links import listed_file

# A prompt, such as a command or a skill, is read only when it is called. It is checked, and never edited.
AgentFileKind = Literal["instructions", "memory", "prompt"]

INDEX = "MEMORY.md"
ALWAYS_LOADED = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_TEXT = (".md", ".mdc", ".markdown", ".txt", ".kmem")
_ANY_TEXT = r".*\.(?i:md|mdc|markdown|txt|kmem)"
# Each pattern is of a path's end. The first that fits gives the kind.
_TABLE: tuple[tuple[AgentFileKind, str], ...] = (
    ("instructions", r"(?:AGENTS|CLAUDE|GEMINI|QWEN)(?:\.override|\.local)?\.md|copilot-instructions\.md"),
    ("instructions", r"\.\w*rules|\.roorules-[^/]*"),
    ("instructions", r"(?:\.clinerules|\.roo/rules[^/]*)/.*"),
    ("instructions", rf"(?:\.(?:claude|cursor|windsurf|kilo|kilocode)/rules[^/]*|\.github/instructions)/{_ANY_TEXT}"),
    ("instructions", rf"\.(?:(?:amazonq|augment|continue|trae)/rules|kiro/steering)/{_ANY_TEXT}"),
    ("instructions", r"[^/]*\.mdc|\.junie/guidelines\.md"),
    ("memory", r"MEMORY\.md|memories/USER\.md"),
    ("memory", rf"\.claude/(?:agent-memory|agent-memory-local|memory|projects/[^/]+/memory)/{_ANY_TEXT}"),
    ("memory", rf"(?:memory-bank|\.(?:serena|codex|hermes)/memories|\.kilo(?:code)?/memory)/{_ANY_TEXT}"),
    ("memory", rf"(?:\.gemini/tmp/[^/]+/memory|\.letta/agents/[^/]+/memory|\.openclaw/workspace)/{_ANY_TEXT}"),
    ("prompt", r"\.claude/(?:commands|skills)/.*"),
)
# Git's globs for all that the table names and more, so that a hook need not list the whole repository.
LIKELY_PATHS = (".*", "*/.*", "*[A-Z][A-Z][A-Z][A-Z]*.md", "*.mdc", "*copilot-instructions.md", "*memory-bank*")
_ANY_ROW = f"(?:^|/)(?:{'|'.join(pattern for _, pattern in _TABLE)})$"
_HOMES = (
    ".claude",
    ".clinerules",
    ".codex",
    ".cursor",
    ".github",
    ".kilo",
    ".kilocode",
    ".roo",
    ".serena",
    ".windsurf",
)
_PERSONA = "SOUL.md"
PERSONA_FILES = (_PERSONA, "TOOLS.md", "IDENTITY.md", "HEARTBEAT.md", "BOOTSTRAP.md")
_DAILY_NOTE = r"(?:^|/)memory/\d{4}-\d\d-\d\d[^/]*\.md$"


def kind_of(path: str, files: Container[str] = ()) -> AgentFileKind | None:
    """`files` says which other paths exist, since a topic file is known by the index beside it."""
    if _is_in_table(path):
        return next(kind for kind, pattern in _TABLE if re.search(f"(?:^|/)(?:{pattern})$", path))
    if _is_beside_memory(path, files):
        return "instructions" if posixpath.basename(path) in PERSONA_FILES else "memory"
    return None


def is_agent_file(path: str, files: Container[str]) -> bool:
    return _is_in_table(path) or _is_beside_memory(path, files)


def can_be_tended(path: str) -> bool:
    """Whether it is prose. An agent may also pull in code or settings, which are never edited."""
    return path.lower().endswith(_TEXT) or ("rules" in path and kind_of(path) == "instructions")


def may_lead_to_agent_files(link: str) -> bool:
    """Whether a symlink is at or in a folder that agents look in."""
    return any(part in _HOMES or part == "memory-bank" for part in link.split("/"))


def _is_in_table(path: str) -> bool:
    is_likely = path.lower().endswith(_TEXT) or "/." in f"/{path}"  # a commit of code then compiles no pattern
    return is_likely and re.search(_ANY_ROW, path) is not None


def _is_beside_memory(path: str, files: Container[str]) -> bool:
    if not path.lower().endswith(_TEXT):
        return False
    folder, name = posixpath.split(path)
    if name in (*PERSONA_FILES, "USER.md") and has_persona(folder, files):
        return True
    if re.search(_DAILY_NOTE, path) and index_in(posixpath.dirname(folder)) in files:
        return True
    return bool(folder) and index_in(folder) in files and not _holds_other_documents(folder, files)


def topics_listed(index: str, text: str) -> set[str]:
    """The files that an index's lines lead to, which are its topics even among other documents."""
    listed = {listed_file(index, line) for line in text.split("\n")}
    return {path for path in listed if path and posixpath.basename(path) != "README.md"}


def indexes_near(paths: Iterable[str]) -> set[str]:
    """Where an index that lists one of these paths would be: beside it, or one folder up."""
    folders = {path.rpartition("/")[0] for path in paths if path.endswith(".md")}
    return {index_in(folder) for folder in {*folders, *map(posixpath.dirname, folders)}}


def landmarks(folder: str) -> list[str]:
    """The paths in a folder that say what the files near them are, or that may be symlinks to them."""
    names = (INDEX, _PERSONA, "README.md", *ALWAYS_LOADED)
    return [posixpath.join(folder, name) for name in names]


def index_in(folder: str) -> str:
    return posixpath.join(folder, INDEX)


def has_persona(folder: str, files: Container[str]) -> bool:
    """Whether the folder is an OpenClaw workspace or a Hermes profile."""
    return posixpath.join(folder, _PERSONA) in files


def _holds_other_documents(folder: str, files: Container[str]) -> bool:
    """In docs/ or a package's own folder, the neighbours of a MEMORY.md are not its topics."""
    if "memor" in folder.lower():
        return False
    return folder.rpartition("/")[2] in ("doc", "docs") or posixpath.join(folder, "README.md") in files
