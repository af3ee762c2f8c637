"""What a sentence is about, as far as its words show. Two facts can compete only if they are about one thing."""

import re

from memtend.matching.contrast import label_of
from memtend.matching.sameness import mentions, without_subject
from memtend.memory import layout
from memtend.memory.facts.fact import Fact
from memtend.text.dates import MONTHS, WEEKDAYS
from memtend.text.stems import content_in_order, content_words, is_negative
from memtend.text.words import Tokens

_ADDITION = re.compile(r"(?i)\b(?:also|as well|in addition|auch|aussi|también|também)\b|\btoo\W*$")
_PAST = re.compile(
    r"(?i)(?!based|located|hosted|stored|owned|managed|employed|deployed|used(?! to)|called|named|assigned|promoted"
    r"|appointed|scheduled|preferred|speed|need|feed)"
    r"(?:[a-z]{3,}ed|was|were|born|met|grew|went|spoke|left|led|ran|formerly|previously|used) "
)
_OTHER_PERSON = re.compile(
    r"(?i)(?:sister|brother|wife|husband|partner|son|daughter|mother|father|parent|famil|kid|child|assistant|boss)\w* "
)
_ONE_OF_MANY = re.compile(r"(?i)(?:speaks|knows|likes|loves|enjoys|plays|hates|dislikes|avoids) ")
_STATEMENT = re.compile(r"(?i)(?:the )?(.{2,40}?) (?:is|are) ")
_OF_THE_WHOLE = re.compile(r"(?i)(?:we|i|always|use|(?:the|this|our) (?:project|repo\w*|team|code\w*)) ")
_OF_A_PART = re.compile(r"(?i)(.{2,40}?),? (?:uses?|runs?) ")
_NAMED_VALUE = re.compile(
    r"(?:(?:[\w ]{2,30} )?[Ii]s (?:now )?(?:the |an? |our )?|.{2,30}? (?:in|at) )([A-Z\[*][^,;:()]{1,60})"
)
_CALENDAR = "|".join((*MONTHS, *WEEKDAYS)).replace("may", "(?-i:May)")
_ONE_VALUED = re.compile(
    r"(?i)(?:is )?(?:now )?(works (?:at|for)|(?:based|located|lives) in|reports to) (?-i:[^a-z])"
    r"|(?:the )?([\w' -]{2,40}?) (?:is|are) (?:now )?(?-i:[A-Z\[])"
    rf"|(.{{2,60}}?) (?:{_CALENDAR})\b"
)


def adds_to(text: str) -> bool:
    """Whether it says that it stands beside what is known, as "also teaches on Thursdays" does."""
    return bool(_ADDITION.search(re.split(r" and |; ", text)[0]))


def denies(text: str, value: str) -> bool:
    """Whether a negation comes just before the value, as in "does not drink coffee"."""
    before, found, _ = text.casefold().partition(value.casefold())
    return bool(found) and is_negative(" ".join(re.split(r"[,;:]", before)[-1].split()[-3:]))


def is_aside(old: Fact, new: Fact) -> bool:
    """Whether the old fact stays true beside the new: it is past, one of many, or about something else."""
    text = without_subject(old.text, old.path)
    if label_of(text)[0]:
        return False
    if opening := _PAST.match(text) or _OTHER_PERSON.match(text) or _ONE_OF_MANY.match(text):
        return not mentions(new.text, opening[0])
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


def shares_only_a_word(old: Fact, new: Fact, wrong: str) -> bool:
    """As "Wants a demo in March" does with "The renewal is in June, not March"."""
    if len(content_words(wrong)) > 1 or old.key or label_of(old.text)[0]:
        return False
    own = content_words(without_subject(old.text, old.path)) - content_words(f"{wrong} from by as has")
    text = without_subject(new.text, new.path)
    is_mere_count = wrong.isdigit() and len(wrong) < 3
    return not own & content_words(text) and (
        bool(own) if is_mere_count else len(own) > 1 and bool(_STATEMENT.match(text))
    )


def one_valued_topic(text: str) -> str:
    """The part before a value of which there is one at a time, such as an employer or a due date."""
    found = _ONE_VALUED.match(text)
    return found[found.lastindex or 0] if found else label_of(text)[0]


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
