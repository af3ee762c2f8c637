"""OpenCode and Kilo: a session's `info`, then its messages, each with `info` and `parts`."""

from collections.abc import Iterator

from memtend.agents.transcripts.injected import typed_part, without_injected
from memtend.agents.transcripts.tools import Call, result_turns
from memtend.agents.transcripts.turns import Author, Record, Records, Turn, mapping, mappings, spoken, string


def recognises(record: Record) -> bool:
    return "role" in mapping(record.get("info")) and "parts" in record


def read(records: Records) -> Iterator[Turn]:
    for record in records:
        info = mapping(record.get("info"))
        parts = mappings(record.get("parts"))
        if info.get("role") == "user":
            yield from spoken(Author.PERSON, map(typed_part, _texts(parts)))
        elif info.get("role") == "assistant":
            # A compaction summary retells the session, injected text and all.
            if info.get("summary") is not True:
                yield from _answer(parts)
        elif "role" in info or not info:
            records.count_unknown()
        elif info.get("parentID"):
            return  # a sub-agent's session: its prompts were written by another agent


def _texts(parts: list[Record]) -> Iterator[str]:
    for part in parts:
        if part.get("type") == "text" and not part.get("synthetic") and not part.get("ignored"):
            yield string(part.get("text"))


def _answer(parts: list[Record]) -> Iterator[Turn]:
    for part in parts:
        yield from spoken(Author.ASSISTANT, map(without_injected, _texts([part])))
        if part.get("type") == "tool":
            state = mapping(part.get("state"))
            failed = state.get("status") != "completed" or bool(mapping(state.get("metadata")).get("exit"))
            output = string(state.get("output") or state.get("error"))
            yield from result_turns(Call.of(part.get("tool"), state.get("input")), output, failed=failed)
