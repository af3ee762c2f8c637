"""One question in the pull request's body: its box, headed by what it asks, and what is needed to answer it."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memtend.memory import layout
from memtend.memory.edit import Edit
from memtend.render.questions.grounds import aside_on, evidence_lines, provenance
from memtend.render.questions.nearest import NearestLines
from memtend.render.questions.question import Question, facts_changed
from memtend.render.questions.text import harmless, quoted, readable, short, visible
from memtend.review.ticks import tick_line
from memtend.text.lines import one_line
from memtend.text.quoting import code, counted, fenced

_COLUMNS = 100  # a code block scrolls sideways, which would keep the end of a long line out of sight
_LONGEST_HEADLINE = 300


@dataclass(frozen=True, slots=True)
class Detail:
    """How much of each proposal is shown. With no diff lines, only its box and headline are."""

    diff_lines: int
    evidence: int
    width: int


def item_lines(question: Question, reasons: Sequence[str], nearest: NearestLines, detail: Detail) -> Iterator[str]:
    """`reasons` are those that have not been given above it."""
    proposal, width = question.proposal, min(detail.width, _LONGEST_HEADLINE)
    yield tick_line(proposal.id, f"**{_headline(question, width)}**", ticked=proposal.status != "rejected")
    if detail.diff_lines:
        told = (question.new, question.gone, *question.examples)
        is_cut = any(fact and len(visible(fact.statement)) > width for fact in told)
        edits = proposal.edits if is_cut else question.unsaid
        lines = (*_grounds(question, reasons, nearest, detail), *_diff(edits, question, detail))
        yield from (f"  {line}" for line in lines)


def _headline(question: Question, width: int) -> str:
    proposal, fact = question.proposal, question.subject
    if fact is None:
        return harmless(proposal.title or proposal.id, width)
    # Outside words must not pass for ours.
    text = (quoted if proposal.source_derived else readable)(fact.statement, width)
    return text if question.new else f"Retire: {text}"


def _grounds(question: Question, reasons: Sequence[str], nearest: NearestLines, detail: Detail) -> Iterator[str]:
    """Each line starts with a word of ours, so that no text can open a block."""
    proposal, new, gone, width = question.proposal, question.new, question.gone, detail.width
    if question.subject:
        yield " · ".join(filter(None, (provenance(question, width), _place(question, width))))
    if new and gone:
        aside = aside_on(gone, question, width)
        yield f"Replaces: {quoted(gone.statement, width)}" + (f" ({aside})" if aside else "")
    elif new and question.is_about_a_rule and (near := nearest.to(new)):
        where = "" if near.path == new.path else f" in {_file(near.path, width)}"
        yield f"Nearest line{where}: {quoted(near.text, min(width, _LONGEST_HEADLINE))}"
    evidence = evidence_lines(question, width)
    yield from evidence[: detail.evidence]
    if more := len(evidence[detail.evidence :]):
        yield f"And {counted(more, 'more piece')} of evidence in {code(proposal.path)}."
    if reasons:
        yield f"Why you are asked: {harmless(' '.join(reasons), width)}"
    yield from (f"Note: {harmless(note, width)}" for note in proposal.notes[: detail.evidence])


def _place(question: Question, width: int) -> str:
    """The name of a file for some paths is a digest, so the paths stand for it."""
    places = (
        f"memory for {quoted(fact.applies_to, width)}" if fact.applies_to else _file(fact.path, width)
        for fact in question.places
    )
    return f"{'Goes in' if question.new else 'Stands in'} {' and '.join(dict.fromkeys(places))}"


def _file(path: str, width: int) -> str:
    return quoted(path.removeprefix("memory/").removeprefix("/"), width)


def _diff(edits: Sequence[Edit], question: Question, detail: Detail) -> list[str]:
    """The changed lines alone. The Files tab has them in context."""
    lines = [(sign, visible(text)) for sign, text in _changed_lines(edits, question)]
    shown = [(sign, short(text, detail.width)) for sign, text in lines[: detail.diff_lines]]
    if shown != lines:
        shown.append(("@@", "shortened here: read all of it in the Files tab @@"))
    return fenced("\n".join(row for sign, text in shown for row in _rows(sign, text)), "diff") if shown else []


def _changed_lines(edits: Sequence[Edit], question: Question) -> Iterator[tuple[str, str]]:
    names = [edit.path.removeprefix("/") for edit in edits]
    is_named = len(set(names)) == 1 and not question.subject and code(names[0]) in question.proposal.title
    for previous, name, edit in zip([None, *names], names, edits, strict=False):
        if not is_named and previous != name:
            yield "@@", f"{name} @@"
        if edit.deletes:
            yield "-", f"the whole file, {edit.deletes.partition(',')[0]}"
        for sign, texts in zip("-+", _sides(edit), strict=True):
            yield from ((sign, text) for text in texts)


def _sides(edit: Edit) -> list[list[str]]:
    """Without the brackets of memtend's own facts, unless they are what changes."""
    if not layout.is_in_repository(edit.path) and (changed := facts_changed(edit)) and any(changed):
        return [[fact.statement for fact in facts] for facts in changed]
    return [[line.removeprefix("- ") for line in lines] for lines in (edit.remove, edit.add)]


def _rows(sign: str, text: str) -> list[str]:
    safe = one_line(text).replace("<!--", "<\\!--")  # a comment could pass for a tick's marker
    rows = textwrap.wrap(
        safe, _COLUMNS, initial_indent=f"{sign} ", subsequent_indent=f"{sign}   ", break_on_hyphens=False
    )
    return rows or [sign]
