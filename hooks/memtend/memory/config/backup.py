""".backup-instructions.md: how often to back up, and where. It is read for two values and never executed."""

import re
from dataclasses import dataclass
from datetime import date

from memtend.memory.document import Document
from memtend.text.dates import WEEKDAYS
from memtend.text.spelling import one_of

CADENCE_DAYS = {"each-run": 0, "daily": 1, "weekly": 7, "monthly": 28}
_CADENCES = (*CADENCE_DAYS, "off")
_WORDINGS = {
    "each-run": r"(?:each|every)[-_ ](?:run|consolidation)",
    "daily": r"daily|nightly|(?:each|every|once a|once per) (?:day|night)",
    "weekly": rf"weekly|(?:each|every|once a|once per) (?:week|{'|'.join(WEEKDAYS)})",
    "monthly": r"monthly|(?:each|every|once a|once per) month",
}
_WORD = re.compile(rf"(?im)\b(?:{'|'.join(_WORDINGS.values())}|off(?=[.,;!]|\s*$))\b")
_STATED = re.compile(
    r"(?im)^\W*(cadence|remote)[*_`]*\s*:[*_\s`]*(?:after )?((?:each |every |once a |once per )?[^\s`]+)"
)
# No option, and no transport such as `ext::` that would start a program.
_REMOTE = re.compile(r"(?!-)(?!\w+::)\S+")


@dataclass(frozen=True, slots=True)
class BackupRule:
    cadence: str = "off"
    remote: str = ""
    problem: str = ""

    def is_due(self, last: date | None, today: date) -> bool:
        return self.cadence != "off" and (last is None or (today - last).days >= CADENCE_DAYS[self.cadence])


def read_backup_rule(document: Document | None) -> BackupRule:
    if document is None:
        return BackupRule()
    body = "\n".join(document.outline.visible)
    stated = {key.lower(): value.rstrip(".,*") for key, value in reversed(_STATED.findall(body))}
    mentioned = _WORD.search(body)
    word = document.header.text("cadence") or stated.get("cadence") or (mentioned[0] if mentioned else "off")
    cadence = next((name for name, said in _WORDINGS.items() if re.fullmatch(said, word.lower())), word.lower())
    remote = document.header.text("remote") or stated.get("remote", "")
    if cadence not in _CADENCES:
        return BackupRule(problem=f'"{word[:40]}" is not a cadence. {one_of(cadence, _CADENCES)}')
    if remote and not _REMOTE.fullmatch(remote):
        return BackupRule(cadence, problem="the remote cannot be used. Give a remote's name or a URL.")
    return BackupRule(cadence, "" if remote.lower() == "none" else remote)
