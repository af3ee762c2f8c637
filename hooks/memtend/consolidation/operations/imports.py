"""Plans an import. Its edits get their tier like any others, so planted text waits for a person."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from memtend.checks.gate import check_change
from memtend.consolidation.draft import Draft, Limits, Submission
from memtend.consolidation.operation import Operation, Plan, subject_of
from memtend.consolidation.operations.retire_imports import retiring_copy, retiring_lines
from memtend.importing.already_imported import AlreadyImported
from memtend.importing.blocks import BlockKind, count_lines
from memtend.importing.convert import Converted, Withheld, convert
from memtend.importing.copies import dropped_blocks
from memtend.importing.kinds import StoreFile, is_instructions
from memtend.importing.merging import Piece, merge, target_of
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.safety.secrets.scanner import find_secrets
from memtend.text.lines import decode, digest
from memtend.text.quoting import code

_STRAY_NUL_SHARE = 0.05  # an export may leave a few; with more, the file is binary


class ImportFate(StrEnum):
    """What became of a line. Each line that is not blank has exactly one."""

    IMPORTED = "imported"
    PROPOSED = "proposed"
    KNOWN = "known"
    SEPARATOR = "separators"
    SECRET = "secret"
    CHECKED = "checked"
    SKIPPED = "skipped"


@dataclass(slots=True)
class Account:
    """Of one source file, filled in as its pieces are submitted."""

    source: StoreFile
    path: str = ""
    lines: Counter[ImportFate] = field(default_factory=Counter)
    facts: int = 0
    withheld: tuple[Withheld, ...] = ()
    problems: list[tuple[int, str]] = field(default_factory=list)  # the source's line, and the cause
    kept: str = ""  # why what the source dropped could not be proposed for retirement


def plan_import(draft: Draft, sources: Sequence[StoreFile], orphans: Sequence[str] = ()) -> tuple[Plan, list[Account]]:
    """`orphans` are copies whose source is gone. A file that would fail the gate is skipped, and the plan is made
    again without it."""
    proposed = _proposed_texts(draft)
    accounts = [_import_file(draft, source, proposed) for source in sources]
    for copy in draft.snapshot.documents_at(orphans):
        draft.submit(retiring_copy(draft, copy))
    findings = check_change(draft.base, draft.snapshot, draft.snapshot.changes_since(draft.base))
    if failing := {finding.path for finding in findings if finding.blocks} - draft.limits.guarded:
        guarded = Draft(draft.base, draft.today, limits=Limits(draft.limits.guarded | failing))
        return plan_import(guarded, sources, orphans)
    return draft.finish(), accounts


def _proposed_texts(draft: Draft) -> dict[str, list[str]]:
    """By file, what proposals would add or were refused. A stale one is left out, so that it is raised afresh."""
    texts = defaultdict(list)
    for proposal in draft.base.queue.having("pending", "rejected"):
        for edit in proposal.edits:
            texts[edit.path].append("\n".join(edit.add))
    return texts


def _import_file(draft: Draft, source: StoreFile, proposed: dict[str, list[str]]) -> Account:
    account = Account(source)
    size = count_lines(decode(source.raw).split("\n"))
    if is_instructions(source):
        account.lines[ImportFate.CHECKED] = size
        return account
    if problem := _obstacle(source):
        account.lines[ImportFate.SKIPPED] = size
        account.problems.append(problem)
        return account
    converted = convert(source, draft.today, draft.outside)
    path = target_of(source, converted, draft.snapshot)
    known = AlreadyImported(draft.snapshot, path, proposed.get(path, ()))
    merged = merge(source, converted, path, draft.snapshot, known, draft.today)
    account.path, account.withheld = path, converted.withheld
    account.lines.update(
        {
            ImportFate.KNOWN: merged.known,
            ImportFate.SECRET: converted.dropped,
            ImportFate.SEPARATOR: converted.separators,
        }
    )
    for piece in (merged.plain, *merged.doubtful):
        if piece.edits:
            _submit(draft, piece, account)
    _retire_dropped(draft, converted, account)
    return account


def _retire_dropped(draft: Draft, converted: Converted, account: Account) -> None:
    copy = draft.snapshot.document(account.path)
    if copy is None or account.path not in draft.base:
        return
    dropped = list(dropped_blocks(copy, account.source, converted))
    operation = retiring_lines(draft, copy.path, account.source.shown, dropped)
    if operation and draft.submit(operation) is Submission.DEFERRED:
        account.kept = draft.deferred[operation.id].why


def _obstacle(source: StoreFile) -> tuple[int, str] | None:
    """A file in a legacy encoding is no obstacle: it is read as Windows-1252, and its copy is UTF-8."""
    document = Document(source.shown, source.raw)
    if find_secrets(source.shown):
        return 1, "its name holds a secret. Rename it."
    if document.text.count("\0") > len(document.text) * _STRAY_NUL_SHARE:
        return 1, "it is not text."
    if document.is_too_large:
        return 1, "it is over 10 MB. Split it."
    if document.conflict_line:
        return document.conflict_line, "it holds a merge conflict. Resolve it and import again."
    return None


def _submit(draft: Draft, piece: Piece, account: Account) -> None:
    operation = _operation(piece, account)
    match draft.submit(operation):
        case Submission.APPLIED:
            account.lines[ImportFate.IMPORTED] += piece.size
            account.facts += sum(block.shape is BlockKind.FACT for block in piece.blocks)
        case Submission.PROPOSED:
            account.lines[ImportFate.PROPOSED] += piece.size
        case Submission.DECLINED:
            account.lines[ImportFate.KNOWN] += piece.size
        case Submission.DEFERRED:
            account.lines[ImportFate.SKIPPED] += piece.size
            account.problems.append((piece.blocks[0].line, f"{draft.deferred[operation.id].why}."))


def _operation(piece: Piece, account: Account) -> Operation:
    source = account.source.shown
    words = digest(*(block.fact.statement if block.fact else block.text for block in piece.blocks))
    return Operation(
        op="supersede" if piece.replaces else "add",
        title=f"Import from {code(source)} into {code(account.path)}",
        edits=piece.edits,
        subject=(account.path, source, words, *([subject_of(piece.replaces)] if piece.replaces else [])),
        evidence=(f"{source}:{piece.blocks[0].line}",),
        concerns=tuple(_concerns(piece, account.path)),
        source_derived=piece.is_source_derived,
    )


def _concerns(piece: Piece, path: str) -> Iterator[str]:
    if piece.replaces:
        yield "Memory has another value for this key, and the import cannot tell which is newer."
    if layout.scope_of(path) == "procedural":
        yield "It is a rule that no person confirmed."
    unmarked = (block for block in piece.blocks if block.size and not (block.fact and block.fact.source_derived))
    has_marked_header = any("source_derived: true" in block.lines for block in piece.blocks)
    if layout.scope_of(path) == "semantic" and not has_marked_header and any(b.is_source_derived for b in unmarked):
        yield "It is source-derived, and has no bracket that could say so."
