"""Confidence as it stands today. It is computed, so that no line is rewritten each week."""

import math
import re
from datetime import date
from weakref import WeakKeyDictionary

from memtend.memory import layout
from memtend.memory.config.settings import HalfLives
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact
from memtend.memory.facts.trust import DEFAULT_CONFIDENCE
from memtend.text.dates import date_in

FAINT = 25  # aged confidence below which a weak fact is flagged
_AFTER_OBSERVED, _AFTER_IMPORTED = (
    re.compile(rf"{origin}[,;\s]([^();]{{0,24}})") for origin in ("observed", "imported")
)
_OLDEST: WeakKeyDictionary[Document, date] = WeakKeyDictionary()  # decay and health both ask about every file


def aged_confidence(fact: Fact, today: date, half_lives: HalfLives) -> float:
    """Confirmed and undated facts, core and episodic memory never age."""
    touched = fact.touched
    if touched is None or fact.origin in (None, "confirmed") or layout.scope_of(fact.path) in ("core", "episodic"):
        return fact.confidence
    half_life: int = getattr(half_lives, str(fact.origin))
    return float(fact.confidence * 0.5 ** (max((today - touched).days, 0) / half_life))


def may_hold_faint_facts(document: Document, today: date, half_lives: HalfLives) -> bool:
    """False only when no fact in the file can have aged that far, which saves parsing most files."""
    if document not in _OLDEST:
        _OLDEST[document] = _oldest_firm_fact(document)
    quickest = min(half_lives.observed, half_lives.imported) * math.log2(DEFAULT_CONFIDENCE["observed"] / FAINT)
    return (today - _OLDEST[document]).days >= quickest


def _oldest_firm_fact(document: Document) -> date:
    """The earliest day there is, when the file may hold a fact that starts out weaker."""
    text = document.text.lower()
    if "inferred" in text or "derived" in text or text.count("confidence") > ("confidence" in document.header.lines):
        return date.min
    stamps = {*_AFTER_OBSERVED.findall(text), *_AFTER_IMPORTED.findall(text)}
    return min(filter(None, map(date_in, stamps)), default=date.max)
