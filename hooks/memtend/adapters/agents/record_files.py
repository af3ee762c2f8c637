"""Stream records out of transcript files, holding one at a time however large the file is."""

import io
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

import ijson

from memtend.agents.transcripts.turns import Record
from memtend.errors import MemtendError
from memtend.text.lines import encoding_of

# Parsing takes several times a record's size, and one this large is an image or a dump, not speech.
LONGEST_RECORD = 8_000_000
DEEPEST = 200
_DEPTH_CHANGE = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_SNIFFED = 64_000


class RecordSource:
    """Where records come from. It reports how far it has been read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.on_progress: Callable[[int], None] = lambda position: None
        self.unknown = 0
        """How many records could not be used, on the latest pass."""

    def count_unknown(self) -> None:
        self.unknown += 1


class TextFile(RecordSource):
    """A file in UTF-8 or UTF-16."""

    def opening(self) -> str:
        with self.open() as stream:
            return stream.read(_SNIFFED)

    def lines(self) -> Iterator[str]:
        self.unknown = 0
        with self.open() as stream:
            while line := stream.readline(LONGEST_RECORD):
                self.on_progress(stream.buffer.tell())
                if len(line) < LONGEST_RECORD:
                    yield line
                    continue
                self.count_unknown()
                while line and not line.endswith("\n"):
                    line = stream.readline(LONGEST_RECORD)

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        with self.path.open("rb") as raw:
            mark, encoding = encoding_of(raw.peek(4))
            raw.read(len(mark))
            yield io.TextIOWrapper(raw, encoding=encoding, errors="replace")


class JsonLines(TextFile):
    def __iter__(self) -> Iterator[Record]:
        for line in self.lines():
            if record := _parse(line):
                yield record
            elif line.strip():
                self.count_unknown()


class JsonDocument(TextFile):
    """One JSON value: a list of messages, or an object whose header comes before its `messages`."""

    def __iter__(self) -> Iterator[Record]:
        self.unknown = 0
        is_list = self.opening().lstrip().startswith("[")
        self._refuse_deep_nesting()
        try:
            if not is_list:
                yield self._header()
            with self.open() as stream:
                for item in ijson.items(_Utf8(stream), "item" if is_list else "messages.item", use_float=True):
                    self.on_progress(stream.buffer.tell())
                    if isinstance(item, dict):
                        yield item
                    else:
                        self.count_unknown()
        except (ijson.JSONError, UnicodeError):
            self.count_unknown()  # the file breaks off; what came before still counts

    def _refuse_deep_nesting(self) -> None:
        """ijson keeps a path for each level, so its memory grows with the square of the depth."""
        depth = 0
        with self.open() as stream, suppress(ijson.JSONError, UnicodeError):
            for event, _ in ijson.basic_parse(_Utf8(stream), use_float=True):
                depth += _DEPTH_CHANGE.get(event, 0)
                if depth > DEEPEST:
                    cause = f"the JSON is nested more than {DEEPEST} deep"
                    raise MemtendError(cause, "Give a transcript as its agent wrote it.", path=str(self.path))

    def _header(self) -> Record:
        builder = ijson.ObjectBuilder()
        with self.open() as stream:
            for prefix, event, value in ijson.parse(_Utf8(stream), use_float=True):
                if (prefix, event, value) == ("", "map_key", "messages") or stream.buffer.tell() > LONGEST_RECORD:
                    break
                builder.event(event, value)
        header: Record = builder.value
        return header


class _Utf8:
    """ijson reads UTF-8 bytes only."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def read(self, size: int) -> bytes:
        return self._stream.read(size).encode()


def _parse(line: str) -> dict[str, Any] | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None
