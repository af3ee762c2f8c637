"""The budgets that a person sets: for one file, and for all of core."""

import math
import re
from collections.abc import Iterator

from memtend.checks.approvals import approved_lines
from memtend.checks.change import Change
from memtend.checks.finding import Finding
from memtend.checks.limits import Usage, judged
from memtend.checks.sizes import body_chars, body_lines, booted_tokens, chars_in, first_line_past
from memtend.memory import layout
from memtend.memory.config.settings import Budgets
from memtend.memory.document import Document
from memtend.memory.snapshot import Snapshot
from memtend.text.boot_frame import LAST_LINE, OPENING, left_out_count
from memtend.text.globs import matches
from memtend.text.token_estimate import estimate_tokens

_PAST_IT = "this is the first line past it"
_FOLDER_TOKENS = 8  # a file's heading names the instance's folder, which a snapshot does not know


def budget_chars_in(text: str) -> int | None:
    """The number in a `budget_chars` field, which may group its thousands."""
    number = re.fullmatch(r"[0-9]{1,9}|[0-9]{1,3}(?:[,_ ][0-9]{3}){1,2}", text)
    return int(re.sub(r"\D", "", text)) if number else None


def check_file_budgets(change: Change, budgets: Budgets) -> Iterator[Finding]:
    for document in change.new:
        budget = budget_of(document, budgets)
        if budget is None:
            continue
        limit, name, where = budget
        sizes = [chars_in(line) for line in body_lines(document)]
        remedy = f"Shorten the file or move lines elsewhere, or raise {where}."
        line = first_line_past(sizes, limit)
        usage = Usage("budget/file", document.path, line, sum(sizes), limit, "characters", name, _PAST_IT, remedy)
        if usage.is_near_or_over:
            earlier = change.earlier(document)
            approved = sum(map(chars_in, change.approved.get(document.path) or approved_lines(change, document)))
            yield from judged(usage, body_chars(earlier) if earlier else None, approved)


def check_boot_tokens(change: Change, budgets: Budgets) -> Iterator[Finding]:
    if not any(layout.scope_of(document.path) == "core" for document in change.new):
        return
    # Files that the change leaves alone come first, so that the line past the limit is in one that it touches.
    core = sorted(change.after.documents_in("core"), key=lambda document: document.path in change.paths)
    places = [(document.path, number) for document in core for number in range(1, len(document.lines) + 1)]
    sizes = [size for document in core for size in booted_tokens(document)]
    if not places:
        return
    sizes[0] += _frame_tokens(core)
    path, line = places[first_line_past(sizes, budgets.boot_tokens) - 1]
    remedy = "Move what is not always needed out of core, or raise `budgets.boot_tokens` in config.md."
    size, unit = math.ceil(sum(sizes)), "tokens in core (estimated)"
    usage = Usage("budget/boot-tokens", path, line, size, budgets.boot_tokens, unit, "`boot_tokens`", _PAST_IT, remedy)
    if usage.is_near_or_over:
        approved = sum(_approved_tokens(change, document) for document in core)
        yield from judged(usage, core_tokens(change.before) if change.has_baseline else None, math.ceil(approved))


def core_tokens(snapshot: Snapshot) -> int:
    """The budget at which `boot` is sure to print all of core."""
    core = list(snapshot.documents_in("core"))
    return math.ceil(_frame_tokens(core) + sum(sum(booted_tokens(document)) for document in core))


def _frame_tokens(core: list[Document]) -> float:
    fixed_lines = estimate_tokens(*OPENING, left_out_count(999_999), LAST_LINE)
    return fixed_lines + sum(map(_heading_tokens, core)) if core else 0


def _heading_tokens(document: Document) -> float:
    return estimate_tokens(f"## {document.path}") + _FOLDER_TOKENS


def _approved_tokens(change: Change, document: Document) -> float:
    approved = Document(document.path, "".join(["\n", *approved_lines(change, document)]).encode())
    is_new_file = bool(approved.text.strip()) and change.earlier(document) is None
    return sum(booted_tokens(approved)) + (_heading_tokens(document) if is_new_file else 0)


def budget_of(document: Document, budgets: Budgets) -> tuple[int, str, str] | None:
    """The tightest limit that is set, its name, and where to raise it."""
    if layout.is_history(document.path) or document.is_too_large:
        return None
    limits = [
        (limit, "its configured budget", f"`{glob}` under `budgets.files` in config.md")
        for glob, limit in budgets.files.items()
        if matches(document.path, glob)
    ]
    if "budget_chars" in document.text.lower() and layout.scope_of(document.path) != "sources":
        own = budget_chars_in(document.header.text("budget_chars"))
        limits += [] if own is None else [(own, "its `budget_chars`", "`budget_chars` in its header")]
    if not limits and layout.scope_of(document.path) == "core" and layout.is_markdown(document.path):
        return budgets.core_chars, "the core budget", "`budget_chars` in its header"
    return min(limits, default=None)
