"""The coding agents that can stand in for a model: how each is started with no tools and no hooks, and what it prints.

This table is the only source of a program's name. Nothing in config.md can add to it.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from memtend.adapters.agents.disk import LocalDisk
from memtend.adapters.store.files import write_atomically
from memtend.agents.transcripts.turns import Record, decoded, mapping, mappings, string
from memtend.memory.config.settings import AgentName


@dataclass(frozen=True, slots=True)
class Start:
    folder: Path  # where the agent runs: the same each time, as some list every folder that they have seen
    instructions: Path  # in a folder of this call's own
    output_of: Callable[[Sequence[str]], str]  # runs the program with other arguments


@dataclass(frozen=True, slots=True)
class Command:
    arguments: Sequence[str]
    variables: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Printed:
    answer: str = ""
    error: str = ""
    tokens: int = 0


@dataclass(frozen=True, slots=True)
class Program:
    command: Callable[[Start], Command]  # raises ValueError if its tools cannot be switched off
    read: Callable[[str], Printed]
    log_in: str
    leftovers: Callable[[Path], Iterable[Path]] = lambda folder: ()


def _total(counts: Iterable[object]) -> int:
    return sum(count for count in counts if isinstance(count, int))


def _last_object(output: str) -> Record:
    """Warnings may come before it."""
    return decoded(output[output.rfind("\n{") + 1 :])


def _claude_command(start: Start) -> Command:
    # `--bare` would do much the same, but it ignores a subscription's login.
    bare = ["--safe-mode", "--tools=", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"]
    return Command(["--print", *bare, "--output-format=json", f"--system-prompt-file={start.instructions}"])


def _claude_printed(output: str) -> Printed:
    # With `verbose` in the person's settings it prints a list of events, which ends with the result.
    events = mappings(decoded(f'{{"events": {output}}}').get("events"))
    result = events[-1] if events else _last_object(output)
    text = string(result.get("result"))
    if result.get("is_error"):
        return Printed(error=text or string(result.get("subtype")))
    usage = mapping(result.get("usage"))
    return Printed(text, tokens=_total(count for name, count in usage.items() if name.endswith("_tokens")))


_CODEX_FEATURES = (
    *("shell_tool", "unified_exec", "view_image", "image_generation", "browser_use", "computer_use", "sleep_tool"),
    *("code_mode", "code_mode_only", "multi_agent", "multi_agent_v2", "goals", "tool_suggest", "memories"),
    *("hooks", "apps", "plugins", "daemon_auto_start", "unbounded_connection_retries"),
)
_CODEX_SETTINGS = (
    *("approval_policy=never", "web_search=disabled", "notify=[]", "project_doc_max_bytes=0"),
    *("tools.experimental_request_user_input.enabled=false", "skills.include_instructions=false"),
    *("include_environment_context=false", "include_permissions_instructions=false"),
)
_CODEX_MODEL_WITHOUT_TOOLS: Record = {
    "tool_mode": None,
    "multi_agent_version": None,
    "apply_patch_tool_type": None,
    "supports_search_tool": False,
    "experimental_supported_tools": [],
}


def _codex_command(start: Start) -> Command:
    """Codex has no one switch. Its tools come from features, from its catalogue of models and from MCP servers."""
    features = [f"--config=features.{name}=false" for name in _CODEX_FEATURES]
    models = mappings(decoded(start.output_of([*features, "debug", "models"])).get("models"))
    servers = json.loads(start.output_of([*features, "mcp", "list", "--json"]))
    if not models or not isinstance(servers, list):
        raise ValueError("it did not list its models and servers")
    catalogue = start.instructions.with_name("models.json")
    catalogue.write_text(json.dumps({"models": [{**model, **_CODEX_MODEL_WITHOUT_TOOLS} for model in models]}), "utf-8")
    switched_off = ",".join(f"{json.dumps(server.get('name'))}={{enabled=false}}" for server in mappings(servers))
    settings = [
        *_CODEX_SETTINGS,
        f"mcp_servers={{{switched_off}}}",
        f"model_catalog_json={catalogue}",
        f"model_instructions_file={start.instructions}",
    ]
    flags = ["--json", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only"]
    return Command(["exec", *flags, *features, *(f"--config={setting}" for setting in settings)])


def _codex_printed(output: str) -> Printed:
    events = [decoded(line) for line in output.split("\n")]
    last_of = {string(event.get("type")): event for event in events}
    if failed := last_of.get("turn.failed"):
        return Printed(error=string(mapping(failed.get("error")).get("message")))
    items = (mapping(event.get("item")) for event in events)
    answer = "\n".join(string(item.get("text")) for item in items if item.get("type") == "agent_message")
    usage = mapping(last_of.get("turn.completed", {}).get("usage"))
    return Printed(answer, tokens=_total([usage.get("input_tokens"), usage.get("output_tokens")]))


_GEMINI_SETTINGS = {
    "tools": {"core": []},
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "ide": {"enabled": False},
    "context": {"includeDirectoryTree": False},
}


def _gemini_command(start: Start) -> Command:
    """Only a folder's settings can switch its tools off, and they count only if the folder is trusted."""
    write_atomically(start.folder / ".gemini/settings.json", json.dumps(_GEMINI_SETTINGS).encode())
    flags = ["--extensions=none", "--allowed-mcp-server-names=none", "--approval-mode=default", "--output-format=json"]
    variables = {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_SYSTEM_MD": str(start.instructions)}
    return Command([*flags, "--prompt=Answer with the JSON."], variables)


def _gemini_printed(output: str) -> Printed:
    result = _last_object(output)
    models = mapping(mapping(result.get("stats")).get("models")).values()
    tokens = _total(mapping(mapping(model).get("tokens")).get("total") for model in models)
    return Printed(string(result.get("response")), string(mapping(result.get("error")).get("message")), tokens)


def _gemini_logs(folder: Path) -> Iterable[Path]:
    """It cannot be told to keep no log, which would be one more copy of the transcript and of memory."""
    disk = LocalDisk()
    for project in disk.glob(disk.home(variable="GEMINI_CLI_HOME"), ".gemini/tmp/*"):
        if disk.read(project / ".project_root").strip() == bytes(folder):
            yield from disk.glob(project, "chats/session-*")


PROGRAMS: dict[AgentName, Program] = {
    "claude": Program(_claude_command, _claude_printed, "claude auth login"),
    "codex": Program(_codex_command, _codex_printed, "codex login"),
    "gemini": Program(_gemini_command, _gemini_printed, "gemini", _gemini_logs),
}
