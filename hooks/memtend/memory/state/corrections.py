"""state/corrections.md: what a person told an agent it got wrong."""

import datetime as dt
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.facts.reader import fault_from
from memtend.memory.facts.trust import Origin, parse_origin
from memtend.memory.faults import Fault
from memtend.memory.links import bare_name, names_in
from memtend.memory.state.correction_lines import REAL_RECORD, RawRecord, raw_records
from memtend.memory.state.tags import Tag, parse_tags
from memtend.text.dates import date_in
from memtend.text.path_globs import parse_globs
from memtend.text.spelling import one_of

CorrectionStatus = Literal["open", "promoted", "dismissed"]
_STATUSES: dict[str, CorrectionStatus] = {
    "open": "open",
    "staged": "open",
    "needs-review": "open",
    "promoted": "promoted",
    "dismissed": "dismissed",
}
_PLACEHOLDER = re.compile(
    r"(?i)n/?a|(?:[\w<>-]+/)?(?:none|null|nil|unknown|tbd|todo|[-—–~?.…]*|<.*>|\{\{.*\}\}|\(.*\))"
)


@dataclass(frozen=True, slots=True)
class Correction:
    id: str
    date: dt.date
    tags: tuple[Tag, ...] = ()
    delta: str = ""
    skill: str = ""
    what_i_did: str = ""
    what_you_wanted: str = ""
    is_rule: bool = False
    entity: str = ""
    applies_to: str = ""  # globs
    source: str = ""
    said_by: str = ""
    origin: Origin | None = None
    source_derived: bool = False  # the explicit mark
    field: str = ""
    old_value: str = ""
    new_value: str = ""
    supersedes: str = ""  # the text or key of the line that it replaces
    status: CorrectionStatus = "open"
    needs_review: bool = False
    resolved: dt.date | None = None
    resolution: str = ""
    has_placeholder_entity: bool = False
    # Where it was read; unset on a record that is yet to be written.
    line: int = 0
    lines: tuple[str, ...] = ()

    @property
    def lesson(self) -> str:
        """What it teaches; empty when the record does not say."""
        if self.delta or not self.new_value:
            return self.delta or self.what_you_wanted
        label = self.field.replace("_", " ")
        return f"{label[:1].upper()}{label[1:]}: {self.new_value}" if label else self.new_value


@dataclass(frozen=True, slots=True)
class CorrectionLog:
    records: tuple[Correction, ...] = ()
    faults: tuple[Fault, ...] = ()
    ids: frozenset[str] = frozenset()  # of the unreadable records too


def read_corrections(document: Document | None) -> CorrectionLog:
    return _read_log(document.raw) if document else CorrectionLog()


@lru_cache(maxsize=4)
def _read_log(content: bytes) -> CorrectionLog:
    """The file only grows, and one run asks for it at every step."""
    document = Document(layout.CORRECTIONS, content)
    records: list[Correction] = []
    faults: list[Fault] = []
    lessons: dict[str, list[str]] = {}  # by id, as typed
    ids = set()
    read: set[int] = set()
    for raw in raw_records(document):
        ids.add(raw.text("id").lower())
        read.update(range(raw.start, raw.stop))
        result = _read_record(raw, document)
        if isinstance(result, Fault):
            faults.append(result)
        else:
            records.append(_told_apart(result, lessons.setdefault(result.id, [])))
    faults += _passed_over(document, read)
    return CorrectionLog(tuple(records), tuple(faults), frozenset(ids | {record.id for record in records}))


def _told_apart(record: Correction, lessons: list[str]) -> Correction:
    """Two agents can pick the same number on one day. Under one id, deciding on either would close both."""
    if record.lesson not in lessons:
        lessons.append(record.lesson)
    earlier = lessons.index(record.lesson)
    return replace(record, id=f"{record.id}-dup{earlier}") if earlier else record


def is_placeholder(name: str) -> bool:
    """Such as `n/a`, `<name>` or `people/unknown`."""
    return bool(_PLACEHOLDER.fullmatch(name.strip().strip("[]")))


def _read_record(raw: RawRecord, document: Document) -> Correction | Fault:
    name, entity = raw.text("id"), raw.text("entity")
    day = date_in(name) or date_in(raw.text("date"))
    if not name or not day:
        cause = f'the id "{name[:40]}" holds no date' if name else "this correction has no id"
        return Fault(raw.start + 1, cause, "Write it as `- id: corr-YYYYMMDD-1`.")
    values = {}
    for key, read in _CLOSED_VALUES.items():
        try:
            values[key] = read(raw.text(key))
        except ValueError as error:
            return fault_from(str(error), raw.lines[key])
    return Correction(
        id=name.lower(),
        date=day,
        tags=values["tags"],
        delta=raw.text("delta"),
        skill="" if is_placeholder(raw.text("skill")) else raw.text("skill"),
        what_i_did=raw.text("what_i_did"),
        what_you_wanted=raw.text("what_you_wanted"),
        is_rule=values["strength"] == "rule",
        entity="" if is_placeholder(entity) else bare_name(names_in(entity)[0]),
        applies_to=values["applies_to"],
        source=raw.text("source"),
        said_by=raw.text("said_by"),
        origin=values["origin"],
        source_derived=raw.text("source_derived").lower() in ("true", "yes"),
        field=raw.text("field"),
        old_value="" if is_placeholder(raw.text("from")) else raw.text("from"),
        new_value=raw.text("to"),
        supersedes=raw.text("supersedes"),
        status=_STATUSES[values["status"]],
        needs_review=values["status"] == "needs-review",
        resolved=date_in(raw.text("resolved")),
        resolution=raw.text("resolution"),
        has_placeholder_entity=bool(entity) and is_placeholder(entity),
        line=raw.start + 1,
        lines=tuple(document.lines[raw.start : raw.stop]),
    )


def _first_word(text: str) -> str:
    """A remark may follow, as in `promoted (see below)`."""
    return re.split(r"[\s(,;:]", text.lower().replace("_", "-").replace("needs review", "needs-review"))[0]


def _chosen(value: str, choices: tuple[str, ...], what: str) -> str:
    if value not in choices:
        raise ValueError(f'"{value[:40]}" is not a {what}. {one_of(value, choices)}')
    return value


def _globs(text: str) -> str:
    return parse_globs([text]) if text else ""


_CLOSED_VALUES: dict[str, Callable[[str], Any]] = {
    "status": lambda text: _chosen(_first_word(text) or "open", tuple(_STATUSES), "status"),
    "strength": lambda text: _chosen(_first_word(text) or "nudge", ("nudge", "rule"), "strength"),
    "tags": parse_tags,
    "applies_to": _globs,
    "origin": lambda text: parse_origin(_first_word(text)) if text else None,
}


def _passed_over(document: Document, read: set[int]) -> Iterator[Fault]:
    """What has a real id and is not read may have been meant as a record, so its writer is told."""
    fenced = document.outline.fenced_lines()
    for index, line in enumerate(document.lines):
        if index in read or not REAL_RECORD.match(line):
            continue
        if index in fenced:
            cause = "this correction is inside a code fence, so it is read as an example"
            yield Fault(index + 1, cause, "If it is a real one, move it out of the fence.", is_warning=True)
        elif document.outline.visible[index].strip():
            remedy = "Write `- id: corr-…`, with `delta:` and `tags:` on indented lines below it."
            yield Fault(index + 1, "this is not laid out as a correction, and is not read", remedy, is_warning=True)
