"""An index line sums up its file, so one for a file about the person must stay out of git as that file does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memtend.importing.kinds import StoreFile, is_about_the_person
from memtend.memory.document import Document
from memtend.text.lines import decode
from memtend.text.links import listed_file


def with_personal_lines_apart(store: Sequence[StoreFile]) -> Iterator[StoreFile]:
    """Such an index becomes two sources. Each is blank where the other has a line, so line numbers hold."""
    personal = {s.name for s in store if is_about_the_person(s, Document(s.shown, s.raw).header)}
    for source in store:
        lines = decode(source.raw).split("\n") if personal and source.name not in personal else []
        is_personal = [listed_file(source.name, line) in personal for line in lines]
        if not any(is_personal):
            yield source
            continue
        for wanted in (False, True):
            text = "\n".join(line if flag is wanted else "" for line, flag in zip(lines, is_personal, strict=True))
            yield replace(source, raw=text.encode(errors="replace"), is_personal_part=wanted)
