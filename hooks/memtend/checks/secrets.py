"""The secrets check: the scanner, over files of any type and encoding."""

import re
from collections.abc import Iterator

from memtend.checks.finding import Finding
from memtend.checks.waivers import waiver_for
from memtend.memory.document import Document
from memtend.memory.snapshot import Snapshot
from memtend.safety.secrets.catalog import TITLES
from memtend.safety.secrets.scanner import Secret, find_secrets
from memtend.text.lines import digest, is_editable

# In an image or an archive, chance alone spells a label such as "pw" before some noise.
_GUESSED_FROM_A_WORD = ("secret/password", "secret/credential")
# Nothing in a file says which of these it is in, and the word for "password" reads right in only one.
_LEGACY_ENCODINGS = ("cp1251", "cp932", "gb18030", "cp949")


def check_secrets(document: Document, _: Snapshot) -> Iterator[Finding]:
    reported: set[tuple[str, int]] = set()
    for text, is_binary in _readings(document):
        secrets = [secret for secret in find_secrets(text) if (secret.rule, secret.line) not in reported]
        reported |= {(secret.rule, secret.line) for secret in secrets}
        line_starts = [0, *(end.end() for end in re.finditer("\n", text))] if secrets else []
        for secret in secrets:
            if not (is_binary and secret.rule in _GUESSED_FROM_A_WORD):
                yield _finding(document.path, text, secret, column=secret.start - line_starts[secret.line - 1] + 1)


def _readings(document: Document) -> list[tuple[str, bool]]:
    """The text; for a file that is not UTF-8, each text that it could be."""
    raw = document.raw
    if document.is_too_large or is_editable(raw):
        return [(document.text, False)]
    lenient = raw.decode("utf-8", errors="replace")
    if b"\0" not in raw:
        legacy = (raw.decode(encoding, errors="replace") for encoding in _LEGACY_ENCODINGS)
        return [(text, False) for text in (document.text, lenient, *legacy)]
    narrowed = lenient.replace("\0", "")  # UTF-16 with no BOM
    is_binary = narrowed.count("\ufffd") * 20 > len(narrowed)
    return [(document.text, is_binary), (narrowed, is_binary)]


def _finding(path: str, text: str, secret: Secret, column: int) -> Finding:
    if secret.rule.startswith("personal/"):
        advice = "Remove the number; say where it is kept instead."
    else:
        advice = "Remove it, and rotate it if it was ever pushed."
    remedy = f"{advice} If it is not real, end the line with {waiver_for(secret.rule)}"
    mark = digest(text[secret.start : secret.end])
    return Finding(secret.rule, "error", path, secret.line, f"{TITLES[secret.rule]} at column {column}", remedy, mark)
