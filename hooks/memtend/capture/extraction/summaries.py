"""The ladder's middle rung: sessions become summaries, and what two summaries say becomes a fact."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memtend.capture.guards import screen, screen_guess
from memtend.capture.skips import Reason
from memtend.memory import layout
from memtend.memory.captures.items import CapturedFact, Summary, TypedOperation
from memtend.memory.captures.reader import read_captures
from memtend.memory.snapshot import Snapshot
from memtend.safety.provenance import Provenance
from memtend.text.cues import Cue, has
from memtend.text.sentences import is_question, sentences
from memtend.text.words import Tokens, normalized_tokens, word_count

MOST_SENTENCES = 4
_LONGEST_SENTENCE = 240
_MOST_FILES = 5
_RECENT_FILES = 200
_LABEL = re.compile(r"[\w ]+ \[[0-9a-f]{6}\]: ")
_PAST_TENSE = re.compile(r"\w{2,}ed ")
_CAPTURED_ELSEWHERE = (Cue.PREFERENCE, Cue.WISH, Cue.REMEMBER, Cue.FORGET, Cue.DIRECTIVE)
_LASTING = (Cue.STATEMENT, Cue.CONVENTION, Cue.DECISION, Cue.DIRECTIVE, Cue.SETUP)


@dataclass(frozen=True, slots=True)
class Recap:
    session: str
    """The same for every part of one session, however often it was resumed."""
    text: str


@dataclass(frozen=True, slots=True)
class RecentSessions:
    recaps: tuple[Recap, ...]
    """Newest first, without those of sessions that read source-derived content."""
    captured: frozenset[Tokens]
    """What was captured alongside, whatever became of it: a forgotten fact is not promoted again."""


def recent_history(snapshot: Snapshot) -> RecentSessions:
    recaps, captured = [], set()
    provenance = Provenance(snapshot)
    for document in snapshot.documents_at(reversed(snapshot.paths_under(layout.RUNS)[-_RECENT_FILES:])):
        for capture in read_captures(document).captures:
            for item in capture.items:
                if isinstance(item, Summary) and not capture.is_own and not provenance.of_item(item, capture):
                    recaps.append(recap_of(item.text, f"{capture.path}:{capture.line}"))
                elif isinstance(item, TypedOperation | CapturedFact):
                    captured.add(
                        normalized_tokens(item.value or item.query if isinstance(item, TypedOperation) else item.claim)
                    )
    return RecentSessions(tuple(recaps), frozenset(captured))


def recap_of(summary: str, unlabelled_session: str = "") -> Recap:
    label = _LABEL.match(summary)
    return Recap(label[0], summary[label.end() :]) if label else Recap(unlabelled_session, summary)


def compose(said: Sequence[str], edited: Sequence[str]) -> str:
    """A summary without a model. It holds nothing that only the assistant claimed."""
    parts = [sentence if sentence.endswith((".", "。")) else f"{sentence}." for sentence in said[:MOST_SENTENCES]]
    if edited:
        others = len(edited) - _MOST_FILES
        parts.append(f"Edited {', '.join(edited[:_MOST_FILES])}{f' and {others} more' if others > 0 else ''}.")
    return " ".join(parts)


def labelled(label: str, text: str) -> str:
    return f"{label}: {text}"


def may_be_quoted(sentence: str) -> bool:
    """A summary is committed. It may tell of work in progress, but of nothing private."""
    if len(sentence) > _LONGEST_SENTENCE or is_question(sentence):
        return False
    if any(has(cue, sentence) for cue in _CAPTURED_ELSEWHERE):
        return False
    refusal = screen(sentence, "project")
    return refusal is None or refusal.reason in (Reason.IN_PROGRESS, Reason.TRANSIENT)


def recurring(recaps: Sequence[Recap], captured: frozenset[Tokens]) -> Iterator[str]:
    """The lasting statements that the summaries of two sessions share."""
    sessions: dict[Tokens, set[str]] = {}
    for recap in recaps:
        for sentence in sentences(recap.text):
            heard_in = sessions.setdefault(normalized_tokens(sentence), set())
            is_second = len(heard_in) == 1 and recap.session not in heard_in
            heard_in.add(recap.session)
            if is_second and normalized_tokens(sentence) not in captured and _is_lasting(sentence):
                yield sentence.rstrip(".。")


def _is_lasting(sentence: str) -> bool:
    if word_count(sentence) < 3 or _PAST_TENSE.match(sentence) or has(Cue.PASSING, sentence):
        return False
    return any(has(cue, sentence) for cue in _LASTING) and not (screen(sentence, "project") or screen_guess(sentence))
