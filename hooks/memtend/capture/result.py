"""What a capturing command did, and its JSON."""

from dataclasses import dataclass

from memtend.capture.skips import Skip
from memtend.memory.captures.items import CapturedCorrection, CapturedFact, Item, Summary, TypedOperation


@dataclass(frozen=True, slots=True)
class CaptureResult:
    saved: tuple[Item, ...] = ()
    skipped: tuple[Skip, ...] = ()
    files: tuple[str, ...] = ()
    """What was written, from the repository's root. Empty on a dry run."""
    warnings: tuple[str, ...] = ()

    def __add__(self, other: "CaptureResult") -> "CaptureResult":
        return CaptureResult(
            self.saved + other.saved,
            self.skipped + other.skipped,
            tuple(dict.fromkeys(self.files + other.files)),
            tuple(dict.fromkeys(self.warnings + other.warnings)),
        )

    def as_json(self) -> dict[str, object]:
        """`operations` and `skipped` are always there; the other keys only when they hold something."""
        optional = {
            "facts": self._listed(CapturedFact, "claim", "key", "entity", "scope", "origin", "applies_to"),
            "corrections": self._listed(
                CapturedCorrection, "delta", "tags", "strength", "entity", "skill", "origin", "applies_to"
            ),
            "summaries": [item.text for item in self.saved if isinstance(item, Summary)],
            "warnings": list(self.warnings),
        }
        return {
            "operations": self._listed(TypedOperation, "op", "key", "value", "query", "section"),
            "skipped": [skip.as_json() for skip in self.skipped],
            **{name: entries for name, entries in optional.items() if entries},
        }

    def _listed(self, kind: type[Item], *names: str) -> list[dict[str, object]]:
        dumps = (item.model_dump(mode="json") for item in self.saved if isinstance(item, kind))
        return [{name: dump[name] for name in names if dump[name]} for dump in dumps]
