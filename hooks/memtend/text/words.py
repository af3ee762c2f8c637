"""Cuts text into words: `tokens` keep a path or a version whole, to compare; `word_parts` take it apart, to search."""

import re
import unicodedata
from functools import lru_cache

from memtend.text.english import BASE_FORMS
from memtend.text.lines import nfc

Tokens = tuple[str, ...]

_CJK = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_MARKS = "\u0300-\u036f\u0590-\u05c7\u064b-\u065f\u0900-\u0dff\u0e00-\u0eff"
_WORD = rf"(?:(?![{_CJK}])[\w{_MARKS}])"
_TOKEN = re.compile(
    rf"[{_CJK}]|(?:\*(?=\.))?[-+~./$@#]*+{_WORD}++(?:[-+./\\:@'#=,]++{_WORD}++)*+[+#%/]*+(?:(?<=/)\*++)?"
    r"|!=|(?<!\S)(?:\.\.?|\*)(?=\s\S)|[^\w\s.,;:!?()\[\]\"'`*_。，、；：！？—–-]"
)
_CASE_MATTERS = re.compile(r"^-|[/_]|^[KMGT]b$")  # flags, paths, identifiers, and bits as against bytes
_CONTRACTION = re.compile(r"(?i)\b(can|won|shan|\w+?)(?:n?'t|(?<=can)not)\b")
_TYPOGRAPHY = str.maketrans("‘’“”‑", "''\"\"-")
_ARTICLES = frozenset("a an the is are be do does please der die das le la les el los".split())

# Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana, Han; and Hangul, which glues particles on.
# Compiled on first use, which takes milliseconds.
_UNSPACED = "([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f]+)"
_ACCENTS = re.compile("[\u0300-\u036f\ufe00-\ufe0f]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SIGNED_NAME = re.compile(r"\b([A-Za-z]+)(\+\+|#(?!\w))")
_SIGNS = {"++": "plusplus", "#": "sharp"}


def tokens(text: str) -> list[str]:
    """Words and symbols as written, with contractions spelt out."""
    plain = text if text.isascii() else nfc(text).translate(_TYPOGRAPHY)
    spelt_out = _CONTRACTION.sub(_spell_out, plain) if "'" in plain or "annot" in plain else plain
    return _TOKEN.findall(spelt_out)


@lru_cache(maxsize=65536)
def normalized_tokens(text: str) -> Tokens:
    """Equal for texts that differ only in case, punctuation, spacing, articles or contractions.

    Stored proposal ids are digests of these. With any other result, a rejected proposal would be asked again.
    """
    words = (folded(token, position) for position, token in enumerate(tokens(text)))
    return tuple(word for word in words if word not in _ARTICLES) or (text,)


def without_possessives(words: Tokens) -> Tokens:
    return tuple(word.removesuffix("'s") for word in words)


def word_count(text: str) -> int:
    return sum(any(map(str.isalnum, token)) for token in tokens(text))


def _spell_out(found: re.Match[str]) -> str:
    verb = found[1].lower()
    return {"won": "will", "shan": "shall"}.get(verb, verb) + " not"


def folded(token: str, position: int) -> str:
    """A lone capital, such as the A of "plan A", is no article."""
    return (
        token
        if (not token.islower() and _CASE_MATTERS.search(token)) or (token == "A" and position)
        else token.casefold()
    )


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
    return terms_of(word_parts(text))


def terms_of(words: list[str]) -> list[str]:
    """Irregular forms become regular, and a run in an unspaced script its characters and their pairs."""
    terms = []
    for word in words:
        if word.isascii() or not re.fullmatch(_UNSPACED, word):
            terms.append(BASE_FORMS.get(word, word))
        else:
            terms += [*_pairs(word), *word]
    return terms


def word_parts(text: str) -> list[str]:
    """Cut at all punctuation and inside camelCase, without case or accents."""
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
