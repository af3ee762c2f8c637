"""A foreign file in our format: secrets out, bullets stamped as imported, and the rest as it was written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from memtend.capture.guards import screen
from memtend.importing.blocks import Block, BlockKind, blocks_of, count_lines, has_entries, with_entries_as_bullets
from memtend.importing.kinds import StoreFile, joins_our_files
from memtend.memory.copies import SOURCE_FIELD
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact, fact_line, plain_source
from memtend.memory.facts.reader import BULLET
from memtend.memory.facts.trust import at_most
from memtend.memory.faults import Unreadable
from memtend.memory.markdown.header import yaml_value
from memtend.memory.markdown.yaml_text import load_yaml
from memtend.memory.published import without_blocks
from memtend.memory.restamp import with_fields, with_suffix
from memtend.safety.citations import names_outside
from memtend.safety.outside_texts import OutsideTexts
from memtend.safety.provenance import Prose
from memtend.safety.screening import masked_in_place, reads_as_planted
from memtend.safety.secrets.scanner import find_secrets
from memtend.text.lines import decode
from memtend.text.links import listed_file
from memtend.text.quoting import fenced

# Fields that would act on memtend: claim trust, set a budget, ask for deletion, or make a second instance.
_ACTIVE_FIELD = re.compile(
    rf"(?i)[\"']?(?:(?:origin|confidence|budget_chars|retention_until|{SOURCE_FIELD})[\"']?\s*:|type\s*:\s*\W?config\b)"
)


@dataclass(frozen=True, slots=True)
class Withheld:
    """A line of the source that held a secret or sensitive personal data."""

    line: int
    reason: str


@dataclass(frozen=True, slots=True)
class Converted:
    """`header` is the whole front matter of a new file: ours, with the source's own fields when they are YAML."""

    document: Document
    header: Block
    blocks: tuple[Block, ...]
    withheld: tuple[Withheld, ...]
    dropped: int  # lines of which nothing is kept
    separators: int
    is_source_derived: bool  # the file as a whole, by its header or its place


def convert(source: StoreFile, today: date, outside: OutsideTexts) -> Converted:
    original = Document(source.shown, decode(source.raw).replace("\0", "").encode(errors="replace"))
    original = Document(source.shown, without_blocks(original) or b"")
    safe, withheld = _without_secrets(original)
    document = with_entries_as_bullets(safe) if has_entries(safe) or _is_one_entry(source, safe) else safe
    blocks = [block for block in blocks_of(document) if block.size or not source.is_personal_part]
    if document.outline.end < len(document.lines):
        blocks[-1] = _closed(blocks[-1])
    own_header = blocks.pop(0) if blocks and blocks[0].shape is BlockKind.HEADER else None
    provenance = outside.provenance
    provenance.read_header_of(original)
    is_source_derived = names_outside(source.shown) or provenance.is_source_derived(Prose(original.path))
    header = _header(own_header, source, is_source_derived=is_source_derived)
    if own_header and not header.size:
        blocks.insert(0, replace(own_header, shape=BlockKind.CODE, lines=tuple(fenced(own_header.text, "text"))))
    return Converted(
        document=document,
        header=header,
        blocks=tuple(_marked(block, outside, is_source_derived) for block in _stamped(blocks, source, today)),
        withheld=withheld,
        dropped=count_lines(original.lines) - count_lines(safe.lines),
        separators=count_lines(safe.lines) - count_lines(document.lines),
        is_source_derived=is_source_derived,
    )


def _without_secrets(document: Document) -> tuple[Document, tuple[Withheld, ...]]:
    """A secret is cut out of its line. A line goes whole when that is not enough, or it is sensitive in itself."""
    secrets = find_secrets(document.text)
    text = masked_in_place(document.text, secrets)
    reasons = {secret.line: secret.rule for secret in secrets}
    lines = text.split("\n")
    unsafe = {secret.line for secret in find_secrets(text)} if secrets else set()
    unsafe |= {number for number, line in enumerate(lines, 1) if line.strip() and screen(line, "record")}
    for number in unsafe:
        reasons.setdefault(number, "sensitive personal data")
        lines[number - 1] = ""
    withheld = tuple(Withheld(line, reason) for line, reason in sorted(reasons.items()))
    return Document(document.path, "\n".join(lines).encode()), withheld


def _closed(block: Block) -> Block:
    """A code fence that is left open would swallow whatever is added to the file later."""
    fence = re.search("`{3,}|~{3,}", block.lines[0]) if block.shape is BlockKind.CODE else None
    return replace(block, lines=(*block.lines, fence[0])) if fence else block


def _is_one_entry(source: StoreFile, document: Document) -> bool:
    """Hermes writes no separator until there is a second entry."""
    is_one_paragraph = "\n\n" not in document.text.strip()
    return source.kind.has_bare_entries and is_one_paragraph and not document.outline.headings


def _header(own: Block | None, source: StoreFile, *, is_source_derived: bool) -> Block:
    ours = ["origin: imported", f"{SOURCE_FIELD}: {yaml_value(source.shown)}"]
    ours += ["source_derived: true"] if is_source_derived else []
    if own and not joins_our_files(source):
        inside = [line for line in own.lines if line.strip()][1:-1]
        inside = [line for line in inside if not (is_source_derived and line.startswith("source_derived"))]
        theirs = [
            re.sub(r"(?=\w)", "original_", line, count=1) if _ACTIVE_FIELD.match(line) else line for line in inside
        ]
        if _is_yaml([*theirs, *ours]) and not reads_as_planted(own.text):
            return replace(own, lines=("---", *theirs, *ours, "---"))
    return Block(BlockKind.HEADER, ("---", *ours, "---"), line=1, size=0)


def _is_yaml(lines: list[str]) -> bool:
    try:
        fields = load_yaml("\n".join(lines), 1)
    except Unreadable:
        return False
    return isinstance(fields, dict) and fields.get("origin") == "imported"


def _stamped(blocks: list[Block], source: StoreFile, today: date) -> Iterator[Block]:
    keys: set[str] = set()
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        fact = block.fact
        if fact is None:
            yield block
            continue
        if not fact.is_readable or (fact.is_live and fact.key in keys):
            lines = _as_plain_text(fact, source, today)
        elif fact.origin:
            lines = with_fields(fact, {}, "imported" if fact.origin == "observed" else at_most(fact.origin, "imported"))
        elif _stays_bare(fact, following):
            lines = fact.lines
        else:
            lines = with_suffix(fact.lines, f" (imported, {today}, source: {plain_source(source.shown)})")
        keys |= {fact.key} if fact.key and fact.is_live else set()
        yield replace(block, lines=lines, fact=_read_back(lines) or fact)


def _marked(block: Block, outside: OutsideTexts, is_in_outside_file: bool) -> Block:
    """A fact gets a mark of its own, which stays with it when it leaves its file."""
    fact = block.fact
    if fact is None:
        is_copied = block.shape is not BlockKind.HEADING and outside.is_copied_in(block.text)
        return replace(block, is_source_derived=is_in_outside_file or is_copied)
    if is_in_outside_file or outside.is_copied_in(fact.text):
        lines = with_fields(fact, {"source_derived": "true"})
        return replace(block, lines=lines, fact=_read_back(lines) or fact, is_source_derived=True)
    return replace(block, is_source_derived=outside.provenance.is_source_derived(fact))


def _stays_bare(fact: Fact, following: Block | None) -> bool:
    """An index line, a line that has ended already, or one whose sentence runs on below without an indent."""
    runs_on = following is not None and following.shape is BlockKind.PROSE and following.text[0].islower()
    return runs_on or fact.valid_until is not None or not fact.text or bool(listed_file("", f"- {fact.text}"))


def _as_plain_text(fact: Fact, source: StoreFile, today: date) -> tuple[str, ...]:
    """For a bullet that only looks like our syntax: a second value for a key, or a bracket that we cannot read."""
    written = BULLET.sub("", " ".join(line.strip() for line in fact.lines), count=1)
    return (fact_line(Fact(written, origin="imported", date=today, source=source.shown)),)


def _read_back(lines: tuple[str, ...]) -> Fact | None:
    facts = Document("", "\n".join(lines).encode()).facts
    return facts[0] if facts else None
