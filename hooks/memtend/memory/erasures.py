"""log/erasures/: a person's word that something is to be gone for good. It holds digests, and none of the text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.edit import Edit
from memtend.memory.facts.reader import parse_fact
from memtend.memory.ledger import LedgerEntry, entries_in, entry_line
from memtend.text.lines import digest, nfc, one_line
from memtend.text.quoting import code

GONE, LEFT = "gone", "left"
MASK = "REDACTED"  # with no brackets, as it must also do in YAML, a link and a file's name
_ANY_MASK = re.compile(r"(?i)redacted|[\[<({](?:removed|erased|deleted|masked|secret)[\]>)}]|\*{3,}|\bx{3,}\b|█")


@dataclass(frozen=True, slots=True)
class Erased:
    gone: frozenset[str] = frozenset()  # the keys of lines and records, wherever they were
    left: frozenset[str] = frozenset()  # the lines that took their place


def erased_by(old: Iterable[Document], new: Iterable[Document]) -> Erased:
    """What the records among these new files allow. One that was there before allows nothing again."""
    earlier = [entry.marks for entry in entries_in(_records(old))]
    fresh = [entry.marks for entry in entries_in(_records(new)) if entry.marks not in earlier]
    gone = frozenset(key for marks in fresh for key in marks.get(GONE, ()))
    return Erased(gone, frozenset(key for marks in fresh for key in marks.get(LEFT, ())))


def erasure_edit(erased: Erased, rewritten: Sequence[LedgerEntry], summary: str, today: date, by: str) -> Edit:
    """`rewritten` are captured items in their new form, which count as taken in."""
    own = LedgerEntry(f"erasure {today}", {GONE: sorted(erased.gone), LEFT: sorted(erased.left)})
    lines = [entry_line(entry) for entry in (*rewritten, own)]
    who = code(one_line(by)) if by else "A person"
    opening = (f"# Erased on {today}", "", f"{who} {summary}. These are digests: do not edit.", "")
    return Edit(f"{layout.ERASURES}/{today}-{digest(*lines, length=6)}.md", add=(*opening, *lines))


def line_key(line: str) -> str:
    """The same in memory, in the archive and in a diff, and through a fact's upkeep."""
    bare = line.lstrip(" \t+-*")
    fact = parse_fact(f"- {bare}")
    return digest(letters_of(fact.text if fact else bare))


def placed_key(path: str, line: str) -> str:
    return digest(path, line.rstrip())


def letters_of(text: str) -> str:
    """What no formatter changes."""
    return re.sub(r"[\W_]+", "", nfc(text))


def is_masked(text: str) -> bool:
    return _ANY_MASK.search(text) is not None


def _records(documents: Iterable[Document]) -> list[Document]:
    return [document for document in documents if document.path.startswith(f"{layout.ERASURES}/")]
