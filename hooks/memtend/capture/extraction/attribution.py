"""Turn what rules or a model found into items, each with the origin that the transcript's structure gives it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from memtend.agents.transcripts.turns import Author, Record
from memtend.capture.extraction.evidence import Evidence, Support
from memtend.capture.extraction.excerpts import Excerpt, Heard
from memtend.capture.extraction.said import Said, Statement
from memtend.capture.guards import screen, skip
from memtend.capture.known import PROJECT, Known
from memtend.capture.skips import Reason, Skip
from memtend.capture.typed import read_typed
from memtend.matching.sameness import mentions
from memtend.memory.captures.items import CapturedFact, Item, Op, TypedOperation
from memtend.memory.facts.trust import Origin
from memtend.text.cues import Cue, find, has
from memtend.text.stems import content_words, is_negative

_OPERATIONS: dict[Said, Op] = {
    Said.FACT: "upsert_project_fact",
    Said.DECISION: "upsert_project_decision",
    Said.CONSTRAINT: "upsert_project_constraint",
    Said.CORRECTION: "append_correction",
}
_ORIGINS: dict[Author, Origin] = {
    Author.PERSON: "confirmed",
    Author.NOTE: "observed",
    Author.FILE: "observed",
    Author.COMMAND: "observed",
}
_MOST_LESSONS = 3


@dataclass(slots=True)
class Findings:
    items: list[Item] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Session:
    label: str
    agent: str
    source_file: str
    """Set when the whole file is source-derived material, as under memory/sources/."""
    tracked_path: Callable[[str], str | None]
    """A file's path in the repository, if git tracks it."""
    is_own: bool = True

    def provenance(self, support: Support) -> dict[str, object]:
        if outside := self.source_file or (support.source if support.author is Author.SOURCE else ""):
            return {"origin": "derived", "source": outside, "source_derived": True}
        if support.author is Author.FILE:
            path = self.tracked_path(support.source)
            return {"origin": "observed" if path else "inferred", "source": path or self.label, "source_derived": False}
        return {"origin": _ORIGINS.get(support.author, "inferred"), "source": self.label, "source_derived": False}


def from_rules(passage: Excerpt, session: Session, known: Known) -> Findings:
    findings = Findings()
    operations: list[TypedOperation] = []
    for heard in passage.said(*_OPERATIONS, Said.DENIAL, Said.FORGET):
        text, provenance = heard.statement.text, session.provenance(Support(heard.author))
        if not heard.statement.is_certain and provenance["origin"] == "confirmed":
            provenance["origin"] = "inferred"
        # What is taken back in the same breath is never saved.
        if heard.statement.kind is Said.FORGET:
            operations = [earlier for earlier in operations if not mentions(earlier.value, text)]
            if not session.source_file and (known.exactly(text) or known.resembling(text)):
                operations.append(TypedOperation.model_validate({"op": "remove_memory", "query": text, **provenance}))
        elif op := _operation_for(heard.statement, known, operations):
            if op == "append_correction" and not screen(text, "project", confirmed=True):
                operations = [earlier for earlier in operations if not _denies(text, earlier.value)]
            operations.append(TypedOperation.model_validate({"op": op, "value": text, **provenance}))
    findings.items += operations
    _add_lessons(findings, (heard.statement.text for heard in passage.said(Said.LESSON)), passage, session)
    return findings


def from_model(answer: Record, passage: Excerpt, evidence: Evidence, session: Session, known: Known) -> Findings:
    typed = read_typed(answer)
    # Only memtend can know that a limit was reached.
    limits = (Reason.QUOTA_GUARD, Reason.RATE_LIMIT_GUARD)
    findings = Findings(skipped=[stated for stated in typed.skipped if stated.reason not in limits])
    for operation in typed.operations:
        text = operation.value or operation.query
        support = evidence.support(text) if operation.value else _support_for_removal(text, evidence, known)
        if support is None or (session.source_file and not operation.value):
            findings.skipped.append(screen(text, "project") or skip(Reason.UNSUPPORTED, text))
        else:
            findings.items.append(operation.model_copy(update=session.provenance(support)))
    lessons = answer.get("lessons")
    stated = [text for text in lessons if isinstance(text, str) and text.strip()] if isinstance(lessons, list) else []
    found = [*filter(evidence.support, stated), *(heard.statement.text for heard in passage.said(Said.LESSON))]
    _add_lessons(findings, found, passage, session)
    return findings


def preference(heard: Heard, session: Session) -> CapturedFact:
    origin = "observed" if heard.statement.kind is Said.PREFERENCE else "inferred"
    return CapturedFact.model_validate(
        {"claim": heard.statement.text, "scope": "user", "origin": origin, "source": session.label}
    )


def _operation_for(said: Statement, known: Known, earlier: Iterable[TypedOperation]) -> Op | None:
    """Where a fact says Y in the same words, "X, not Y" is a correction, so that consolidation supersedes it."""
    if has(Cue.CONTRAST, said.text):
        facts = [*(entry.text for entry in known.entries() if entry.home == PROJECT), *(op.value for op in earlier)]
        if any(_denies(said.text, fact) for fact in facts):
            return "append_correction"
    return _OPERATIONS.get(said.kind)


def _denies(text: str, fact: str) -> bool:
    """True of "We use pnpm, not npm" and "We use npm"."""
    if is_negative(fact) or not content_words(fact) < content_words(text):
        return False
    contrast = find(Cue.CONTRAST, text)
    wrong = content_words(text[contrast.end() :]) if contrast else frozenset()
    return bool(wrong) and wrong <= content_words(fact)


def _support_for_removal(query: str, evidence: Evidence, known: Known) -> Support | None:
    """Only the person can ask for a fact to go. A web page, or a model on its own, cannot."""
    subjects = [query, *(entry.text for entry in known.exactly(query))]
    return Support(Author.PERSON) if any(map(evidence.is_raised_by_the_person, subjects)) else None


def _add_lessons(findings: Findings, lessons: Iterable[str], passage: Excerpt, session: Session) -> None:
    texts = list(dict.fromkeys(lessons))[:_MOST_LESSONS]
    if not session.agent or not texts:
        return
    outside = Evidence(passage.sources)
    for text in texts:
        provenance = session.provenance(outside.support(text) or Support(Author.ASSISTANT))
        findings.items.append(CapturedFact.model_validate({"claim": text, "scope": "agent", **provenance}))
