"""YYYY-MM-folded.md, in log/runs/ and queue/proposals/: a month's old files, each whole, in a fence under its name.

A folded file is read under the path that it had, so its digests and its id still hold. A loose file of the same
name has the last word.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING

from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.faults import Fault
from memtend.text.quoting import code, fenced, uncoded

if TYPE_CHECKING:
    from memtend.memory.snapshot import Snapshot

_ENDING = "-folded.md"
_OPENING = "Old files, folded by memtend and still read. Do not edit."
_REMEDY = "Restore the file from git. Anything new goes in a file of its own."


@dataclass(frozen=True, slots=True)
class Folded:
    document: Document
    offset: int  # the number of lines above it in the month's file


def month_path(folder: str, day: date) -> str:
    return f"{folder}/{day:%Y-%m}{_ENDING}"


def is_month_file(path: str) -> bool:
    if not path.endswith(_ENDING):
        return False
    return re.fullmatch(rf"({layout.RUNS}|{layout.PROPOSALS})/\d{{4}}-\d\d", path.removesuffix(_ENDING)) is not None


def read_month(month: Document) -> tuple[tuple[Folded, ...], tuple[Fault, ...]]:
    return _read(month.path, month.raw)


def files_of(month: Document | None) -> dict[str, Document]:
    return {each.document.path: each.document for each in read_month(month)[0]} if month else {}


def unfolded(documents: Iterable[Document]) -> list[Document]:
    """These files, with what a month's file holds in its place. Of two with one path, the one that counts."""
    given = list(documents)
    months = (document for document in given if is_month_file(document.path))
    found = {path: document for month in months for path, document in files_of(month).items()}
    return list((found | {each.path: each for each in given if not is_month_file(each.path)}).values())


def month_holding(snapshot: "Snapshot", path: str) -> Document | None:
    name = posixpath.basename(path).encode(errors="replace")
    months = snapshot.documents_at(reversed(snapshot.month_paths))
    return next((month for month in months if name in month.raw and path in files_of(month)), None)


def record_at(snapshot: "Snapshot", path: str) -> Document | None:
    """A capture's or a proposal's file, loose or folded."""
    return snapshot.document(path) or files_of(month_holding(snapshot, path)).get(path)


def with_loose(snapshot: "Snapshot", path: str) -> "Snapshot":
    """With this file out of its month's, so that it can be edited."""
    month = None if path in snapshot else month_holding(snapshot, path)
    if month is None:
        return snapshot
    files = files_of(month)
    changes: dict[str, bytes | None] = {path: files.pop(path).raw}
    if not read_month(month)[1]:  # writing a damaged file again would drop what could not be read
        changes[month.path] = month_bytes(month.path, files) if files else None
    return snapshot.with_changes(changes)


def month_bytes(path: str, files: Mapping[str, Document]) -> bytes:
    """In order of name, so that the same files give the same bytes on every branch."""
    folder, month = posixpath.split(path.removesuffix(_ENDING))
    lines = [f"# {month}", "", _OPENING]
    for name in sorted(files):
        text = "".join(f"{line}\n" for line in files[name].lines)
        lines += ["", f"## {code(name.removeprefix(f'{folder}/'))}", "", *fenced(text, "text")]
    return "".join(f"{line}\n" for line in lines).encode()


def merged_months(base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """What two branches each folded into one month. None if these are no month's files, or one file has two forms."""
    opening = re.match(rb"# (\d{4}-\d\d)\s+" + re.escape(_OPENING.encode()), ours)
    if not opening:
        return None
    path = f"{layout.RUNS}/{opening[1].decode()}{_ENDING}"  # git gives no name, and the folder makes no difference
    sides = [Document(path, raw) for raw in (base, ours, theirs)]
    if any(read_month(side)[1] for side in sides):
        return None
    was, mine, other = ({name: each.raw for name, each in files_of(side).items()} for side in sides)
    files = {}
    for name in {*mine, *other}:
        changed = {mine.get(name), other.get(name)} - {was.get(name)}
        if len(changed) > 1:
            return None
        if raw := changed.pop() if changed else was[name]:
            files[name] = Document(name, raw)
    return month_bytes(path, files)


@lru_cache(maxsize=256)
def _read(path: str, raw: bytes) -> tuple[tuple[Folded, ...], tuple[Fault, ...]]:
    month = Document(path, raw)
    if month.is_too_large and month.obstacle:
        return (), (Fault(1, month.obstacle.cause, _REMEDY, path=path),)
    parts = list(_parts(month))
    faults = [part for part in parts if isinstance(part, Fault)]
    return tuple(part for part in parts if isinstance(part, Folded)), tuple(faults[:1])


def _parts(month: Document) -> Iterator[Folded | Fault]:
    name, numbered = "", enumerate(month.lines, 1)
    for number, line in numbered:
        if line.startswith("## `"):
            name = uncoded(line[3:].strip())
        elif name and (fence := re.match("```+", line)):
            inside = []
            for _, text in numbered:
                if text.rstrip() == fence[0]:
                    break
                inside.append(f"{text}\n")
            else:
                yield Fault(number, "this folded file has no end", _REMEDY, path=month.path)
            raw = "".join(inside).encode(errors="replace")
            yield Folded(Document(f"{posixpath.dirname(month.path)}/{name}", raw), number)
            name = ""
        elif line.strip() and number > 1 and line.strip() not in _OPENING:
            yield Fault(number, "this line belongs to no folded file, and is not read", _REMEDY, path=month.path)
