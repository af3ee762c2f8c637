"""Make one capture from one passage of a transcript, by rules or by a model, and climb the ladder from it."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from memtend.adapters.agents.boundary import project_folders
from memtend.adapters.models.client import ModelFailure, Models
from memtend.adapters.transcripts.opening import Transcript
from memtend.adapters.transcripts.reading_state import ReadingState
from memtend.agents.transcripts.turns import RECALLED, SUB_AGENT, Author, Turn
from memtend.capture.extraction import attribution, prompts, summaries
from memtend.capture.extraction.attribution import Findings, Session
from memtend.capture.extraction.evidence import Evidence
from memtend.capture.extraction.excerpts import Excerpt
from memtend.capture.extraction.said import Said
from memtend.capture.guards import screen
from memtend.capture.known import PROJECT
from memtend.capture.result import CaptureResult
from memtend.capture.skips import Reason, Skip
from memtend.commands.capture import Recorder
from memtend.memory import layout
from memtend.memory.captures.items import Item, Summary, TypedOperation
from memtend.memory.config.settings import ModelRole
from memtend.text.lines import digest
from memtend.text.sentences import sentences
from memtend.text.stems import content_words
from memtend.text.words import normalized_tokens

_RECAPS_SHOWN = 8


class ExcerptReader:
    def __init__(self, recorder: Recorder, state: ReadingState, agent: str) -> None:
        self._recorder = recorder
        self._state = state
        self._agent = agent
        self._models = Models(recorder.snapshot.config.llm.endpoints, recorder.today)
        self._checkouts = {folder.resolve() for folder in project_folders(recorder.workspace.git)}
        self._history = summaries.recent_history(recorder.snapshot)
        self._recaps = list(self._history.recaps)
        self._warnings = [*self._untrusted("extract"), *self._untrusted("summarize")]
        self.now = recorder.workspace.now(recorder.today)
        self.uses_model = bool(self._models.usable("extract", private=True))

    def session_of(self, transcript: Transcript, first_words: str) -> Session:
        folder, path = self._recorder.workspace.folder, transcript.store.path.resolve()
        inside = path.relative_to(folder).as_posix() if path.is_relative_to(folder) else ""
        label = f"{transcript.title} [{digest(transcript.key, first_words, length=6)}]"
        source_file = inside if layout.scope_of(inside) == "sources" else ""
        return Session(label, self._agent or transcript.agent or "", source_file, self._tracked_path, transcript.is_own)

    def distil(self, passage: Excerpt, session: Session) -> CaptureResult:
        """Raises ModelFailure, having written nothing, when the extracting model fails."""
        known = self._recorder.known
        by_model = self.uses_model and passage.latest
        findings = self._ask_model(passage, session) if by_model else attribution.from_rules(passage, session, known)
        self._add_preferences(findings, passage, session)
        summary = self._summary(passage, session)
        used_sources = bool(session.source_file) or _may_repeat(summary, passage.sources)
        outcome = self._recorder.capture(
            [*findings.items, *([summary] if summary else [])],
            trigger="extract",
            agent=session.agent,
            already_skipped=findings.skipped,
            log_skips=False,
            used_sources=used_sources,
            when=passage.when,
            said_by=None if session.is_own else "",
        )
        if summary and summary in outcome.saved and not used_sources:
            self._recaps.insert(0, summaries.recap_of(summary.text))
        return outcome

    def finish(self) -> CaptureResult:
        """Promote what two summaries say and memory lacks."""
        known = self._recorder.known
        promoted: list[Item] = [
            TypedOperation(op="upsert_project_fact", value=text, origin="derived", source="two session summaries")
            for text in summaries.recurring(self._recaps, self._history.captured)
            if not known.holds(text)
        ]
        outcome = self._recorder.capture(promoted, trigger="extract", log_skips=False)
        return outcome + CaptureResult(warnings=tuple(self._warnings))

    def _untrusted(self, role: ModelRole) -> list[str]:
        if self._models.usable(role, private=True):
            return []
        advice = "is not trusted with transcripts, so rules were used. To use it, run `memtend trust {name}`."
        return [f"the endpoint {m.name} {advice.format(name=m.name)}" for m in self._models.with_role(role)]

    def _ask_model(self, passage: Excerpt, session: Session) -> Findings:
        shown = _shown(passage.window)
        recaps = [recap.text for recap in self._recaps[:_RECAPS_SHOWN]]
        answer = self._models.ask("extract", prompts.extraction(shown, self._memory_for(shown), recaps), private=True)
        evidence = Evidence([*passage.window, *passage.sources, *(Turn(Author.ASSISTANT, text) for text in recaps)])
        return attribution.from_model(answer, passage, evidence, session, self._recorder.known)

    def _memory_for(self, session_text: str) -> list[str]:
        """Project memory, with what the session touches first: the prompt may not hold all of it."""
        topics = content_words(session_text)
        entries = [entry for entry in self._recorder.known.entries() if entry.home == PROJECT and entry.trust]
        entries.sort(key=lambda entry: -len(topics & content_words(entry.text)))
        return [f"{entry.reference} :: {entry.text}" for entry in entries]

    def _add_preferences(self, findings: Findings, passage: Excerpt, session: Session) -> None:
        is_wanted = self._recorder.snapshot.config.user_memory
        for heard in passage.said(Said.PREFERENCE, Said.WISH):
            is_outright = heard.statement.kind is Said.PREFERENCE
            if heard.author is not Author.PERSON or session.source_file:
                continue
            if is_wanted and (is_outright or self._is_repeated(heard.statement.text, heard.place + session.label)):
                findings.items.append(attribution.preference(heard, session))
            elif is_outright:
                findings.skipped.append(Skip(Reason.OUT_OF_SCOPE, "A preference; `user_memory: true` would propose it"))

    def _is_repeated(self, wish: str, place: str) -> bool:
        words = content_words(wish) - {"can", "could"} or frozenset(normalized_tokens(wish))
        return self._state.was_heard_elsewhere(" ".join(sorted(words)), digest(place))

    def _summary(self, passage: Excerpt, session: Session) -> Summary | None:
        """None if there is nothing to tell, or it has been told."""
        remarks = filter(summaries.may_be_quoted, (heard.statement.text for heard in passage.said(Said.REMARK)))
        said = {normalized_tokens(sentence): sentence for sentence in (*remarks, *passage.opening)}
        quoted = [] if session.source_file else list(said.values())
        edited = list(dict.fromkeys(filter(None, map(self._path_in_repository, passage.edited))))
        story = self._summary_by_model(passage) or summaries.compose(quoted, edited)
        text = summaries.labelled(session.label, story)
        return Summary(text=text) if story and summaries.recap_of(text) not in self._recaps else None

    def _summary_by_model(self, passage: Excerpt) -> str:
        if not passage.latest or not self._models.usable("summarize", private=True):
            return ""
        question = prompts.summary(_shown(passage.window or passage.latest))
        try:
            text = self._models.ask("summarize", question, private=True)["summary"]
        except ModelFailure as failure:
            self._warnings.append(str(failure))
            return ""
        kept = [sentence for sentence in sentences(text) if summaries.may_be_quoted(sentence)]
        return "" if screen(text, "record") else " ".join(kept[: summaries.MOST_SENTENCES])

    def _path_in_repository(self, path: str) -> str | None:
        try:
            full = (self._recorder.workspace.git.root / path).resolve()
        except (OSError, ValueError):
            return None
        root = next((folder for folder in full.parents if folder in self._checkouts), None)
        return full.relative_to(root).as_posix() if root else None

    def _tracked_path(self, path: str) -> str | None:
        inside = self._path_in_repository(path)
        return inside if inside in self._tracked else None

    @cached_property
    def _tracked(self) -> frozenset[str]:
        return frozenset(self._recorder.workspace.git.paths("ls-files", "-z"))


def _may_repeat(summary: Summary | None, sources: Sequence[Turn]) -> bool:
    """Most sessions hear from a sub-agent or from memory, so those count only if the summary has their words."""
    if any(turn.source not in (SUB_AGENT, RECALLED) for turn in sources):
        return True
    said = sentences(summaries.recap_of(summary.text).text) if summary and sources else ()
    return any(map(Evidence(sources).support, said))


def _shown(turns: Iterable[Turn]) -> str:
    return "\n".join(map(prompts.show_turn, turns))
