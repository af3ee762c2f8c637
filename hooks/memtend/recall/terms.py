"""Text to search terms, the same way for memory and for a query. SQLite stems them afterwards."""

import re
import unicodedata

from memtend.recall.passages import Passage
from memtend.text.dates import MONTHS
from memtend.text.english import BASE_FORMS, STOP_WORDS

MAX_QUERY_TERMS = 64
# Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana, Han; and Hangul, which glues particles on.
# Compiled on first use, which takes milliseconds.
_UNSPACED = "([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f]+)"
_ACCENTS = re.compile("[\u0300-\u036f\ufe00-\ufe0f]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SIGNED_NAME = re.compile(r"\b([A-Za-z]+)(\+\+|#(?!\w))")
_SIGNS = {"++": "plusplus", "#": "sharp"}
_MAY_THE_MONTH = re.compile(r"(?<=\w )May\b|\b(?:[Ii]n|of|\d) may\b|\b[Mm]ay,? \d")


class _Separators(dict[int, str]):
    """A `str.translate` table, filled as characters are met: punctuation splits, and an emoji is a word."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category[0] in "LNM":
            self[code] = character
        else:
            self[code] = {"So": f" {character} ", "Cf": ""}.get(category, " ")
        return self[code]


_SEPARATORS = _Separators()


def text_terms(text: str) -> list[str]:
    return _terms(_words(text))


def query_terms(query: str) -> list[str]:
    """The distinct terms worth searching for. Filler words count only when there is nothing else."""
    words = _words(query)
    terms = _terms([word for word in words if word not in STOP_WORDS] or words)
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
    is_unnamed = "semantic/" in passage.home and set(_words(passage.about)).isdisjoint(_words(text))
    return _labelled(passage.about, text) if is_unnamed else text


def _labelled(label: str, text: str) -> str:
    """A numbered label, such as `svc 17`, is an identifier: the words find it, and to a model it is noise."""
    return text if re.search(r"\d", label) else f"{label}: {text}"


def _month_term(month: str) -> str:
    return f"month0{month}0"  # no word is spelt so, and the stemmer leaves it alone


def _terms(words: list[str]) -> list[str]:
    terms = []
    for word in words:
        if word.isascii() or not re.fullmatch(_UNSPACED, word):
            terms.append(BASE_FORMS.get(word, word))
        else:
            terms += [*_pairs(word), *word]
    return terms


def _words(text: str) -> list[str]:
    if not text.isascii():
        bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
        text = re.sub(_UNSPACED, r" \1 ", unicodedata.normalize("NFC", bare))
    if "++" in text or "#" in text:
        text = _SIGNED_NAME.sub(lambda found: f"{found[1]}{_SIGNS[found[2]]} ", text)
    words = []
    for word in text.translate(_SEPARATORS).split():
        words.append(word.casefold())
        if not word[1:].islower() and len(parts := _HUMP.split(word)) > 1:
            words += [part.casefold() for part in parts]
    return words


def _pairs(run: str) -> list[str]:
    """Overlapping pairs stand in for words; trigrams would miss the many two-character ones."""
    return [run[start : start + 2] for start in range(len(run) - 1)]
