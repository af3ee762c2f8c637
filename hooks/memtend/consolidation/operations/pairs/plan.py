"""Compares the lines that no run has compared yet, and says which those were, for the ledger."""

from collections.abc import Callable, Iterable, Sequence

from memtend.consolidation.draft import Draft, Submission
from memtend.consolidation.operations.pairs.asking import question_on
from memtend.consolidation.operations.pairs.lines import Line, lines_of, steering_lines
from memtend.consolidation.operations.pairs.search import Found, Search
from memtend.consolidation.operations.pairs.standing import may_replace
from memtend.consolidation.operations.pairs.twins import folding, is_certain, twins_among
from memtend.consolidation.questions import Questions, wording_id
from memtend.consolidation.settle import mark_stale
from memtend.matching.judge import Match
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.edit import Edit
from memtend.memory.ledger import COMPARED, LedgerEntry
from memtend.text.lines import digest
from memtend.text.quoting import counted

MOST_ENTITY_FACTS = 1_000  # in a day, so that a first run on a very large memory takes little longer than any other
_WORTH_A_COMMIT = 1_000  # lines; fewer are quickly compared again, until a run has something else to record


def plan_pairs(draft: Draft) -> LedgerEntry:
    parts = steering_lines(draft.snapshot)
    _release_groundless(draft, parts)
    comparison = _Comparison(draft)
    marks = comparison.steering(parts)
    has_asked_a_model = any(opinion.model_agrees is not None for opinion in draft.inputs.opinions.values())
    is_costly = len(marks) >= _WORTH_A_COMMIT or has_asked_a_model
    paused = f"{COMPARED} in part {draft.today}"
    entity_marks, is_whole = comparison.entities(0 if paused in draft.ledger.names else MOST_ENTITY_FACTS)
    if is_costly and (marks or entity_marks):
        draft.bookkeeping.append(f"Compared {counted(comparison.count, 'line')} with those nearest in wording.")
    return LedgerEntry(COMPARED if is_whole else paused, {COMPARED: [*marks, *entity_marks]})


def _release_groundless(draft: Draft, parts: Iterable[Sequence[Line]]) -> None:
    """A question goes with the line that it would keep."""
    waiting = [proposal for proposal in draft.earlier.values() if proposal.is_waiting and len(proposal.pair) == 2]
    if not waiting:
        return
    homes = {path for proposal in waiting for path in proposal.paths[:1] if layout.is_memory(path)}
    facts = [line.fact for lines in parts for line in lines]
    facts += (fact for group in dict.fromkeys(map(draft.facts_around, sorted(homes))) for fact in group.live)
    standing = set(map(wording_id, facts))
    for proposal in waiting:
        if proposal.pair[1] not in standing:
            mark_stale(draft, proposal, "the line that it would keep is gone")


class _Comparison:
    """A mark names the closed questions too, so that a line is looked at afresh when its question is over."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._questions = Questions(draft.earlier.values())
        self._held = draft.lines_held()
        self._asked = {frozenset(step.operation.pair) for step in draft.steps}
        self.count = 0

    def steering(self, parts: Iterable[Sequence[Line]]) -> list[str]:
        marks: list[str] = []
        for lines in parts:
            unheld = {line: self._line_mark(line) for line in lines if not self._is_held(line)}
            fresh = {line: mark for line, mark in unheld.items() if mark not in self._draft.ledger.compared}
            self._compare(lines, fresh.__contains__)
            marks += fresh.values()
        return list(dict.fromkeys(marks))

    def entities(self, room: int) -> tuple[list[str], bool]:
        """A mark stands for a whole file, which then need not be parsed. Also says whether all were reached."""
        draft = self._draft
        compared = draft.ledger.compared
        merged = {path for step in draft.steps if step.operation.op == "merge" for path in step.operation.paths}
        # What the run took in was compared as it came.
        changed = (path for path in draft.snapshot.changes if layout.scope_of(path) == "semantic")
        done = {old.path for old in draft.base.documents_at(changed) if self._file_mark(old) in compared} - merged
        is_whole = True
        for document in draft.snapshot.documents_in("semantic"):
            if document.path in done or self._file_mark(document) in compared:
                continue
            if room <= 0:
                is_whole = False
                break
            lines = lines_of(document)
            self._compare(lines, lambda _: True)
            room -= len(lines) + 1
            done.add(document.path)
        return list(map(self._file_mark, draft.snapshot.documents_at(sorted(done)))), is_whole

    def _compare(self, lines: Sequence[Line], is_fresh: Callable[[Line], bool]) -> None:
        fresh = list(filter(is_fresh, lines))
        self.count += len(fresh)
        if not fresh or len(lines) < 2:
            return
        folded = self._fold(lines)
        search = Search(self._draft, self._questions, [line for line in lines if line not in folded], fresh)
        for found in search.pairs():
            doubted, kept = (found.newer, found.older) if found.match.older_holds else (found.older, found.newer)
            copies = [line for line in search.worded[doubted.text] if line is doubted or may_replace(kept, line)]
            self._ask(found, copies, [kept, *search.worded[kept.text]])

    def _fold(self, lines: Sequence[Line]) -> set[Line]:
        """Returns the lines that are gone."""
        folded: set[Line] = set()
        for kept, others in twins_among(self._draft, [line for line in lines if not self._is_held(line)]):
            if self._questions.is_raised(kept.fact, others[0].fact):
                continue
            certain = [line for line in others if is_certain(kept, line)]
            operation = folding(self._draft, kept, certain) if certain else None
            if operation and not self._draft.reasons_for(operation):
                if self._draft.submit(operation) is Submission.APPLIED:
                    folded.update(certain)
                    self._hold(operation.edits[2 * len(certain) :])
                others = [line for line in others if line not in certain]
            if others:
                self._ask(Found(others[0], kept, Match(others[0].text, kept.text, 1.0)), others, [kept])
        return folded

    def _ask(self, found: Found, doubted: Sequence[Line], kept: Sequence[Line]) -> None:
        if any(self._is_held(line) or (line.has_children and line.is_in_document) for line in doubted):
            return
        operation = question_on(self._draft, found, doubted, kept)
        if frozenset(operation.pair) not in self._asked and self._draft.submit(operation) is Submission.PROPOSED:
            self._asked.add(frozenset(operation.pair))
            self._hold(operation.edits)

    def _hold(self, edits: Iterable[Edit]) -> None:
        self._held |= {(edit.path, text) for edit in edits for text in edit.remove}

    def _is_held(self, line: Line) -> bool:
        return (line.path, line.fact.lines[0]) in self._held

    def _line_mark(self, line: Line) -> str:
        closed = self._questions.closed_on(wording_id(line.fact)) if self._questions.closed_on(line.path) else []
        return digest(line.path, line.fact.statement, str(line.fact.date), *closed)

    def _file_mark(self, document: Document) -> str:
        return digest(document.path, document.text, *self._questions.closed_on(document.path))
