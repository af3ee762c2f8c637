"""Credentials known by the word beside them, in prose, assignments, headers, flags and tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from memtend.safety.secrets import context
from memtend.safety.secrets.clause import Bond, Candidate, candidates
from memtend.safety.secrets.labels import Label
from memtend.safety.secrets.rule import Span, compiled, line_after, line_before
from memtend.safety.secrets.tables import cells_below
from memtend.safety.secrets.values import ValueShape, is_plain_prose, shape_of
from memtend.safety.secrets.vocabulary import ATTRIBUTES, CHANGE_VERBS

_REACH = 600
_LOOK_BACK = 100
_WINDOW = 1200  # the label's name, its clause, and the line that the clause may go on to
_MOST_REPEATS = 3
_SHORT_KEYWORD = 4
_SHORT_FOREIGN_KEYWORD = 5  # a longer one may end a compound: Datenbankpasswort
_NEXT_WORD = r"(?:[ _-]|'s )?([A-Za-z][a-z]{1,15}|[A-Z]{2,16})(?![A-Za-z0-9!@#]|-\w{1,20}-)( to\b)?"
# The rest of a name (_PROD, a plural), then whatever closes it: quotes, emphasis, a bracket.
_NAME_END = r"""(?x)
    [sS]?(?![a-z])(?:[_-][A-Za-z0-9]{1,12}|\.[a-z]{2,12}\d?\b){0,3}(?:[A-Z][a-z]{1,12}|\d)?(?:[`"*\]]|'(?!s\b)){0,4}
"""
_MID_WORD = r"[A-Za-z0-9](?:[A-Za-z0-9_}@]|[\w+/-]{6}|==)"
# In Korean and Chinese, one more syllable makes "password" into "encryption" or "cryptography".
_INFLECTION = r"""(?![화学學])[a-z\u00c0-\u052f]{0,4}[`"'*\]]{0,4}"""
_CONTINUED = r"(?:[:=]|\bis)\**$|: [|>][+-]?$|^>$"
_VALUE_BELOW = r"\r?\n[ \t]{0,20}value:"
_NEXT_LINE = r"[^\n]{0,3}\n(?:[ \t\r]{0,20}(?:```\w{0,12}\r?)?\n){0,3}[^\n]{1,300}"
_VALUE_FIRST = r"""(?x)
    (?<!\S)[`"'“*]{0,3}(?P<value>[^\s`"'“”*]{6,80}+)[`"'”*]{0,3}
    (?=(?P<tie>[ ](?:\(|(?:(?:works[ ])?as|is|was|for[ ](?:the|its)|to(?=[ ]$)
      |als|ist|como|es|comme|est|come)[ ]|作为|を)
    (?:[\w'’-]{1,20}[ ]){0,4})$)
"""
_VALUE_TO_ENTER = r"""(?i)\b(?:enter|type|paste) [`"'“]?(?P<value>[^\s`"'”]{6,80})"""
_USER_AND_PASSWORD = r"[A-Za-z][\w.@-]{1,40}[:/](?=[^/]+$)"
_SYNTAX = r"""[][(){}<>\\,"]|=."""
_PLAIN_PHRASE = r"[^\W\d]{2,12}(?: [^\W\d]{2,12}){3,23}(?=\.?[ \t\r]*(?:$|[\n(]))"


@dataclass(frozen=True, slots=True, eq=False)
class LabelledValues:
    """The detector for one kind of label."""

    label: Label

    @property
    def keywords(self) -> tuple[str, ...]:
        return self.label.keywords

    def find(self, text: str, start: int, end: int) -> Iterator[Span]:
        name_end = self._end_of_label(text, start, end)
        if name_end is None:
            return
        offset = max(start - _LOOK_BACK, 0)
        beside = _read_once(self, text[offset : end + _WINDOW], start - offset, end - offset, name_end - offset)
        if beside is None:
            return
        for suspect in beside:
            yield self.label.rule, offset + suspect.start, offset + suspect.end
        for cell in cells_below(text, start):
            if (below := self._suspect(cell)) and not _is_explained(text, below):
                yield self.label.rule, below.start, below.end

    def suspects_beside(self, text: str, start: int, end: int, name_end: int) -> tuple[Candidate, ...] | None:
        """The values in the keyword's sentence, or None if it is no label here."""
        before = line_before(text, start, _LOOK_BACK)
        if not re.search(self.label.only_after, before) or (self.label.ambiguous and context.is_open(before)):
            return None
        found = [*_before(before, start), *self._after(text, name_end, text[start:end], before)]
        suspects = [suspect for suspect in map(self._suspect, found) if suspect and not _is_explained(text, suspect)]
        return () if suspects and context.names_a_property(before) else tuple(suspects)

    def _end_of_label(self, text: str, start: int, end: int) -> int | None:
        """Where the label's name ends, or None if the keyword is part of something else."""
        if self.label.inflected:
            if end - start <= _SHORT_FOREIGN_KEYWORD and text[start].isascii() and _continues_a_word(text, start):
                return None
            name = compiled(_INFLECTION).match(text, end)
            return name.end() if name else None
        if end - start <= _SHORT_KEYWORD and _continues_a_word(text, start):
            return None
        if text[start - 1 : end].lower() == "1password":
            return None
        following = compiled(_NEXT_WORD).match(text, end)
        if following and _is_attribute(following[1]) and not (following[2] and following[1] in CHANGE_VERBS):
            return None
        name = compiled(_NAME_END).match(text, end)
        if name is None or any(map(_is_attribute, re.split(r"[_.]", name[0].strip("`\"'*]")))):
            return None
        return None if compiled(_MID_WORD).match(text, name.end() - 1) else name.end()

    def _after(self, text: str, start: int, keyword: str, before: str) -> Iterator[Candidate]:
        clause = _before_repeats(line_after(text, start, _REACH), keyword).rstrip()
        line_end = len(clause)
        if _goes_on_below(text, start, clause) and (more := compiled(_NEXT_LINE).match(text, start + line_end)):
            clause += more[0]
        if (is_plain_prose(clause) and not self.label.phrases) or context.is_a_variable_in_use(before, clause):
            return
        changed = not CHANGE_VERBS.isdisjoint(context.words_in(before[-60:])[-6:])
        foreign = self.label.inflected  # other languages' grammar is not known, so any "is" or colon counts
        if foreign:  # the verb may come last, and in Polish "to" is itself the verb
            changed |= any(word in CHANGE_VERBS or word == "to" for word in re.findall(r"\w+", clause))
        for candidate in candidates(clause, start, changed=changed, qualified=foreign):
            is_stated = candidate.bond is Bond.STATED
            if candidate.start > start + line_end and not is_stated:
                return
            yield _as_phrase(candidate, text) if is_stated and self.label.phrases else candidate

    def _suspect(self, candidate: Candidate) -> Candidate | None:
        if len(candidate.value) < 4 or candidate.bond not in self.label.suspects:
            return None
        if self._counts(candidate):
            return candidate
        user = compiled(_USER_AND_PASSWORD).match(candidate.value)
        if user is None or candidate.bond is Bond.NEARBY:
            return None
        password = Candidate(candidate.value[user.end() :], candidate.start + user.end(), Bond.PAIRED, False)
        return password if self._counts(password) and not _is_part_of_a_path(password, user[0]) else None

    def _counts(self, candidate: Candidate) -> bool:
        shape = shape_of(candidate.value)
        if shape is ValueShape.WORD and not (candidate.quoted or candidate.assigned):
            return False
        if candidate.bond in (Bond.OFFERED, Bond.NEARBY) and re.search(_SYNTAX, candidate.value):
            return False  # so far from the label, brackets and the like are code or markup
        shortest = self.label.suspects.get(candidate.bond, {}).get(shape)
        return shortest is not None and len(candidate.value) >= shortest


# Repetitive text shows the same window again and again.
_read_once = lru_cache(maxsize=512)(LabelledValues.suspects_beside)


@lru_cache(maxsize=4096)
def _is_attribute(word: str) -> bool:
    stem = word.lower().rstrip("0123456789")
    return stem in ATTRIBUTES or stem.removesuffix("s") in ATTRIBUTES


def _is_explained(text: str, suspect: Candidate) -> bool:
    """Whether the sentence shows a bare value to be something else."""
    if suspect.assigned:
        return False
    if suspect.value.isdecimal() and context.has_a_unit(text, suspect.end):
        return True
    if shape_of(suspect.value) in (ValueShape.MIXED, ValueShape.COMPOUND):
        return context.is_an_adjective(text, suspect.end)
    return context.is_a_public_digest(text, suspect.start, suspect.end)


def _continues_a_word(text: str, start: int) -> bool:
    """True of the "key" in "monkey", and not of the one in "apiKey"."""
    previous = text[start - 1 : start]
    if previous.isdigit() or previous == "$":
        return True
    return previous.isalpha() and previous.isascii() and not (previous.islower() and text[start].isupper())


def _before_repeats(clause: str, keyword: str) -> str:
    """A keyword's later uses read their own clauses, so repetitive text is not read many times over."""
    *early, rest = clause.split(keyword, _MOST_REPEATS)
    return clause[: len(clause) - len(rest)] if len(early) == _MOST_REPEATS else clause


def _goes_on_below(text: str, start: int, clause: str) -> bool:
    if clause:
        return re.search(_CONTINUED, clause[-6:]) is not None
    return line_before(text, start, _LOOK_BACK).startswith("#") or bool(compiled(_VALUE_BELOW).match(text, start))


def _before(line: str, end: int) -> Iterator[Candidate]:
    """The value in "use X as the password"."""
    if is_plain_prose(line):
        return
    for typed in compiled(_VALUE_TO_ENTER).finditer(line):
        yield Candidate(typed["value"], end - len(line) + typed.start("value"), Bond.OFFERED, quoted=False)
    for match in compiled(_VALUE_FIRST).finditer(line):
        bond = Bond.OFFERED if match["tie"].startswith((" (", " for ", " to ")) else Bond.ADJACENT
        yield Candidate(match["value"], end - len(line) + match.start("value"), bond, quoted=False)


def _as_phrase(candidate: Candidate, text: str) -> Candidate:
    """A passphrase may be several bare words."""
    phrase = compiled(_PLAIN_PHRASE).match(text, candidate.start)
    return candidate._replace(value=phrase[0]) if phrase else candidate


def _is_part_of_a_path(password: Candidate, user: str) -> bool:
    """Whether `ops/billing2` is more likely a place than a user and a password."""
    shape = shape_of(password.value)
    if password.value.islower() and (
        shape in (ValueShape.MIXED, ValueShape.SLUG) or (shape is ValueShape.COMPOUND and user.endswith("/"))
    ):
        return user[:-1] not in ("admin", "root", "guest", "test")
    return shape is ValueShape.DIGEST
