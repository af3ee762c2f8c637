"""Find and mask secrets: one pass for every keyword, then each keyword's own detectors."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from memtend.safety.secrets.catalog import DETECTORS, TITLES
from memtend.safety.secrets.encoded import decoded
from memtend.safety.secrets.lookalikes import without_lookalikes
from memtend.safety.secrets.plain import PlainText
from memtend.safety.secrets.rule import Detector, Span
from memtend.text.keywords import Keywords

MASK = "[REDACTED]"
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_ALPHANUMERIC = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ123456789"
_WORD_AS_ZEROS = bytes.maketrans(_ALPHANUMERIC + b"_.-", b"0" * 64)
_BASE64_AS_ZEROS = bytes.maketrans(_ALPHANUMERIC + b"_-+/", b"0" * 65)
_LONG_WORD = b"0" * 28
_PRECEDENCE = {rule: rank for rank, rule in enumerate(TITLES)}


@dataclass(frozen=True, slots=True)
class Secret:
    """Where a secret is. It does not hold the secret, so printing one cannot leak it."""

    rule: str
    start: int
    end: int
    line: int


def find_secrets(text: str) -> list[Secret]:
    """Every secret and sensitive number in the text, in order and without overlaps."""
    plain = PlainText.of(text)
    secrets = []
    line, counted = 1, 0
    for rule, plain_start, plain_end in _merged(_spans(plain.text)):
        start, end = plain.original(plain_start), plain.original(plain_end)
        line += text.count("\n", counted, start)
        counted = start
        secrets.append(Secret(rule, start, end, line))
    return secrets


def mask_secrets(text: str) -> str:
    """The text with `MASK` in place of each secret."""
    pieces, position = [], 0
    for secret in find_secrets(text):
        pieces += [text[position : secret.start], MASK]
        position = secret.end
    return "".join([*pieces, text[position:]])


def _spans(text: str) -> set[Span]:
    return without_lookalikes(text, set(_matches(text)))


def _matches(text: str) -> Iterator[Span]:
    keywords, detectors = _keyword_index()
    for keyword, start in keywords.find_all(_fold(text)):
        for detector in detectors[keyword]:
            yield from detector.find(text, start, start + len(keyword))
    for start, end in _long_words(text, _WORD_AS_ZEROS):
        for detector in _without_keywords():
            yield from detector.find(text, start, end)
    for start, end in _long_words(text, _BASE64_AS_ZEROS):
        if inner := decoded(text[start:end]):
            padding = text.count("=", end, end + 2) if text.startswith("=", end) else 0
            yield from ((rule, start, end + padding) for rule, _, _ in _spans(inner))


def _long_words(text: str, letters_as_zeros: bytes) -> Iterator[tuple[int, int]]:
    """Where a token with no keyword could be. Searching bytes is many times quicker than a pattern."""
    outline = text.encode("ascii", "replace").translate(letters_as_zeros)
    end = 0
    while (start := outline.find(_LONG_WORD, end)) >= 0:
        end = start
        while outline.startswith(_LONG_WORD, end):
            end += len(_LONG_WORD)
        while outline.startswith(b"0", end):
            end += 1
        yield start, end


def _merged(spans: set[Span]) -> list[Span]:
    """Join spans that overlap, under the most specific of their rules."""
    merged: list[Span] = []
    for rule, start, end in sorted(spans, key=lambda span: span[1:]):
        if merged and start < merged[-1][2]:
            earlier_rule, earlier_start, earlier_end = merged[-1]
            best = min(rule, earlier_rule, key=_PRECEDENCE.__getitem__)
            merged[-1] = (best, earlier_start, max(end, earlier_end))
        else:
            merged.append((rule, start, end))
    return merged


def _fold(text: str) -> str:
    """Lower case with every digit as 0, each character keeping its position."""
    lowered = text.replace("İ", "i").lower()  # the one letter whose lower case is longer
    return lowered.encode("utf-8", "replace").translate(_DIGITS_AS_ZERO).decode("utf-8")


@cache
def _without_keywords() -> list[Detector]:
    return [detector for detector in DETECTORS if not detector.keywords]


@cache
def _keyword_index() -> tuple[Keywords, dict[str, list[Detector]]]:
    by_keyword: dict[str, list[Detector]] = {}
    for detector in DETECTORS:
        for keyword in set(map(_fold, detector.keywords)):
            by_keyword.setdefault(keyword, []).append(detector)
    return Keywords(by_keyword), by_keyword
