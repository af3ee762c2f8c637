"""Writes a line for an index the way that its other lines are written."""

import posixpath
import re
import textwrap
from collections import Counter
from dataclasses import dataclass
from urllib.parse import quote

from memtend.consolidation.operations.folders.index import ITEM, Index, IndexLine
from memtend.memory.document import Document
from memtend.text.lines import one_line
from memtend.text.names import stem_of
from memtend.text.tables import as_cell, cells_of

_LINE_CHARS = 200  # an index is loaded in every session, so a summary is cut to keep its line about this long
_LEAST_SUMMARY_CHARS = 60
_MOST_TITLE_CHARS = 90
_DASH = re.compile(r"\s*(?:--|[-–—:→|])\s+")


@dataclass(frozen=True, slots=True)
class Style:
    marker: str = "- "
    link: str = "[{title}]({url})"
    dash: str = " — "  # empty when entries have no summary
    folder: str = ""  # "./" in some indexes
    columns: int = 0  # of a table

    def line(self, title: str, target: str, summary: str) -> str:
        label = re.sub(r"([\[\]|])", r"\\\1", title)
        url = self.folder + re.sub(r"[\s()<>#%]", lambda found: quote(found[0]), target)
        link = self.link.format(title=label, url=url, target=target, name=target.removesuffix(".md"))
        room = max(_LINE_CHARS - len(link), _LEAST_SUMMARY_CHARS)
        summary = _shortened(summary, room)
        if self.columns:
            cells = [link, *[""] * (self.columns - 2), as_cell(summary)][: self.columns]
            return f"| {' | '.join(cells)} |"
        return f"{self.marker}{link}{self.dash}{summary}" if self.dash and summary else f"{self.marker}{link}"

    def line_for(self, topic: Document, folder: str) -> str:
        return self.line(title_of(topic), posixpath.relpath(topic.path, folder), summary_of(topic))


def style_of(index: Index) -> Style:
    styles = Counter(_style(index, entry) for entry in index.entries if entry.is_alone)
    return styles.most_common(1)[0][0] if styles else Style()


def title_of(topic: Document) -> str:
    """A `name` that only repeats the file's is turned into words."""
    stem = stem_of(topic.path)
    heading = next((heading.title for heading in topic.outline.headings if heading.level == 1), "")
    names = (one_line(name) for name in (topic.header.text("name"), topic.header.text("title"), heading))
    title = next((name for name in names if name and not re.fullmatch(r"[a-z\d]+(?:[-_][a-z\d]+)+", name)), "")
    if 0 < len(title) <= _MOST_TITLE_CHARS:
        return title
    words = re.sub(r"[-_]+", " ", stem.removeprefix(f"{type_of(topic)}_"))
    return words[:1].upper() + words[1:]


def type_of(topic: Document) -> str:
    return topic.header.text("type") or metadata(topic, "type")


def metadata(topic: Document, name: str) -> str:
    """Claude Code nests some of a header's fields."""
    nested = topic.header.fields.get("metadata")
    return str(nested.get(name) or "") if isinstance(nested, dict) else ""


def summary_of(topic: Document) -> str:
    """Its description, or else its first sentence."""
    if description := topic.header.text("description"):
        # Agents write `PR #12` unquoted, which YAML would cut off as a comment.
        written = topic.lines[topic.header.lines["description"] - 1].partition(":")[2].strip()
        return one_line(written if written.startswith(f"{description} #") else description)
    lines = list(topic.outline.visible)
    for heading in reversed(topic.outline.headings):
        del lines[heading.index : heading.stop]
    body = "\n".join(line for line in lines if not re.match(r"\s*(?:[#|]|[-=*_]{3})", line))
    first = re.split(r"\n\s*\n|\n(?=\s*[-*+] )", body.strip())[0]
    sentence = re.split(r"(?<=[.!?])\s+(?=[A-Z])", one_line(first))[0]
    return re.sub(r"^(?:[-*+>]|\d+[.)])\s+|\*\*", "", sentence)


def _shortened(summary: str, room: int) -> str:
    if len(summary) <= room:
        return summary
    clauses = re.match(r".{30,}(?=[.;] | — )", summary[:room])
    cut = clauses[0] if clauses else textwrap.shorten(summary, room, placeholder="…", break_on_hyphens=False)
    return cut + "`" * (cut.count("`") % 2)


def _style(index: Index, entry: IndexLine) -> Style:
    line, opening = index.lines[entry.line - 1], entry.opening
    marker = ITEM.match(line)
    rest = line[opening.end() :]
    bold = "**" if rest.startswith("**") and "**" in line[entry.start : opening.start(entry.target_group)] else ""
    dash = _DASH.match(rest.removeprefix(bold))
    return Style(
        marker=re.sub(r"\d+", "1", marker[0].lstrip()) if marker else "- ",
        link=f"{bold}{_link(entry)}{bold}",
        dash=dash[0] if dash else " " * bool(rest.removeprefix(bold).strip()),
        folder="./" if entry.target.startswith("./") else "",
        columns=len(cells_of(line)) if line.startswith("|") else 0,
    )


def _link(entry: IndexLine) -> str:
    opening = entry.opening
    if opening["wiki"]:
        return "[[{name}]]"
    if opening["bare"]:
        return f"{opening['tick']}{{target}}{opening['tick']}"
    target = entry.target.removeprefix("./")
    labels = {target: "{target}", f"`{target}`": "`{target}`", target.removesuffix(".md"): "{name}"}
    return f"[{labels.get(opening['label'], '{title}')}]({{url}})"
