"""The files that agents keep for themselves, known from the table by their paths from the repository's root."""

import posixpath
import re
from collections.abc import Container, Iterable
from typing import Literal

from memtend.agents.table import ROWS, WORKSPACE_FILES, LoadLimit
from memtend.text.links import listed_file

# A prompt, such as a command or a skill, is read only when it is called. It is checked, and never edited.
AgentFileKind = Literal["instructions", "memory", "prompt"]

TEAM_FILE = "AGENTS.md"
INDEX = "MEMORY.md"
ALWAYS_LOADED = tuple(row.always_loaded for row in ROWS.values() if row.always_loaded)
_TEXT = (".md", ".mdc", ".markdown", ".txt", ".kmem")
# The first that fits gives the kind.
_TABLE: dict[AgentFileKind, str] = {
    "instructions": "|".join(row.instructions for row in ROWS.values() if row.instructions),
    "memory": "|".join(row.memory for row in ROWS.values() if row.memory),
    "prompt": "|".join(row.prompt for row in ROWS.values() if row.prompt),
}
# Git's globs for all that the table names and more, so that a hook need not list the whole repository.
LIKELY_PATHS = (".*", "*/.*", "*[A-Z][A-Z][A-Z][A-Z]*.md", *(glob for row in ROWS.values() for glob in row.globs))
_HOMES = {home for row in ROWS.values() for home in row.homes}
INDEXED_HOME = "/.claude"  # the one folder where a MEMORY.md is known to be meant as an index
_PERSONA = "SOUL.md"
PERSONA_FILES = (_PERSONA, "TOOLS.md", "IDENTITY.md", "HEARTBEAT.md", "BOOTSTRAP.md")
_DAILY_NOTE = r"(?:^|/)memory/\d{4}-\d\d-\d\d[^/]*\.md$"


def kind_of(path: str, files: Container[str] = ()) -> AgentFileKind | None:
    """`files` says which other paths exist, since a topic file is known by the index beside it."""
    if _is_in_table(path):
        return next(kind for kind, pattern in _TABLE.items() if ends_in(pattern, path))
    if _is_beside_memory(path, files):
        return "instructions" if posixpath.basename(path) in PERSONA_FILES else "memory"
    return None


def is_agent_file(path: str, files: Container[str]) -> bool:
    return _is_in_table(path) or _is_beside_memory(path, files)


def can_be_tended(path: str) -> bool:
    """Whether it is prose. An agent may also pull in code or settings, which are never edited."""
    return path.lower().endswith(_TEXT) or ("rules" in path and kind_of(path) == "instructions")


def is_published_rule(path: str) -> bool:
    """Whether it has the name of a path rule that `publish` writes, which ends in a digest of its globs."""
    if "/memtend-" not in path:
        return False
    shapes = (row.path_rules.file.split("{}") for row in ROWS.values() if row.path_rules)
    return any(re.fullmatch(f"{re.escape(start)}[^/]*[0-9a-f]{{6}}{re.escape(end)}", path) for start, end in shapes)


def may_lead_to_agent_files(link: str) -> bool:
    """Whether a symlink is at or in a folder that agents look in."""
    return any(part in _HOMES for part in link.split("/"))


def has_yaml_header(path: str) -> bool:
    return not path.endswith(".mdc")  # Cursor does not read its header as YAML


def load_limits(path: str, files: Container[str]) -> list[LoadLimit]:
    """Of the patterns that fit, the one that takes in most of the path counts."""
    if is_workspace_file(path, files):
        path = f".openclaw/{posixpath.basename(path)}"
    longest, found = "", []
    for row in ROWS.values():
        for pattern, limits in row.limits:
            if (match := ends_in(pattern, path)) and len(match[0]) > len(longest):
                longest, found = match[0], [limit._replace(agent=row.title) for limit in limits]
    return found


def is_workspace_file(path: str, files: Container[str]) -> bool:
    """Whether OpenClaw loads it at the start of each session."""
    folder, name = posixpath.split(path)
    return bool(re.fullmatch(WORKSPACE_FILES, name)) and (has_persona(folder, files) or ".openclaw/" in path)


def ends_in(pattern: str, path: str) -> re.Match[str] | None:
    return re.search(f"(?:^|/)(?:{pattern})$", path)


def _is_in_table(path: str) -> bool:
    is_likely = path.lower().endswith(_TEXT) or "/." in f"/{path}"  # a commit of code then compiles no pattern
    return is_likely and ends_in("|".join(_TABLE.values()), path) is not None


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
