"""Stand-ins that people write where a secret would go."""

import re

_FILLER = (
    r"(?i)x{5}|\*{3}|\.{3}|…|•{3}|example|placeholder|redacted|change[_-]?(?:me|it$)|replace[_-]?me"
    r"|your[_-]|[_-]here$|dummy|[_-](?:fake|sample)|(?:fake|sample)[_-]|not[_-]?(?:a[_-]?)?real"
    r"|^(?:my|your|some)(?:api|access|secret|db)?(?:password|pass|token|secret|key)\d{0,3}$|^foo_?bar"
    r"|^your(?:strong|secure|super)|abc123(?:def|xyz)|[_-](?:abc|xyz)(?:123|789)$"
)
# Pieces of the values that Stripe's, GitHub's, jwt.io's and TOTP's manuals and Azure's storage emulator publish.
_PUBLISHED = ("4eC39HqLyj", "16C7e42F292c", "SflKxwRJSM", "JBSWY3DPEH", "Eby8vdM02x")
_COUNTING = r"(?i)abcdefgh|12345678|a1b2c3d4|1a2b3c4d|(.)\1{11}"
_REFERENCE = (
    r"(?:\$[{(]|\$[A-Za-z_]\w*$|\$[A-Z_]{3}|\$env:|%\w+%|%env\(|%[(s]|\{|<|\[|#\{|@\w+@|__\w+__|!\w+$|\\\$"
    r"|ENC[\[(])"
)
_FEWEST_DISTINCT = 6


def is_placeholder_token(value: str) -> bool:
    """Whether a string in a token's shape is filler, such as a row of x or a manual's example."""
    if len(set(value[-16:])) < _FEWEST_DISTINCT or any(piece in value for piece in _PUBLISHED):
        return True
    return bool(re.search(_FILLER, value) or re.search(_COUNTING, value))


def is_placeholder(value: str) -> bool:
    """Whether a value is a variable, a template slot or filler."""
    if len(set(value.lower())) <= 2:
        return True
    return bool(re.match(_REFERENCE, value) or re.search(_FILLER, value))
