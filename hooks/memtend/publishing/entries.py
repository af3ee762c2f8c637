"""Which memory may be published. The block reads as the team's own word, so it takes less than `boot` does."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from memtend.agents.agent_files import INDEX
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact
from memtend.memory.markdown.outline import fold_title
from memtend.memory.snapshot import Snapshot
from memtend.recall.doubts import Doubts, doubts_in, with_doubt
from memtend.recall.passages import Passage, PassageKind
from memtend.recall.splitting import passages_of
from memtend.safety.provenance import Prose, Provenance
from memtend.safety.screening import reads_as_planted
from memtend.safety.secrets.scanner import MASK
from memtend.text.cues import Cue, has
from memtend.text.sentences import own_words, split_line

SCOPES: tuple[layout.Scope, ...] = ("core", "procedural", "project", "shared")
_RULES = (PassageKind.CORRECTION, PassageKind.CONSTRAINT, PassageKind.RULE, PassageKind.SKILL)
_KINDS = (PassageKind.CORE, *_RULES, PassageKind.COMMAND, PassageKind.PROJECT, PassageKind.OTHER)
_NOT_SETTLED = ("open questions", "examples")


@dataclass(frozen=True, slots=True)
class Entry:
    """A passage with the bullets nested under it, which mean nothing apart."""

    passage: Passage
    nested: tuple[Passage, ...] = ()


def entries_of(snapshot: Snapshot, today: date) -> Iterator[Entry]:
    judge, doubts = _Judge(snapshot, today), doubts_in(snapshot)
    for document in snapshot.documents_in(*SCOPES):
        # An index has only links, and hints that may be anything: a rule, or a person's habit.
        if not document.obstacle and not document.path.endswith(f"/{INDEX}"):
            yield from _entries_in(document, judge, doubts.get(document.path, {}))


def _entries_in(document: Document, judge: "_Judge", doubts: Doubts) -> list[Entry]:
    facts = {fact.line: fact for fact in document.facts}
    entries: list[Entry] = []
    has_parent = False
    for passage in (with_doubt(each, doubts) for each in passages_of(document, judge.provenance)):
        is_allowed = judge.allows(passage, facts.get(passage.line))
        if not passage.is_nested:
            has_parent = is_allowed
            entries += [Entry(passage)] if is_allowed else []
        elif is_allowed and has_parent:
            entries[-1] = replace(entries[-1], nested=(*entries[-1].nested, passage))
    return entries


class _Judge:
    def __init__(self, snapshot: Snapshot, today: date) -> None:
        self._snapshot = snapshot
        self.provenance = Provenance(snapshot)
        self._today = today

    def allows(self, passage: Passage, fact: Fact | None) -> bool:
        is_true_today = passage.until > self._today if passage.until else not passage.is_retired
        if passage.kind not in _KINDS or not is_true_today or fold_title(passage.section) in _NOT_SETTLED:
            return False
        if self.provenance.is_source_derived(fact or Prose(passage.home)):
            return False
        text = f"{passage.section}\n{passage.text}"
        if MASK in text or reads_as_planted(text) or _is_personal(fact.text if fact else passage.text):
            return False
        return self._has_a_persons_word(passage, fact) or not (passage.origin == "inferred" or _is_rule(passage, fact))

    def _has_a_persons_word(self, passage: Passage, fact: Fact | None) -> bool:
        """The gate lets nothing into core without an approval."""
        if passage.kind is PassageKind.CORE or passage.origin == "confirmed":
            return True
        return fact is not None and fact.identity() in self._snapshot.queue.approved_facts


def _is_personal(text: str) -> bool:
    return has(Cue.PERSONAL, own_words(text)) or has(Cue.SENSITIVE, text)


def _is_rule(passage: Passage, fact: Fact | None) -> bool:
    """By where it stands, or by its wording or its heading's. How to run a command is no rule."""
    if passage.kind in _RULES:
        return True
    cues = [Cue.DIRECTIVE, Cue.MANDATE, *([] if passage.kind is PassageKind.COMMAND else [Cue.ORDER])]
    said = [passage.section, *split_line(own_words(fact.text if fact else passage.text))]
    return any(has(cue, sentence) for cue in cues for sentence in said)
