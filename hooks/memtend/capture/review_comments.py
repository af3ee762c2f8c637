"""The `/memtend` lines of a comment on a pull request, as items to capture."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from memtend.capture.guards import screen_unfolded, skip
from memtend.capture.skips import Reason, Skip
from memtend.capture.typed import validated
from memtend.errors import MemtendError
from memtend.matching.contrast import contrast_in
from memtend.memory.captures.items import CapturedCorrection, CapturedFact, Item, TypedOperation
from memtend.memory.markdown.outline import read_outline
from memtend.text.cues import Cue, has
from memtend.text.ends import last_day, with_end
from memtend.text.lines import split_lines
from memtend.text.path_globs import glob_for
from memtend.text.spelling import one_of

MOST_COMMANDS = 16  # in one comment
_OPTIONS = {
    "remember": ("key", "entity", "path"),
    "correct": ("tag", "rule", "entity", "skill", "path"),
    "forget": (),
}
_COMMAND = re.compile(r" {0,3}/memtend(?::?\s+|:?$)", re.IGNORECASE)
_VALUE = r"""[ =](?P<value>"[^"]*"|'[^']*'|\S+)"""
_OPTION = rf"--(?P<name>rule|key|entity|path|tag|skill)(?:(?<=rule)|(?<!rule){_VALUE})"
_LEAD_IN = re.compile(r"^(?:that|about) (?!(?:is|was|\d+)\b)")  # "remember that ...", "forget about ..."
_SETS_OFF = re.compile(r"<(/?)(?:blockquote|pre|code|q|samp)\b[^<>]*>", re.IGNORECASE)
# What a mail program puts above the text that it quotes without marking each line.
_QUOTED_MAIL = re.compile(r"-{2,} ?(?:original|forwarded) message ?-{2,}|from: .*@", re.IGNORECASE)
_QUOTES = ('""', "''", "“”", "‘’")
_LONGEST_LINE = 4000


@dataclass(slots=True)
class Commands:
    items: list[Item] = field(default_factory=list)
    refused: list[Skip] = field(default_factory=list)


def has_command(body: str) -> bool:
    return "/memtend" in body.lower() and any(_command_lines(body))


def read_commands(body: str, *, path: str, source: str, day: date) -> Commands:
    """`path` is the file that the comment is on, if any."""
    found = Commands()
    for number, (line, follows_quotation) in enumerate(_command_lines(body)):
        if number == MOST_COMMANDS:
            found.refused.append(Skip(Reason.QUOTA_GUARD, f"Only {MOST_COMMANDS} commands of a comment are read"))
            break
        try:
            if follows_quotation:
                raise MemtendError("it is shown as part of the quotation above it", "Leave a blank line between them.")
            result = screen_unfolded(line) or _item(line, path, source, day)
        except MemtendError as error:
            result = screen_unfolded(f"{line}\n") or skip(Reason.UNSUPPORTED, f"Not read: {error} It was: {line}")
        if isinstance(result, Skip):
            found.refused.append(result)
        else:
            found.items.append(result)
    return found


def _command_lines(body: str) -> Iterator[tuple[str, bool]]:
    """Outside fences, HTML comments and HTML quotations. With each, whether Markdown joins it to a quotation."""
    lines = split_lines(body.removeprefix("\ufeff").replace("\xa0", " "))
    depth, is_quoting = 0, False
    for line in read_outline(lines, 0, in_instance=False).visible:
        if _QUOTED_MAIL.match(line.replace("*", "")):
            return
        is_quoting = bool(line.strip()) and (is_quoting or line.lstrip(" -*+").startswith(">"))
        if not depth and _COMMAND.match(line):
            yield line.strip(), is_quoting
        for closes in _SETS_OFF.findall(re.sub(r"`[^`]*`", "", line)):
            depth = max(depth + (-1 if closes else 1), 0)


def _item(line: str, path: str, source: str, day: date) -> Item | Skip:
    if len(line) > _LONGEST_LINE:
        raise MemtendError("the line is too long", "Say it in one sentence.")
    verb, rest = [*_COMMAND.sub("", line, count=1).split(maxsplit=1), "", ""][:2]
    verb = verb.lower().rstrip(":,")
    if verb not in _OPTIONS:
        raise MemtendError("that is no command", one_of(verb, tuple(_OPTIONS)))
    text, options = _text_and_options(rest)
    if not any(map(str.isalnum, text)):
        raise MemtendError(f"there is nothing to {verb}", "Put the sentence on the same line.")
    if text.endswith((",", ":")):
        raise MemtendError("the sentence is not finished", "Put all of it on one line.")
    for name in options.keys() - _OPTIONS[verb]:
        raise MemtendError(f"{verb} has no --{name}", "Leave it out, or put it in backticks if it is part of the text.")
    if refusal := screen_unfolded(text, " ".join(options.get("key", ()))):
        return refusal
    said = {"origin": "confirmed", "source": source}
    if verb == "forget":
        return validated(TypedOperation, op="remove_memory", query=text, **said)
    named = {name: values[-1] for name, values in options.items() if name in ("key", "entity", "skill")}
    if "entity" in named and "path" in options:
        raise MemtendError("an entity's facts hold for every path", "Drop --entity or --path.")
    globs = options.get("path", [glob_for(path)] if path and "entity" not in named else [])
    if verb == "remember":
        end = last_day(text, day)
        claim = with_end(text, end) if end and end != last_day(text, None) else text
        return validated(CapturedFact, claim=claim, applies_to=globs, **named, **said)
    tags = options.get("tag") or ["fact" if "rule" not in options and _sets_a_fact_straight(text) else "process"]
    strength = "rule" if "rule" in options or has(Cue.DIRECTIVE, text) else "nudge"
    return validated(CapturedCorrection, delta=text, tags=tags, strength=strength, applies_to=globs, **named, **said)


def _text_and_options(rest: str) -> tuple[str, dict[str, list[str]]]:
    """Options count only at either end, and only the command line's own: the text may well name some tool's flag."""
    options: dict[str, list[str]] = {}
    rest = rest.strip()
    while option := re.match(rf"{_OPTION}(?:\s+|$)", rest) or _last_option(rest):
        options.setdefault(option["name"], []).append(_unquoted(option["value"] or "").strip("`"))
        rest = (rest[: option.start()] + rest[option.end() :]).strip()
    return _unquoted(_LEAD_IN.sub("", rest)), options


def _last_option(rest: str) -> re.Match[str] | None:
    found = re.search(rf"\s{_OPTION}$", rest)
    is_inside_text = found and any(rest[: found.start()].count(mark) % 2 for mark in '`"')
    return None if is_inside_text else found


def _unquoted(text: str) -> str:
    is_quoted = len(text) > 1 and text[0] + text[-1] in _QUOTES and text[0] not in text[1:-1]
    return text[1:-1].strip() if is_quoted else text


def _sets_a_fact_straight(text: str) -> bool:
    """As against telling how to work, which is the safer guess: it replaces nothing."""
    if any(has(cue, text) for cue in (Cue.ORDER, Cue.DIRECTIVE, Cue.BAN, Cue.NORM, Cue.TASK)):
        return False
    return bool(contrast_in(text) or has(Cue.CHANGE, text) or re.match(r"(?:\S+ ){1,4}(?:is|are) ", text))
