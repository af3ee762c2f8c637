"""How much a string looks like a credential, judged without its surroundings."""

import re
from enum import Enum, auto
from functools import lru_cache

from memtend.safety.secrets.encoded import decoded
from memtend.safety.secrets.notations import is_a_notation
from memtend.safety.secrets.placeholders import is_placeholder, is_placeholder_token
from memtend.safety.secrets.vocabulary import (
    FAMOUS_PASSWORDS,
    FUNCTION_WORDS,
    STATE_WORDS,
    TECHNICAL_WORDS,
)


class ValueShape(Enum):
    """What a value could be, from harmless to unmistakable."""

    HARMLESS = auto()  # a placeholder, path, date, version, name in code or technical term
    WORD = auto()  # swordtail
    NUMBER = auto()  # 48291736
    PHRASE = auto()  # four-words-strung-together
    SLUG = auto()  # otter-42, which is how stored secrets are named
    MIXED = auto()  # otter123, which could as well name a host or a user
    DIGEST = auto()  # hexadecimal or a UUID, which could as well be a commit or an id
    COMPOUND = auto()  # OtterMaple42, which could still name a product
    CHOSEN = auto()  # Otter2026!, made to satisfy a password rule
    RANDOM = auto()  # generated


_PIECES = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_UNPRONOUNCEABLE = r"^[^aeiouy]+$|[^aeiouy]{5}|q[^ul]|[jvx][^aeiouypt]|[^aeiounbdr]j|[^aeioun]x"
_DIGEST = r"(?i)(?:0x)?[0-9a-f]{7,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_PASSWORD_SYMBOLS = frozenset("!@#$%^&*?+=~")
_STANDARD_NUMBER = r"(?i)(?:128|192|256|384|512|1024|2048|4096|1305|25519)$|^(?:rfc|iso|nist|pkcs|http)"
_COMPACT_DATE = r"20[2-9]\d[01]\d[0-3]\d"
_CAMEL_CASE = r"[A-Za-z][a-z]+(?:[A-Z][a-z]+)+|[A-Z][a-z]{3,}(?:[A-Z]{1,5}[a-z]{2,})+[A-Z]{0,4}"
_MORE_THAN_A_WORD = r"[^\W\d_]{12}|[a-z][A-Z]|\d\S{3}|\S{3}\d|\w[^\w\s]+\w|[`\"'“‘„«「『=!@#$%^&+~_]"
_SAMPLE_KEY = r"(?:[a-z]+[ _-])*(?:test|dev|example|sample|dummy|fake|your|my)(?:[ _-](?:[a-z]+|\d{1,3}[a-z]*))+[!=]*"
_DIGITS_AMONG_LETTERS = 5  # places where a digit follows a letter; no name has so many
_SHORTEST = 5
_SHORTEST_GENERATED_PART = 24
_SHORTEST_RANDOM = 8
_LONGEST_WORD = 18


@lru_cache(maxsize=4096)
def shape_of(value: str) -> ValueShape:
    if value.isdecimal():
        return ValueShape.HARMLESS if len(set(value)) == 1 or re.fullmatch(_COMPACT_DATE, value) else ValueShape.NUMBER
    if len(value) < _SHORTEST or is_placeholder(value):
        return ValueShape.HARMLESS
    if value.lower() in FAMOUS_PASSWORDS:
        return ValueShape.MIXED
    if " " in value:
        return _shape_of_words(value.split())
    shape = _shape_of_characters(value)
    if shape is ValueShape.HARMLESS or value.isalpha():
        return shape
    return ValueShape.HARMLESS if is_a_notation(value) else shape  # asked last, as its pattern is slow to compile


def _shape_of_characters(value: str) -> ValueShape:
    if re.fullmatch(_DIGEST, value) and not value.isalpha():
        return ValueShape.HARMLESS if is_placeholder_token(value) else ValueShape.DIGEST
    if _is_random(value):
        return ValueShape.HARMLESS if is_placeholder_token(value) or _encodes_a_sample(value) else ValueShape.RANDOM
    return _shape_of_typed(value)


def is_plain_prose(text: str) -> bool:
    """Whether a text is only ordinary words and short numbers, so that none of it needs a closer look."""
    return all(map(_is_plain_word, text.split()))


@lru_cache(maxsize=16384)
def _is_plain_word(word: str) -> bool:
    return not re.search(_MORE_THAN_A_WORD, word) and FAMOUS_PASSWORDS.isdisjoint(re.findall("[a-z]+", word.lower()))


def is_wordy(value: str) -> bool:
    """Whether most of a string is words, as in a name from code and unlike generated text."""
    pieces = re.findall(_PIECES, value)
    letters = [piece for piece in pieces if piece.isalpha()]
    if value != value.upper() and value.isalnum():  # within mixed case, a run of capitals is seldom a word
        words = [piece for piece in letters if not piece.isupper() or piece.lower() in TECHNICAL_WORDS]
    else:
        words = letters
    in_words = sum(len(piece) for piece in words if _is_word(piece))
    return in_words > 0.7 * sum(map(len, letters)) and in_words > 0.4 * len(value)


def _is_word(piece: str) -> bool:
    word = piece.lower()
    if word in TECHNICAL_WORDS or word in FUNCTION_WORDS:
        return len(word) > 1
    return len(word) >= 3 and not re.search(_UNPRONOUNCEABLE, word)


def _encodes_a_sample(value: str) -> bool:
    """A key that must be base64 is often a few words such as "test-signing-key", encoded."""
    return re.fullmatch(_SAMPLE_KEY, decoded(value)) is not None


def _is_random(value: str) -> bool:
    if len(value) < _SHORTEST_RANDOM or not value.isascii():
        return False
    if value.isalnum() and len(re.findall(r"[A-Za-z]\d", value)) >= _DIGITS_AMONG_LETTERS:
        return True
    if is_wordy(value):
        return False
    if re.fullmatch(_CAMEL_CASE, value) and sum(map(_is_word, re.findall(_PIECES, value))) >= 2:
        return False
    # A name with a generated part, such as a pod's or a cache entry's, is still a name.
    parts = re.split(r"[-_/.:]", value)
    named = [part for part in parts if part.isalpha() and part.islower() and _is_word(part)]
    longest = max(parts, key=len)
    if len(longest) >= _SHORTEST_GENERATED_PART and longest not in (longest.lower(), longest.upper()):
        return True
    if len(named) >= 2 or (named and len(value) < 24 and value.islower()):
        return False
    if len(longest) < _SHORTEST and value.islower():
        return False
    if value.isalpha() and value.islower():
        return len(value) >= 12 and not re.search("token|secret|pass|auth|key", value)
    return len(re.findall(_PIECES, value)) >= 4


def _shape_of_words(words: list[str]) -> ValueShape:
    lowered = {word.lower() for word in words}
    if len(words) < 3 or not all(word.isalnum() for word in words):
        return ValueShape.HARMLESS
    if any(len(word) == 1 and not word.isascii() for word in words):  # a function word of another language
        return ValueShape.HARMLESS
    if lowered & FUNCTION_WORDS or lowered & STATE_WORDS or lowered & TECHNICAL_WORDS:
        return ValueShape.HARMLESS
    return ValueShape.PHRASE


def _shape_of_typed(value: str) -> ValueShape:
    """Tell what a person made up from the names of things."""
    words = [piece.lower() for piece in re.findall(_PIECES, value) if piece.isalpha()]
    has_digit = any(char.isdigit() for char in value)
    has_symbol = not _PASSWORD_SYMBOLS.isdisjoint(value)
    if not words or "/" in value:
        return ValueShape.HARMLESS
    if "+" in value and words[-1] in TECHNICAL_WORDS:  # OAuth2+PKCE
        return ValueShape.HARMLESS
    if has_symbol and has_digit:
        return ValueShape.CHOSEN
    if has_symbol:
        is_a_type = value[-1] in "?*=" or STATE_WORDS.issuperset(words)  # String?, String!
        is_notation = value == value.lower() and not re.fullmatch(r"[a-z]{3,}[$!%][a-z]{3,}", value)
        return ValueShape.HARMLESS if is_a_type or is_notation else ValueShape.MIXED
    if has_digit:
        return _shape_with_digits(value, words)
    if "-" in value:
        return _shape_of_words(words)
    return _shape_of_letters(value, words)


def _shape_with_digits(value: str, words: list[str]) -> ValueShape:
    technical = [word for word in words if word in TECHNICAL_WORDS]
    if not value.isalnum() and not (FUNCTION_WORDS | STATE_WORDS).isdisjoint(words):
        return ValueShape.HARMLESS
    if technical and not value.isalnum():
        # billing-db-2 names a thing; Staging-Otter-42 was chosen.
        return ValueShape.MIXED if value.istitle() and len(words) > len(technical) else ValueShape.HARMLESS
    if all(word in technical or len(word) < 3 or (technical and word in STATE_WORDS) for word in words):
        padded = re.search(r"\d{3}$", value) and not re.search(_STANDARD_NUMBER, value)
        return ValueShape.MIXED if padded and technical else ValueShape.HARMLESS
    if technical:
        return ValueShape.HARMLESS if len(technical) > 1 or re.search(r"V\d+$", value) else ValueShape.MIXED
    mixed_case = value not in (value.lower(), value.upper())
    elaborate = mixed_case or len(words) >= 3 or re.fullmatch(r"[a-z]{4,}\d{3,}", value)
    if "-" in value and not mixed_case:
        return ValueShape.SLUG
    return ValueShape.COMPOUND if len(value) >= 8 and elaborate else ValueShape.MIXED


def _shape_of_letters(value: str, words: list[str]) -> ValueShape:
    if not value.isalpha() or any(word in STATE_WORDS or word in TECHNICAL_WORDS for word in words):
        return ValueShape.HARMLESS
    if value[0].islower() and not value.islower():  # a name in code
        return ValueShape.HARMLESS
    if any(len(word) < 3 for word in words):  # GetPwUid
        return ValueShape.HARMLESS
    if len(words) >= 3 or len(value) > _LONGEST_WORD:
        return ValueShape.PHRASE if value.isascii() else ValueShape.HARMLESS
    if value.lower() in FUNCTION_WORDS or value.isupper() or value.endswith(("ed", "able", "ly")):
        return ValueShape.HARMLESS
    return ValueShape.WORD
