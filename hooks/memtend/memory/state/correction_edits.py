"""The edits that append a correction's record, and that close one."""

import datetime as dt
import re

from memtend.memory import layout
from memtend.memory.edit import Edit
from memtend.memory.state.correction_lines import BLOCK_MARK, KEY_LINE, RECORD_HEADING, key_of
from memtend.memory.state.corrections import Correction, CorrectionStatus
from memtend.text.lines import one_line, unquote


def record_correction_edit(*corrections: Correction) -> Edit:
    """The edit that appends records."""
    lines = tuple(line for correction in corrections for line in _record_lines(correction))
    return Edit(layout.CORRECTIONS, add=lines, preamble=("# Corrections",))


def _record_lines(correction: Correction) -> tuple[str, ...]:
    values = {
        "skill": correction.skill,
        "what_I_did": correction.what_i_did,
        "what_you_wanted": correction.what_you_wanted,
        "delta": correction.delta,
        "tags": f"[{', '.join(f'#{tag}' for tag in correction.tags)}]",
        "strength": "rule" if correction.is_rule else "nudge",
        "entity": correction.entity,
        "applies_to": correction.applies_to,
        "field": correction.field,
        "from": correction.old_value,
        "to": correction.new_value,
        "supersedes": correction.supersedes,
        "origin": correction.origin or "",
        "source": correction.source,
        "said_by": correction.said_by,
        "source_derived": "true" if correction.source_derived else "",
        "status": "needs-review" if correction.needs_review else "open",
    }
    lines = (f"  {key}: {_inert(value)}" for key, value in values.items() if value)
    return ("", f"- id: {correction.id}", *lines)


def close_correction_edit(correction: Correction, status: CorrectionStatus, on: dt.date, resolution: str) -> Edit:
    """The edit that rewrites a record's status and says when and how it was resolved."""
    keyed = [(index, found) for index, line in enumerate(correction.lines) if (found := KEY_LINE.match(line))]
    by_key = {key_of(found): index for index, found in keyed}
    indent = "- " if RECORD_HEADING.match(correction.lines[0]) else "  "
    for _, second_key in keyed[1:2]:  # the first shares its line with the record's bullet
        indent = second_key[1] + (second_key[2] or "")
    lines = list(correction.lines)
    for key, value in (("status", status), ("resolved", str(on)), ("resolution", _inert(resolution))):
        if key not in by_key:
            lines.append(f"{indent}{key}: {value}")
            continue
        head, _, old = lines[by_key[key]].partition(":")
        kept = re.fullmatch(r"([*`]*[ \t]*).*?((?:[ \t]+#.*)?)", old)
        assert kept
        lines[by_key[key]] = f"{head}:{kept[1] if old.strip() else ' '}{value}{kept[2] if key == 'status' else ''}"
    return Edit(layout.CORRECTIONS, remove=correction.lines, add=tuple(lines))


def _inert(value: str) -> str:
    """A value that reads back as it is: its own quotes are not taken for ours, and it opens no comment."""
    text = one_line(value).replace("<!--", "<\\!--")
    if unquote(text) == text and not BLOCK_MARK.fullmatch(text):
        return text
    return next((quoted for quoted in (f"'{text}'", f'"{text}"', f"“{text}”") if unquote(quoted) == text), text)
