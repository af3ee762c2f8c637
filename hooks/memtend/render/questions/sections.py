"""The questions under a heading for each kind, with a reason that several share said once."""

from collections import Counter
from collections.abc import Iterator, Sequence

from memtend.memory.proposals import Proposal
from memtend.memory.snapshot import Snapshot
from memtend.render.questions.item import Detail, item_lines
from memtend.render.questions.nearest import NearestLines
from memtend.render.questions.question import Kind, Question, question_of
from memtend.render.questions.text import harmless

_HEADINGS = {
    Kind.PAIR: "No longer true, or said twice?",
    Kind.RULE: "Should agents follow these rules?",
    Kind.FACT: "Are these facts right?",
    Kind.MEND: "Follow these changes in the code?",
    Kind.UPKEEP: "Tidy up?",
    Kind.OUTSIDE: "Source-derived: trust this outside text?",
}
_ADVICE = {
    Kind.PAIR: "The surest come first. Untick one if both lines hold, and you will not be asked about them again.",
    Kind.OUTSIDE: "From mail, the web or another outside source. Keep one only if you would have written it yourself.",
}
# How the reasons open that a heading, its advice or the file's name has given already.
_EVIDENT = (
    "It changes a file that agents read",
    "It comes from",
    "The newer fact does not say for certain",
    "A newer line seems to replace",
    "Another line has the same words",
    "The code uses another name",
    "The manifest gives another version",
)


class Sections:
    def __init__(self, proposals: Sequence[Proposal], memory: Snapshot) -> None:
        """`memory` is as it stands before any of them."""
        self._questions = [question_of(proposal, memory) for proposal in proposals]
        self._nearest = NearestLines(memory)

    def lines(self, detail: Detail) -> Iterator[str]:
        for kind in Kind:
            if questions := [question for question in self._questions if question.kind is kind]:
                yield from ("", f"### {_HEADINGS[kind]}")
                yield from ("", _ADVICE[kind]) if kind in _ADVICE else ()
                yield from self._section(questions, detail, keeps_order=kind is Kind.PAIR)

    def _section(self, questions: list[Question], detail: Detail, *, keeps_order: bool) -> Iterator[str]:
        for shared, sharing in _by_shared_reasons(questions, keeps_order=keeps_order).items():
            if shared and detail.diff_lines:
                yield from ("", _said_of_each(harmless(" ".join(shared), detail.width)))
            for question in sharing:
                own = [reason for reason in _reasons(question) if reason not in shared]
                yield from ("", *item_lines(question, own, self._nearest, detail))


def _by_shared_reasons(questions: list[Question], *, keeps_order: bool) -> dict[tuple[str, ...], list[Question]]:
    """Those that share none come first, or they would seem to stand under the last reason given."""
    counts = Counter(reason for question in questions for reason in _reasons(question))
    least = max(2, len(questions) if keeps_order else 0)
    groups: dict[tuple[str, ...], list[Question]] = {(): []}
    for question in questions:
        shared = tuple(reason for reason in _reasons(question) if counts[reason] >= least)
        groups.setdefault(shared, []).append(question)
    return groups


def _reasons(question: Question) -> list[str]:
    return [reason for reason in dict.fromkeys(question.proposal.reasons) if not reason.startswith(_EVIDENT)]


def _said_of_each(reasons: str) -> str:
    return f"Each of these {reasons[3:]}" if reasons.startswith("It ") else f"For each of these: {reasons}"
