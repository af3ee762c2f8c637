"""What a capturing command did, and its JSON."""

from dataclasses import dataclass

from memtend.capture.skips import Skip
from memtend.memory.captures.items import CapturedCorrection, CapturedFact, Item, Summary, TypedOperation

HOW_TO_SUPERSEDE = "If it replaces one of these lines, repeat the call with `supersedes` set to that line's text."


@dataclass(frozen=True, slots=True)
class SimilarLine:
    text: str
    path: str  # from the repository's root
    line: int
    source_derived: bool = False

    def as_json(self) -> dict[str, object]:
        mark = {"source_derived": True} if self.source_derived else {}
        return {"text": self.text, "path": self.path, "line": self.line, **mark}


@dataclass(frozen=True, slots=True)
class CaptureResult:
    saved: tuple[Item, ...] = ()
    skipped: tuple[Skip, ...] = ()
    files: tuple[str, ...] = ()
    """What was written, from the repository's root. Empty on a dry run."""
    warnings: tuple[str, ...] = ()
    similar: tuple[SimilarLine, ...] | None = None
    """The nearest live lines. None from a command that does not look for them."""

    def __add__(self, other: "CaptureResult") -> "CaptureResult":
        return CaptureResult(
            self.saved + other.saved,
            self.skipped + other.skipped,
            tuple(dict.fromkeys(self.files + other.files)),
            tuple(dict.fromkeys(self.warnings + other.warnings)),
            other.similar if self.similar is None else self.similar,
        )

    def as_json(self) -> dict[str, object]:
        """`operations` and `skipped` are always there, and `similar` if it was looked for; others only if not empty."""
        either = ("origin", "applies_to", "supersedes")
        similar = {} if self.similar is None else {"similar": [line.as_json() for line in self.similar]}
        optional = {
            "facts": self._listed(CapturedFact, "claim", "key", "entity", "scope", *either),
            "corrections": self._listed(CapturedCorrection, "delta", "tags", "strength", "entity", "skill", *either),
            "summaries": [item.text for item in self.saved if isinstance(item, Summary)],
            "warnings": list(self.warnings),
            "hint": HOW_TO_SUPERSEDE if self.similar else "",
        }
        return {
            "operations": self._listed(TypedOperation, "op", "key", "value", "query", "section"),
            "skipped": [skip.as_json() for skip in self.skipped],
            **similar,
            **{name: entries for name, entries in optional.items() if entries},
        }

    def _listed(self, kind: type[Item], *names: str) -> list[dict[str, object]]:
        dumps = (item.model_dump(mode="json") for item in self.saved if isinstance(item, kind))
        return [{name: dump[name] for name in names if dump[name]} for dump in dumps]
