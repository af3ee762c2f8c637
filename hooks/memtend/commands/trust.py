"""Find the endpoint that a person means to trust."""

from memtend.adapters.store.workspace import Workspace
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.config.settings import Endpoint
from memtend.text.spelling import did_you_mean


def endpoint_named(workspace: Workspace, name: str) -> Endpoint:
    """By its name in config.md, or by its address."""
    endpoints = workspace.config.llm.endpoints
    at_address = [endpoint for endpoint in endpoints.values() if endpoint.address == name.rstrip("/")]
    if found := endpoints.get(name) or next(iter(at_address), None):
        return found
    known = f"{did_you_mean(name, endpoints)}There are: {', '.join(endpoints)}." if endpoints else ""
    remedy = known or "Add it under `llm: endpoints:` first."
    raise MemtendError(f"there is no endpoint {name!r}", remedy, path=workspace.shown(layout.CONFIG))
