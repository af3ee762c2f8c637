"""Who said it and why it is believed, without the ids and the repeats that a proposal's file keeps."""

import re
from collections.abc import Iterator

from memtend.memory.facts.fact import Fact
from memtend.render.questions.question import Question
from memtend.render.questions.text import quoted, readable
from memtend.text.words import normalized_tokens

_CORRECTION = re.compile(r"corr-\S+ \((?P<context>.*?)\): (?P<story>.*)")
_CONTEXT = re.compile(r"(?:^|, )(in|from) (.+?)(?=, from |$)")
_CAPTURE_LINE = re.compile(r"log/runs/\S+:\d+")
_AS_SAID = re.compile(r"(?P<day>\d{4}-\d\d-\d\d): .*")
_LABELLED = re.compile(r"(Older|Newer|Repeated|Kept|Commit [0-9a-f]{7} of [\d-]{10}): (.*)")
_DAY_AND_SOURCE = re.compile(
    r"(?P<text>.*) \((?P<day>\d{4}-\d\d-\d\d|undated)"
    r"(?:, (?P<source>[^()]*?))??(?:, (?:in )?(?P<place>[^\s()]+:\d+))?\)"
)
_SAYS_NOTHING = re.compile(r"corr-.*|no source|(?:\S+ )?session|log/runs/.*")
_HOW_KNOWN = {
    "confirmed": "Said by a person",
    "observed": "Noted by an agent",
    "inferred": "Guessed by an agent",
    "derived": "Derived",
    "imported": "Imported",
}


def provenance(question: Question, width: int) -> str:
    """As in "Said by Ana on 2026-06-05". Empty for a line that has no bracket and no capture."""
    fact = question.subject
    if fact and fact.origin:
        return _provenance_of(fact, width)
    if fact and (aside := aside_on(fact, question, width)):
        return f"Written: {aside}"
    said = next(filter(None, map(_AS_SAID.fullmatch, question.proposal.evidence)), None)
    return f"Said on {said['day']}" if said else ""


def aside_on(fact: Fact, question: Question, width: int) -> str:
    """What the evidence tells of its age and place. A line of an agent's own file has no bracket for that."""
    labelled = filter(None, map(_LABELLED.fullmatch, question.proposal.evidence))
    cited = (_with_aside(found[2], width) for found in labelled)
    return next((aside for text, aside in cited if normalized_tokens(text) == normalized_tokens(fact.statement)), "")


def evidence_lines(question: Question, width: int) -> list[str]:
    """Each starts with a word of ours, so that no text can open a block."""
    told = {normalized_tokens(text) for fact in (question.new, question.gone) if fact for text in _wordings(fact)}
    lines = (_evidence_line(text, question, told, width) for text in question.proposal.evidence)
    return list(dict.fromkeys([*_example_lines(question, told, width), *filter(None, lines)]))


def _wordings(fact: Fact) -> tuple[str, str]:
    return fact.text, fact.statement


def _provenance_of(fact: Fact, width: int) -> str:
    who = f"Said by {readable(fact.said_by, width)}" if fact.said_by else _HOW_KNOWN[fact.origin or "observed"]
    when = f" on {fact.date}" if fact.date else ""
    return f"{who}{when}{_source(fact.source, width)}"


def _source(source: str, width: int) -> str:
    return f", from {quoted(source, width)}" if source and not _SAYS_NOTHING.fullmatch(source) else ""


def _example_lines(question: Question, told: set[tuple[str, ...]], width: int) -> Iterator[str]:
    for example in question.examples:
        repeats = normalized_tokens(example.text.removeprefix("Wanted: ")) in told
        yield "Also kept as an example." if repeats else f"Also kept as an example: {quoted(example.text, width)}"


def _evidence_line(evidence: str, question: Question, told: set[tuple[str, ...]], width: int) -> str:
    if _CAPTURE_LINE.fullmatch(evidence) or (question.subject and _AS_SAID.fullmatch(evidence)):
        return ""
    if correction := _CORRECTION.fullmatch(evidence):
        is_told = bool(question.examples) or normalized_tokens(correction["story"]) in told
        return _correction_line(correction["context"], "" if is_told else correction["story"], width)
    if not (labelled := _LABELLED.fullmatch(evidence)):
        return f"Evidence: {quoted(evidence, width)}"
    label, (text, aside) = labelled[1], _with_aside(labelled[2], width)
    if normalized_tokens(text) not in told:
        return f"{label}: {quoted(text, width)}" + (f" ({aside})" if aside else "")
    return f"The same words stay elsewhere ({aside})" if label == "Kept" else ""


def _with_aside(cited: str, width: int) -> tuple[str, str]:
    """A cited line's text, and its day, speaker and place in words."""
    if not (dated := _DAY_AND_SOURCE.fullmatch(cited)):
        return cited, ""
    source, place = dated["source"] or "", dated["place"]
    if source.startswith("said by "):
        origin = f", said by {readable(source.removeprefix('said by '), width)}"
    else:
        origin = _source(source, width)
    where = f", in {quoted(place.removeprefix('memory/'), width)}" if place else ""
    return dated["text"], f"{dated['day']}{origin}{where}"


def _correction_line(context: str, story: str, width: int) -> str:
    """The skill is worth a mention only beside a story, and an outside source always."""
    places = [(word, name) for word, name in _CONTEXT.findall(context) if story or word == "from"]
    where = "".join(f" {word} {quoted(name, width)}" for word, name in places)
    if story:
        return f"Corrected{where}: {quoted(story, width)}"
    return f"Corrected{where}" if where else ""
