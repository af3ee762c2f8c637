"""Claude Code. Most records with the role `user` are tool results or were written by the harness."""

from collections.abc import Iterator

from memtend.agents.transcripts.injected import typed_part, without_injected
from memtend.agents.transcripts.tools import Call, OpenCalls, result_turns
from memtend.agents.transcripts.turns import Author, Record, Records, Turn, mapping, mappings, spoken, string, text_of

_BOOKKEEPING = {
    *("system", "summary", "progress", "file-history-snapshot", "queue-operation", "permission-mode", "mode"),
    *("last-prompt", "custom-title", "ai-title", "agent-name", "pr-link"),
}


def recognises(record: Record) -> bool:
    kind = string(record.get("type"))
    if kind in ("user", "assistant"):
        return isinstance(record.get("message"), dict)
    has_own_id = any(key in record for key in ("sessionId", "leafUuid", "messageId"))
    return has_own_id and (kind in _BOOKKEEPING or kind == "attachment")


def read(records: Records) -> Iterator[Turn]:
    calls = OpenCalls()
    for record in records:
        kind = string(record.get("type"))
        content = mapping(record.get("message")).get("content")
        if kind == "attachment":
            yield from _typed_mid_turn(record)
        elif kind in ("user", "assistant") and isinstance(content, str | list):
            yield from _message(record, content, calls)
        elif kind not in _BOOKKEEPING:
            records.count_unknown()


def content_turns(content: object, calls: OpenCalls, *, role: str) -> Iterator[Turn]:
    """The turns in one message of the Anthropic shape, which other agents and chat logs share."""
    blocks = mappings(content)
    results = [block for block in blocks if block.get("type") == "tool_result"]
    for result in results:
        call = calls.close(result.get("tool_use_id"))
        yield from result_turns(call, text_of(result.get("content")), failed=bool(result.get("is_error")))
    texts = [text_of(piece) for piece in (content if isinstance(content, list) else [content])]
    if role == "user" and not results:
        yield from spoken(Author.PERSON, map(typed_part, texts))
    elif role == "assistant":
        yield from spoken(Author.ASSISTANT, map(without_injected, texts))
    for block in blocks:
        if block.get("type") == "tool_use":
            calls.open(block.get("id"), Call.of(block.get("name"), block.get("input")))


def _message(record: Record, content: object, calls: OpenCalls) -> Iterator[Turn]:
    if record.get("isSidechain") or record.get("isApiErrorMessage"):
        return
    for turn in content_turns(content, calls, role=record["type"]):
        if turn.author is not Author.PERSON or _is_human(record):
            yield turn


def _typed_mid_turn(record: Record) -> Iterator[Turn]:
    queued = mapping(record.get("attachment"))
    is_prompt = queued.get("type") == "queued_command" and queued.get("commandMode") == "prompt"
    if is_prompt and _is_human(record) and _is_human(queued):
        yield from spoken(Author.PERSON, [typed_part(text_of(queued.get("prompt")))])


def _is_human(record: Record) -> bool:
    if any(record.get(flag) for flag in ("isSidechain", "isMeta", "isCompactSummary")):
        return False
    return bool(mapping(record.get("origin")).get("kind", "human") == "human")
