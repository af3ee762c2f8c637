"""An entity's name, folded so that the ways in which people write it meet."""

import re
from functools import lru_cache

from memtend.text.lines import nfc
from memtend.text.names import slug, without_accents

Words = tuple[str, ...]

_COMPANY_SUFFIXES = frozenset(
    "inc incorporated llc llp ltd limited corp corporation co company gmbh ag kg ab as oy bv nv sa sas sarl srl spa "
    "plc pty pte kk".split()
)
_PERSON_KINDS = ("people", "person", "persons", "contacts")
_LETTERS = str.maketrans({"ß": "ss", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_FORMS_OF_ADDRESS = ("dr", "prof", "mr", "mrs", "ms", "the")


def is_person(path: str) -> bool:
    return path.split("/")[-2].lower() in _PERSON_KINDS


@lru_cache(maxsize=65536)
def name_words(name: str, *, is_person: bool = False) -> Words:
    """Without case, accents, punctuation, a form of address or a company suffix."""
    plain = without_accents(name.lower()).translate(_LETTERS).replace("&", " and ")
    # A break between digits is kept, as 1.10 and 11.0 are different versions. A title may have a space for the dot.
    words = slug(re.sub(r"(?<=\d)[\W_]+(?=\d)", "v", plain).replace(".", "")).split("-")
    while not is_person and len(words) > 1 and words[-1] in (*_COMPANY_SUFFIXES, "and"):
        words.pop()
    while len(words) > 2 and words[0] in _FORMS_OF_ADDRESS:
        words.pop(0)
    return tuple(filter(None, words))


def spellings(name: str, *, is_person: bool = False) -> set[str]:
    """Each as one word. Müller is typed both as Muller and as Mueller."""
    typed = (name,) if name.isascii() else (name, nfc(name).lower().translate(_SPELT_OUT))
    return {"".join(name_words(text, is_person=is_person)) for text in typed} - {""}
