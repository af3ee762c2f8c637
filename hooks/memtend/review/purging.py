"""Replaces a text in every file of an instance, and in the files' names."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import count

from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.erasures import MASK, letters_of
from memtend.memory.facts.fact import Fact
from memtend.memory.snapshot import Snapshot
from memtend.safety.provenance import Prose, Provenance
from memtend.text.addresses import holds_address
from memtend.text.lines import is_editable, nfc, splice, split_lines

_SHORTEST = 2
_WHOLE_WORDS_BELOW = 6  # letters; "Ann" must not take a piece out of "planning"
# Between words: a space, the dash of a file's name, or a line break with the indent, quote or diff sign after it.
_GAP = r"(?:[ \t\xa0_-]+|[ \t]*\n[ \t>+-]*)"
_LONGEST_WORD = 200
_BREAK = re.compile(r"\n[ \t>+-]*")


@dataclass(frozen=True, slots=True)
class Place:
    path: str  # as it is named after the purge
    line: int  # 0 for the file's name
    text: str  # the line as it will be


@dataclass(slots=True)
class Purged:
    changes: dict[str, bytes | None] = field(default_factory=dict)
    places: list[Place] = field(default_factory=list)
    left: dict[str, str] = field(default_factory=dict)  # the files that keep the text, and why


def pattern_for(text: str) -> re.Pattern[str]:
    """In any case, wrapped, escaped as memtend's own files escape it, or as part of a file's name."""
    size = len(letters_of(text))
    if size < _SHORTEST:
        raise MemtendError("this text is too short to purge", f"Give at least {_SHORTEST} letters or digits of it.")
    words = re.split(r"(?<=\w)[\s_-]+(?=\w)|\s+", nfc(text).strip())
    body = _GAP.join("".join(map(_spellings, word)) for word in words)
    if size < _WHOLE_WORDS_BELOW:
        body = rf"(?<![0-9a-zà-ÿ]){body}(?![0-9a-zà-ÿ])"
    pattern = re.compile(body, re.IGNORECASE)
    if pattern.search(MASK):
        raise MemtendError(f"{MASK} is what a purged text is replaced with", "Name the text to erase.")
    return pattern


def mask_for(pattern: re.Pattern[str], snapshot: Snapshot) -> str:
    """Numbered, if a renamed file would otherwise take the name that an earlier purge gave to another."""
    named = [path for path in snapshot.paths if pattern.search(path)]
    masks = (MASK if number == 1 else f"{MASK}-{number}" for number in count(1))
    return next(mask for mask in masks if not any(pattern.sub(mask, path) in snapshot for path in named))


def purged(snapshot: Snapshot, pattern: re.Pattern[str], mask: str) -> Purged:
    result = Purged()
    for document in filter(None, map(snapshot.document, snapshot.paths)):
        path, name = document.path, pattern.sub(mask, document.path)
        if name == path and not document.is_too_large and not pattern.search(document.text):
            continue
        if why := _obstacle(snapshot, document, name, result):
            result.left[path] = why
            continue
        if name != path:
            result.changes[path] = None
            result.places.append(Place(name, 0, ""))
        raw = document.raw
        for index, line in _masked_lines(document, pattern, mask).items():
            raw = splice(raw, index, index + 1, [line])
            result.places.append(Place(name, index + 1, line))
        result.changes[name] = raw
    return result


def require_marks_kept(before: Snapshot, after: Snapshot) -> None:
    """A purge must not turn outside text into trusted text by erasing what says where it came from."""
    was, now = Provenance(before), Provenance(after)
    for new in after.documents_at(filter(layout.is_memory, after.changes)):
        old = before.document(new.path)
        pairs: list[tuple[Prose | Fact, Prose | Fact]] = [(Prose(new.path), Prose(new.path))]
        pairs += zip(old.facts if old else (), new.facts, strict=False)
        if any(not was.may_steer(first) and not now.is_source_derived(second) for first, second in pairs):
            cause = f"without this text, a line of {new.path} would lose the mark of its outside source"
            raise MemtendError(cause, "Add `source_derived: true` to it first. Nothing was changed.")


def _masked_lines(document: Document, pattern: re.Pattern[str], mask: str) -> dict[int, str]:
    """By their index."""
    masked = pattern.sub(lambda found: _replacement(found, mask), document.text)
    pairs = enumerate(zip(document.lines, split_lines(masked), strict=True))
    return {index: new for index, (old, new) in pairs if old != new}


def _replacement(found: re.Match[str], mask: str) -> str:
    """A wrapped text keeps its line breaks, so that a proposal's diff still counts right."""
    before = re.split(r"\s", found.string[max(found.start() - _LONGEST_WORD, 0) : found.start()])[-1]
    after = re.split(r"\s", found.string[found.end() : found.end() + _LONGEST_WORD])[0]
    # An address stays one, or what came from it would no longer count as source-derived.
    if holds_address(before + found[0] + after) and not holds_address(before + mask + after):
        mask = f"https://{mask}"
    return mask + "".join(gap + mask for gap in _BREAK.findall(found[0]))


def _obstacle(snapshot: Snapshot, document: Document, name: str, so_far: Purged) -> str:
    if document.is_too_large:
        return "it is too large to search"
    if not is_editable(document.raw):
        return "it is not UTF-8 text"
    if snapshot.is_symlinked(document.path):
        return "it is behind a symlink or in a submodule"
    if document.path == layout.CONFIG:
        return "it holds the settings"
    return "another file takes its new name" if name != document.path and name in so_far.changes else ""


def _spellings(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    forms = {character, unicodedata.normalize("NFD", character), f"\\{character}", f"\\u{ord(character):04x}"}
    if character == "'":
        forms |= {"''", "’"}
    return f"(?:{'|'.join(map(re.escape, sorted(forms, key=len, reverse=True)))})"
