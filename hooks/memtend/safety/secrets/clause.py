"""The words after a label such as "password", read for values that it could be giving."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from memtend.safety.secrets.rule import compiled
from memtend.safety.secrets.vocabulary import (
    CHANGE_VERBS,
    COPULAS,
    CUES,
    FILLERS,
    POINTERS,
    QUALIFIER_OPENERS,
    RELATIVE_WORDS,
)

_THAI = r"\u0e00-\u0e7f"
_EAST_ASIAN = r"\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = r"""(?x)
    (?P<skip>```\w*|(?<=\n)[ \t]*(?:[-*+>]\s|value(?=:))|\*\*(?=\s)
           |\A[ ]value(?==)|\A(?::[ ]?|[ ])(?:[Ss]tring|&?str)(?=[ ]=)|(?<=:[ ])[|>][+-]?(?=\r?\n))
  | (?<![A-Za-z0-9])(?:\*\*)?[`"'“‘„«「『](?P<quoted>[^`"'“”‘’»」』\n]{1,400})[`"'“”‘’»」』]
  | (?P<link>\A\r?\n|::|(?:[:.+?]|\?\?|\|\|)=|!==?|\A,(?=[ ]?["'](?:[^"']+["']\)|\w{24,}["']$))
           |=>|->|[:=|→—–]|(?<=\s)-(?=\s)|(?:\A|(?<=\w))>|['’]s\b|[是为為はをが는은]|改成|设成|คือ)
  | (?P<slash>(?<=\s)/(?=\s))
  | (?P<pause>[,(、])
  | (?P<stop>[.;?。](?=\s|$)|。)
  | (?P<unspaced>[UNSPACED])
  | (?:\*\*)?(?P<bare>[^\s`"'“”‘’|;)UNSPACED](?:(?!&\w+=|</|\\n|\*\*(?:\W|$))[^\s`"'“”‘’|;UNSPACED])*)
"""
_PROVENANCE = r"\((?:confirmed|observed|imported|derived|inferred)\b|<!--"
_TRAILING = ".,:)]}>"
_LONGEST_CLAUSE = 28
_PRONOUNS = frozenset({"it", "one", "value", "new", "now"})
_PROPERTIES = frozenset({"id", "fingerprint", "hash", "checksum"})
_UNSPACED_POINTERS = frozenset("在见見存")


class Bond(Enum):
    """How firmly a value is tied to the label."""

    ADJACENT = auto()  # pw otter123
    STATED = auto()  # the password for staging is otter123
    PAIRED = auto()  # login: ops / otter123
    OFFERED = auto()  # forgot the password? try Otter2026
    NEARBY = auto()  # anywhere else in the sentence


class Candidate(NamedTuple):
    value: str
    start: int
    bond: Bond
    quoted: bool
    assigned: bool = False  # NAME=value, as in a shell

    @property
    def end(self) -> int:
        return self.start + len(self.value)


def candidates(clause: str, offset: int, *, changed: bool, qualified: bool) -> Iterator[Candidate]:
    """Each word of the clause that could be the label's value, with how it is tied to the label.

    `offset`: where the clause starts in the text.
    `changed`: a verb such as "set" came before the label, so "to" gives the value.
    `qualified`: any words up to the first "is" or colon only say whose credential it is.
    """
    clause = re.split(_PROVENANCE, clause, maxsplit=1)[0]
    reader = _Reader(offset, changed=changed, qualified=qualified)
    for count, token in enumerate(_tokens(clause)):
        if count == _LONGEST_CLAUSE or (reader.words and _is_another_key(token)):
            return
        if candidate := reader.take(token):
            yield candidate


def _tokens(clause: str) -> Iterator[re.Match[str]]:
    """The East Asian ranges are left out where they cannot match: compiling them is a tenth of a hook's time."""
    unspaced = _THAI if max(clause, default="") < "\u3000" else _THAI + _EAST_ASIAN
    return compiled(_TOKEN.replace("UNSPACED", unspaced)).finditer(clause)


def _is_another_key(token: re.Match[str]) -> bool:
    """In `"login": "ops", "node": "…"`, what follows the second key is that key's value."""
    return token.lastgroup == "quoted" and token.string.startswith('":', token.end() - 1) and token["quoted"] != "value"


@dataclass(slots=True)
class _Reader:
    offset: int
    changed: bool
    qualified: bool
    words: int = 0
    previous: str = ""
    named_user: bool = False  # "as admin" has been read, so "with" gives that user's password
    bond: Bond | None = Bond.ADJACENT  # of the next word; None when that cannot be a value
    stated: bool = False  # the first "is" has had its answer
    stopped: bool = False  # the label's sentence has ended

    def take(self, token: re.Match[str]) -> Candidate | None:
        kind = token.lastgroup
        if kind in ("quoted", "bare"):
            return self._word(token, kind)
        if kind == "link":
            self._link()
        elif kind == "slash" and self.words:
            self.bond = Bond.PAIRED
        elif kind == "pause":
            self.qualified |= self.words == 0 and token[0] == "("
            self.bond = None if self.stopped else Bond.OFFERED
        elif kind == "stop":
            self.stopped, self.bond = True, None
        elif kind == "unspaced" and token[0] in _UNSPACED_POINTERS and token.string[token.start() - 1] != "现":
            self.stated, self.bond = True, None
        return None

    def _link(self) -> None:
        if self.bond is Bond.STATED:
            return
        if self.stopped:
            self.bond = Bond.OFFERED if self.previous in _PRONOUNS else None
        elif self.previous in _PROPERTIES:
            self.bond = None
        elif self.previous == "as" and self.words == 1:  # "logged in as:" names the user
            self.bond = Bond.NEARBY
        elif not self.stated and (self.qualified or self.words == 0):
            self.bond = Bond.STATED
        else:
            self.bond = None if self.previous in POINTERS else Bond.OFFERED

    def _word(self, token: re.Match[str], kind: str) -> Candidate | None:
        quoted = kind == "quoted"
        value = token[kind] if quoted else token[kind].rstrip(_TRAILING)
        word = value.lower()
        if not quoted and self._is_grammar(word):
            return None
        bond = self.bond
        self._move_past(word)
        self._punctuation(token[kind][len(value) :])
        assigned = token.start() == 1 and token.string[0] == "="
        return bond and Candidate(value, self.offset + token.start(kind), bond, quoted, assigned)

    def _is_grammar(self, word: str) -> bool:
        self.changed |= word in CHANGE_VERBS
        if word in COPULAS or (word in ("to", "auf", "a", "en", "para") and self.changed):
            self._link()
            return True
        return word in FILLERS and (self.bond is Bond.STATED or (self.words == 0 and word != "to"))

    def _move_past(self, word: str) -> None:
        self.stated |= self.bond is Bond.STATED
        self.qualified |= word in RELATIVE_WORDS or (self.words == 0 and word in QUALIFIER_OPENERS)
        self.named_user |= self.previous in ("as", "als", "como", "user")
        self.words += 1
        self.previous = word
        if self.stopped or word in POINTERS:
            self.bond = None
        elif word in CUES:
            self.bond = Bond.PAIRED if self.named_user else Bond.OFFERED
        else:
            self.bond = Bond.NEARBY

    def _punctuation(self, marks: str) -> None:
        if ":" in marks:
            self._link()
        elif "." in marks:
            self.stopped, self.bond = True, None
        elif marks and not self.stopped:
            self.bond = Bond.OFFERED
