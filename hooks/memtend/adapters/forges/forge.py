"""What memtend asks of a forge. Each has a module beside this one, and a row in `table.py`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from typing import ClassVar, Protocol, Self

from memtend.adapters.diagnosis import Diagnosis
from memtend.adapters.forges.address import ForgeAddress
from memtend.errors import MemtendError


class ForgeError(MemtendError):
    """The forge refused (`status` is the HTTP status) or did not answer (`status` is 0)."""

    def __init__(self, cause: str, remedy: str, status: int = 0) -> None:
        super().__init__(cause, remedy)
        self.status = status


@dataclass(frozen=True, slots=True)
class Pull:
    number: int
    url: str
    branch: str
    base: str
    body: str
    is_open: bool
    is_merged: bool


class Signatures(Enum):
    """Whether a branch takes only signed commits."""

    NOT_ASKED = auto()
    UNKNOWN = auto()  # it has rules that the token may not read
    REQUIRED = auto()


@dataclass(frozen=True, slots=True)
class TreeChange:
    path: str
    mode: str
    content: bytes | None  # None deletes


@dataclass(frozen=True, slots=True)
class Comment:
    """On a pull request."""

    kind: str  # conversation, review or file; each has its own ids
    id: int
    node: str  # its id in GraphQL
    pull: int
    url: str
    author: str
    is_by_machine: bool  # a bot's, or an App's in a person's name
    written: datetime
    has_changed: bool  # by its timestamps; `was_edited` has the last word
    body: str
    path: str  # the file that it is on, if any


class Forge(Protocol):
    hosts: ClassVar[str]  # a pattern for the host names that give it away
    workflow_folders: ClassVar[tuple[str, ...]]  # it reads the first that exists
    token_variable: ClassVar[str]
    token_command: ClassVar[str]  # prints a person's own token
    base_variable: ClassVar[str]  # the ref that a workflow runs on
    pull_branch_variable: ClassVar[str]  # the branch of the pull request that started a workflow
    pull_ref: ClassVar[str]  # a pull request's last commit, with {} for its number
    address: ForgeAddress

    @staticmethod
    def is_named_by(environ: Mapping[str, str]) -> bool: ...
    @classmethod
    def connect(cls, environ: Mapping[str, str], origin_url: str) -> Self: ...
    @staticmethod
    def action(git_url: str) -> str: ...  # how a workflow names the action in that repository
    def close(self) -> None: ...

    # Newest first, leaving out those from forks: anyone can name a branch there as memtend would.
    def open_pulls(self) -> Iterator[Pull]: ...
    def closed_pulls(self) -> Iterator[Pull]: ...  # merged ones too

    def pull(self, number: int) -> Pull: ...
    def open_pull(self, branch: str, base: str, title: str, body: str) -> Pull: ...
    def edit_body(self, number: int, body: str) -> None: ...
    def close_pull(self, number: int, body: str) -> None: ...
    def was_closed_by_bot(self, number: int) -> bool: ...
    def default_branch(self) -> str: ...
    def file_url(self, commit: str, path: str) -> str: ...

    # Objects that are on no branch yet. Each writer returns the id; a commit's is None if the forge did not sign it.
    def signatures_on(self, branch: str) -> Signatures: ...
    def write_tree(self, start: str, changes: Sequence[TreeChange]) -> str: ...
    def write_signed_commit(self, tree: str, parents: Sequence[str], message: str) -> str | None: ...

    def comments_since(self, since: datetime, is_wanted: Callable[[str], bool]) -> Iterator[Comment]: ...
    def was_edited(self, comment: Comment) -> bool: ...
    def may_write(self, login: str) -> bool: ...

    # What to do about git's words, when a rule refused a push and when git was not let in.
    def remedy_for_rule(self, said: str) -> str: ...
    def remedy_for_access(self, said: str) -> str | None: ...

    # For `doctor`.
    def require_right_to_write(self) -> None: ...
    def require_right_to_see_who_closed(self) -> None: ...
    def examine_settings(self) -> Iterator[Diagnosis]: ...
