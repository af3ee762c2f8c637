"""Reads the right value and the wrong one out of a correction such as "the title is CTO, not VP Engineering"."""

import re
from dataclasses import dataclass

_NOT = r"(?:not|no longer|nicht(?: mehr)?|pas|non|no|não|niet|inte|не)"
_INSTEAD = (
    r"(?:instead of|rather than|and not|(?:an)?statt|und nicht|au lieu de|et (?:non pas|non|pas)|en (?:vez|lugar) de"
    r"|y no|e não|e non|вместо|а не)"
)
_EARLIER = r"(?:was|formerly|previously|used to be|(?:up|down|changed|moved) from)"
_END = r"\s*(?:[,;)]\s|[.!;)]*$|\.\s| [—–-] | (?:since|because|as of|any ?more)\b)"
_RIGHT_THEN_WRONG = re.compile(
    rf"(?P<right>.+?)(?:\s*[,;(—–]\s*(?:{_NOT}|{_INSTEAD}|{_EARLIER})|\s+-\s+{_NOT}|\s+{_INSTEAD})"
    rf"\s+(?P<wrong>.+?){_END}",
    re.IGNORECASE,
)
_WRONG_THEN_RIGHT = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<lead>.*?)\b(?:not|nicht) (?P<wrong>.+?),? (?:but|sondern) (?P<value>.+)",
        r"(?P<lead>.*?\b(?:is|are))(?: not|n['’]t| no longer) (?P<wrong>[^,;]+?)(?: any ?more)?\s*[,;:—–]\s*"
        r"(?:s?he|it|they)(?:['’]s|['’]re| is| are) (?:now )?(?P<value>.+)",
        r"(?P<lead>)not (?P<wrong>[^,;:]+?)\s*[,;:—–]\s*(?:(?:s?he|it)(?:['’]s| is) )(?P<value>.+)",
        r"(?P<lead>.*?\b(?:changed|moved|switched|renamed|migrated|went|upgraded)\b.*?)"
        r" from (?P<wrong>.+?) to (?P<value>.+)",
        r"(?P<lead>.*?(?::|\bis))\s+(?P<wrong>.+?)\s*(?:->|→)\s*(?P<value>.+)",
        r"(?P<lead>)(?P<wrong>(?:[^\s:→>]+ ){1,3})(?:->|→)(?P<value>(?: [^\s→>]+){1,3})$",
        r"(?P<lead>.*?[はが])(?P<wrong>.+?)(?:では|じゃ)なく[て、]*(?P<value>.+)",
        r"(?P<lead>.*?)不是(?P<wrong>.+?)[，,]\s*而?是(?P<value>.+)",
    )
)
_REPLACED = re.compile(rf"(?P<value>.+?) (?:has )?replace[ds] (?P<wrong>.+?){_END}", re.IGNORECASE)
_PREFERRED = re.compile(rf".*?\bprefers? .+? over (?P<wrong>.+?){_END}", re.IGNORECASE)
_BARE_NOT = re.compile(
    r"(?P<right>.+?\b(?:is|are|use|uses)\s+(?!not\b)\S.*?)\s+not\s+(?P<wrong>.+?)" + _END, re.IGNORECASE
)
_BEFORE_VALUE = re.compile(r"(?i).*(?::|=|\b(?:is|are|was|now|ist|est|es|in|at|on|to|uses?))\s+")
_LEADING_WORDS = re.compile(r"(?i)^(?:(?:in|at|on|to|from|as|with|by|the|an?)\s+)+")
_ARROW = re.compile("->|→")
_LONGEST = 400


@dataclass(frozen=True, slots=True)
class Contrast:
    statement: str  # what is true, without the wrong value
    wrong: str
    value: str  # the right value alone; empty when it cannot be told from the rest


def contrast_in(text: str) -> Contrast | None:
    if len(text) > _LONGEST:
        return None
    for pattern in _WRONG_THEN_RIGHT:
        if found := pattern.match(text):
            is_plain = found["lead"].rstrip().lower().endswith((" is", " are", ":", " ist"))
            statement = f"{found['lead'].rstrip()} {found['value']}" if is_plain else text
            return Contrast(statement, _bare(found["wrong"]), _bare(found["value"]))
    found = _RIGHT_THEN_WRONG.match(text) or _BARE_NOT.match(text)
    if not found:
        if preferred := _PREFERRED.match(text):
            return Contrast(text, f"prefers {_bare(preferred['wrong'])}", "")
        if replaced := _REPLACED.match(text):
            is_bare = len(replaced["value"].split()) == 1
            return Contrast(text, _bare(replaced["wrong"]), _bare(replaced["value"]) if is_bare else "")
        return None
    right = found["right"].strip()
    lead = _BEFORE_VALUE.match(right)
    value = right[lead.end() :] if lead else right if len(right.split()) <= len(found["wrong"].split()) + 1 else ""
    says_more = bool(text[found.end() :].strip())
    return Contrast(text if says_more else right, _bare(found["wrong"]), _bare(value))


def stated_contrast_in(text: str) -> Contrast | None:
    """In a text that is no correction, an arrow is more often a flow or a mapping than a change."""
    return None if _ARROW.search(text) else contrast_in(text)


def label_of(text: str) -> tuple[str, str]:
    """`Title: CTO` as its label and value. The label is empty when there is none."""
    found = re.fullmatch(r"[*_]*([^\W\d][\w /-]{0,30}?)[*_]*:[*_]*\s+(.+)", text)
    return (found[1], found[2]) if found else ("", text)


def _bare(value: str) -> str:
    return _LEADING_WORDS.sub("", value.strip()).strip(" .。\"'“”‘’`")
