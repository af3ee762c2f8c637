"""One Markdown file, parsed a part at a time as it is asked for.

Each reader is imported on first use, as the secrets hook needs none of them and pays for every import.
"""

import weakref
from functools import cached_property
from typing import TYPE_CHECKING

from memtend.memory import layout
from memtend.memory.faults import Fault
from memtend.memory.markdown.header_span import header_span
from memtend.text.lines import MAX_FILE_BYTES, decode, is_editable, splice, split_lines
from memtend.text.names import stem_of

if TYPE_CHECKING:
    from memtend.memory.facts.fact import Fact
    from memtend.memory.markdown.header import Header
    from memtend.memory.markdown.outline import Outline

_CONFLICT = "<" * 7 + " "


class Document:
    """A file over the size limit reads as empty; `obstacle` says so."""

    def __init__(self, path: str, raw: bytes) -> None:
        self.path = path
        self.raw = raw
        # Set when it is an earlier document with a few plain lines changed: that one, where, and how many it took out.
        self.patch: tuple[weakref.ref[Document], int, int] | None = None

    def spliced(self, start: int, stop: int, added: tuple[str, ...]) -> "Document":
        """With these lines in place of those from `start` to `stop`. What still holds is not read again."""
        from memtend.memory.markdown.patch import outline_after

        edited = Document(self.path, splice(self.raw, start, stop, added))
        is_in_body = start > self.body_start and not edited.is_too_large
        is_line_each = not any("\n" in line or "\r" in line for line in added)
        if is_in_body and is_line_each and (outline := outline_after(self.outline, self.lines, start, stop, added)):
            edited.lines = [*self.lines[:start], *added, *self.lines[stop:]]
            edited.outline = outline
            edited.patch = weakref.ref(self), start, stop - start
        return edited

    @property
    def is_too_large(self) -> bool:
        return len(self.raw) > MAX_FILE_BYTES

    @property
    def text(self) -> str:
        return "" if self.is_too_large else decode(self.raw)

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def header(self) -> "Header":
        from memtend.memory.markdown.header import read_header

        return read_header(self.lines)

    @cached_property
    def body_start(self) -> int:
        """The index of the first line after the header."""
        span = header_span(self.lines)
        return span[1] + 1 if span else 0

    @cached_property
    def outline(self) -> "Outline":
        from memtend.memory.markdown.outline import read_outline

        return read_outline(self.lines, self.body_start, in_instance=not layout.is_in_repository(self.path))

    @property
    def shown_lines(self) -> list[str]:
        """The header, and the body without its fences and comments."""
        return [*self.lines[: self.body_start], *self.outline.visible[self.body_start :]]

    @property
    def title(self) -> str:
        titles = (heading.title for heading in self.outline.headings if heading.level == 1)
        return next(titles, "") or self.header.text("name") or self.header.text("title") or stem_of(self.path)

    @property
    def facts(self) -> tuple["Fact", ...]:
        return self._facts_and_faults[0]

    @property
    def live_facts(self) -> list["Fact"]:
        return [fact for fact in self.facts if fact.is_live]

    @property
    def fact_faults(self) -> tuple[Fault, ...]:
        return self._facts_and_faults[1]

    @cached_property
    def obstacle(self) -> Fault | None:
        """Why memtend must not edit this file until a person has mended it. Agents' headers need not be YAML."""
        return self.text_obstacle or (None if layout.is_in_repository(self.path) else self.header.fault)

    @cached_property
    def text_obstacle(self) -> Fault | None:
        if self.is_too_large:
            cause = f"the file is over {MAX_FILE_BYTES // 1_000_000} MB"
            return Fault(1, cause, "Split it, or keep it outside memory.", is_limit=True)
        if not is_editable(self.raw):
            return Fault(1, "the file is not UTF-8, so an edit could damage it", "Save it as UTF-8.")
        if self.conflict_line:
            return Fault(self.conflict_line, "the file holds a merge conflict", "Resolve it and remove the markers.")
        return None

    @cached_property
    def conflict_line(self) -> int:
        """The line of the first conflict marker, or 0. A fence may show one, unless this file's fences are data."""
        if b"<" not in self.raw:
            return 0
        has_data_fences = self.path in (layout.CONFIG, layout.CORRECTIONS) or self.path.startswith(f"{layout.RUNS}/")
        first = next((number for number, line in enumerate(self.shown_lines, 1) if line.startswith(_CONFLICT)), 0)
        return first or (self.fenced_conflict_line(("", "yaml", "yml")) if has_data_fences else 0)

    def fenced_conflict_line(self, languages: tuple[str, ...] | None = None) -> int:
        fenced = self.outline.fenced_lines().items()
        inside = (index for index, fence in fenced if languages is None or fence.language in languages)
        return next((index + 1 for index in inside if self.lines[index].startswith(_CONFLICT)), 0)

    @cached_property
    def _facts_and_faults(self) -> tuple[tuple["Fact", ...], tuple[Fault, ...]]:
        from memtend.memory.facts.reader import read_facts

        return read_facts(self.path, self.lines, self.outline)
