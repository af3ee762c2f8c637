"""Knows source-derived text by its words, where it turns up again without its source."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain

from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.facts.reader import parse_fact
from memtend.memory.snapshot import Snapshot
from memtend.safety.provenance import Prose, Provenance
from memtend.text.lines import nfc
from memtend.text.sentences import split_line
from memtend.text.stems import content_words

Words = tuple[str, ...]

VERBATIM_WORDS = 12
_FEWEST_ALONE = 4  # words of a whole line; with fewer, two writers often arrive at the same one
_FEWEST_INSIDE = 6  # words of a sentence that stands inside a longer text
_FEWEST_SHARED = 3
_SHARED_SHARE = 0.75
_MOST_RUNS = 500  # with more to look for, parsing is quicker
_NOT_ALPHANUMERIC = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())
_MARKUP = r"</?[A-Za-z][^<>]{0,300}>|(?<=\])\([^()\s]{0,300}\)|&\w{2,8};"
_CJK = "\u3040-\u30ff\u3400-\u9fff"
_WORD = rf"[{_CJK}]|(?:(?![{_CJK}])[^\W_])+"
# Each opens with a literal, which is found many times faster than a choice of them.
_SIGNS_OF_A_SOURCE = (
    rb"source(?:[_s-]|:[^\n,)]*(?:[./:\\-]|web)|:\s*\n)",
    rb"://",
    rb"www\.",
    rb", (?<=\d, )[^\n:)]*[./]",
    rb"\([^()\[]*+\[",
)
_OWN_WORDS = rb"\n[-*+] [^(\n]*"  # of a fact, as far as its bracket cannot have begun


def words_of(text: str) -> Words:
    plain = nfc(text).casefold().replace("'", "").replace("’", "")
    return tuple(re.findall(r"[a-z0-9]+" if plain.isascii() else _WORD, plain))


class Texts:
    """Short texts, such as facts, and whether another text repeats one of them."""

    def __init__(self, texts: Iterable[str] = (), *, fewest_words: int = _FEWEST_ALONE) -> None:
        self._fewest_words = fewest_words
        self._whole: set[Words] = set()
        self._by_opening: defaultdict[Words, set[Words]] = defaultdict(set)
        self._unindexed: list[str] = []
        self._by_word: defaultdict[str, set[frozenset[str]]] = defaultdict(set)
        for text in texts:
            self.add(text)

    def add(self, text: str) -> None:
        words = words_of(text)
        if len(words) >= self._fewest_words and words not in self._whole:
            self._whole.add(words)
            self._unindexed.append(text)
        if len(words) >= _FEWEST_INSIDE:
            self._by_opening[words[:_FEWEST_INSIDE]].add(words)

    def is_copied_in(self, text: str) -> bool:
        """Word for word, in whatever letter case and punctuation."""
        words = words_of(text)
        return words in self._whole or any(
            words[start : start + len(known)] == known
            for start in range(len(words))
            for known in self._by_opening.get(words[start : start + _FEWEST_INSIDE], ())
        )

    def is_reworded_in(self, text: str) -> bool:
        """The text has most of the words of one, and is either little more than that or shares many."""
        while self._unindexed:
            known = content_words(self._unindexed.pop())
            for word in known:
                self._by_word[word].add(known)
        words = content_words(text)
        for known, shared in Counter(known for word in words for known in self._by_word.get(word, ())).items():
            has_most = shared >= max(_FEWEST_SHARED, _SHARED_SHARE * len(known))
            if known == words or (has_most and (shared > _FEWEST_SHARED or shared >= _SHARED_SHARE * len(words))):
                return True
        return False


class SourceFiles:
    """Whole files from outside."""

    def __init__(self, documents: Iterable[Document], *, fewest_words: int = _FEWEST_ALONE) -> None:
        self._documents = documents
        self._fewest_words = fewest_words
        self._shingles: dict[int, set[int]] = {}

    def is_verbatim(self, text: str) -> bool:
        """Whether the text shares twelve words in a row with one. Two CJK characters count as a word."""
        words = words_of(text)
        is_cjk = not text.isascii() and len(re.findall(f"[{_CJK}]", text)) * 2 > len(words)
        size = VERBATIM_WORDS * 2 if is_cjk else VERBATIM_WORDS
        if len(words) < size:
            return False
        if size not in self._shingles:
            self._shingles[size] = {found for text in self._texts for found in _shingles(words_of(text), size)}
        return not self._shingles[size].isdisjoint(_shingles(words, size))

    def is_copied_in(self, text: str) -> bool:
        """Whether the text has twelve words in a row of one, or a whole line or sentence."""
        if len(words_of(text)) < self._fewest_words or not self._texts:
            return False
        return self._sentences.is_copied_in(text) or self.is_verbatim(text)

    @cached_property
    def _texts(self) -> list[str]:
        texts = (text for document in self._documents if "\0" not in (text := document.text))
        return [form for text in texts for form in {text, re.sub(_MARKUP, " ", text)}]

    @cached_property
    def _sentences(self) -> Texts:
        lines = (line for text in self._texts for line in text.split("\n"))
        return Texts((sentence for line in lines for sentence in sentences_in(line)), fewest_words=self._fewest_words)


class Sieve:
    """Rules out, by a look at its bytes, a file that a few texts cannot have been copied from. A hook has no time to
    parse all of memory."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._runs: set[bytes] = set()
        for words in filter(lambda words: len(words) >= _FEWEST_SHARED, map(words_of, texts)):
            starts = range(max(len(words) - _FEWEST_INSIDE, 0) + 1)
            self._runs.update(_squashed("".join(words[start : start + _FEWEST_INSIDE]).encode()) for start in starts)

    def lets_through(self, document: Document) -> bool:
        if len(self._runs) > _MOST_RUNS:
            return True
        raw = document.raw
        has_markup = b"<" in raw or b"](" in raw or b"&" in raw
        letters = _squashed(raw + re.sub(_MARKUP.encode(), b"", raw) if has_markup else raw)
        return any(run in letters for run in self._runs)


class OutsideTexts:
    """All the source-derived text of a snapshot that nobody has approved. Nothing is read until it is asked."""

    def __init__(
        self,
        snapshot: Snapshot,
        provenance: Provenance,
        sieve: Sieve | None = None,
        entities: Iterable[Document] | None = None,
    ) -> None:
        """With a `sieve`, only copies of its texts are found.

        `entities` are read in place of all of semantic and episodic memory.
        """
        self._entities = snapshot.documents_in("semantic", "episodic") if entities is None else entities
        self._snapshot = snapshot
        self._may_matter = sieve.lets_through if sieve else lambda _: True
        self.provenance = provenance
        self._added = Texts(fewest_words=1)
        self.sources = SourceFiles(filter(self._may_matter, source_documents(snapshot)))

    def add(self, text: str) -> None:
        """One that is captured, and in no file yet."""
        self._added.add(text)

    def is_copied_in(self, text: str) -> bool:
        if len(words_of(text)) < _FEWEST_SHARED:
            return False
        return self._stored.is_copied_in(text) or self.sources.is_copied_in(text)

    def is_repeated_by(self, text: str) -> bool:
        """Copied or lightly reworded. For the planner, where a wrong match only costs a review."""
        is_reworded = self._added.is_reworded_in(text) or self._stored.is_reworded_in(text)
        return is_reworded or self._added.is_copied_in(text) or self.is_copied_in(text)

    @cached_property
    def _stored(self) -> Texts:
        return Texts((*self._in_memory(), *self._in_waiting()), fewest_words=1)

    def _in_memory(self) -> Iterator[str]:
        for document in chain(self._snapshot.documents_in(*sorted(layout.STEERING)), self._entities):
            if self._may_matter(document) and _may_name_a_source(document):
                yield from unapproved_texts(document, self.provenance)

    def _in_waiting(self) -> Iterator[str]:
        """What corrections and proposals hold. Once a person has approved a lesson, it is theirs."""
        snapshot, provenance = self._snapshot, self.provenance
        log = snapshot.document(layout.CORRECTIONS)
        if log and self._may_matter(log) and (b"[[" in log.raw or _has_a_sign(log.raw)):
            unpromoted = (record for record in snapshot.corrections.records if record.status != "promoted")
            yield from (record.lesson for record in unpromoted if provenance.is_source_derived(record))
        marked = (each for each in snapshot.documents_under(layout.PROPOSALS) if b"source_derived: true" in each.raw)
        if not any(map(self._may_matter, marked)):
            return
        for proposal in snapshot.queue.having("pending", "rejected", "stale"):
            edits = proposal.edits if proposal.source_derived else ()
            facts = (parse_fact(line) for edit in edits for line in edit.add)
            yield from (fact.text for fact in facts if fact and not provenance.may_steer(fact))


def source_documents(snapshot: Snapshot) -> Iterator[Document]:
    """Of any file type."""
    paths = (path for path in snapshot.paths if layout.scope_of(path) == "sources")
    yield from filter(None, map(snapshot.document, paths))


def unapproved_texts(document: Document, provenance: Provenance) -> Iterator[str]:
    """The facts and sentences of a file that may not steer an agent."""
    yield from (fact.text for fact in document.facts if not provenance.may_steer(fact))
    if provenance.is_source_derived(Prose(document.path)):
        for line in prose_of(document).values():
            if not provenance.may_steer(Prose(document.path, (line,))):
                yield from (text for text in sentences_in(line) if len(words_of(text)) >= _FEWEST_SHARED)


def prose_of(document: Document) -> dict[int, str]:
    """By number, the lines below the header that are neither blank nor part of a fact."""
    in_facts = {fact.line + offset for fact in document.facts for offset in range(len(fact.lines))}
    body = enumerate(document.lines[document.body_start :], document.body_start + 1)
    return {number: line for number, line in body if number not in in_facts and line.strip()}


def description_of(document: Document) -> tuple[int, Prose] | None:
    """The one field of a header that `boot` prints, and the number of its line."""
    if not any(line.startswith("description") for line in document.lines[: document.body_start]):
        return None
    number = document.header.lines.get("description")
    return (number, Prose(document.path, (document.lines[number - 1],))) if number else None


def sentences_in(line: str) -> set[str]:
    """And the whole line. A heading has none: many files have the same."""
    if line.startswith("#") or not line.strip():
        return set()
    fact = parse_fact(line)
    text = fact.text if fact else line
    return {text, *split_line(text)}


def _may_name_a_source(document: Document) -> bool:
    """Spares parsing the many files in which no line can be source-derived. A header's list looks like facts."""
    if _has_a_sign(document.raw):
        return True
    return b"[[" in document.raw and any("[[" in line for line in document.lines[: document.body_start])


@lru_cache(maxsize=16384)  # the planner and the gate each ask about every file
def _has_a_sign(raw: bytes) -> bool:
    """Any link is one, unless it stands in a fact's own words."""
    lowered = raw.lower()
    if any(re.search(sign, lowered) for sign in _SIGNS_OF_A_SOURCE):
        return True
    return b"[[" in raw and b"[[" in re.sub(_OWN_WORDS, b"", raw)


def _squashed(raw: bytes) -> bytes:
    """Only the ASCII letters and digits, which no choice of encoding or punctuation changes."""
    return raw.translate(None, _NOT_ALPHANUMERIC).lower()


def _shingles(words: Words, size: int) -> Iterator[int]:
    return (hash(words[start : start + size]) for start in range(len(words) - size + 1))
