"""Which files are the code. A name that lives on only in documents or lock files is gone."""

import re
from collections.abc import Iterable, Iterator

from memtend.recheck.history import History

_NOT_CODE = re.compile(
    r"(?i)(?:\.(?:md|mdc|mdx|markdown|rst|adoc|txt|log|lock|lockb|sum|map|min\.js|snap|patch|diff|csv|tsv|jsonl|svg|png"
    r"|jpe?g|gif|webp|ico|pdf|zip|gz|jar|woff2?|ttf|otf|mp[34]|wav|db|sqlite3?|so|dll|exe|bin|wasm|whl)(?<!CMakeLists\.txt)"
    r"|-lock\.(?:json|yaml)|\.(?:cursor|windsurf|cline|roo)rules)$"
)
_WORDS_ONLY = re.sub(rb"\W", b" ", bytes(range(256)))  # a table for `bytes.translate`


def is_source(path: str) -> bool:
    return not _NOT_CODE.search(path[-20:])


def words_in(content: bytes) -> list[bytes]:
    """Several times quicker than a regular expression, which counts when a whole repository is read."""
    return content.translate(_WORDS_ONLY).split()


def present_sources(history: History, among: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    paths = sorted(path for path in among if path in history.files and is_source(path))
    for path, content in zip(paths, history.witness.read_present(paths), strict=True):
        yield path, content or b""
