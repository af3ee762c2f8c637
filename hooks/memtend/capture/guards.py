"""The guards: code that decides from a text alone whether it may become memory.

Losing a real fact costs more than keeping a weak one, so each guard needs positive evidence.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from memtend.capture import shapes, work_notes
from memtend.capture.skips import Reason, Skip
from memtend.safety.secrets.scanner import find_secrets, mask_secrets
from memtend.text.cues import Cue, has
from memtend.text.ends import last_day
from memtend.text.sentences import own_words

TextKind = Literal["project", "shared", "agent", "user", "entity", "correction", "record"]

LONGEST_VALUE = 2000
_LONGEST_SKIP_TEXT = 240
_LONGEST_ONE_OFF = 120

_TEAM: frozenset[TextKind] = frozenset({"project", "shared"})
_WORK: frozenset[TextKind] = _TEAM | {"agent"}
_FACTS: frozenset[TextKind] = _WORK | {"user", "entity"}
_LESSONS: frozenset[TextKind] = _FACTS | {"correction"}


@dataclass(frozen=True, slots=True)
class _Guard:
    reason: Reason
    objects_to: Callable[[str], bool]
    kinds: frozenset[TextKind]
    yields_to_the_person: bool = False


def screen(text: str, kind: TextKind, *, confirmed: bool = False) -> Skip | None:
    """Why `text` may not be saved as this kind of item, or None if it may."""
    if find_secrets(text):
        return skip(Reason.SECRET, text)
    if has(Cue.SENSITIVE, text):
        return Skip(Reason.SECRET, "Sensitive personal data (not recorded)")
    if kind in _FACTS and shapes.is_environment_dump(text.strip()):
        return Skip(Reason.SECRET, "Values of environment variables (not recorded)")
    lesson = work_notes.lesson_in(text)
    for guard in _GUARDS:
        applies = kind in guard.kinds and not (confirmed and guard.yields_to_the_person)
        if applies and guard.objects_to(lesson) and not _ends_by_itself(guard, text):
            return skip(guard.reason, text)
    return None


def screen_unfolded(text: str, key: str = "") -> Skip | None:
    """What can only be seen before a value is folded onto one line and its key to lower case."""
    if find_secrets(key):
        return Skip(Reason.SECRET, "An item with a secret in its key (not recorded)")
    if "\n" in text and find_secrets(text):
        return skip(Reason.SECRET, text)
    if shapes.is_long_code(text):
        return screen(text, "record") or skip(Reason.TOO_SPECIFIC, text)
    return None


def screen_guess(text: str) -> Skip | None:
    """Refuse a guess that is offered as a fact. One that is filed as `inferred` is honest."""
    return skip(Reason.UNSUPPORTED, text) if _unless_standing(Cue.GUESS)(text) else None


def skip(reason: Reason, text: str, duplicate_of: str | None = None) -> Skip:
    """A skip whose text is masked, on one line and short."""
    line = " ".join(mask_secrets(text).split())
    if len(line) > _LONGEST_SKIP_TEXT and reason not in (Reason.DUPLICATE, Reason.POLICY_BELONGS_IN_DOCS):
        line = line[: _LONGEST_SKIP_TEXT - 1] + "…"
    return Skip(reason, line, duplicate_of)


def _says(cue: Cue) -> Callable[[str], bool]:
    return lambda text: has(cue, own_words(text))


def _unless_standing(cue: Cue) -> Callable[[str], bool]:
    return lambda text: _says(cue)(text) and not has(Cue.STANDING, text)


def _ends_by_itself(guard: _Guard, text: str) -> bool:
    """What names its last day need not last."""
    return guard.reason in (Reason.TRANSIENT, Reason.IN_PROGRESS) and last_day(text, None) is not None


def _only_looked(text: str) -> bool:
    return _says(Cue.LOOKED)(text) and work_notes.teaches_nothing(text)


def _is_bulk(text: str) -> bool:
    return len(text) > LONGEST_VALUE or shapes.is_long_code(text)


def _is_output(text: str) -> bool:
    return shapes.is_exception(text.strip()) or (shapes.is_command_output(text.strip()) and not has(Cue.STANDING, text))


def _is_one_off(text: str) -> bool:
    """A longer statement may cite a line and still teach something."""
    specific = shapes.names_a_one_off(text) or has(Cue.DETAIL, text)
    return specific and len(text) <= _LONGEST_ONE_OFF and not has(Cue.STANDING, text)


def _names_its_source(text: str) -> bool:
    return has(Cue.PROVENANCE, text.replace("`", ""))


_GUARDS = (
    _Guard(Reason.TOO_SPECIFIC, _is_bulk, _LESSONS),
    _Guard(Reason.SELF_REFERENTIAL, _says(Cue.MEMORY), _FACTS),
    _Guard(Reason.SELF_REFERENTIAL, _unless_standing(Cue.MEMORY), _LESSONS),
    _Guard(Reason.OUT_OF_SCOPE, _names_its_source, _FACTS),
    _Guard(Reason.OUT_OF_SCOPE, _says(Cue.PERSONAL), _WORK),
    _Guard(Reason.POLICY_BELONGS_IN_DOCS, _says(Cue.MANDATE), _TEAM),
    _Guard(Reason.TOO_SPECIFIC, _is_output, _LESSONS),
    _Guard(Reason.TRANSIENT, work_notes.is_ticked_off, _WORK),
    _Guard(Reason.IN_PROGRESS, work_notes.is_open, _WORK),
    _Guard(Reason.IN_PROGRESS, work_notes.is_to_do, _TEAM, True),
    _Guard(Reason.TRANSIENT, _only_looked, _WORK),
    _Guard(Reason.TOO_SPECIFIC, _is_one_off, _WORK, True),
    _Guard(Reason.TRANSIENT, _unless_standing(Cue.MOMENT), _WORK | {"user"}),
    _Guard(Reason.TRANSIENT, work_notes.is_report, _WORK, True),
)
