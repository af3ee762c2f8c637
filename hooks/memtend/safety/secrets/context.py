"""Signs, around a label or its value, that a line is about something other than a credential."""

import re

from memtend.safety.secrets.rule import compiled, line_after, line_before
from memtend.safety.secrets.vocabulary import OPEN_QUALIFIERS

_REACH = 100
_ONE_OF_ITS_PROPERTIES = r"""(?ix)
    \b(?:ids?|hash|sha-?\d*|md5|checksum|digest|fingerprint|thumbprint|name|arn|public[ ]key)
    [ ](?:of|for)[ ](?:[\w-]{1,20}[ ]){0,3}$
"""
_INSIDE_AN_ADDRESS = r"\b(?:arn|urn):\S*$"
_PUBLIC = frozenset({"public", "publishable"})
_PUBLIC_DIGESTS = (
    (
        r"[0-9a-f]{7,12}|[0-9a-f]{40}",
        r"(?i)\b(?:commit|fix|merge|revert|remove|rebase|cherry|deployed|landed|shipped)|коммит|提交",
    ),
    (r"[0-9A-F]{16}|[0-9A-F]{40}", r"(?i)gpg|pgp|signing|fingerprint|keyring|keyserver|'s key"),
    (r"[1-9A-HJ-NP-Za-km-z]{43,44}", r"(?i)\b(?:solana|spl|mint|program[ _]id|pubkey)\b"),
)
_DESCRIBES = r"(?i)(?:'s | (?:encod|encrypt|hash|format|based|complian|compatib))"
_IN_A_QUOTED_VARIABLE = r'"\$\{?\w*$'
_GIVES_A_VALUE = r"\}?\"? ?(?:[:=!]|is\b)"
_UNIT = r" (?:bytes|characters|chars|iterations|rounds|rows|seconds|times|tokens)\b"


def words_in(text: str) -> list[str]:
    """In lower case, with names such as apiKey taken apart."""
    return [word.lower() for word in compiled(r"[A-Z]?[a-z]+\d?|[A-Z]+\d?").findall(text)]


def names_a_property(before: str) -> bool:
    """True of "the hash of the" before a label, and of a label that is only part of an address."""
    return bool(compiled(_ONE_OF_ITS_PROPERTIES).search(before) or compiled(_INSIDE_AN_ADDRESS).search(before))


def is_open(before: str) -> bool:
    """Whether the words before "key" or "token" show one that unlocks nothing: a cache key, PUBLIC_MAPS_KEY."""
    own_name = before.rpartition(" ")[2]
    qualifiers = words_in(before[-60:])[-1 if own_name.count(".") > 1 else -2 :]  # config.maps.key is no config key
    return not (OPEN_QUALIFIERS.isdisjoint(qualifiers) and _PUBLIC.isdisjoint(words_in(own_name)))


def is_a_public_digest(text: str, start: int, end: int) -> bool:
    """Whether a value has the form of a commit, a PGP key's id or a Solana address, on a line that talks of those."""
    line = f"{line_before(text, start, _REACH)} {line_after(text, end, _REACH)}"
    return any(re.fullmatch(form, text[start:end]) and re.search(topic, line) for form, topic in _PUBLIC_DIGESTS)


def is_a_variable_in_use(before: str, clause: str) -> bool:
    """True of the label in `cli -p "$DB_PASSWORD" shop2024`, after which come the command's other words."""
    return compiled(_IN_A_QUOTED_VARIABLE).search(before) is not None and not compiled(_GIVES_A_VALUE).match(clause)


def has_a_unit(text: str, end: int) -> bool:
    return compiled(_UNIT).match(text, end) is not None


def is_an_adjective(text: str, end: int) -> bool:
    """True of the value in "the password is Latin1 encoded"."""
    return compiled(_DESCRIBES).match(text, end) is not None
