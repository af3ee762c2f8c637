"""Whether each configured model answers. No memory and no key is sent to find out."""

import os
from collections.abc import Iterator

import httpx

from memtend.adapters.diagnosis import Diagnosis
from memtend.adapters.models.headless import find_program
from memtend.adapters.models.trust import is_loopback, is_trusted
from memtend.adapters.store.workspace import Workspace
from memtend.memory.config.settings import AgentName, Endpoint

TIMEOUT_SECONDS = 5.0


def examine_endpoints(workspace: Workspace) -> Iterator[Diagnosis]:
    endpoints = workspace.config.llm.endpoints
    if not endpoints:
        yield Diagnosis("ok", "no model is configured, and none is needed")
    for name, endpoint in endpoints.items():
        yield _examined_agent(name, endpoint, endpoint.agent) if endpoint.agent else _examined(name, endpoint)


def _examined_agent(name: str, endpoint: Endpoint, agent: AgentName) -> Diagnosis:
    if not find_program(agent):
        return Diagnosis("problem", f"{name} needs `{agent}`, which is not on PATH", "Install it.")
    if not is_trusted(endpoint):
        return Diagnosis("note", f"{name} is not trusted, so it is not run", f"To use it, run `memtend trust {name}`.")
    return Diagnosis("ok", f"{name} is installed and trusted; its login was not tried")


def _examined(name: str, endpoint: Endpoint) -> Diagnosis:
    trust = f"If you trust that machine, run `memtend trust {name}`."
    if not is_trusted(endpoint) and not is_loopback(endpoint):
        return Diagnosis("problem", f"{name} is not trusted, so nothing is sent to it", trust)
    if not _answers(endpoint):
        return Diagnosis("problem", f"{name} does not answer", "Start it, or its tunnel, or mend its `url`.")
    if not is_trusted(endpoint):
        return Diagnosis("note", f"{name} answers, but gets no transcript, user memory or key", trust)
    if endpoint.api_key_env and not os.environ.get(endpoint.api_key_env):
        remedy = "Set it, or remove `api_key_env`."
        return Diagnosis("problem", f"{name} needs a key, and {endpoint.api_key_env} is not set", remedy)
    return Diagnosis("ok", f"{name} answers and is trusted")


def _answers(endpoint: Endpoint) -> bool:
    try:
        httpx.head(endpoint.url, timeout=TIMEOUT_SECONDS, trust_env=not is_loopback(endpoint))
    except (httpx.HTTPError, httpx.InvalidURL):
        return False
    return True
