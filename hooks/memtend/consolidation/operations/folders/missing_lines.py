"""Topic files that the index lacks. An agent loads only the index, so it does not know that they exist."""

import posixpath
from collections import defaultdict

from memtend.agents.agent_files import INDEXED_HOME
from memtend.checks.load_limits import first_line_cut
from memtend.consolidation.operation import Operation
from memtend.consolidation.operations.folders.finished_plans import why_finished
from memtend.consolidation.operations.folders.folder import Folder, is_in_instructions
from memtend.consolidation.operations.folders.index import Index, IndexLine, names_file
from memtend.consolidation.operations.folders.style import type_of
from memtend.memory.document import Document
from memtend.memory.tending import insert_lines_edits
from memtend.safety.screening import reads_as_planted
from memtend.safety.secrets.scanner import find_secrets
from memtend.text.quoting import code, counted


def plan_missing_lines(folder: Folder) -> None:
    index, draft = folder.index, folder.draft
    lines = _that_fit(folder, _lines_for(folder))
    if not lines:
        return
    by_place: dict[int, list[str]] = defaultdict(list)
    for topic, line in lines.items():
        by_place[_place_for(folder, topic)].append(line)
    edits = []
    for after, added in by_place.items():
        edits += insert_lines_edits(draft.snapshot, index.path, after=after, lines=[*_opening(index), *added])
    paths = [topic.path for topic in lines]
    draft.submit(
        Operation(
            "add",
            f"List {counted(len(paths), 'topic file')} in {code(folder.shown)}",
            tuple(edits),
            subject=(index.path, *paths),
            evidence=tuple(f"{path[1:]} is in no line of the index" for path in paths),
            notes=("The agent loads only the index, so it does not know of a file that is not in it.",),
        )
    )


def _opening(index: Index) -> list[str]:
    """The first entries of an index are set off from its notes."""
    if index.entries or not index.document.text.strip():
        return []
    has_sections = any(heading.level > 1 for heading in index.document.outline.headings)
    return ["", "## Topic files", ""] if has_sections else [""]


def _lines_for(folder: Folder) -> dict[Document, str]:
    index = folder.index
    if f"{INDEXED_HOME}/" not in index.path and not any(
        entry.path == t.path for entry in index.entries for t in folder.topics
    ):
        return {}
    listed = {entry.path for entry in index.entries}
    text = index.document.text
    named = [topic for topic in folder.topics if topic.path in listed or names_file(text, topic.path)]
    listed |= {topic.path for topic in named}
    listed |= {entry.path for topic in named for entry in Index(topic).entries}
    unlisted = (t for t in folder.topics if t.path not in listed and not folder.was_asked_to_list(t.path))
    wanted = (t for t in unlisted if t.text.strip() and not why_finished(t, ""))
    lines = {t: folder.style.line_for(t, index.folder) for t in wanted if not is_in_instructions(folder.draft, t)}
    return {topic: line for topic, line in lines.items() if not reads_as_planted(line) and not find_secrets(line)}


def _that_fit(folder: Folder, lines: dict[Document, str]) -> dict[Document, str]:
    """The rest wait for room. Counted on the index as it is, since what would make room may be rejected."""
    present = [*folder.index.lines, *folder.lines_to_come(), *_opening(folder.index)]
    grown = Document(folder.index.path, "".join(f"{line}\n" for line in (*present, *lines.values())).encode())
    cut = first_line_cut(grown, folder.files)
    return dict(list(lines.items())[: max(cut[0] - 1 - len(present), 0)]) if cut else lines


def _place_for(folder: Folder, topic: Document) -> int:
    """After the last entry of the section that holds most files like it. That line must outlast other proposals."""
    index, taken = folder.index, folder.taken_lines()
    topics = {other.path: other for other in folder.topics}
    entries = [entry for entry in index.entries if entry.path in topics and taken.isdisjoint(entry.numbers)]
    outermost = [entry for entry in entries if not index.lines[entry.line - 1][0].isspace()] or entries
    alike = [entry for entry in outermost if _sort_of(topics[entry.path]) == _sort_of(topic)]
    sections: dict[int, list[IndexLine]] = defaultdict(list)
    for entry in alike or outermost:
        sections[_heading_above(index, entry.line)].append(entry)
    if not sections:
        free = (number for number, line in enumerate(index.lines, 1) if line.strip() and number not in taken)
        return max(free, default=0)
    heading = max(sections, key=lambda heading: (len(sections[heading]), heading))
    return max(entry.numbers[-1] for entry in outermost if _heading_above(index, entry.line) == heading)


def _heading_above(index: Index, number: int) -> int:
    return max((heading.index for heading in index.document.outline.headings if heading.index < number), default=-1)


def _sort_of(topic: Document) -> tuple[str, str]:
    return posixpath.dirname(topic.path), type_of(topic)
