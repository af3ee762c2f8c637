"""A fact of the instance is not rewritten: its old wording ends, and the mended one follows it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from memtend.consolidation.stale_lines import StaleLine
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.edit import Edit
from memtend.memory.facts.bracket import find_bracket
from memtend.memory.facts.fact import Fact
from memtend.memory.restamp import nested_lines, replace_fact_edit, superseded_lines, with_fields
from memtend.recheck.stale import Stale
from memtend.text.dates import find_date


@dataclass(frozen=True, slots=True)
class FactLines:
    """What is mended or retired as one: a fact with all of its lines, or any other single line."""

    lines: tuple[StaleLine, ...]
    fact: Fact | None = None

    @property
    def path(self) -> str:
        return self.lines[0].path

    @property
    def mentions(self) -> list[Stale]:
        return [mention for line in self.lines for mention in line.mentions]

    def keeping(self, mentions: Sequence[Stale]) -> "FactLines":
        lines = (line.keeping(mention for mention in line.mentions if mention in mentions) for line in self.lines)
        return replace(self, lines=tuple(lines))


def passages_in(document: Document, lines: Sequence[StaleLine]) -> list[FactLines]:
    facts = () if layout.is_in_repository(document.path) else document.facts
    fact_at = {fact.line + offset: fact for fact in facts for offset in range(len(fact.lines))}
    passages = [FactLines((line,)) for line in lines if line.number not in fact_at]
    by_fact: dict[Fact, list[StaleLine]] = {}
    for line in lines:
        fact = fact_at.get(line.number)
        if fact and fact.is_live and fact.is_readable and (stated := _outside_the_bracket(line)).mentions:
            by_fact.setdefault(fact, []).append(_aged_by(fact, stated))
    return passages + [FactLines(tuple(own), fact) for fact, own in by_fact.items()]


def superseding(passage: FactLines, document: Document, today: date) -> Edit:
    """The change is dated by its commit, so that `recall --as-of` gives the name that the code had on that day."""
    fact = passage.fact
    assert fact, "only a fact has a history"
    days = [date.fromisoformat(mention.cause.day) if mention.cause.day else today for mention in passage.mentions]
    day = max(min(max(days), today), fact.touched or date.min)
    mended = {line.number: line.mended for line in passage.lines}
    lines = tuple(mended.get(number, text) for number, text in enumerate(fact.lines, fact.line))
    new = _dated(with_fields(replace(fact, lines=lines), {"last_touched": None, "flagged": None}), day)
    if any(other.lines == new for other in document.live_facts) and not nested_lines(fact, document):
        return replace_fact_edit(fact, *superseded_lines(fact, day))
    return replace_fact_edit(fact, *superseded_lines(fact, day), *new)


def _outside_the_bracket(line: StaleLine) -> StaleLine:
    """A fact's source says where it was learnt, which no later commit changes."""
    start, end = find_bracket(line.text) or (0, 0)
    return line.keeping(mention for mention in line.mentions if not start <= mention.start < end)


def _aged_by(fact: Fact, line: StaleLine) -> StaleLine:
    """Git dates a line by the run that filed it, but a capture may have waited there since before the rename."""
    return line.keeping(
        replace(mention, is_certain=True)
        if mention.is_sure_move and fact.date and str(fact.date) <= mention.cause.day
        else mention
        for mention in line.mentions
    )


def _dated(lines: tuple[str, ...], day: date) -> tuple[str, ...]:
    text = "\n".join(lines)
    start, end = find_bracket(text) or (0, 0)
    if found := find_date(text[start:end]):
        text = f"{text[: start + found.start()]}{day}{text[start + found.end() :]}"
    return tuple(text.split("\n"))
