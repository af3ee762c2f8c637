"""Which of an endpoint's settings go together."""

import re
import typing
from collections.abc import Iterator

from memtend.memory.config.settings import AgentName, Endpoint

_MODEL_NAME = r"\w[\w.:/@\[\]-]*"  # it goes on a command line


def endpoint_problems(endpoint: Endpoint) -> Iterator[tuple[str, str, str]]:
    """The key, the cause and the remedy of each."""
    if endpoint.api != "agent":
        if endpoint.agent:
            yield "agent", "is read only with `api: agent`", "Add that, or remove it."
        else:
            yield from ((key, "is missing", "Add it.") for key in ("url", "model") if not getattr(endpoint, key))
        return
    if not endpoint.agent:
        yield "agent", "is missing", f"Add it, as one of: {', '.join(typing.get_args(AgentName))}."
    for key in ("url", "api_key_env"):
        if getattr(endpoint, key):
            yield key, "has no use with `api: agent`", "Remove it: the agent uses its own login."
    if endpoint.model and not re.fullmatch(_MODEL_NAME, endpoint.model):
        yield "model", "is not a model's name", "Write it as the agent's `--model` takes it, or remove it."
    if "embed" in endpoint.roles:
        yield "roles", "cannot have `embed` with `api: agent`", "Remove that role: an agent makes no vectors."
