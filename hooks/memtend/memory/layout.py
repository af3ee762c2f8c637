"""Where things live in an instance. A path is relative to the instance, with forward slashes.

One that starts with a slash is from the repository's root instead, and names an agent's own file.
"""

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from typing import Literal, get_args

Scope = Literal[
    "core", "project", "agents", "shared", "user", "procedural", "semantic", "episodic", "sources", "archive"
]
SCOPES: tuple[Scope, ...] = get_args(Scope)
STEERING: frozenset[Scope] = frozenset({"core", "procedural", "project", "agents", "shared", "user"})

DEFAULT_PREFIX = "instance/"
CONFIG = "config.md"
BACKUP_INSTRUCTIONS = ".backup-instructions.md"
CORRECTIONS = "state/corrections.md"
LOOPS = "state/open-loops.md"
COMMITMENTS = "state/commitments.md"
QUESTIONS = "state/pending-questions.md"
TABLES = (LOOPS, COMMITMENTS, QUESTIONS)
RUNS = "log/runs"
MAINTENANCE = "log/maintenance"
CONSOLIDATED = "log/consolidated"
ERASURES = "log/erasures"
PROPOSALS = "queue/proposals"
BRIEFS = "queue/review"
STATUS_FILE = "status.md"
IMPORTED_FOLDER = "imported"
USER_CONFIRMED = "confirmed.md"
USER_CANDIDATES = "proposed_memory.md"

_SCOPE_NAMES: dict[str, Scope] = {scope: scope for scope in SCOPES} | {"projects": "project", "agent": "agents"}
_SCOPE_FOLDER = re.compile(r"(memory/(?:\d+[-_])?|\d+[-_])([A-Za-z]+)(?=/)")
_OWN_FOLDERS = ("memory/", "state/", "log/", "queue/")


@lru_cache(maxsize=65536)
def scope_of(path: str) -> Scope | None:
    found = _SCOPE_FOLDER.match(path)
    return _SCOPE_NAMES.get(found[2].lower()) if found else None


def is_steering(path: str) -> bool:
    return scope_of(path) in STEERING


def is_memory(path: str) -> bool:
    return (path.startswith("memory/") or scope_of(path) is not None) and is_plain(path)


def is_plain(path: str) -> bool:
    """Whether a relative path stays below its folder, and out of git's own."""
    return "\\" not in path and not any(part.lower() in ("", ".", "..", ".git") for part in path.split("/"))


def in_repository(path_from_root: str) -> str:
    return f"/{path_from_root}"


def is_in_repository(path: str) -> bool:
    return path.startswith("/")


def from_root(path: str, prefix: str) -> str:
    """A path as users see it. `prefix` is the instance's folder."""
    return path[1:] if is_in_repository(path) else prefix + path


def is_instance_file(path: str) -> bool:
    """Tells memory from code where the instance is the repository's root."""
    return path in (CONFIG, BACKUP_INSTRUCTIONS) or path.startswith(_OWN_FOLDERS) or scope_of(path) is not None


def is_in_instance(path_from_root: str, prefix: str) -> bool:
    return path_from_root.startswith(prefix) and is_instance_file(path_from_root.removeprefix(prefix))


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def is_archived(path: str) -> bool:
    """User memory keeps an archive of its own, so that none of it leaves its ignored folder."""
    scope = scope_of(path)
    return scope == "archive" or (scope == "user" and within_scope(path).startswith("archive/"))


def is_history(path: str) -> bool:
    """Memory files that record the past, and so hold no live fact."""
    return is_archived(path) or (scope_of(path) == "user" and within_scope(path).startswith(("log/", "queue/")))


def is_candidates(path: str) -> bool:
    return scope_of(path) == "user" and within_scope(path) == USER_CANDIDATES


def within_scope(path: str) -> str:
    """The path below its scope's folder."""
    found = _SCOPE_FOLDER.match(path)
    return path[found.end() + 1 :] if found else path


def changelog_path(day: date) -> str:
    return f"{MAINTENANCE}/{day}.md"


def brief_path(day: date) -> str:
    return f"{BRIEFS}/daily-brief-{day}.md"


def proposal_path(proposal_id: str) -> str:
    return f"{PROPOSALS}/{proposal_id}.md"


class Layout:
    """Each scope's folder: a numbered one that exists is used in place."""

    def __init__(self, paths: Iterable[str]) -> None:
        folders = {found[0] for path in paths if (found := _SCOPE_FOLDER.match(path))}
        self._folders: dict[Scope, str] = {scope: f"memory/{scope}" for scope in SCOPES}
        for folder in sorted(folders - set(self._folders.values()), reverse=True):
            if scope := scope_of(f"{folder}/"):
                self._folders[scope] = folder

    def folder(self, scope: Scope) -> str:
        return self._folders[scope]

    def path(self, scope: Scope, name: str) -> str:
        return f"{self._folders[scope]}/{name}"

    def archive_of(self, path: str) -> str:
        if scope_of(path) == "user":
            return self.path("user", f"archive/{within_scope(path)}")
        return self.path("archive", path.removeprefix("memory/"))

    def home_of(self, archived: str) -> str:
        """The path that an archive file keeps the past of."""
        below = within_scope(archived)
        if scope_of(archived) == "user":
            return self.path("user", below.removeprefix("archive/"))
        return below if below.partition("/")[0] in self._folders.values() else f"memory/{below}"
