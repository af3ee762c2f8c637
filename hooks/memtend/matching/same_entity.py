"""Finds entity files that describe one thing. Files meet only in buckets, so no run compares all pairs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from rapidfuzz.distance import OSA

from memtend.matching.entity_names import is_person, name_words, spellings
from memtend.memory.document import Document
from memtend.memory.links import bare_name
from memtend.memory.state.corrections import is_placeholder
from memtend.text.names import stem_of
from memtend.text.quoting import code

_NOT_ENTITIES = re.compile(r"(?i)readme|index|claude|agents|.*template.*|_.*")
_MAILBOX = re.compile(r"email (?:info|office|contact|hello|team|sales|support|admin|billing|accounts|no-?reply)@")
_IDENTIFYING = ("email", "org")
_SHORTEST_FOR_A_TYPO = 8
_LARGEST_BUCKET = 12  # more files than this under one near-name are a naming scheme, not duplicates


@dataclass(frozen=True, slots=True)
class Entity:
    path: str
    stem: tuple[str, ...]  # the folded words of its file name
    title: tuple[str, ...]
    names: frozenset[str]  # every spelling of those two
    aliases: frozenset[str]
    addresses: frozenset[str]  # its `email` and `url` values
    identifying: dict[str, frozenset[str]]

    @property
    def kind(self) -> str:
        return self.path.rpartition("/")[0]


@dataclass(frozen=True, slots=True)
class Match:
    paths: tuple[str, str]
    evidence: str
    doubt: str = ""  # why a person should decide


def entity_of(document: Document) -> Entity | None:
    stem = stem_of(document.path)
    if _NOT_ENTITIES.fullmatch(stem) or document.is_too_large:
        return None
    person = is_person(document.path)
    header = document.header

    def values(key: str) -> frozenset[str]:
        texts = (text for text in header.texts(key) if not is_placeholder(text))
        return frozenset("".join(name_words(bare_name(text))) if key == "org" else _address(text) for text in texts)

    def spelt(*names: str) -> frozenset[str]:
        return frozenset(spelling for name in names for spelling in spellings(name, is_person=person))

    return Entity(
        document.path,
        name_words(stem, is_person=person),
        name_words(document.title, is_person=person),
        spelt(stem, document.title),
        spelt(*(stem_of(bare_name(alias)) for alias in header.texts("aliases"))),
        frozenset(f"{key} {value}" for key in ("email", "url") for value in values(key)),
        {key: values(key) for key in _IDENTIFYING},
    )


def find_matches(entities: Iterable[Entity]) -> list[Match]:
    """Sure matches first."""
    exact: dict[tuple[str, str], list[Entity]] = defaultdict(list)
    near: dict[tuple[str, str], list[Entity]] = defaultdict(list)
    for entity in entities:
        kind = entity.kind
        for key in {*entity.names, *entity.aliases, *entity.addresses}:
            exact[kind, key].append(entity)
        for key in set(_near_keys(entity.title or entity.stem)):
            near[kind, key].append(entity)
    pairs = [pair for bucket in exact.values() if len(bucket) > 1 for pair in _pairs(bucket)]
    pairs += (
        pair for bucket in near.values() if 1 < len(bucket) <= _LARGEST_BUCKET for pair in combinations(bucket, 2)
    )
    distinct = {(one.path, other.path): (one, other) for one, other in pairs}
    matches = (_match(one, other) for one, other in distinct.values())
    return sorted(filter(None, matches), key=lambda match: (bool(match.doubt), match.paths))


def _pairs(bucket: list[Entity]) -> Iterable[tuple[Entity, Entity]]:
    return combinations(bucket, 2) if len(bucket) <= _LARGEST_BUCKET else zip(bucket[::2], bucket[1::2], strict=False)


def _match(one: Entity, other: Entity) -> Match | None:
    paths = (one.path, other.path)
    differing = [key for key in _IDENTIFYING if _disagree(one.identifying[key], other.identifying[key])]
    doubt = f"Their {code(differing[0])} fields disagree, so they may be two." if differing else ""
    if one.names & other.aliases or other.names & one.aliases:
        return Match(paths, "One lists the other as an alias", doubt)
    if shared := one.addresses & other.addresses:
        if not doubt and is_person(one.path) and not one.names & other.names and all(map(_MAILBOX.match, shared)):
            doubt = "Several people may read that mailbox."
        return Match(paths, f"They share the {min(shared).partition(' ')[0]} field", doubt)
    if one.names & other.names:
        if not doubt and one.stem != other.stem and _says_more_than_title(one) and _says_more_than_title(other):
            doubt = "Their titles match, but their file names differ."
        return Match(paths, "Their names match", doubt)
    if not differing and _are_close(one.title or one.stem, other.title or other.stem):
        return Match(paths, "Their names are close", "The names are only close, so they may be two.")
    return None


def _disagree(one: frozenset[str], other: frozenset[str]) -> bool:
    return bool(one and other and not one & other)


def _says_more_than_title(entity: Entity) -> bool:
    return any(not word.isdigit() and word not in "".join(entity.title) for word in entity.stem)


def _near_keys(words: tuple[str, ...]) -> Iterator[str]:
    """Names one typo apart share their first or last part; so do a short form and its long one."""
    name = "".join(words)
    digits = " ".join(re.findall(r"\d+", name))
    if len(name) >= _SHORTEST_FOR_A_TYPO:
        yield from (f"{digits} {name[:index]}{name[index + 1 :]}" for index in range(min(len(name), 40) + 1))
    if len(words) > 1 and not digits:
        yield f"initial {words[0][0]} {words[-1]}"
        yield f"reordered {' '.join(sorted(words))}"


def _are_close(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    if sorted(one) == sorted(other):
        return True
    differing = set(one) ^ set(other)
    is_lettered_series = len(one) == len(other) and all(len(word) <= 2 for word in differing)  # Region EU, Region US
    # A short word with another first letter is another word, as Amber and Ember, or Mara and Lara.
    is_other_word = len(one) == len(other) and any(a[0] != b[0] and len(a) < 7 for a, b in zip(one, other, strict=True))
    if not (is_lettered_series or is_other_word) and OSA.distance("".join(one), "".join(other), score_cutoff=1) <= 1:
        return True
    short, long = sorted((one[0], other[0]), key=len)
    is_shortened = one[1:] == other[1:] and long.startswith(short)
    drops_a_middle_name = (
        min(len(one), len(other)) == 2 and len(one) != len(other) and (one[0], one[-1]) == (other[0], other[-1])
    )
    return is_shortened or (drops_a_middle_name and all(len(word) == 1 for word in differing))


def _address(text: str) -> str:
    return re.sub(r"^(?:https?://|mailto:)?(?:www\.)?", "", text.lower().strip("<> ")).rstrip("/")
