"""What is searched for, and what a passage is found by. SQLite stems the terms afterwards."""

import re

from memtend.recall.passages import Passage
from memtend.text.dates import MONTHS
from memtend.text.english import COMMON_WORDS
from memtend.text.words import terms_of, text_terms, word_parts

MAX_QUERY_TERMS = 64
_MAY_THE_MONTH = re.compile(r"(?<=\w )May\b|\b(?:[Ii]n|of|\d) may\b|\b[Mm]ay,? \d")


def query_terms(query: str) -> list[str]:
    """The distinct terms worth searching for. Filler words count only when there is nothing else."""
    words = word_parts(query)
    terms = terms_of([word for word in words if word not in COMMON_WORDS] or words)
    months = [word for word in words if word in MONTHS and (word != "may" or _MAY_THE_MONTH.search(query))]
    return list(dict.fromkeys([*terms, *map(_month_term, months)]))[:MAX_QUERY_TERMS]


def context_terms(passage: Passage) -> list[str]:
    """What a passage is about without saying so: its file's title, its section, and when it was learned."""
    terms = text_terms(f"{passage.about} {'' if passage.section == 'Facts' else passage.section}")
    if passage.date:
        terms += [_month_term(MONTHS[passage.date.month - 1]), str(passage.date.year)]
    return list(dict.fromkeys(terms))


def embedding_text(passage: Passage) -> str:
    """A sentence that stands alone: "Was promoted" needs its entity's name, and prose its heading."""
    key, separator, statement = passage.text.partition(" :: ")
    text = _labelled(re.sub(r"[._]", " ", key), statement) if separator and " " not in key else passage.text
    if not passage.is_fact or passage.is_in_imported_document:
        return _labelled(passage.section or passage.about, text)
    is_unnamed = "semantic/" in passage.home and set(word_parts(passage.about)).isdisjoint(word_parts(text))
    return _labelled(passage.about, text) if is_unnamed else text


def _labelled(label: str, text: str) -> str:
    """A numbered label, such as `svc 17`, is an identifier: the words find it, and to a model it is noise."""
    return text if re.search(r"\d", label) else f"{label}: {text}"


def _month_term(month: str) -> str:
    return f"month0{month}0"  # no word is spelt so, and the stemmer leaves it alone
