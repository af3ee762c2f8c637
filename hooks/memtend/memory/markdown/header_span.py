"""Where a file's front matter lies, which can be told without reading it."""

import re

FIELD = re.compile(r"([\w][\w .-]{0,60}?)[ \t]*:(?:[ \t]+(.*))?$")


def header_span(lines: list[str]) -> tuple[int, int] | None:
    """The indexes of the opening and closing rules. The second is -1 when a header was opened and never closed."""
    opening = next((index for index, line in enumerate(lines) if line.strip()), None)
    if opening is None or lines[opening].rstrip() != "---":
        return None
    inside = (line for line in lines[opening + 1 : opening + 40] if line.strip() and not line.lstrip().startswith("#"))
    first = next(inside, "")
    if first.rstrip() != "---" and not FIELD.match(first.strip().replace('"', "")):
        return None  # a horizontal rule above prose
    closers = (index for index in range(opening + 1, len(lines)) if lines[index].rstrip() in ("---", "..."))
    return opening, next(closers, -1)
