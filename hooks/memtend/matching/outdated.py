"""Finds the live fact that a new one names, by key, text or value. Only one that is named alone is certain."""

import re
from dataclasses import dataclass

from memtend.matching.contrast import label_of
from memtend.matching.index import FactGroup
from memtend.matching.lookup import named_by
from memtend.matching.mistake import Mistake
from memtend.matching.sameness import mentions, same_fact
from memtend.matching.topic import adds_to, denies, gives_value_for, is_aside, replaced_words
from memtend.memory import layout
from memtend.memory.facts.fact import Fact
from memtend.text.names import fold_key, unsigned_key
from memtend.text.stems import content_words, is_negative

_MOST_DOUBTFUL = 5
_STATED_FIELD = re.compile(r"([a-z]+(?: [a-z]+)?) is ")  # "title is CTO" gives a value to "Title: VP"


@dataclass(frozen=True, slots=True)
class Clues:
    """What a new fact says about the one that it replaces."""

    supersedes: str = ""
    field: str = ""
    wrong: str = ""
    right: str = ""
    mistake: str = ""  # what the agent did, in a correction
    corrects: bool = False  # it was given because something in memory may be wrong


@dataclass(frozen=True, slots=True)
class Outdated:
    certain: Fact | None = None
    doubtful: tuple[Fact, ...] = ()


def find_outdated(new: Fact, clues: Clues, group: FactGroup) -> Outdated:
    if named := _by_key(new, group) or _by_name(clues.supersedes, group):
        return _one_of([fact for fact in named if not same_fact(fact.statement, new.statement)])
    if found := _by_unsigned_key(new, group) or _by_wrong_value(new, clues, group):
        return found
    if adds_to(new.text):
        return Outdated()
    return _by_denial(new, clues, group) or _by_mistake(new, clues, group) or _doubtful(_by_label(new, clues, group))


def _by_key(new: Fact, group: FactGroup) -> list[Fact]:
    facts = group.live_with_key(new.key)
    return [fact for fact in facts if fact.path == new.path] or facts


def _by_unsigned_key(new: Fact, group: FactGroup) -> Outdated | None:
    """The first release stored `c++_std` as `c_std`, which may also be C's own key. The two texts must tell which."""
    stored = group.live_with_key(unsigned_key(new.key))
    if not stored:
        return None
    signed = [word for word in new.key.split("_") if word != unsigned_key(word)]
    old = stored[0].text
    is_its_own = all(word in old.lower() for word in signed) or bool(replaced_words(old, new.text))
    return _one_of(stored) if is_its_own else _doubtful(stored)


def _by_name(name: str, group: FactGroup) -> list[Fact]:
    return named_by(name, group.all) if name else []


def _by_wrong_value(new: Fact, clues: Clues, group: FactGroup) -> Outdated | None:
    if not clues.wrong:
        return None
    wrong = content_words(clues.wrong)
    topic = content_words(group.plain(new.text)) - wrong - content_words(clues.right)
    holding = [fact for fact in group.live if mentions(fact.text, clues.wrong)]
    if not holding and clues.corrects:
        loosely = (fact for fact in group.live if _holds_loosely(fact.text, clues.wrong))
        holding = [fact for fact in loosely if len(wrong) > 1 or topic & content_words(group.plain(fact.statement))]
    if clues.right and not mentions(clues.wrong, clues.right):
        holding = [fact for fact in holding if not mentions(fact.text, clues.right)]
    holding = [fact for fact in holding if not denies(group.plain(fact.text), clues.wrong)]
    holding = [fact for fact in holding if clues.field and _is_about(fact, clues.field)] or holding
    if not holding:
        return None
    named = [fact for fact in holding if clues.field or gives_value_for(fact, new, clues.wrong, clues.right)]
    if len(holding) == 1 and named and not is_aside(named[0], new):
        return Outdated(named[0])
    # Ordinary lines often say "this, not that". Only a correction is reason to ask about each line that has "that".
    if clues.corrects:
        return _doubtful(holding)
    return _doubtful(named) if named else None


def _holds_loosely(text: str, value: str) -> bool:
    """In another inflection or order, or with a word cut short as in "VP Eng"."""
    words, wanted = content_words(text), content_words(value)
    if len(wanted) > 1:
        words |= {word[:length] for word in words if word.isalpha() for length in (3, 4)}
    return bool(wanted) and wanted <= words and is_negative(text) == is_negative(value)


def _by_denial(new: Fact, clues: Clues, group: FactGroup) -> Outdated | None:
    """A correction such as "she no longer works at Acme" names the fact by repeating it."""
    if not clues.corrects:
        return None
    words = content_words(group.plain(new.text)) - content_words("longer more anymore now")
    alike = (fact for fact in group.live if words and words <= content_words(fact.text))
    denied = [fact for fact in alike if is_negative(fact.text) != is_negative(new.text)]
    whole = [fact for fact in denied if content_words(group.plain(fact.text)) == words]
    if whole:
        return _one_of(whole)
    return _doubtful(denied) if denied else None


def _by_mistake(new: Fact, clues: Clues, group: FactGroup) -> Outdated | None:
    if not clues.mistake:
        return None
    mistake = Mistake(clues.mistake, new)
    touched = list(filter(mistake.touches, group.live))
    if named := list(filter(mistake.names, touched)):
        return _doubtful(named) if mistake.is_omission or is_aside(named[0], new) else _one_of(named)
    # A correction that names its wrong value has said what was wrong; the rest of the mistake is its setting.
    return _doubtful(touched) if touched and not clues.wrong else None


def _one_of(named: list[Fact]) -> Outdated:
    return Outdated(named[0]) if len(named) == 1 else _doubtful(named)


def _doubtful(facts: list[Fact]) -> Outdated:
    return Outdated(None, tuple(facts[:_MOST_DOUBTFUL]))


def _by_label(new: Fact, clues: Clues, group: FactGroup) -> list[Fact]:
    """The one fact under nearly the same key, or under the label that the new one gives a value."""
    is_of_entity = layout.scope_of(new.path) == "semantic"
    if new.key:
        alike = group.live_named_like(new.key)
    elif label := clues.field or (is_of_entity and label_of(new.text)[0]):
        alike = [fact for fact in group.live_near_field(label) if _is_about(fact, label) and fact.date != new.date]
    elif stated := is_of_entity and _STATED_FIELD.match(group.plain(new.text)):
        near = group.live_near_field(stated[1])
        alike = [fact for fact in near if label_of(fact.text)[0].lower() == stated[1] and fact.date != new.date]
    else:
        return []
    return alike if len(alike) == 1 else []


def _is_about(fact: Fact, field: str) -> bool:
    is_named = fold_key(field) in (fact.key, fold_key(label_of(fact.text)[0]))
    return is_named or f" {field.lower()} is " in f" {fact.text.lower()}"
