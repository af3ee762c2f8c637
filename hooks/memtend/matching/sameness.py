"""Whether two texts say the same. Unsure means no: a duplicate costs a line, a wrong match costs a fact."""

import re
from functools import lru_cache

from memtend.memory.facts.fact import Fact
from memtend.text.dates import WEEKDAYS
from memtend.text.lines import nfc
from memtend.text.names import stem_of, without_accents

Gist = tuple[str, ...]

_SHORTEST_SENTENCE = 3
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
_SPELT_OUT = ("not", "will", "wil", "shall", "shal")  # what contractions stand for, and their stems
_FILLER = frozenset("a an the is are be do does please der die das le la les el los".split())
_PRONOUNS = frozenset("she he her his it its they their".split())
_RULE_FILLER = frozenset(
    "always all any each every just really very make sure remember should must need you your we our it its that "
    "to of for in on at with also still again here there use using their them they this".split()
)
NEGATIONS = frozenset(
    "not no never without none nothing nobody neither nor avoid stop "
    "nicht nie niemals kein keine keinen ohne pas jamais sans nunca sin não sem non mai niet nooit geen "
    "inte aldrig не нет никогда 不 没 沒 无 無 别 別 勿 禁 未 非".split()
)
_OPPOSITES = {
    word: pair[0]
    for pair in (
        ("before", "after"), ("first", "last"), ("above", "below"), ("over", "under"), ("more", "less"),
        ("long", "short"), ("include", "exclude"), ("include", "omit"), ("enable", "disable"),
        ("allow", "forbid"), ("formal", "informal"), ("formal", "casual"), ("start", "end"), ("begin", "end"),
        ("top", "bottom"), ("tabs", "spaces"), ("public", "private"), ("show", "hide"),
    )
    for word in pair
}  # fmt: skip
_NUMBER_WORDS = frozenset("zero one two three four five six seven eight nine ten eleven twelve".split())
_ORDER_MATTERS = frozenset("before after above below over under than then instead from into not rather".split())


@lru_cache(maxsize=65536)
def normalized_tokens(text: str) -> Gist:
    """Equal for texts that differ only in case, punctuation, spacing, articles or contractions."""
    plain = text if text.isascii() else nfc(text).translate(_TYPOGRAPHY)
    spelt_out = _CONTRACTION.sub(_spell_out, plain) if "'" in plain or "annot" in plain else plain
    tokens = _TOKEN.findall(spelt_out)
    words = (_folded(token, position) for position, token in enumerate(tokens))
    return tuple(word for word in words if word not in _FILLER) or (text,)


def same_fact(one: str, other: str) -> bool:
    return normalized_tokens(one) == normalized_tokens(other)


def is_one_fact(old: Fact, new: Fact) -> bool:
    """Under two keys, a short value such as `8080` or `make test` is two facts, while a sentence is one."""
    has_other_key = bool(old.key and new.key and old.key != new.key)
    if has_other_key and len(normalized_tokens(new.text)) < _SHORTEST_SENTENCE:
        return False
    return same_fact(without_subject(old.text, old.path), without_subject(new.text, new.path))


def without_subject(text: str, path: str) -> str:
    """In an entity's file, "Kim likes tea", "She likes tea" and "Likes tea" all say the last of these."""
    if "semantic/" not in path:
        return text
    name = re.split(r"[-_ ]+", without_accents(stem_of(path)).casefold())
    words = text.removeprefix("The ").split(" ", len(name))
    bare = [re.sub(r"['’]s$", "", without_accents(word).casefold()) for word in words[:-1]]
    if bare and bare[0] in _PRONOUNS:
        return " ".join(words[1:])
    named = next((count for count, word in enumerate(bare) if word != name[count]), len(bare))
    return " ".join(words[named:]) if named else text


def same_specifics(one: str, other: str) -> bool:
    """Whether numbers, versions, names, paths and negation agree. No model's opinion overrides this."""
    shared = set(normalized_tokens(one)) & set(normalized_tokens(other))
    return is_negative(one) == is_negative(other) and specifics(one) | specifics(other) <= shared


def is_negative(text: str) -> bool:
    return sum(word in NEGATIONS for word in normalized_tokens(text)) % 2 == 1


def restates(one: str, other: str) -> bool:
    """Whether two rules teach the same: one may add a little, but neither swaps a word for another."""
    if same_fact(one, other):
        return True
    if not (content_words(one) <= content_words(other) or content_words(other) <= content_words(one)):
        return False
    shorter, longer = sorted((content_in_order(one), content_in_order(other)), key=len)
    extra = set(longer) - set(shorter)
    added = extra - {"more"}  # "be more concise" only says "be concise" again
    if not shorter or not set(shorter) <= set(longer) or len(added) * 3 > len(shorter) or extra & _ORDER_MATTERS:
        return False
    in_order = [word for word in longer if word not in extra] == list(shorter)
    has_direction = _ORDER_MATTERS & {*normalized_tokens(one), *normalized_tokens(other)} or (
        "to" in normalized_tokens(one) and specifics(one)
    )
    return (in_order or not has_direction) and same_specifics(one, other)


def contradicts(one: str, other: str) -> bool:
    """Whether two rules are about the same thing and differ in a negation, a number, an opposite or a ranking."""
    if restates(one, other):
        return False
    first, second = content_in_order(one), content_in_order(other)
    if not first or not second:
        return False
    if _rules_out(one, other) or _rules_out(other, one):
        return True
    if is_negative(one) != is_negative(other):
        shared = set(first) & set(second)
        return len(shared) * 3 >= max(len(set(first)), len(set(second))) * 2 and len(shared) == min(
            len(set(first)), len(set(second))
        )
    if not is_negative(one):  # two days can both be forbidden, but a thing is done on one
        first, second = (tuple("#" if word in WEEKDAYS else word for word in words) for words in (first, second))
    return len(first) > 1 and sorted(map(_blurred, first)) == sorted(map(_blurred, second))


def _rules_out(rule: str, other: str) -> bool:
    """Whether one clause of the rule turns down what the other asks for, and the rule speaks of all of that."""
    asked = content_words(other)
    if is_negative(other) or not asked <= content_words(rule):
        return False
    refused = [clause for clause in re.split(r"[,;—–]\s", rule) if is_negative(clause)]
    refused += re.findall(r"(?i)\b(?:instead of|rather than) (\S+)", rule)
    return any(content_words(clause) and content_words(clause) <= asked for clause in refused)


@lru_cache(maxsize=65536)
def shape(text: str) -> Gist:
    """Equal for facts that differ only in their numbers or their negation, one of which may outdate the other."""
    return tuple("#" if _is_number(word) else _stem(word) for word in normalized_tokens(text) if word not in NEGATIONS)


def prefilter_token(text: str, *, exact: bool = False) -> str:
    """Letters that every text of the same shape holds once folded, or with `exact` every same fact.

    Looking for them first saves working out the gist of texts that cannot match.
    """
    words = [word for word in (normalized_tokens(text) if exact else shape(text)) if word.isascii() and word.isalnum()]
    rarest = max(words, key=lambda word: (word not in _SPELT_OUT, not word.isalpha(), len(word)), default="not")
    return "" if rarest in _SPELT_OUT else rarest.casefold().removesuffix("y")


def mentions(text: str, value: str) -> bool:
    """Whether the text holds the value as whole words."""
    words, wanted = _unpossessed(normalized_tokens(text)), _unpossessed(normalized_tokens(value))
    return any(words[start : start + len(wanted)] == wanted for start in range(len(words) - len(wanted) + 1))


@lru_cache(maxsize=65536)
def content_words(text: str) -> frozenset[str]:
    return frozenset(content_in_order(text))


def _spell_out(found: re.Match[str]) -> str:
    verb = found[1].lower()
    return {"won": "will", "shan": "shall"}.get(verb, verb) + " not"


def _folded(token: str, position: int) -> str:
    """A lone capital, such as the A of "plan A", is no article."""
    return (
        token
        if (not token.islower() and _CASE_MATTERS.search(token)) or (token == "A" and position)
        else token.casefold()
    )


def specifics(text: str) -> set[str]:
    """The numbers, versions, names and paths in a text."""
    tokens = _TOKEN.findall(nfc(text).translate(_TYPOGRAPHY))
    marked = (
        _folded(token, position)
        for position, token in enumerate(tokens)
        if re.search(r"[\d/\\_.@]", token) or (token[0].isupper() and position and token != "I")
    )
    return (set(marked) | (set(normalized_tokens(text)) & set(_NUMBER_WORDS))) & set(
        normalized_tokens(text)
    ) - NEGATIONS - _RULE_FILLER


@lru_cache(maxsize=65536)
def content_in_order(text: str) -> Gist:
    words = _unpossessed(normalized_tokens(text))
    return tuple(_stem(word) for word in words if word not in _RULE_FILLER and word not in NEGATIONS)


def _unpossessed(words: Gist) -> Gist:
    return tuple(word.removesuffix("'s") for word in words)


@lru_cache(maxsize=65536)
def _stem(word: str) -> str:
    if word in _OPPOSITES or word in _ORDER_MATTERS or not word.isalpha() or len(word) < 4:
        return word
    stem = re.sub(r"(?:ings?|ed|(?<![su])s)$", "", word).removesuffix("e")
    return re.sub(r"(\w)\1$", r"\1", re.sub(r"i$", "y", stem)) or word


def _blurred(word: str) -> str:
    return "#" if _is_number(word) else _OPPOSITES.get(word, word)


@lru_cache(maxsize=65536)
def _is_number(word: str) -> bool:
    return word in _NUMBER_STEMS or any(char.isdigit() for char in word)


_NUMBER_STEMS = _NUMBER_WORDS | {_stem(word) for word in _NUMBER_WORDS}
