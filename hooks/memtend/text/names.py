"""Keys and file names made from free text. No name can choose a folder."""

import re
import unicodedata
from collections.abc import Container

from memtend.text.lines import digest, nfc

MAX_KEY_CHARS = 80
_MAX_SLUG_BYTES = 120
_SIGNS = frozenset("+#<>=≤≥≠")
_NO_SIGN = r"[-=]>|<-(?!\d)|(?<![^\W\d_])#|#(?=\d)"  # an arrow, a tag's mark, or that of a number
_SLUG = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def fold_key(key: str) -> str:
    """Lower case with dots and underscores. Signs stay, since `c++` is not `c#`, nor `age<18` `age>18`."""
    if _SIGNS.isdisjoint(key) or not unsigned_key(key):
        return unsigned_key(key)
    signed = _joined(re.sub(_NO_SIGN, " ", key.replace("!=", "≠")), "_", keep={".", *_SIGNS})
    return re.sub("_?([<>=≤≥≠])_?", r"\1", signed)[:MAX_KEY_CHARS].strip("._")


def unsigned_key(key: str) -> str:
    """The key as the first release stored it. Stored ids are digests of this."""
    return _joined(key, "_", keep=".")[:MAX_KEY_CHARS].strip("._")


def slug(name: str) -> str:
    """One path segment that every file system accepts; empty when the name has no letter or digit."""
    is_slug = _SLUG.fullmatch(name)
    word = name if is_slug else _joined(name.replace("++", "pp").replace("#", " sharp"), "-")
    if len(word.encode()) > _MAX_SLUG_BYTES:
        return f"{word[: _MAX_SLUG_BYTES // 4].rstrip('-')}-{digest(word, length=6)}"
    return f"{word}-notes" if _WINDOWS_DEVICES.fullmatch(word) else word


def title_of(name: str) -> str:
    return " ".join(word.capitalize() for word in re.split(r"[-_ ]+", name))


def stem_of(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".md")


def without_accents(text: str) -> str:
    """Latin letters lose their marks. Other scripts keep theirs, which tell words apart."""
    if text.isascii():
        return text
    return nfc(re.sub(r"(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFKD", text)))


def _joined(text: str, joiner: str, keep: Container[str] = "") -> str:
    kept = (char if unicodedata.category(char)[0] in "LNM" or char in keep else " " for char in nfc(text).lower())
    return joiner.join("".join(kept).split())
