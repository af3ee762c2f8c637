"""An instance at one moment: a read-only, lazily parsed view of its files."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from memtend.agents.agent_files import TEAM_FILE
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.layout import Layout, Scope

if TYPE_CHECKING:
    from memtend.memory.config.settings import Config
    from memtend.memory.edit import Edit
    from memtend.memory.faults import Fault
    from memtend.memory.links import LinkIndex
    from memtend.memory.proposals import Queue
    from memtend.memory.repository import Repository
    from memtend.memory.state.corrections import CorrectionLog

Changes = Mapping[str, bytes | None]  # None deletes


class Snapshot:
    """`files` maps paths in the instance to bytes, and may read them on demand.

    With a `repository`, a path that starts with a slash is one of its committed files. `paths` does not list those.
    The readers of config, corrections and proposals are imported on first use, as a hook pays for each import.
    """

    def __init__(
        self,
        files: Mapping[str, bytes],
        is_symlinked: Callable[[str], bool] = lambda _: False,
        repository: "Repository | None" = None,
    ) -> None:
        self._files = files
        self._is_symlinked = is_symlinked
        self.repository = repository
        self.changes: Changes = {}  # what edits have laid over the files
        self._documents: dict[str, Document] = {}
        self._changed_documents: dict[str, Document] = {}  # the latest version of each

    def __contains__(self, path: object) -> bool:
        if path in self.changes:
            return self.changes[str(path)] is not None
        if self.repository and layout.is_in_repository(str(path)):
            return str(path)[1:] in self.repository.files
        return path in self._files

    def read(self, path: str) -> bytes | None:
        if path in self.changes:
            return self.changes[path]
        if self.repository and layout.is_in_repository(path):
            return self.repository.files.read(path[1:])
        return self._files.get(path)

    def is_symlinked(self, path: str) -> bool:
        """Whether writing to a path would go through a symlink."""
        if self.repository and layout.is_in_repository(path):
            return self.repository.files.is_symlinked(path[1:])
        return self._is_symlinked(path)

    def document(self, path: str) -> Document | None:
        raw = self.read(path)
        if raw is None:
            return None
        cache = self._changed_documents if path in self.changes else self._documents
        if path not in cache or cache[path].raw is not raw:
            cache[path] = Document(path, raw)
        return cache[path]

    @cached_property
    def paths(self) -> list[str]:
        own = (path for path in self.changes if not layout.is_in_repository(path))
        return sorted(path for path in {*self._files, *own} if self.changes.get(path, b"") is not None)

    @property
    def tended(self) -> list[str]:
        """The agents' own files that this instance may edit."""
        return [path for path in sorted(self._editable) if path in self]

    @property
    def left_alone(self) -> list["Fault"]:
        """The agents' own files that it would tend, were it not for these faults."""
        faults = self.repository.tended(self.config.tend.exclude).left_alone if self.repository else ()
        return [replace(fault, path=layout.in_repository(fault.path)) for fault in faults]

    def paths_under(self, folder: str) -> list[str]:
        return [path for path in self.paths if path.startswith(f"{folder}/")]

    def documents_under(self, folder: str) -> Iterator[Document]:
        return self.documents_at(self.paths_under(folder))

    def documents_in(self, *scopes: Scope) -> Iterator[Document]:
        """The Markdown of these scopes, without the history that user memory keeps in its own folder."""
        paths = (path for scope in scopes for path in self._paths_by_scope.get(scope, ()))
        return self.documents_at(path for path in paths if "archive" in scopes or not layout.is_history(path))

    def documents_at(self, paths: Iterable[str]) -> Iterator[Document]:
        return (document for path in paths if layout.is_markdown(path) and (document := self.document(path)))

    def with_changes(self, changes: Changes) -> "Snapshot":
        """A snapshot that shares what was already parsed."""
        changed = Snapshot(self._files, self._is_symlinked, self.repository)
        changed.changes = {**self.changes, **changes}
        changed._documents, changed._changed_documents = self._documents, self._changed_documents
        return changed

    def with_edits(self, edits: Iterable["Edit"]) -> "Snapshot":
        """All of the edits, or StaleEdit."""
        from memtend.memory.edit import StaleEdit, edited

        documents: dict[str, Document | None] = {}
        for edit in edits:
            if layout.is_in_repository(edit.path) and not self.may_edit(edit.path):
                raise StaleEdit(edit.path, "it is not among the agents' files that this instance may edit")
            document = documents[edit.path] if edit.path in documents else self.document(edit.path)
            documents[edit.path] = edited(document, edit)
        self._changed_documents |= {path: document for path, document in documents.items() if document}
        return self.with_changes({path: document.raw if document else None for path, document in documents.items()})

    def may_edit(self, path: str) -> bool:
        """Whether it is an agent's file that this instance tends, or would be as a new AGENTS.md or topic."""
        if path in self._editable or self.repository is None:
            return path in self._editable
        if path[1:] == TEAM_FILE:
            return self.repository.lacks_team_file(self.config.tend.exclude)
        is_beside_index = f"{path.rpartition('/')[0]}/MEMORY.md" in self._editable
        return is_beside_index and self.repository.has_room_for_topic(path[1:], self.config.tend.exclude)

    def whole_repository(self) -> "Snapshot":
        """By path from the root, with this snapshot's edits of agents' own files."""
        files = self.repository.files if self.repository else Snapshot({})
        return files.with_changes(
            {path[1:]: raw for path, raw in self.changes.items() if layout.is_in_repository(path)}
        )

    def changes_since(self, earlier: "Snapshot") -> dict[str, bytes | None]:
        """What differs from a snapshot that this one was made from."""
        return {path: raw for path, raw in sorted(self.changes.items()) if raw != earlier.read(path)}

    def is_private(self, path: str) -> bool:
        """User memory, and all that derives from it, stays out of git unless the instance is personal."""
        return layout.scope_of(path) == "user" and not self.config.personal

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.paths)

    @cached_property
    def config(self) -> "Config":
        """The settings. Raises MemtendError when one is wrong."""
        from memtend.memory.config.reader import require_config

        return require_config(self.document(layout.CONFIG))

    @cached_property
    def corrections(self) -> "CorrectionLog":
        from memtend.memory.state.corrections import read_corrections

        return read_corrections(self.document(layout.CORRECTIONS))

    @cached_property
    def queue(self) -> "Queue":
        from memtend.memory.proposals import read_queue

        return read_queue(self.documents_under(layout.PROPOSALS))

    @cached_property
    def month_paths(self) -> list[str]:
        """The files that old captures and proposals are folded into."""
        from memtend.memory.folded import is_month_file

        return list(filter(is_month_file, self.paths))

    @cached_property
    def links(self) -> "LinkIndex":
        from memtend.memory.links import LinkIndex

        return LinkIndex(self.paths, self.document)

    @cached_property
    def _editable(self) -> frozenset[str]:
        paths = self.repository.tended(self.config.tend.exclude).paths if self.repository else ()
        return frozenset(map(layout.in_repository, paths))

    @cached_property
    def _paths_by_scope(self) -> dict[Scope | None, list[str]]:
        grouped: dict[Scope | None, list[str]] = {}
        for path in self.paths:
            grouped.setdefault(layout.scope_of(path), []).append(path)
        return grouped
