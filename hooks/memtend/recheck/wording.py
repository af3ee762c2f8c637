"""Whether a sentence says that a thing is there, or only that it once was, will be, or must not be. English only."""

import re

from memtend.memory.facts.bracket import find_bracket

# Compiled on first use: most commits name nothing that is gone.
_CODE = r"`[^`]*(?:`|$)|\S*\w[/_.]\w\S*"
_SENTENCE_END = r"(?<!e\.g)(?<!i\.e)[.!?;]\s"
_ITEM = r"(\s*)(?:[-*+]|\d+[.)])\s"
_SUPERSEDED = r"(?i)valid[_ ]until|~~"
_PAST = (
    r"(?i)\b(?:removed|deleted|renamed|dropped|retired|replaced|superseded|moved|migrated|merged into|upgraded|gone"
    r"|switched|deprecated|obsolete|no longer|any ?more|(?<!is )(?<!are )(?<!be )(?<![:|(—–-] )used to"
    r"|formerly|previously|originally|historically|was|were|had|until 20\d\d|(?:does|do)(?: not|n't) exist)\b"
)
_CONDITION = r"(?i)\b(?:if|unless|whenever)\b[^,]*"  # "if a file was changed" tells of no past
_REPORT = (
    r"(?i)[\W\d]*?(?:\[x\]|✅|(?:added|created|fixed|implemented|updated|refactored|completed|built"
    r"|wrote|changed|extracted|bumped|resolved|root cause)\b)"
    r"|.*?(?:(?<![\w/-])\d{4}-\d\d-\d\d(?![\w/-])|(?-i:\b(?:DONE|SHIPPED|FIXED)\b)|\bcommit `?[\da-f]{7})"
)
_RULED_OUT = (
    r"(?i)(?:\b(?:never|avoid|not|no|don't|instead of|rather than|replaces|in place of|old|former|legacy|ex)\b|❌)"
    r"(?! (?:forget|edit|modify|change|touch|skip|bypass|remove|delete)\b)"
    r"(?:(?!, (?:use|but)\b| (?:without|unless|before|until|outside)\b| [-—] |[)—]).){0,50}$"
)
_PAST_HEADING = (
    r"(?i)\b(?:change ?log|^history|(?:version|project|change|revision) history|historical|recent(?:ly)? \w+"
    r"|completed|removed|deprecated|superseded|archived?|post-?mortem|release notes|\d{4}-\d\d-\d\d)\b"
)
_EXAMPLE = r"(?i)\b(?:e\.g|for (?:example|instance)|such as|like|examples?|say)\b"


def takes_as_present(lead_in: str, before: str, after: str) -> bool:
    """Of the name that stands between two parts of a line. `lead_in` is the text that the line carries on from."""
    if re.search(_SUPERSEDED, before + after) or re.match(_REPORT, before) or re.match(_REPORT, lead_in):
        return False
    if bracket := find_bracket(after):  # a fact's source says where it was learnt, not whether it holds
        after = after[: bracket[0]]
    before = lead_in + (re.sub(_ITEM, "", before, count=1) if is_item(before) else before)
    if before.count("`") % 2:
        after = f"`{after}"
    lead = re.split(_SENTENCE_END, re.sub(_CODE, "_", before))[-1]
    rest = re.split(_SENTENCE_END, re.sub(_CODE, "_", after).replace(";", ","))[0]
    return not (re.search(_PAST, f"{lead} {re.sub(_CONDITION, '', rest)}") or re.search(_RULED_OUT, lead))


def is_heading_of_the_past(title: str) -> bool:
    return re.search(_PAST_HEADING, title) is not None


def gives_an_example(before: str) -> bool:
    return re.search(_EXAMPLE, before) is not None


def is_item(line: str) -> bool:
    return re.match(_ITEM, line) is not None


def is_item_beside(line: str, item: str) -> bool:
    """Whether `line` is an item of the same list, or part of one."""
    depth, wanted = (len(text) - len(text.lstrip()) for text in (line, item))
    return depth > wanted or (depth == wanted and is_item(line))
