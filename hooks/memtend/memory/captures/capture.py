"""A capture: one block of a file in log/runs/, and how it is written."""

import datetime as dt
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from memtend.memory.captures.items import (
    CapturedCorrection,
    CapturedFact,
    Commitment,
    Item,
    Loop,
    SkippedNote,
    Summary,
    TypedOperation,
)
from memtend.memory.ledger import capture_name
from memtend.text.lines import digest, nfc, one_line
from memtend.text.names import slug

OWN_SKILL = "consolidate-memory"
_SECTIONS: dict[type[Item], str] = {
    CapturedFact: "facts",
    Commitment: "commitments",
    CapturedCorrection: "corrections",
    TypedOperation: "operations",
    SkippedNote: "skipped",
}
_PROVENANCE = ("origin", "source", "source_derived")
_PLAIN = re.compile(r"[^\W_][\w .()/@+'-]*(?<! )")


@dataclass(frozen=True, slots=True)
class Capture:
    skill: str
    when: dt.datetime | None  # as written, with or without an offset
    items: tuple[Item, ...] = ()
    trigger: str = ""
    agent: str = ""
    entities: tuple[str, ...] = ()
    source_derived: bool = False  # the session read source-derived content, so its summary must not steer
    source: str = ""  # of each item that names none
    said_by: str = ""  # the person whose word its confirmed items are
    # Where it was read; unset on a capture that is yet to be written.
    path: str = ""
    line: int = 0

    @property
    def date(self) -> dt.date | None:
        return self.when.date() if self.when else None

    @property
    def is_own(self) -> bool:
        """A consolidation run's record of itself, which is never learned from."""
        return slug(self.skill).removeprefix("cos-") in (OWN_SKILL, "consolidate", "consolidation")

    def digest_of(self, item: Item) -> str:
        """Of the parsed content and the file's name, so that reformatting a capture changes nothing."""
        return digest(capture_name(self.path), *self.content_of(item))

    def content_of(self, item: Item) -> tuple[str, str, str]:
        """What the item is, in whichever file it stands."""
        content = json.dumps(item.model_dump(mode="json", exclude_defaults=True), sort_keys=True, ensure_ascii=False)
        return str(self.date), type(item).__name__, nfc(content)


def render_capture(capture: Capture) -> str:
    """Text that reads back as this capture, whatever its values hold."""
    assert capture.when, "a new capture is stamped by its writer"
    precision = "microseconds" if capture.when.microsecond else "minutes" if not capture.when.second else "seconds"
    lines = [f"## Capture — {slug(capture.skill) or 'session'} — {capture.when.isoformat(timespec=precision)}"]
    summary = " ".join(item.text for item in capture.items if isinstance(item, Summary))
    fields = {"trigger": capture.trigger, "agent": capture.agent, "said_by": capture.said_by}
    fields |= {"source": capture.source, "summary": summary}
    lines += (f"{name}: {_scalar(value)}" for name, value in fields.items() if value)
    if capture.source_derived:
        lines.append("source_derived: true")
    if capture.entities:
        lines.append(f"entities: {_scalar(list(capture.entities))}")
    if loops := [item for item in capture.items if isinstance(item, Loop)]:
        lines.append("loops:")
        for name, is_closed in (("opened", False), ("closed", True)):
            lines.append(f"  {name}: {_scalar([loop.what for loop in loops if loop.is_closed == is_closed])}")
    for kind, name in _SECTIONS.items():
        if items := [item for item in capture.items if isinstance(item, kind)]:
            lines += [f"{name}:", *(line for item in items for line in _item_lines(item))]
    return "\n".join(lines) + "\n"


def _item_lines(item: Item) -> Iterator[str]:
    values = item.model_dump(mode="json", exclude_defaults=True, by_alias=True) or {"text": ""}
    for position, name in enumerate(sorted(values, key=lambda name: name in _PROVENANCE)):
        yield f"  {' ' if position else '-'} {name}: {_scalar(values[name])}"


def _scalar(value: object) -> str:
    if isinstance(value, str) and _PLAIN.fullmatch(value):
        return value
    quoted = json.dumps(one_line(value) if isinstance(value, str) else value, ensure_ascii=False)
    return quoted.replace("<!--", "\\u003c!--")
