"""Text that is written in base64."""

import base64
import re

_READABLE = rb"[ -~\t\r\n]+"


def decoded(value: str) -> str:
    """The plain text that a value encodes, in either alphabet. Empty if it encodes anything else."""
    try:
        raw = base64.b64decode(f"{value.rstrip('=')}==", altchars=b"-_")
    except ValueError:
        return ""
    return raw.decode() if re.fullmatch(_READABLE, raw) else ""
