"""Tells what came from outside: the web, mail, or anything else that the person did not write."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact
from memtend.memory.snapshot import Snapshot
from memtend.memory.state.corrections import Correction
from memtend.text.lines import nfc
from memtend.text.names import slug, stem_of

if TYPE_CHECKING:
    from memtend.memory.captures.capture import Capture

VERBATIM_WORDS = 12

_SOURCE = re.compile(
    r"(?i)\b[a-z][a-z0-9+.-]{1,20}://|\bwww\.|\bmailto:|^tool:|\bweb[-_ ]?(?:fetch|search)\b"
    r"|(?:^|[\s\[(,;\"'`]|\./|memory[/\\])(?:\d+[-_])?sources[/\\]"
    r"|^<?(?:[\w-]++\.)++(?:(?:com|org|net|io|dev)(?:[/>]|$)|(?!js|ts|py|md|rs|go|sh)[a-z]{2}/)"
)
_KNOWN_SOURCE = "tool:"  # stands for the source of something that carries the mark
_LOOKS_LIKE_A_FILE = re.compile(r"/|\d-|\w\.[A-Za-z]{2,4}$")
_MARKUP = re.compile(r"</?[A-Za-z][^<>]{0,300}>|(?<=\])\([^()\s]{0,300}\)|&\w{2,8};")
_CORRECTION_ID = re.compile(r"(?i)corr-[\w-]+")
_CITATION = re.compile(r"\[\[([^\[\]|#]+)|([^\s,;\[\]()]+)")
_CJK = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_CJK}]|(?:(?![{_CJK}])[^\W_])+")


def names_a_source(source: str) -> bool:
    """Whether a source or entity is, on its face, a URL, an outside tool or a file of memory/sources/."""
    return bool(source and _SOURCE.search(source))


def says_source_derived(fact: Fact) -> bool:
    """Whether a line in memory is source-derived. memtend writes the mark wherever the source does not show it."""
    return fact.source_derived or names_a_source(fact.source) or layout.scope_of(fact.path) == "sources"


class Provenance:
    """Follows citations through one snapshot, for text that is about to enter memory."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._verdicts: dict[str, bool] = {}
        self._shingles: dict[int, set[int]] = {}

    def of_fact(self, fact: Fact) -> bool:
        return says_source_derived(fact) or self.is_source_derived(fact.source)

    def of_correction(self, correction: Correction) -> bool:
        return (
            correction.source_derived or self.is_source_derived(correction.source) or self.is_source(correction.entity)
        )

    def is_source(self, name: str) -> bool:
        """Whether an entity's name means a URL or a file of memory/sources/."""
        if not name or names_a_source(name):
            return bool(name)
        return (
            slug(stem_of(name)) in self._source_names
            and layout.scope_of(self._snapshot.links.resolve(name) or "") == "sources"
        )

    def of_session(self, capture: "Capture") -> bool:
        """Whether a capture says that its session read source-derived content."""
        return capture.source_derived or any(map(self.is_source, capture.entities))

    def is_source_derived(self, source: str) -> bool:
        """Whether a source is source-derived material, or cites something that is, however long the chain."""
        if source not in self._verdicts:
            seen, waiting = {source}, [source]
            while waiting and not (self._verdicts.get(waiting[-1]) or names_a_source(waiting[-1])):
                cited = set(self._sources_behind(waiting.pop())) - seen
                seen |= cited
                waiting += (other for other in cited if self._verdicts.get(other) is not False)
            self._verdicts |= {source: True} if waiting else dict.fromkeys(seen, False)
        return self._verdicts[source]

    def is_verbatim(self, text: str) -> bool:
        """Whether the text shares twelve words in a row with a source. Two CJK characters count as a word."""
        words = _words(text)
        is_cjk = len(re.findall(f"[{_CJK}]", text)) * 2 > len(words)
        size = VERBATIM_WORDS * 2 if is_cjk else VERBATIM_WORDS
        return len(words) >= size and not self._source_shingles(size).isdisjoint(_shingles(words, size))

    def _sources_behind(self, source: str) -> Iterator[str]:
        """The sources of whatever this one cites."""
        for name in _CORRECTION_ID.findall(source):
            if correction := self._corrections.get(name.lower()):
                is_derived = correction.source_derived or self.is_source(correction.entity)
                yield _KNOWN_SOURCE if is_derived else correction.source
        for linked, word in _CITATION.findall(source):
            name = linked or word.rstrip(".")
            if linked or _LOOKS_LIKE_A_FILE.search(name):
                yield from [_KNOWN_SOURCE] if self.is_source(name) else self._sources_in(name)

    def _sources_in(self, name: str) -> Iterator[str]:
        if run := self._snapshot.document(f"{layout.RUNS}/{stem_of(name.partition('#')[0])}.md"):
            yield from self._sources_of_run(run)
            return
        document = self._snapshot.document(self._snapshot.links.resolve(name) or layout.CONFIG)
        if document and layout.scope_of(document.path) in ("semantic", "episodic"):
            yield from document.header.texts("sources")
            yield from (_KNOWN_SOURCE for fact in document.live_facts if says_source_derived(fact))

    def _sources_of_run(self, run: Document) -> Iterator[str]:
        from memtend.memory.captures.items import Sourced
        from memtend.memory.captures.reader import read_captures

        for capture in read_captures(run).captures:
            if self.of_session(capture):
                yield _KNOWN_SOURCE
            items = (item for item in capture.items if isinstance(item, Sourced))
            yield from (_KNOWN_SOURCE if item.source_derived else item.source for item in items)

    def _source_shingles(self, size: int) -> set[int]:
        if size not in self._shingles:
            documents = filter(None, map(self._snapshot.document, self._source_paths))
            texts = (form for document in documents for form in {document.text, _MARKUP.sub(" ", document.text)})
            self._shingles[size] = {
                found for text in texts if "\0" not in text for found in _shingles(_words(text), size)
            }
        return self._shingles[size]

    @cached_property
    def _source_paths(self) -> list[str]:
        return [path for path in self._snapshot.paths if layout.scope_of(path) == "sources"]

    @cached_property
    def _source_names(self) -> set[str]:
        return {slug(stem_of(path)) for path in self._source_paths}

    @cached_property
    def _corrections(self) -> dict[str, Correction]:
        return {record.id: record for record in self._snapshot.corrections.records}


def _words(text: str) -> list[str]:
    return _WORD.findall(nfc(text).casefold().replace("'", "").replace("’", ""))


def _shingles(words: list[str], size: int) -> Iterator[int]:
    return (hash(tuple(words[start : start + size])) for start in range(len(words) - size + 1))
