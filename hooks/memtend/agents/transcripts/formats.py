"""Which reader a transcript needs, told from its first records and never from its name."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from memtend.agents import claude, codex, gemini, opencode
from memtend.agents.transcripts import chat
from memtend.agents.transcripts.turns import Record, Records, Turn

_RECORDS_TO_TRY = 200


@dataclass(frozen=True, slots=True)
class TranscriptFormat:
    title: str
    agent: str | None
    """Whose lessons these are, if the format tells."""
    recognises: Callable[[Record], bool]
    read: Callable[[Records], Iterator[Turn]]


OPENCODE = TranscriptFormat("OpenCode", "opencode", opencode.recognises, opencode.read)
FORMATS = (
    TranscriptFormat("Claude Code", "claude", claude.recognises, claude.read),
    TranscriptFormat("Codex", "codex", codex.recognises, codex.read),
    TranscriptFormat("Gemini CLI", "gemini", gemini.recognises, gemini.read),
    OPENCODE,
    TranscriptFormat("Chat", None, chat.recognises, chat.read),
)


def detect(records: Iterable[Record]) -> TranscriptFormat | None:
    for record in islice(records, _RECORDS_TO_TRY):
        for candidate in FORMATS:
            if candidate.recognises(record):
                return candidate
    return None
