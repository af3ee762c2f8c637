"""Whether two texts say the same. Unsure means no: a duplicate costs a line, a wrong match costs a fact."""

import re
from functools import lru_cache

from memtend.memory.facts.fact import Fact
from memtend.text.names import stem_of, without_accents
from memtend.text.stems import is_content, is_negation, is_negative, stem
from memtend.text.words import Tokens, folded, normalized_tokens, tokens, without_possessives

_SHORTEST_SENTENCE = 3
_PRONOUNS = frozenset("she he her his it its they their".split())
_SPELT_OUT = ("not", "will", "shall")  # what contractions stand for
NUMBER_WORDS = tuple("zero one two three four five six seven eight nine ten eleven twelve".split())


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
    """Whether numbers, versions, names, paths and negation agree."""
    shared = set(normalized_tokens(one)) & set(normalized_tokens(other))
    return is_negative(one) == is_negative(other) and specifics(one) | specifics(other) <= shared


@lru_cache(maxsize=65536)
def shape(text: str) -> Tokens:
    """Equal for facts that differ only in their numbers or their negation, one of which may outdate the other."""
    words = (word for word in normalized_tokens(text) if not is_negation(word))
    return tuple("#" if is_number(word) else stem(word) for word in words)


def prefilter_token(text: str) -> str:
    """Letters that every same fact holds. Looking for them first saves working out the tokens of the others."""
    words = [word for word in normalized_tokens(text) if word.isascii() and word.isalnum()]
    rarest = max(words, key=lambda word: (word not in _SPELT_OUT, not word.isalpha(), len(word)), default="not")
    return "" if rarest in _SPELT_OUT else rarest.casefold()


def mentions(text: str, value: str) -> bool:
    """Whether the text holds the value as whole words."""
    words, wanted = without_possessives(normalized_tokens(text)), without_possessives(normalized_tokens(value))
    return any(words[start : start + len(wanted)] == wanted for start in range(len(words) - len(wanted) + 1))


def specifics(text: str) -> set[str]:
    """The numbers, versions, names and paths in a text."""
    marked = set(NUMBER_WORDS)
    for position, token in enumerate(tokens(text)):
        is_name = token[0].isupper() and position and token != "I"
        if is_name or re.search(r"[\d/\\_.@]", token):
            marked.add(folded(token, position))
    return set(filter(is_content, marked.intersection(normalized_tokens(text))))


def is_number(word: str) -> bool:
    return word in NUMBER_WORDS or any(char.isdigit() for char in word)
