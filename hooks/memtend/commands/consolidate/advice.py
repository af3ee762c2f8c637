"""Ask the configured models for advice on what is about to be consolidated."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice
from typing import TYPE_CHECKING, Any

from memtend.adapters.store.workspace import Workspace
from memtend.capture.advice import Advice
from memtend.capture.extraction import prompts
from memtend.capture.extraction.prompts import Question
from memtend.capture.guards import screen
from memtend.consolidation.agenda import Agenda, is_faithful
from memtend.errors import MemtendError
from memtend.matching.judge import Pair
from memtend.memory import layout
from memtend.memory.config.settings import ModelRole
from memtend.memory.snapshot import Snapshot
from memtend.memory.state.tags import TAGS
from memtend.text.lines import one_line

if TYPE_CHECKING:
    from memtend.adapters.models.client import Models

_MOST_QUESTIONS = 25  # of each kind in one run, which must end even on a slow machine
_LONGEST_COMMENT = 400


def gather_advice(workspace: Workspace, snapshot: Snapshot, today: date) -> Advice:
    """A failure costs only that piece of advice, and becomes a warning."""
    adviser = _adviser(workspace, snapshot, today)
    if adviser is None:
        return Advice()
    tags = dict(adviser.tags())
    rules, comments = dict(adviser.rules(tags)), dict(adviser.comments())
    return Advice(rules, tags, comments, tuple(dict.fromkeys(adviser.warnings)))


def gather_verdicts(
    workspace: Workspace, snapshot: Snapshot, today: date, pairs: Sequence[Pair]
) -> tuple[dict[Pair, bool], list[str]]:
    """Whether a model finds one line of each pair enough, for the first few that it may see; and any warnings."""
    adviser = _adviser(workspace, snapshot, today) if pairs else None
    return (dict(adviser.verdicts(pairs)), adviser.warnings) if adviser else ({}, [])


def _adviser(workspace: Workspace, snapshot: Snapshot, today: date) -> "_Adviser | None":
    endpoints = snapshot.config.llm.endpoints
    if not any({"advise", "review"} & set(endpoint.roles) for endpoint in endpoints.values()):
        return None
    from memtend.adapters.models.client import Models

    return _Adviser(workspace, snapshot, today, Models(endpoints, today))


class _Adviser:
    def __init__(self, workspace: Workspace, snapshot: Snapshot, today: date, models: "Models") -> None:
        self._models = models
        self._today = today
        self.warnings: list[str] = []
        self._agendas: dict[ModelRole, Agenda | None] = {
            role: self._agenda_for(role, workspace, snapshot) for role in ("advise", "review")
        }

    def tags(self) -> Iterator[tuple[str, str]]:
        agenda = self._agendas["advise"]
        for correction in islice(agenda.untagged() if agenda else (), _MOST_QUESTIONS):
            answer = self._ask("advise", prompts.tag(correction.lesson, TAGS), "tag") or ""
            if (tag := answer.strip("# ").lower()) in TAGS:
                yield correction.id, tag

    def rules(self, tags: dict[str, str]) -> Iterator[tuple[frozenset[str], str]]:
        agenda = self._agendas["advise"]
        for cluster in islice(agenda.clusters(tags) if agenda else (), _MOST_QUESTIONS):
            lessons = [correction.lesson for correction in cluster]
            wording = one_line(self._ask("advise", prompts.rule(lessons), "rule") or "")
            if wording and is_faithful(wording, lessons):
                yield frozenset(correction.id for correction in cluster), wording

    def verdicts(self, pairs: Sequence[Pair]) -> Iterator[tuple[Pair, bool]]:
        agenda = self._agendas["advise"]
        for pair in islice(filter(agenda.may_show, pairs) if agenda else (), _MOST_QUESTIONS):
            if answer := self._ask("advise", prompts.relation(*pair), "relation"):
                yield pair, answer != "apart"

    def comments(self) -> Iterator[tuple[str, str]]:
        agenda = self._agendas["review"]
        subjects = dict.fromkeys(agenda.decisions(), False) | dict.fromkeys(agenda.candidates(), True) if agenda else {}
        for text, is_personal in islice(subjects.items(), _MOST_QUESTIONS):
            comment = one_line(self._ask("review", prompts.review(text, about_the_person=is_personal), "comment") or "")
            if comment and not screen(comment, "record"):
                yield text, comment[:_LONGEST_COMMENT]

    def _agenda_for(self, role: ModelRole, workspace: Workspace, snapshot: Snapshot) -> Agenda | None:
        if self._is_trusted(role):
            return Agenda(snapshot, self._today, with_user_memory=True)
        if self._models.usable(role, private=False):
            committed = workspace.snapshot_at(workspace.git.head())
            settings = {layout.CONFIG: snapshot.read(layout.CONFIG)}
            return Agenda(committed.with_changes(settings), self._today, with_user_memory=False)
        for model in self._models.with_role(role):
            self.warnings.append(
                f"the endpoint {model.name} is not trusted. To use it, run `memtend trust {model.name}`."
            )
        return None

    def _is_trusted(self, role: ModelRole) -> bool:
        return bool(self._models.usable(role, private=True))

    def _ask(self, role: ModelRole, question: Question, key: str) -> Any:
        try:
            return self._models.ask(role, question, private=self._is_trusted(role))[key]
        except MemtendError as failure:
            self.warnings.append(str(failure))
            return None
