"""What the rules make of a clause."""

from dataclasses import dataclass
from enum import Enum, auto


class Said(Enum):
    FACT = auto()
    DECISION = auto()
    CONSTRAINT = auto()
    CORRECTION = auto()
    DENIAL = auto()  # a correction only if memory says what it denies
    FORGET = auto()
    LESSON = auto()
    PREFERENCE = auto()
    WISH = auto()  # a preference only once it has been seen twice
    REMARK = auto()  # a fact only once it is in two summaries


@dataclass(frozen=True, slots=True)
class Statement:
    kind: Said
    text: str
    is_certain: bool = True
