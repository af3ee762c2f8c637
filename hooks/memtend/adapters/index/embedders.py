"""Where vectors come from: a configured endpoint, or else the local model, or nowhere."""

import os
from collections.abc import Callable, Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from memtend.adapters.index import local_model
from memtend.adapters.index.local_model import LocalModel, ModelUnavailableError
from memtend.adapters.store.workspace import Workspace
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.recall.passages import Passage

if TYPE_CHECKING:
    from memtend.adapters.models.client import Model

SWITCH = "MEMTEND_VECTORS"  # 0: never; 1: however long the first embedding takes


class Embedder(Protocol):
    name: str  # vectors of different names cannot be compared

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """Raises ModelUnavailableError."""

    def visibility(self) -> Callable[[Passage], bool]:
        """A test for the passages that may be sent to it."""


class LocalEmbedder:
    name = local_model.REPOSITORY

    @cached_property
    def _model(self) -> LocalModel:
        return LocalModel()

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        return self._model.embed(texts)

    def visibility(self) -> Callable[[Passage], bool]:
        return lambda _: True


class EndpointEmbedder:
    def __init__(self, model: "Model", workspace: Workspace) -> None:
        self.name = f"{model.endpoint.api} {model.endpoint.model}"
        self._model = model
        self._workspace = workspace

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        try:
            return self._model.embed(texts, private=self._model.is_trusted)
        except MemtendError as error:
            raise ModelUnavailableError(str(error).rstrip(".")) from error

    def visibility(self) -> Callable[[Passage], bool]:
        if self._model.is_trusted:
            return lambda _: True
        workspace = self._workspace
        committed = set(workspace.snapshot_at(workspace.git.head()).paths) - set(workspace.uncommitted())

        def is_committed_memory(passage: Passage) -> bool:
            is_personal = layout.scope_of(passage.home) == "user"
            return passage.path == passage.home and passage.path in committed and not is_personal

        return is_committed_memory


def is_insisted_on() -> bool:
    return os.environ.get(SWITCH) == "1"


def is_switched_off() -> bool:
    return os.environ.get(SWITCH) == "0"


def choose_embedder(workspace: Workspace, today: date, warn: Callable[[str], None]) -> Embedder | None:
    if is_switched_off():
        return None
    endpoints = workspace.config.llm.endpoints
    if names := [name for name, endpoint in endpoints.items() if "embed" in endpoint.roles]:
        from memtend.adapters.models.client import Models

        if usable := Models(endpoints, today).usable("embed", private=False):
            return EndpointEmbedder(usable[0], workspace)
        warn(f"The endpoint {names[0]} is not trusted, so it was not used. See `memtend trust {names[0]}`.")
    return LocalEmbedder() if local_model.is_installed() else None
