"""Part what a sentence says from what it asks for."""

import re
from collections.abc import Iterator

from memtend.text.cues import Cue, find, find_all, has
from memtend.text.sentences import blank_quotations

_CERTAIN = (Cue.REMEMBER, Cue.DIRECTIVE, Cue.DECISION, Cue.CONVENTION)
_SAYS_SOMETHING = (*_CERTAIN, Cue.BAN, Cue.NORM, Cue.ROUTINE, Cue.CHOICE, Cue.TOPIC, Cue.ASIDE)


def without_requests(sentence: str) -> list[str]:
    """The parts of "fix the client, we don't use the vendor API" that ask for nothing."""
    kept: list[str] = []
    start, is_asking = 0, _asks(sentence)
    for joint in find_all(Cue.JOINT, blank_quotations(sentence)):
        rest = sentence[joint.end() :]
        if is_asking and _may_start_at(sentence, joint):
            start, is_asking = joint.end(), False
        elif not is_asking and _asks(rest) and _is_complete(sentence[start : joint.start()], joint[0], rest):
            kept.append(sentence[start : joint.start()])
            is_asking = True
    return kept if is_asking else [*kept, sentence[start:]]


def first_clause(sentence: str) -> str:
    joint = find(Cue.JOINT, sentence)
    return sentence[: joint.start()] if joint else sentence


def readings(sentence: str) -> Iterator[str]:
    """The sentence, and then the stretches of it that could stand alone, as in "too slow, let's use Redis"."""
    joints = find_all(Cue.JOINT, blank_quotations(sentence))
    starts = [0, *(joint.end() for joint in joints if _may_start_at(sentence, joint))]
    for start in starts:
        yield sentence[start:]
        ends = [joint for joint in joints if joint.start() > start and has(Cue.NEW_SUBJECT, sentence[joint.end() :])]
        if ends and _stands_without(sentence[start : ends[0].start()], sentence[ends[0].start() :]):
            yield sentence[start : ends[0].start()]


def _stands_without(clause: str, rest: str) -> bool:
    return _opens_a_statement(clause) and not has(Cue.PREAMBLE, clause) and not has(Cue.STOPGAP, rest)


def _may_start_at(sentence: str, joint: re.Match[str]) -> bool:
    """Not in a maybe, a quotation or the pasted text after a colon, nor at "and" in "it is set and never read"."""
    before, after = sentence[: joint.start()], sentence[joint.end() :]
    if ":" in joint[0] or has(Cue.FRAME, before):
        return False
    shares_its_subject = joint[0].strip() in ("and", "but") and not has(Cue.SPEAKER, after)
    return not shares_its_subject and _opens_a_statement(after)


def _asks(clause: str) -> bool:
    if not has(Cue.REQUEST, clause) or _opens_a_statement(clause):
        return False
    order = first_clause(clause)
    return not (has(Cue.DIRECTIVE, order) and has(Cue.LASTING, order))


def _opens_a_statement(clause: str) -> bool:
    return any(phrase.start() == 0 for cue in _SAYS_SOMETHING for phrase in find_all(cue, clause))


def _is_complete(clause: str, joint: str, rest: str) -> bool:
    """A rule can go on in the imperative: "before you push, run the linter", "never pull, fetch and rebase"."""
    if has(Cue.PREAMBLE, clause):
        return False
    is_rule = any(has(cue, clause) for cue in (Cue.DIRECTIVE, Cue.BAN, Cue.NORM))
    return not is_rule or "so" in joint.split() or "." in joint or has(Cue.ONCE, rest)
