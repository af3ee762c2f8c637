"""What a sentence is about, as far as its words show. Two facts can compete only if they are about one thing."""

import re

from memtend.matching.contrast import contrast_in, label_of
from memtend.matching.sameness import mentions, without_subject
from memtend.memory import layout
from memtend.memory.facts.fact import Fact
from memtend.text.cues import Cue, has
from memtend.text.stems import content_in_order, content_words, is_negative
from memtend.text.words import Tokens, normalized_tokens

_ADDITION = re.compile(r"(?i)\b(?:also|as well|in addition|auch|aussi|también|também)\b|\btoo\W*$")
_PAST = re.compile(
    r"(?i)(?!based|located|hosted|stored|owned|managed|employed|deployed|used(?! to)|called|named|assigned|promoted"
    r"|appointed|scheduled|preferred|speed|need|feed)"
    r"(?:[a-z]{3,}ed|was|were|born|met|grew|went|spoke|left|led|ran|formerly|previously|used) "
)
_POSSESSIVE = re.compile(r"(?i)(?:her|his|their|\w+['’]s) (\w+)")
_STATEMENT = re.compile(r"(?i)(?:the )?(.{2,40}?) (?:is|are) ")
_OF_THE_WHOLE = re.compile(r"(?i)(?:we|i|always|use|(?:the|this|our) (?:project|repo\w*|team|code\w*)) ")
_OF_A_PART = re.compile(r"(?i)(.{2,40}?),? (?:uses?|runs?) ")
_NAMED_VALUE = re.compile(
    r"(?:(?:[\w ]{2,30} )?[Ii]s (?:now )?(?:the |an? |our )?|.{2,30}? (?:in|at) )([A-Z\[*][^,;:()]{1,60})"
)
_CONTRAST_WORDS = "instead rather than and but from now longer more anymore up down was has have previously formerly"
_SHORT_LINE = 3  # words besides its value


def adds_to(text: str) -> bool:
    """Whether it says that it stands beside what is known, as "also teaches on Thursdays" does."""
    return bool(_ADDITION.search(re.split(r" and |; ", text)[0]))


def denies(text: str, value: str) -> bool:
    """Whether a negation comes just before the value, as in "does not drink coffee", or another is preferred to it."""
    if (contrast := contrast_in(text)) and mentions(contrast.wrong, value):
        return True
    before, found, _ = text.casefold().partition(value.casefold())
    return bool(found) and is_negative(" ".join(re.split(r"[,;:]", before)[-1].split()[-3:]))


def is_aside(old: Fact, new: Fact) -> bool:
    """Whether the old fact stays true beside the new: it is past, or about something else."""
    text = without_subject(old.text, old.path)
    if label_of(text)[0]:
        return False
    if past := _PAST.match(text):
        return not mentions(new.text, past[0])
    if owned := _POSSESSIVE.match(old.text):
        return not mentions(new.text, owned[1])
    if _is_an_exception(new.text, text):
        return True
    ours, theirs = _STATEMENT.match(text), _STATEMENT.match(new.text)
    if layout.scope_of(old.path) == "semantic" or not (ours and theirs):
        return False
    return bool(content_words(theirs[1])) and not (
        content_words(ours[1]) & content_words(new.text) or content_words(theirs[1]) & content_words(old.statement)
    )


def _is_an_exception(new: str, old: str) -> bool:
    """As "The docs use yarn" is to "We use npm"."""
    part = _OF_A_PART.match(new)
    if not part or _OF_THE_WHOLE.match(new) or not _OF_THE_WHOLE.match(old):
        return False
    return bool(content_words(part[1])) and content_words(part[1]).isdisjoint(content_words(old))


def gives_value_for(old: Fact, new: Fact, wrong: str, right: str) -> bool:
    """Whether the wrong value is what the old fact states of the thing that the new one speaks of.

    "Wants a demo in March" only shares a word with "The renewal is in June, not March".
    """
    text, new_text = without_subject(old.text, old.path), without_subject(new.text, new.path)
    is_entity = layout.scope_of(old.path) == "semantic"
    if is_entity and (old.key or label_of(text)[0]):
        return True
    own = _words_besides(f"{old.key.replace('_', ' ')} {text}", wrong)
    topic = _words_besides(new_text, f"{wrong} {right}")
    if not own:
        return True
    if own[0] in topic:
        return is_entity or topic[0] in own or bool(_OF_THE_WHOLE.match(new_text))
    # "Loki instead of Splunk" names no topic, so it speaks of any short line that gives Splunk as its value.
    opens_with_it = normalized_tokens(text)[0] == normalized_tokens(wrong)[0]
    return set(topic) <= set(own) and len(own) <= _SHORT_LINE and not opens_with_it


def _words_besides(text: str, values: str) -> list[str]:
    changes = " ".join(word for word in normalized_tokens(text) if has(Cue.CHANGE, word))
    left_out = content_words(f"{values} {changes} {_CONTRAST_WORDS}")
    return [word for word in content_in_order(text) if word not in left_out]


def value_of(fact: Fact) -> str:
    """`CTO` from "Title: **CTO** at Acme" or "She is now the CTO"; empty if it cannot be told from the rest."""
    text = without_subject(fact.text, fact.path)
    label, value = label_of(text)
    if not (label or fact.key):
        found = _NAMED_VALUE.fullmatch(text)
        value = found[1] if found else ""
    return re.split(r" (?:at|since) ", value)[0].strip("*_. ")


def replaced_words(old: str, new: str) -> frozenset[str]:
    """The words that the new text puts others in place of, where the two are otherwise mostly the same."""
    before, after = content_in_order(old), content_in_order(new)
    head = _shared_start(before, after)
    tail = _shared_start(before[head:][::-1], after[head:][::-1])
    gone, brought = before[head : len(before) - tail], after[head : len(after) - tail]
    is_swap = 0 < len(gone) <= head + tail and 0 < len(brought) <= len(gone) + 1 and set(gone).isdisjoint(brought)
    return frozenset(gone if is_swap and is_negative(old) == is_negative(new) else ())


def _shared_start(one: Tokens, other: Tokens) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (ours, theirs) in pairs if ours != theirs), min(len(one), len(other)))
