"""What must not be in a file that steers an agent, however it got there."""

from collections.abc import Iterator

from memtend.checks.finding import Finding
from memtend.memory.document import Document
from memtend.memory.snapshot import Snapshot
from memtend.safety.hidden import find_hidden
from memtend.safety.planted import find_planted
from memtend.text.lines import digest, is_editable

HIDDEN_UNICODE = "policy/hidden-unicode"


def check_steering_text(document: Document, _: Snapshot) -> Iterator[Finding]:
    if b"\0" in document.raw and not is_editable(document.raw) and not document.path.endswith(".md"):
        return  # an image beside the notes
    text = document.text
    runs: dict[int, list[str]] = {}
    names: dict[int, str] = {}
    for hidden in find_hidden(text):
        runs.setdefault(hidden.line, []).append(text[hidden.start : hidden.end])
        names.setdefault(hidden.line, hidden.name)
    for line, found in runs.items():
        count = sum(map(len, found))
        what = "an invisible character," if count == 1 else f"{count} invisible characters, starting with"
        remedy = "Retype the line: an agent reads what a reviewer cannot see."
        yield Finding(HIDDEN_UNICODE, "error", document.path, line, f"{what} {names[line]}", remedy, digest(*found))
    for planted in find_planted(text):
        remedy = "Remove it unless you wrote it, and find out where it came from."
        yield Finding(
            "policy/planted-instruction", "warning", document.path, planted.line, f"this text {planted.reason}", remedy
        )
