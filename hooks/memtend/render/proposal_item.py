"""A proposal in the pull request's body: its box, why it is asked, its evidence and its changed lines."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memtend.memory import layout
from memtend.memory.proposals import Proposal
from memtend.render.run import plain
from memtend.review.ticks import tick_line
from memtend.safety.hidden import reveal_hidden
from memtend.safety.secrets.scanner import mask_secrets
from memtend.text.lines import one_line
from memtend.text.quoting import code, counted, fenced

_COLUMNS = 100  # a code block scrolls sideways, which would keep the end of a long line out of sight
_LIVE_MARKUP = re.compile(r"[@<`\[\\]|#\d|://|www\.|GH-\d|&#", re.IGNORECASE)
_CODE_SPAN = re.compile(r"(?<![`\\])(`+)(?!`).+?(?<!`)\1(?!`)")


@dataclass(frozen=True, slots=True)
class Detail:
    """How much of each proposal is shown. With no diff lines, only its box and title are."""

    diff_lines: int
    evidence: int
    width: int


def proposal_items(proposals: Sequence[Proposal], detail: Detail) -> Iterator[str]:
    for proposal in proposals:
        label = f"**{harmless(proposal.title or proposal.id, detail.width)}**"
        if proposal.reasons and detail.diff_lines:
            label += f" · {harmless(' '.join(proposal.reasons), detail.width)}"
        yield from ("", tick_line(proposal.id, label, ticked=proposal.status != "rejected"))
        if detail.diff_lines:
            yield from (f"  {line}" for line in (*_grounds(proposal, detail), *_diff(proposal, detail)))


def harmless(markdown: str, width: int) -> str:
    """Our own wording as it is. It is read back from files, so anything that could act becomes a code span."""
    text = one_line(_visible(markdown))
    is_safe = len(text) <= width and "<!--" not in text and not _LIVE_MARKUP.search(_CODE_SPAN.sub("", text))
    return text if is_safe else code(_short(plain(text), width))


def quoted(text: str, width: int) -> str:
    """Memory text, as a code span."""
    return code(_short(_visible(text), width))


def _grounds(proposal: Proposal, detail: Detail) -> Iterator[str]:
    """Each line starts with a word of ours, so that no text can open a block."""
    yield from (f"Evidence: {quoted(text, detail.width)}" for text in proposal.evidence[: detail.evidence])
    if more := len(proposal.evidence[detail.evidence :]):
        yield f"And {counted(more, 'more piece')} of evidence in {code(proposal.path)}."
    yield from (f"Note: {harmless(note, detail.width)}" for note in proposal.notes[: detail.evidence])


def _diff(proposal: Proposal, detail: Detail) -> list[str]:
    """The changed lines alone. The Files tab has them in context."""
    lines = [(sign, _visible(text)) for sign, text in _changed_lines(proposal)]
    shown = [(sign, _short(text, detail.width)) for sign, text in lines[: detail.diff_lines]]
    if shown != lines:
        shown.append(("@@", "shortened here: read all of it in the Files tab @@"))
    return fenced("\n".join(row for sign, text in shown for row in _rows(sign, text)), "diff")


def _changed_lines(proposal: Proposal) -> Iterator[tuple[str, str]]:
    """The archive's copy of lines from an agent's file would only repeat them."""
    edits = [edit for edit in proposal.edits if not (proposal.is_tending and layout.is_archived(edit.path))]
    names = [edit.path.removeprefix("/") for edit in edits]
    is_named = len(set(names)) == 1 and code(names[0]) in proposal.title
    for previous, name, edit in zip([None, *names], names, edits, strict=False):
        if not is_named and previous != name:
            yield "@@", f"{name} @@"
        if edit.deletes:
            yield "-", f"the whole file, {edit.deletes.partition(',')[0]}"
        for sign, lines in (("-", edit.remove), ("+", edit.add)):
            yield from ((sign, line.removeprefix("- ")) for line in lines)


def _rows(sign: str, text: str) -> list[str]:
    safe = one_line(text).replace("<!--", "<\\!--")  # a comment could pass for a tick's marker
    rows = textwrap.wrap(
        safe, _COLUMNS, initial_indent=f"{sign} ", subsequent_indent=f"{sign}   ", break_on_hyphens=False
    )
    return rows or [sign]


def _visible(text: str) -> str:
    """Done before any cutting or wrapping: half a secret would no longer be found."""
    return reveal_hidden(mask_secrets(text))


def _short(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"
