"""Matches that the text around them shows to be no secret, whichever detector made them."""

from memtend.safety.secrets.rule import Span, compiled, line_before
from memtend.safety.secrets.stock import is_stock_password

_PASSWORDS = ("secret/password", "secret/credential", "secret/command-password", "secret/url-password")
_TOKENS = ("secret/credential", "secret/auth-header", "secret/api-key")
_LONGEST_CUT_TOKEN = 40
_BASE64_BEFORE = 120
_LEDGER_DIGESTS = r"(?m)(?:\.[a-z]{2,8}|\d{4}-\d\d-\d\d)`((?: (?:[a-z]{1,12}:)?[0-9a-f]{12})++)[ \t\r]*$"


def without_lookalikes(text: str, spans: set[Span]) -> set[Span]:
    if not spans:
        return spans
    digests = _ledger_digests(text)
    return {span for span in spans if span[1] not in digests and not _is_a_lookalike(text, *span)}


def _ledger_digests(text: str) -> set[int]:
    """The positions in the ledger's rows of digests. Sooner or later one has the check digits of something else."""
    return {position for row in compiled(_LEDGER_DIGESTS).finditer(text) for position in range(*row.span(1))}


def _is_a_lookalike(text: str, rule: str, start: int, end: int) -> bool:
    if rule in _PASSWORDS and is_stock_password(text, start, end):
        return True
    is_cut_short = end - start < _LONGEST_CUT_TOKEN and text.startswith(("...", "…"), end)
    return (rule in _TOKENS and is_cut_short) or _is_inside_data(text, start)


def _is_inside_data(text: str, start: int) -> bool:
    """In an embedded image, chance alone spells a short prefix sooner or later."""
    before = line_before(text, start, _BASE64_BEFORE)
    return before.endswith(("+", "/")) and compiled(f"[A-Za-z0-9+/]{{{_BASE64_BEFORE}}}").match(before) is not None
