"""One captured item, with the capture that it came in."""

from dataclasses import dataclass
from datetime import date

from memtend.capture.guards import TextKind, screen
from memtend.capture.skips import Reason, Skip
from memtend.consolidation.draft import Draft
from memtend.memory.captures.capture import Capture
from memtend.memory.captures.items import Item
from memtend.safety.secrets.scanner import find_secrets
from memtend.text.names import slug

VERBATIM = Skip(Reason.UNSUPPORTED, "Copied word for word from a source (not recorded)")


@dataclass(frozen=True, slots=True)
class PendingItem:
    capture: Capture
    item: Item
    digest: str
    day: date

    @property
    def where(self) -> str:
        return self.capture.path

    @property
    def evidence(self) -> tuple[str, ...]:
        return (f"{self.capture.path}:{self.capture.line}",)

    @property
    def default_source(self) -> str:
        """Not the capture's path: citing a file would pass on the mark of any source-derived item in it."""
        who = (slug(self.capture.agent), slug(self.capture.skill) or "session")
        return self.capture.source or " ".join(filter(None, who))


def is_source_derived(draft: Draft, entry: PendingItem) -> bool:
    return draft.provenance.of_item(entry.item, entry.capture)


def refusal(draft: Draft, text: str, kind: TextKind, *others: str, confirmed: bool = False) -> Skip | None:
    """Why a text may not be kept. `others` are the values that would be written with it."""
    if any(find_secrets(other) for other in others if other):
        return Skip(Reason.SECRET, "An item that holds a secret (not recorded)")
    if any(draft.outside.sources.is_verbatim(value) for value in (text, *others)):
        return VERBATIM
    return screen(text, kind, confirmed=confirmed)
