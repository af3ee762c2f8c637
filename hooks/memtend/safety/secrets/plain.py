"""Text as it reads, with a way back to positions in the text as it was written."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from typing import Self

_ESCAPE = r'\\(?=[_"])'  # Markdown's, and that of JSON inside a string
_LOOKALIKES = r"\u00ad\u200b\u2060\ufeff\u00a0\u2007\u2009\u2010\u2011\u202f\u3000\uff01-\uff5e"
_ACCENTS = r"\u0300-\u036f\u1161-\u11ff\u3099\u309a"
_DISGUISES = rf"{_ESCAPE}|[{_LOOKALIKES}]|[^\n][{_ACCENTS}]{{1,4}}"
_SIGN_OF_A_DISGUISE = f"[{_LOOKALIKES}{_ACCENTS}]"  # many times quicker to search for
_REPLACEMENTS = {"\\": "", "\u00ad": "", "\u200b": "", "\u2060": "", "\ufeff": ""} | {
    "\u2010": "-",
    "\u2011": "-",
    "\uff0c": "\u3001",  # unlike an ASCII comma, a wide one ends a value with no space after it
}


@dataclass(frozen=True, slots=True)
class PlainText:
    """Accents composed, wide characters narrowed, invisible ones and escapes dropped."""

    text: str
    _positions: tuple[int, ...] = (0,)
    _shifts: tuple[int, ...] = (0,)

    @classmethod
    def of(cls, written: str) -> Self:
        has_escape = "\\_" in written or '\\"' in written
        if not has_escape and (written.isascii() or not re.search(_SIGN_OF_A_DISGUISE, written)):
            return cls(written)
        positions, shifts = [0], [0]

        def replace(match: re.Match[str]) -> str:
            plain = _REPLACEMENTS.get(match[0], unicodedata.normalize("NFKC", match[0]))
            if len(plain) != len(match[0]):
                shifts.append(shifts[-1] + len(match[0]) - len(plain))
                positions.append(match.end() - shifts[-1])
            return plain

        return cls(re.sub(_DISGUISES, replace, written), tuple(positions), tuple(shifts))

    def original(self, position: int) -> int:
        return position + self._shifts[bisect_right(self._positions, position) - 1]
