"""The line in force that is most like a new rule, so that a reviewer sees a repeat or a clash at once."""

from functools import cached_property

from memtend.matching.nearby import Nearby
from memtend.memory import layout
from memtend.memory.facts.fact import Fact
from memtend.memory.snapshot import Snapshot

_NO_RULES = ("Examples", "Commands", "Paths", "Tooling")
_CLOSE_ENOUGH = 0.2  # under this, two lines share a word by chance


class NearestLines:
    def __init__(self, memory: Snapshot) -> None:
        self._memory = memory

    def to(self, rule: Fact) -> Fact | None:
        if same := self._by_text.get(rule.text):
            return same
        found = self._nearby.nearest(rule.text, 1)
        return next((self._by_text[text] for text, closeness in found if closeness >= _CLOSE_ENOUGH), None)

    @cached_property
    def _by_text(self) -> dict[str, Fact]:
        """Never user memory: everyone reads a pull request."""
        memory = self._memory
        documents = [
            *memory.documents_in("shared", "project", "procedural", "core"),
            *memory.documents_at(memory.tended),
        ]
        current = (document for document in documents if not layout.is_history(document.path))
        return {
            fact.text: fact for document in current for fact in document.live_facts if fact.section not in _NO_RULES
        }

    @cached_property
    def _nearby(self) -> Nearby:
        return Nearby(self._by_text)
