"""What an agent's module says of it. Each part is optional, and none touches the disk but through a `Disk`."""

import importlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

from memtend.agents.settings import Launch, SettingsFile
from memtend.agents.table import ROWS
from memtend.agents.transcripts.turns import Record, Records, Turn

Query = Callable[[str, tuple[str, ...]], Iterable[Any]]  # SQL and its parameters, to rows


class Disk(Protocol):
    """The machine, as one repository sees it."""

    root: Path
    main_checkout: Path  # agents key their stores by it, so every worktree shares them

    def home(self, folder: str = "", variable: str = "") -> Path: ...
    def expand(self, path: str) -> Path: ...
    def glob(self, folder: Path, pattern: str) -> list[Path]: ...
    def has(self, folder: Path, *patterns: str) -> bool: ...
    def read(self, path: Path, size: int = -1) -> bytes: ...  # empty if it cannot be read
    def first_records(self, path: Path) -> Iterator[Record]: ...
    def is_ours(self, directory: str) -> bool: ...


@dataclass(frozen=True, slots=True)
class StoreKind:
    """A kind of memory that `import` reads: where it goes, how it is found, and what is odd about it."""

    name: str  # in `--json`
    title: str
    scope: Literal["project", "agents", "shared"]
    folder: str  # in that scope
    places: tuple[str, ...] = ()  # globs for the end of a path that can only be this
    in_project: tuple[str, ...] = ()
    at_home: Callable[[Disk], Iterable[Path]] = lambda disk: ()  # for this repository
    neighbour: Callable[[Disk, Path], str] = lambda disk, folder: ""  # another project that has the same folder
    machine_wide: Callable[[Disk], Iterable[Path]] = lambda disk: ()
    looks_like: Callable[[Disk, Path], bool] = lambda disk, folder: False
    sureness: int = 0  # of two kinds that a folder looks like, the surer wins
    must_look_like: bool = False  # its place in a project is too common to go by
    name_of: Callable[[Path], str] = lambda folder: ""  # tells stores of the kind apart
    only: tuple[str, ...] = ()  # if given, just these files and the episodes are memory
    episodes: str = ""  # its folder of dated notes
    skills: str = ""
    joins_ours: tuple[str, ...] = ()  # files that have the shape of ours, and are merged into them
    has_persona: bool = False
    has_bare_entries: bool = False  # a lone paragraph is an entry


NOTES = StoreKind("notes", "Markdown notes", "project", "imported/{name}", name_of=lambda folder: folder.name)


@dataclass(frozen=True, slots=True)
class Wiring:
    """What `connect` writes, and how `hook` answers."""

    files: Callable[[Disk, Launch], list[SettingsFile]]
    next_step: str = "It has no start hook: run `memtend publish`. Nothing holds it back from `approve`."
    start_answer: Callable[[str], dict[str, object]] | None = None
    shell_answer: Callable[[str], dict[str, object]] | None = None
    repeats_hook_of: Callable[[Disk, str, Record], bool] = lambda disk, agent, given: False
    per_repository: bool = True
    prompt_event: str = ""  # its name for the event at which a hook can add to a prompt


@dataclass(frozen=True, slots=True)
class SessionStore:
    """Sessions that are not a file each: in SQLite, or in a file for each record."""

    title: str
    sessions: str  # SQL for the id, directory and time of change of those that a person started
    from_database: Callable[[Query, str], Iterator[Record]]
    is_session_file: Callable[[Disk, Path], bool]
    from_files: Callable[[Disk, Path], Iterator[Record]]


@dataclass(frozen=True, slots=True)
class TranscriptFormat:
    title: str
    agent: str | None  # whose lessons these are, if the format tells
    recognises: Callable[[Record], bool]
    read: Callable[[Records], Iterator[Turn]]
    store: SessionStore | None = None


@dataclass(frozen=True, slots=True)
class ChatLog:
    """A transcript in Markdown. Such files get committed, so anyone may have written one: it is read only if named."""

    recognises: Callable[[str], bool]  # by its opening
    read: Callable[[Iterable[str]], Iterator[Turn]]
    agent: str | None = None


@dataclass(frozen=True, slots=True)
class Agent:
    stores: tuple[StoreKind, ...] = ()
    wiring: Wiring | None = None
    format: TranscriptFormat | None = None
    transcripts: Callable[[Disk], Iterable[Path]] = lambda disk: ()  # of sessions that ran in this repository
    log: ChatLog | None = None


def agents() -> dict[str, Agent]:
    modules = {name: f"memtend.agents.{row.module}" for name, row in ROWS.items() if row.module}
    return {name: importlib.import_module(module).AGENT for name, module in modules.items()}


def wirings() -> dict[str, Wiring]:
    return {name: agent.wiring for name, agent in agents().items() if agent.wiring}
