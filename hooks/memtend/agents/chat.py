"""Chat logs: a `role` and its `content` per record. Cursor's transcripts have this shape too."""

from collections.abc import Iterator

from memtend.agents.agent import TranscriptFormat
from memtend.agents.transcripts.injected import reports_in, typed_part, without_injected
from memtend.agents.transcripts.speakers import stamped
from memtend.agents.transcripts.tools import Call, OpenCalls, result_turns
from memtend.agents.transcripts.turns import Author, Record, Records, Turn, mapping, mappings, spoken, string, text_of

_ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "model", "ai", "bot"), "assistant"),
    **dict.fromkeys(("tool", "function", "toolresult"), "tool"),
    **dict.fromkeys(("system", "developer"), "system"),
}


def recognises(record: Record) -> bool:
    return any(_role(message) and _content(message) is not None for message in _messages(record))


def read(records: Records) -> Iterator[Turn]:
    calls = OpenCalls()
    for record in records:
        for message in _messages(record):
            if _role(message):
                yield from stamped(_turns(message, calls), message.get("timestamp"))
            elif message.get("type") != "turn_ended":
                records.count_unknown()


def content_turns(content: object, calls: OpenCalls, *, role: str) -> Iterator[Turn]:
    """The turns in one message of the Anthropic shape, which agents and chat logs share."""
    blocks = mappings(content)
    results = [block for block in blocks if block.get("type") == "tool_result"]
    for result in results:
        call = calls.close(result.get("tool_use_id"))
        yield from result_turns(call, text_of(result.get("content")), failed=bool(result.get("is_error")))
    texts = [text_of(piece) for piece in (content if isinstance(content, list) else [content])]
    if role == "user" and not results:
        yield from reports_in(texts)
        yield from spoken(Author.PERSON, map(typed_part, texts))
    elif role == "assistant":
        yield from spoken(Author.ASSISTANT, map(without_injected, texts))
    for block in blocks:
        if block.get("type") == "tool_use":
            calls.open(block.get("id"), Call.of(block.get("name"), block.get("input")))


def _messages(record: Record) -> list[Record]:
    return mappings(record.get("messages")) or [record]


def _role(message: Record) -> str:
    role = message.get("role") or mapping(message.get("message")).get("role")
    return _ROLES.get(string(role).strip().lower(), "")


def _content(message: Record) -> object:
    return message.get("content") or message.get("text") or mapping(message.get("message")).get("content")


def _turns(message: Record, calls: OpenCalls) -> Iterator[Turn]:
    role = _role(message)
    if role == "tool":
        call = calls.close(message.get("tool_call_id"))
        named = Call(string(message.get("name")) or call.name, call.target)
        yield from result_turns(named, text_of(_content(message)))
    elif role != "system":
        yield from content_turns(_content(message), calls, role=role)
    for request in mappings(message.get("tool_calls")):
        function = mapping(request.get("function"))
        calls.open(request.get("id"), Call.of(function.get("name"), function.get("arguments")))


FORMAT = TranscriptFormat("Chat", None, recognises, read)
