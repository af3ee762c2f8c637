"""One thing that `doctor` found."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Diagnosis:
    status: Literal["ok", "note", "problem"]
    message: str
    remedy: str = ""
