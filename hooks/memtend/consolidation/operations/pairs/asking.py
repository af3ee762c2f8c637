"""The proposal that one line give way to another."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from memtend.consolidation.draft import Draft
from memtend.consolidation.operation import Operation, subject_of
from memtend.consolidation.operations.pairs.lines import Line
from memtend.consolidation.operations.pairs.search import Found
from memtend.consolidation.operations.supersede import with_origin
from memtend.consolidation.questions import wording_id
from memtend.matching.sameness import same_fact
from memtend.memory import archive, layout
from memtend.memory.edit import Edit
from memtend.memory.facts.reader import BULLET
from memtend.memory.restamp import replace_fact_edit, superseded_lines
from memtend.memory.tending import change_lines_edits
from memtend.text.quoting import code


def question_on(draft: Draft, found: Found, doubted: Sequence[Line], kept: Sequence[Line]) -> Operation:
    """`doubted` and `kept` are each one wording, in all the places where it stands."""
    older, newer, match = found.older, found.newer, found.match
    concern, other = "A newer line seems to replace it.", "a newer one may replace"
    roles = "Older", "Newer"
    if match.older_holds:
        concern = "It disagrees with an older line, and the repository agrees with that one."
        other = "the repository does not bear out"
    elif same_fact(older.text, newer.text):
        concern, other = "Another line has the same words.", "is said twice"
        roles = "Repeated", "Kept"
    names = " and ".join(dict.fromkeys(code(line.path.removeprefix("/")) for line in doubted))
    is_rewritten = any(_new_lines(line, kept) for line in doubted if layout.is_in_repository(line.path))
    return Operation(
        "supersede",
        f"{'Rewrite' if is_rewritten else 'Retire'} a line in {names} that {other}",
        tuple(_edits(draft, doubted, kept)),
        subject=(subject_of(older.fact), subject_of(newer.fact)),
        evidence=(f"{roles[0]}: {_cited(draft, older)}", f"{roles[1]}: {_cited(draft, newer)}"),
        concerns=(concern,),
        notes=match.grounds,
        source_derived=draft.provenance.is_source_derived(kept[0].fact),
        pair=(wording_id(doubted[0].fact), wording_id(kept[0].fact)),
        likeness=round(100 * match.score),
    )


def _cited(draft: Draft, line: Line) -> str:
    """A line that names no date or source has those of its commit and its file."""
    fact = line.fact
    place = f"{line.path.removeprefix('/')}:{fact.line}"
    written = None if fact.date else draft.inputs.age_of(line.path, fact.lines[0])
    return with_origin(replace(fact, date=written.day if written else fact.date), place)


def _edits(draft: Draft, doubted: Sequence[Line], kept: Sequence[Line]) -> Iterator[Edit]:
    for path, lines in groupby(doubted, key=lambda line: line.path):
        if layout.is_in_repository(path):
            changes: dict[int, list[str]] = {}
            for line in lines:
                changes |= {number: [] for number in _numbers(draft, line, is_removed=not _new_lines(line, kept))}
                changes[line.fact.line] = _new_lines(line, kept)
            yield from change_lines_edits(draft.snapshot, path, changes, draft.today, archive.SUPERSEDED)
        else:
            for line in lines:
                day = max(kept[0].fact.date or draft.today, line.fact.date or kept[0].fact.date or draft.today)
                yield replace_fact_edit(line.fact, *superseded_lines(line.fact, day))


def _new_lines(line: Line, kept: Sequence[Line]) -> list[str]:
    """An agent may read this file alone, so the file gets the other wording unless it has it."""
    if any(other.path == line.path for other in kept):
        return []
    bullet = BULLET.match(line.fact.lines[0])
    return [f"{bullet[0] if bullet else ''}{kept[0].fact.statement}"]


def _numbers(draft: Draft, line: Line, *, is_removed: bool) -> range:
    """A paragraph that goes takes the gap below it along."""
    first, count = line.fact.line, len(line.fact.lines)
    document = draft.snapshot.document(line.path)
    has_gap = bool(document and first < len(document.lines) and not BULLET.match(line.fact.lines[0]))
    return range(first, first + count + (is_removed and has_gap))
