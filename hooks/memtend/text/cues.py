"""Phrases that tell what kind of statement a text is, read from the files of each language.

Each file in `languages/` maps a cue to regular expressions. They are matched without regard to
case or accents, on whole words unless the script has no spaces. A text is tried against every
language that is written in its script, so nothing has to guess the language.

In a phrase, `<name>` stands for any word of that class in `word_classes.toml`. For a class of
verbs, `<name+ed>`, `<name+ing>` and `<name+s>` stand for those forms. A class may name another.
"""

import re
import tomllib
import unicodedata
from enum import StrEnum, auto
from functools import cache
from importlib.resources import files
from typing import Any

from memtend.text.english import inflected

_SCRIPTS = {
    "latin": "[A-Za-z]",
    "cyrillic": "[\u0400-\u04ff]",
    "other": "[\u0370-\u03ff\u0590-\u06ff\u0900-\u097f\u0e00-\u0e7f]",  # Greek to Thai
    "cjk": "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]",
}
_LOOKALIKES = {"\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"', "\u00a0": " "}
_WORD_CLASS = re.compile(r"<([a-z_]+)(?:\+(ed|ing|s))?>")
_FIRST_COMBINING_MARK = "\u0300"
_LAST_COMBINING_MARK = "\u036f"


class Cue(StrEnum):
    # For time.
    UNTIL = auto()  # comes before the last day
    OUTLASTS = auto()  # tells of the past, or of what follows the end
    RELATIVE_DAY = auto()  # means another day whenever it is read
    # For the guards.
    STANDING = auto()  # holds every time, which outweighs a hint of task status
    PROGRESS = auto()  # work that is under way
    TO_DO = auto()  # a piece of work, in the imperative
    GENERAL = auto()  # ... unless it is to be done each time, or in a certain way
    STATUS = auto()  # all that a label, or what follows one, says is how far the work is
    DEFINITION = auto()  # ... unless the label is a term of a glossary
    RULE = auto()  # makes a tick or a cross a do or a don't
    MOMENT = auto()  # true only around now
    REPORT = auto()  # something was done, or said, in one session
    LOOKED = auto()  # something was examined
    PAST = auto()  # opens with a verb in the past tense, which may be an adjective
    ADJECTIVE = auto()  # ... and after a label most likely is one
    GERUND = auto()  # opens with an -ing form, which may be the subject
    PRESENT = auto()  # a verb in the simple present, the tense of what lasts
    CHOSEN = auto()  # a past act whose result stays
    LEARNED = auto()  # tells how or when a lesson was learned, which is no part of it
    FINDING = auto()  # ... and here is what came of it
    MEMORY = auto()  # about memory itself
    PROVENANCE = auto()  # where instructions came from
    MANDATE = auto()  # binds a whole team
    PERSONAL = auto()  # about the person
    SENSITIVE = auto()  # health, beliefs, pay, home address
    GUESS = auto()
    DETAIL = auto()  # one line, one scratch file, one function's insides
    ORDER = auto()  # tells the reader what to do, however mildly
    # For the rule-based extractor.
    REMEMBER = auto()  # a request to remember; cut from what is saved
    POLITE = auto()  # makes a request look like a question
    FORGET = auto()  # a request to forget; what remains is the query
    FILLER = auto()  # an opening word that says nothing
    TRAILER = auto()  # a closing one
    DENIAL_LEAD = auto()  # a long way to say "don't"
    TOPIC = auto()  # what a choice is for, put first
    DIRECTIVE = auto()  # a rule that says it is one: always, never, from now on
    DECISION = auto()  # a choice that says it is one: we decided
    CONVENTION = auto()  # how things are done here
    BAN = auto()  # may be a rule, or may be for this task: don't use X
    NORM = auto()  # likewise: every X should Y
    ROUTINE = auto()  # likewise: when you add an X, do Y
    CHOICE = auto()  # likewise: let's use X
    DESCRIPTION = auto()  # likewise: this is an X project
    ASIDE = auto()  # likewise: note that; cut from what is saved
    TOOL = auto()  # names a tool or a part of the stack, which makes a choice or a ban outlast the task
    PRACTICE = auto()  # ... as does a way of working
    WEIGHT = auto()  # ... and a ban's reason or reach
    LASTING = auto()  # says that it holds beyond this task
    BEHAVIOUR = auto()  # what the product should do on the screen
    VENTING = auto()
    PROPOSAL = auto()  # the "let's" of a choice; cut from what is saved
    UNSURE = auto()  # a hedge, a condition, or a question without its mark
    PARTICULAR = auto()  # about one spot in the code or on the screen
    JOINT = auto()  # where a clause may end
    REQUEST = auto()  # a clause that asks for work or for an answer
    ONCE = auto()  # ... and cannot be the second half of a rule
    FRAME = auto()  # makes the clause after it a condition, a quotation or a stopgap
    SPEAKER = auto()  # opens a clause that owes no subject to the one before it
    NEW_SUBJECT = auto()  # opens a clause that the one before it can do without
    STOPGAP = auto()  # ... unless it says that the other holds only for a while
    PREAMBLE = auto()  # needs the clause after it
    OBJECTION = auto()  # opens a correction; cut from what is saved
    CONTRAST = auto()  # this, not that
    SETUP = auto()  # the verbs and nouns of a project's setup
    AMENDMENT = auto()  # sets the setup straight, with no "no" before it
    TASK = auto()  # asks for a piece of work
    PASSING = auto()  # meant for this task, or meaningless outside it
    OCCASION = auto()  # about the speaker or the hour, which even "remember that" does not make last
    PREFERENCE = auto()  # stated outright
    WISH = auto()  # a weak sign of a preference
    LESSON = auto()  # the assistant says what it will do differently
    STATEMENT = auto()  # a plain remark about the setup, too weak to save on one hearing
    NEGATION = auto()
    CHANGE = auto()  # says that something is no longer as it was
    PASTE = auto()  # introduces text that somebody else wrote
    READ_THIS = auto()  # hands over the rest of the message, to be read
    LETTER = auto()  # the first line of a mail
    OFF_THE_RECORD = auto()
    OPENER = auto()  # an ordinary first word, which may be given a capital


def find(cue: Cue, text: str) -> re.Match[str] | None:
    """The first phrase of this kind. Its span also holds for `text`, if that is in NFC."""
    folded = _fold(text)
    for script in _scripts_in(folded):
        if match := _pattern(cue, script).search(folded):
            return match
    return None


def has(cue: Cue, text: str) -> bool:
    return find(cue, text) is not None


def find_all(cue: Cue, text: str) -> list[re.Match[str]]:
    folded = _fold(text)
    return [match for script in _scripts_in(folded) for match in _pattern(cue, script).finditer(folded)]


def may_have(cue: Cue, text: str, followed_by: str) -> bool:
    """For a whole file. With no regard to case or to the edges of words, the search is many times quicker."""
    folded = _fold(text).lower()
    return any(re.search(f"(?:{_phrases(cue, script)}){followed_by}", folded) for script in _scripts_in(folded))


def count(cue: Cue, text: str) -> int:
    return len(find_all(cue, text))


def _scripts_in(text: str) -> list[str]:
    return ["latin"] if text.isascii() else [script for script, letter in _SCRIPTS.items() if re.search(letter, text)]


def _fold(text: str) -> str:
    if text.isascii():
        return text
    return "".join(map(_plain_letter, unicodedata.normalize("NFC", text)))


@cache
def _plain_letter(character: str) -> str:
    parts = unicodedata.normalize("NFD", character)
    if _FIRST_COMBINING_MARK <= parts[1:2] <= _LAST_COMBINING_MARK:
        return parts[0]
    return _LOOKALIKES.get(character, character)


@cache
def _languages() -> tuple[dict[str, Any], ...]:
    paths = sorted(files(__package__).joinpath("languages").iterdir(), key=lambda path: path.name)
    return tuple(tomllib.loads(path.read_text(encoding="utf-8")) for path in paths)


@cache
def _phrases(cue: Cue, script: str) -> str:
    phrases = [
        _WORD_CLASS.sub(_any_word, phrase)
        for language in _languages()
        if language["script"] == script
        for phrase in language.get(cue.value, ())
    ]
    return _fold("|".join(phrases)) or "(?!)"


@cache
def _pattern(cue: Cue, script: str) -> re.Pattern[str]:
    either = _phrases(cue, script)
    if script in ("latin", "cyrillic") and cue is not Cue.JOINT:
        either = rf"(?<![\w/-])(?:{either})(?:(?<!\w)|(?![\w/-]))"
    return re.compile(either, re.IGNORECASE)


def _any_word(reference: re.Match[str]) -> str:
    name, ending = reference.groups()
    words = [inflected(word, ending) if ending else word for word in _word_classes()[name].split()]
    return _WORD_CLASS.sub(_any_word, f"(?:{'|'.join(words)})").replace("_", " ")


@cache
def _word_classes() -> dict[str, str]:
    return tomllib.loads(files(__package__).joinpath("word_classes.toml").read_text(encoding="utf-8"))
