"""Judge a tool's result by the tool that gave it. A tool that is not known to be local is outside."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memtend.agents.transcripts.injected import typed_part, without_injected
from memtend.agents.transcripts.turns import RECALLED, SUB_AGENT, Author, Turn, decoded, mapping, spoken, string

LONGEST_RESULT = 100_000
_LONGEST_TARGET = 2000
_MOST_OPEN_CALLS = 1000

_SHELLS = {"bash", "shell", "shellcommand", "execcommand", "runshellcommand", "localshell", "powershell", "exec"}
_READERS = {"read", "readfile", "view", "notebookread"}
_EDITORS = {"write", "writefile", "edit", "multiedit", "replace", "notebookedit", "applypatch", "patch", "strreplace"}
_SEARCHES = {"grep", "glob", "ls", "list", "listdirectory", "searchfilecontent", "grepsearch", "readmanyfiles"}
_SUB_AGENTS = {"task", "agent"}  # what one has read is not in its report, so it may have been anything
_HELPERS = {"bashoutput", "writestdin", "askuserquestion"}
_BOOKKEEPING = {"todowrite", "todoread", "writetodos", "updateplan", "exitplanmode", "skill", "toolsearch"}

_URL = re.compile(r"https?://(?!localhost\b|127\.0\.0\.1\b)[^\s\"'<>)?#]+")
_FETCHES = re.compile(r"(?:^|[\s;|&(`/])(?:curl|wget|lynx|w3m|xh|https?|mutt|himalaya|gh|glab|Invoke-WebRequest)\s")
_SOURCES = re.compile(r"memory[/\\]sources\b[^\s\"']*")
# A search over the whole repository also finds lines of sources.
_SOURCE_HIT = re.compile(
    r"(?m)^\S{0,200}?(?P<path>memory[/\\]sources[/\\][^\s:]{1,200}):(?:\d+:|(?!\d+\s))(?P<text>.+)"
)
_MEMORY = re.compile(
    r"\bmemtend\s+(?:--instance\W\S+\s+)?(?:boot|recall|why|review|health)|\bqueue[/\\](?:proposals|review)\b"
    r"|\bstate[/\\]corrections\.md\b|\b(?:AGENTS|CLAUDE|GEMINI|MEMORY)\.md\b|\blog[/\\]runs\b"
    r"|\bmemory[/\\](?:core|project|agents|shared|user|procedural|semantic|episodic|archive)\b"
    r"|\.(?:claude|codex|gemini|kilo|serena)[/\\]\S*memor|\bmemory-bank[/\\]"
)
_MARK = re.compile(r"source-derived|source_derived\W{1,4}true|\bsource:[^,)\n]*(?:://|sources/)")
_MARKED_FILE = re.compile(r"^[\s\d→|:]*source(?:_derived: true|: \W?https?://)", re.MULTILINE)
_DECLINED = re.compile(
    r"(?:Error: )?(?:The user (?:doesn't want to proceed|rejected permission)|Permission for this tool use was denied)"
    r"[^\n]{0,300}?(?:[Tt]he user said|following feedback|reason for the rejection):"
)
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.MULTILINE)
_FAILURE = re.compile(r"(?:^Exit [Cc]ode:? |^Process exited with code |\"exit_?[Cc]ode\": ?)-?[1-9]", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    target: str
    """The command, path or URL that it was given."""

    @classmethod
    def of(cls, name: object, arguments: object) -> "Call":
        return cls(string(name) or "unknown", _target(arguments)[:_LONGEST_TARGET])


class OpenCalls:
    """Calls that wait for their result, which comes in a later record."""

    def __init__(self) -> None:
        self._calls: dict[str, Call] = {}

    def open(self, call_id: object, call: Call) -> None:
        self._calls[string(call_id)] = call
        if len(self._calls) > _MOST_OPEN_CALLS:
            del self._calls[next(iter(self._calls))]

    def close(self, call_id: object) -> Call:
        return self._calls.pop(string(call_id), Call("unknown", ""))


def result_turns(call: Call, output: str, *, failed: bool = False) -> Iterator[Turn]:
    """The turn for this result; none if the tool only showed one's own memory or kept the agent's own lists."""
    tool = re.sub(r"[^a-z]", "", call.name.lower())
    # A server's error can read like anything, so only a tool of the agent's own can have been declined.
    if failed and not call.name.startswith("mcp") and (declined := _DECLINED.match(output)):
        yield from spoken(Author.PERSON, [typed_part(output[declined.end() :])])
        return
    if tool in _BOOKKEEPING:
        return
    if "memtend" in tool or tool.endswith("memory"):
        yield from _outside_parts(output[:LONGEST_RESULT])
        return
    failed = failed or _FAILURE.search(output[:400] + output[-400:]) is not None
    if tool in _EDITORS:
        if not failed:
            yield from (Turn(Author.EDIT, "", path) for path in call.target.splitlines())
        return
    text = without_injected(output[:LONGEST_RESULT])
    if tool in _SUB_AGENTS:
        yield Turn(Author.SOURCE, text, SUB_AGENT)
    elif source := _source_behind(tool, call):
        yield Turn(Author.SOURCE, text, source)
    else:
        yield from _hits_in_sources(text)
        yield from _local_turns(tool, call, text, failed=failed)


def _hits_in_sources(text: str) -> Iterator[Turn]:
    for hit in _SOURCE_HIT.finditer(text):
        yield Turn(Author.SOURCE, hit["text"], hit["path"].replace("\\", "/"))


def _local_turns(tool: str, call: Call, text: str, *, failed: bool) -> Iterator[Turn]:
    if _MEMORY.search(call.target):
        yield from _outside_parts(text)
    elif failed or tool not in _SHELLS | _READERS:
        yield Turn(Author.TOOL, _SOURCE_HIT.sub("", text), call.target or call.name)
    else:
        yield Turn(Author.COMMAND if tool in _SHELLS else Author.FILE, _SOURCE_HIT.sub("", text), call.target)


def _outside_parts(shown: str) -> Iterator[Turn]:
    """Memory that is read back is no evidence. What it marks as source-derived still is that, when it is repeated."""
    is_json = shown.lstrip().startswith("{")
    entries = [shown] if _MARKED_FILE.search(shown) else re.split(r'\{\s*(?=")' if is_json else r"\n(?=\S)", shown)
    if marked := [entry for entry in entries if _MARK.search(entry)]:
        yield Turn(Author.SOURCE, "\n".join(marked), RECALLED)


def _source_behind(tool: str, call: Call) -> str:
    if stored := _SOURCES.search(call.target):
        return stored[0].replace("\\", "/")
    is_local = tool in _SHELLS | _READERS | _SEARCHES | _HELPERS
    url = _URL.search(call.target)
    if is_local and not (tool in _SHELLS and (url or _FETCHES.search(call.target))):
        return ""
    return url[0] if url else f"tool:{re.sub(r'[^A-Za-z0-9_.-]', '_', call.name)}"


def _target(arguments: object) -> str:
    fields = decoded(arguments) if isinstance(arguments, str) else mapping(arguments)
    patch = string(fields.get("patchText") or fields.get("input") or arguments)
    if patched := _PATCHED_FILE.findall(patch):
        return "\n".join(patched)
    for name in ("command", "cmd", "url", "file_path", "filePath", "absolute_path", "notebook_path", "path"):
        if value := fields.get(name):
            return " ".join(map(str, value)) if isinstance(value, list) else string(value)
    return "" if fields else string(arguments)
