"""Outside text stays outside. What counts is how each line is judged before and after, not how it was changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from memtend.checks.approvals import Approvals
from memtend.checks.change import Change
from memtend.checks.containment import steers
from memtend.checks.fact_changes import FactChanges
from memtend.checks.finding import Finding
from memtend.checks.leaks import is_redacted
from memtend.checks.trust import Confirmations
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact
from memtend.memory.snapshot import Snapshot
from memtend.memory.sourcing import has_marked_header, sources_in_header
from memtend.safety.outside_texts import (
    OutsideTexts,
    Sieve,
    SourceFiles,
    Texts,
    description_of,
    prose_of,
    sentences_in,
    words_of,
)
from memtend.safety.provenance import Prose, Provenance

_APPROVE = "Stage it and run `memtend approve --staged` if you vouch for it"
_MARK = "give it its source, or `source_derived: true`, and keep it out of steering files"


@dataclass(frozen=True, slots=True)
class _Passage:
    """A fact, or a run of adjacent lines of prose: copied text may be wrapped anywhere."""

    line: Fact | Prose
    number: int
    text: str

    @property
    def wordings(self) -> set[str]:
        if isinstance(self.line, Fact):
            return {self.text, self.line.statement}
        return {sentence for line in (*self.line.lines, self.text) for sentence in sentences_in(line)}

    @property
    def parts(self) -> list["_Passage"]:
        """Each line of prose alone."""
        if isinstance(self.line, Fact) or len(self.line.lines) == 1:
            return [self]
        numbered = enumerate(self.line.lines, self.number)
        return [_Passage(Prose(self.line.path, (line,)), number, line) for number, line in numbered]

    def only(self, parts: list["_Passage"]) -> "_Passage":
        if parts == self.parts:
            return self
        lines = tuple(part.text for part in parts)
        return _Passage(Prose(self.line.path, lines), parts[0].number, " ".join(lines))


def check_outside_text(change: Change, facts: FactChanges, approvals: Approvals) -> Iterator[Finding]:
    outcome = _Outcome(change, facts, approvals)
    for passage in outcome.arrived:
        if finding := outcome.judge(passage):
            yield finding


class _Outcome:
    def __init__(self, change: Change, facts: FactChanges, approvals: Approvals) -> None:
        self._change = change
        self._facts = facts
        self._approvals = approvals
        self._before, self._after = Provenance(change.before), Provenance(change.after)
        self._confirmations = Confirmations(change.after)
        self.arrived = list(_differing(change.new, change.before))

    def judge(self, passage: _Passage) -> Finding | None:
        line = passage.line
        if self._is_approved(line):
            return None
        if self._after.is_source_derived(line):
            if not steers(line.path) or self._steered_before(line) or self._after.may_steer(line):
                return None
            message = "text from an outside source enters a steering file with no approval"
            remedy = f"{_APPROVE}; otherwise keep it in memory/sources/ or an entity's file."
            return self._finding("policy/source-derived", passage, message, remedy)
        new_parts = [part for part in passage.parts if not self._was_there(part)]
        if not new_parts or self._was_there(passage):
            return None
        passage = passage.only(new_parts)
        lost_its_mark = self._lost_its_mark(passage)
        if not (lost_its_mark or (_is_loaded(line.path) and self._is_copied(passage))):
            return None
        if isinstance(line, Fact) and line.origin == "confirmed" and self._confirmations.cover(line):
            return None
        if lost_its_mark and any(old.line.path == line.path for old in self._unmarked):
            message = "the text loses the mark of its outside source, with no confirmation"
            return self._finding("policy/origin-raised", passage, message, f"{_APPROVE}; otherwise put the mark back.")
        message = "text from an outside source stands here with no mark and no approval"
        return self._finding("policy/source-derived", passage, message, f"{_APPROVE}; otherwise {_MARK}.")

    def _finding(self, rule: str, passage: _Passage, message: str, remedy: str) -> Finding | None:
        path = passage.line.path
        if is_redacted(self._change.before.document(path), passage.line.lines[0]):
            return None
        return Finding(rule, "error", path, passage.number, message, remedy)

    def _is_approved(self, line: Fact | Prose) -> bool:
        """A line that stayed is judged anew only for its file's header, so it is that edit which needs approval."""
        approvals = self._approvals
        if approvals.adds(line.path, line.lines):
            return True
        old, new = self._change.before.document(line.path), self._change.after.document(line.path)
        if not (old and new and (approvals.added[line.path] or approvals.removed[line.path])):
            return False
        was, now = set(old.lines[: old.body_start]), set(new.lines[: new.body_start])
        is_header_approved = approvals.removes(line.path, was - now) and approvals.adds(line.path, now - was)
        return is_header_approved and approvals.adds(line.path, set(line.lines) - set(old.lines))

    def _steered_before(self, line: Fact | Prose) -> bool:
        identities, lines = self._steering_before
        return self._facts.identity(line) in identities if isinstance(line, Fact) else lines.issuperset(line.lines)

    @cached_property
    def _steering_before(self) -> tuple[set[object], set[str]]:
        """A fact that comes back from the archive to where it was has been let in once already."""
        facts = (fact for fact in self._facts.old if steers(self._home(fact.path)))
        lines = (line for document in self._change.old if steers(document.path) for line in document.lines)
        return set(map(self._facts.identity, facts)), set(lines)

    def _was_there(self, passage: _Passage) -> bool:
        """Whether it only moves or is restamped, and comes to count for no more than it did."""
        new = passage.line
        for old in self._left_by_words.get(words_of(passage.text), ()):
            if layout.is_history(new.path) and _sourcing(old) == _sourcing(new) and not _is_source(old.path):
                return True
            if self._before.may_steer(old) and (_is_loaded(self._home(old.path)) or not _is_loaded(new.path)):
                return True
        return False

    def _lost_its_mark(self, passage: _Passage) -> bool:
        """Whether it is, or rewords, a text that the change takes out of where it was known to be from outside."""
        is_moved = any(map(self._removed_sources.is_copied_in, {passage.text, *passage.wordings}))
        if is_moved or self._is_most_of_a_source(passage.line):
            return True
        if not self._unmarked or (layout.is_history(passage.line.path) and isinstance(passage.line, Prose)):
            return False
        texts = self._unmarked_texts
        is_repeat = any(texts.is_copied_in(text) or texts.is_reworded_in(text) for text in passage.wordings)
        return is_repeat or passage.line in self._successors

    def _is_most_of_a_source(self, line: Fact | Prose) -> bool:
        earlier = self._moved_sources.get(line.path)
        return earlier is not None and not earlier.isdisjoint(line.lines)

    def _is_copied(self, passage: _Passage) -> bool:
        wordings = {passage.text, *passage.wordings}
        return any(self._left_texts.is_copied_in(text) or self._outside.is_copied_in(text) for text in wordings)

    def _home(self, path: str) -> str:
        return self._change.before.layout.home_of(path) if layout.is_archived(path) else path

    @cached_property
    def _outside(self) -> OutsideTexts:
        """There may be thousands of entities, so unchanged ones are read only for a steering file's sake."""
        loaded = [passage for passage in self.arrived if _is_loaded(passage.line.path)]
        sieve = Sieve(text for passage in loaded for text in (passage.text, *passage.wordings))
        changed = [document for document in self._change.new if layout.scope_of(document.path) == "semantic"]
        is_for_steering = any(steers(passage.line.path) for passage in loaded)
        return OutsideTexts(self._change.after, self._after, sieve, None if is_for_steering else changed)

    @cached_property
    def _left(self) -> list[_Passage]:
        return list(_differing(self._change.old, self._change.after))

    @cached_property
    def _left_by_words(self) -> dict[tuple[str, ...], list[Fact | Prose]]:
        grouped = defaultdict(list)
        for passage in self._left:
            for each in {passage, *passage.parts}:
                grouped[words_of(each.text)].append(each.line)
        return grouped

    @cached_property
    def _left_outside(self) -> list[_Passage]:
        return [passage for passage in self._left if not self._before.may_steer(passage.line)]

    @cached_property
    def _left_texts(self) -> Texts:
        return Texts(text for passage in self._left_outside for text in passage.wordings)

    @cached_property
    def _unmarked(self) -> list[_Passage]:
        """The outside text that left its place, and has not arrived in another with its mark."""
        if not self._left_outside:
            return []
        marked = {passage.text for passage in self.arrived if self._after.is_source_derived(passage.line)}
        return [passage for passage in self._left_outside if passage.text not in marked]

    @cached_property
    def _unmarked_texts(self) -> Texts:
        return Texts((text for passage in self._unmarked for text in passage.wordings), fewest_words=1)

    @cached_property
    def _successors(self) -> set[Fact | None]:
        return {self._facts.successor(old.line) for old in self._unmarked if isinstance(old.line, Fact)}

    @cached_property
    def _removed_sources(self) -> SourceFiles:
        """What sources lose in this change. Lines that are moved may be short, since no chance brought them."""
        removed = []
        for old in (document for document in self._change.old if _is_source(document.path)):
            new = self._change.after.document(old.path)
            kept = set(new.lines if new else ())
            lines = (line for line in old.lines[old.body_start :] if line not in kept)
            removed.append(Document(old.path, "\n".join(lines).encode(errors="replace")))
        return SourceFiles(removed, fewest_words=2)

    @cached_property
    def _moved_sources(self) -> dict[str, set[str]]:
        """For each file that was a source under another name, the lines that it had there."""
        if not any(_is_source(document.path) for document in self._change.old):
            return {}
        earlier = {document.path: self._change.earlier(document) for document in self._change.new}
        return {path: set(old.lines) for path, old in earlier.items() if old and _is_source(old.path)}


def _differing(documents: Iterable[Document], other_side: Snapshot) -> Iterator[_Passage]:
    """What the other side lacks in the same file; or all of a file, if its header names another source there."""
    for document in documents:
        path = document.path
        if not (layout.is_memory(path) and layout.is_markdown(path)) or _is_source(path):
            continue
        if layout.is_history(path) and not layout.is_archived(path):
            continue
        other = other_side.document(path)
        same = set(other.lines) if other and _header_sourcing(other) == _header_sourcing(document) else set()
        yield from (_Passage(fact, fact.line, fact.text) for fact in document.facts if not same.issuperset(fact.lines))
        yield from _paragraphs(path, {number: line for number, line in prose_of(document).items() if line not in same})
        if (described := description_of(document)) and not same.issuperset(described[1].lines):
            yield _Passage(described[1], described[0], document.header.text("description"))


def _paragraphs(path: str, lines: dict[int, str]) -> Iterator[_Passage]:
    for first in (number for number in lines if number - 1 not in lines):
        last = first
        while last + 1 in lines:
            last += 1
        own = tuple(lines[number] for number in range(first, last + 1))
        yield _Passage(Prose(path, own), first, " ".join(own))


def _header_sourcing(document: Document) -> tuple[bool, list[str]]:
    return has_marked_header(document), sources_in_header(document)


def _sourcing(line: Fact | Prose) -> tuple[bool, str]:
    return (line.source_derived, line.source) if isinstance(line, Fact) else (False, "")


def _is_source(path: str) -> bool:
    return layout.scope_of(path) == "sources"


def _is_loaded(path: str) -> bool:
    """Whether `boot` prints from it."""
    return steers(path) or layout.scope_of(path) == "semantic"
