"""A fact on its way into memory, with where it came from."""

from collections.abc import Iterable
from dataclasses import dataclass

from memtend.consolidation.operation import Operation, OperationKind, subject_of
from memtend.matching.outdated import Clues
from memtend.memory.edit import Edit
from memtend.memory.facts.fact import Fact
from memtend.text.words import normalized_tokens


@dataclass(frozen=True, slots=True)
class Claim:
    fact: Fact  # its path and section say where it belongs
    where: str  # the capture's path or the correction's id
    evidence: tuple[str, ...]
    clues: Clues = Clues()  # noqa: RUF009  frozen
    replacement: str = ""  # the text to use if it does replace a fact, which then shows the wrong value
    context: str = ""  # written after a text that is a bare value, and would say nothing alone
    keeps_its_place: bool = False  # a correction stays in its own file rather than going below what it replaces
    is_restored: bool = False  # brought back from the archive on purpose
    concerns: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    corrections: tuple[str, ...] = ()
    items: tuple[str, ...] = ()

    def operation(self, op: OperationKind, title: str, edits: Iterable[Edit], *replaced: Fact) -> Operation:
        # A captured fact is its own evidence, so capturing it again never asks a second time.
        grounds = self.corrections or (self.fact.key, *normalized_tokens(self.fact.text))
        return Operation(
            op,
            title,
            tuple(edits),
            subject=(self.fact.path, *grounds, *map(subject_of, replaced)),
            evidence=self.evidence,
            concerns=self.concerns,
            notes=self.notes,
            source_derived=self.fact.source_derived,
            day=self.fact.date,
            corrections=self.corrections,
            items=self.items,
        )
