"""Whether a sentence says that a thing is there, or only that it once was, will be, or must not be. English only."""

import re

from memtend.memory.facts.bracket import find_bracket

_CODE = re.compile(r"`[^`]*(?:`|$)|\S*\w[/_.]\w\S*")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?;]\s")
_ITEM = re.compile(r"(\s*)(?:[-*+]|\d+[.)])\s")
_SUPERSEDED = re.compile(r"(?i)valid[_ ]until|~~")
_PAST = re.compile(
    r"(?i)\b(?:removed|deleted|renamed|dropped|retired|replaced|superseded|moved|migrated|merged into|upgraded|gone"
    r"|switched|deprecated|obsolete|no longer|any ?more|(?<!is )(?<!are )(?<!be )(?<![:|(—–-] )used to"
    r"|formerly|previously|originally|historically|was|were|had|until 20\d\d|(?:does|do)(?: not|n't) exist)\b"
)
_CONDITION = re.compile(r"(?i)\b(?:if|unless|whenever)\b[^,]*")  # "if a file was changed" tells of no past
_REPORT = re.compile(
    r"(?i)[\W\d]*?(?:\[x\]|✅|(?:added|created|fixed|implemented|updated|refactored|completed|built"
    r"|wrote|changed|extracted|bumped|resolved|root cause)\b)"
    r"|.*?(?:(?<![\w/-])\d{4}-\d\d-\d\d(?![\w/-])|(?-i:\b(?:DONE|SHIPPED|FIXED)\b)|\bcommit `?[\da-f]{7})"
)
_RULED_OUT = re.compile(
    r"(?i)(?:\b(?:never|avoid|not|no|don't|instead of|rather than|replaces|in place of|old|former|legacy|ex)\b|❌)"
    r"(?! (?:forget|edit|modify|change|touch|skip|bypass|remove|delete)\b)"
    r"(?:(?!, (?:use|but)\b| (?:without|unless|before|until|outside)\b| [-—] |[)—]).){0,50}$"
)
_PAST_HEADING = re.compile(
    r"(?i)\b(?:change ?log|^history|(?:version|project|change|revision) history|historical|recent(?:ly)? \w+"
    r"|completed|removed|deprecated|superseded|archived?|post-?mortem|release notes|\d{4}-\d\d-\d\d)\b"
)
_EXAMPLE = re.compile(r"(?i)\b(?:e\.g|for (?:example|instance)|such as|like|examples?|say)\b")


def takes_as_present(lead_in: str, before: str, after: str) -> bool:
    """Of the name that stands between two parts of a line. `lead_in` is the text that the line carries on from."""
    if _SUPERSEDED.search(before + after) or _REPORT.match(before) or _REPORT.match(lead_in):
        return False
    if bracket := find_bracket(after):  # a fact's source says where it was learnt, not whether it holds
        after = after[: bracket[0]]
    before = lead_in + (_ITEM.sub("", before, count=1) if is_item(before) else before)
    if before.count("`") % 2:
        after = f"`{after}"
    lead = _SENTENCE_END.split(_CODE.sub("_", before))[-1]
    rest = _SENTENCE_END.split(_CODE.sub("_", after).replace(";", ","))[0]
    return not (_PAST.search(f"{lead} {_CONDITION.sub('', rest)}") or _RULED_OUT.search(lead))


def is_heading_of_the_past(title: str) -> bool:
    return _PAST_HEADING.search(title) is not None


def gives_an_example(before: str) -> bool:
    return _EXAMPLE.search(before) is not None


def is_item(line: str) -> bool:
    return _ITEM.match(line) is not None


def is_item_beside(line: str, item: str) -> bool:
    """Whether `line` is an item of the same list, or part of one."""
    depth, wanted = (len(text) - len(text.lstrip()) for text in (line, item))
    return depth > wanted or (depth == wanted and is_item(line))
