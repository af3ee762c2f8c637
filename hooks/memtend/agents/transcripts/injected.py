"""Cut what a harness, a hook or memtend itself put into a message, so memory never feeds on itself."""

import re
from collections.abc import Iterable, Iterator

from memtend.agents.transcripts.turns import SUB_AGENT, Author, Turn
from memtend.text.boot_frame import FIRST_LINE, LAST_LINE

_TAGS = (
    r"system[-_]reminder|ide_\w+|hook_context|session_context|environment_context|user_instructions|turn_context"
    r"|turn_aborted|subagent_notification|codex_internal_context|goal_context|task-notification|teammate-message"
    r"|local-command-\w+|bash-(?:input|stdout|stderr)|command-(?:name|message)|[\w-]+-hook|hook_prompt|skill"
    r"|stdin|user_shell_command|environment_details|attached_files|pasted_content|(?:kilo|project)[-_]memory[\w-]*"
)
# A span that is never closed runs to the end: it is safer to lose typed words than to trust injected ones.
_SPAN = re.compile(rf"<({_TAGS})(?:\s[^<>]*)?>.*?(?:</\1>|\Z)", re.DOTALL)
_REPORT = re.compile(r"<(subagent_notification|task-notification|teammate-message)\b.*?(?:</\1>|\Z)", re.DOTALL)
_BOOT = re.compile(rf"{re.escape(FIRST_LINE)}.*?(?:{re.escape(LAST_LINE)}|\Z)", re.DOTALL)
_BLOCK = re.compile(r"<!-- memtend:begin.*?(?:<!-- memtend:end[^>]*>|\Z)", re.DOTALL)
_KILO_MEMORY = re.compile(r"```kilo-memory.*?(?:```|\Z)", re.DOTALL)
_CURSOR_COMMAND = re.compile(r"--- Cursor Command: .*?(?:--- End Command ---|\Z)", re.DOTALL)
_TYPED_INSIDE = re.compile(r"<(command-args|user_query)>(.*?)</\1>", re.DOTALL)
_IDE_REQUEST = "## My request for Codex:"
_REFERENCED_FILES = "--- Content from referenced files ---"
_HARNESS_OPENINGS = (
    "# AGENTS.md instructions",
    "[Request interrupted",
    "Caveat: The messages below were generated",
    "This session is being continued from a previous conversation",
    "Stop hook feedback:",
    "Base directory for this skill:",
    "Implement the plan as specified",
    "The beginning of the above subagent result",
    "Briefly inform the user about the task result",
)


def without_injected(text: str) -> str:
    return _SPAN.sub("\n", _KILO_MEMORY.sub("\n", _BOOT.sub("\n", _BLOCK.sub("\n", text)))).strip()


def reports_in(texts: Iterable[str]) -> Iterator[Turn]:
    """What other agents, working in the background, have put into a message that bears the person's role."""
    return (Turn(Author.SOURCE, report[0], SUB_AGENT) for text in texts for report in _REPORT.finditer(text))


def typed_part(text: str) -> str:
    """What the person typed, out of a message that bears their role."""
    rest = _CURSOR_COMMAND.sub("", without_injected(text))
    if typed := _TYPED_INSIDE.search(rest):
        return typed[2].strip()
    if rest.startswith(_HARNESS_OPENINGS):
        return ""
    return rest.rpartition(_IDE_REQUEST)[2].partition(_REFERENCED_FILES)[0].strip()
