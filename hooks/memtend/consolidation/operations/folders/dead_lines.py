"""Index lines whose file is not there: they follow it if it only moved, and otherwise go."""

import posixpath
from pathlib import PurePosixPath
from urllib.parse import quote

from memtend.consolidation.operation import Operation
from memtend.consolidation.operations.folders.folder import Folder
from memtend.consolidation.operations.folders.index import IndexLine, names_file
from memtend.memory.repository import is_excluded
from memtend.memory.tending import change_lines_edits
from memtend.text.names import slug, stem_of
from memtend.text.quoting import code, counted


def plan_dead_lines(folder: Folder) -> None:
    dead = [entry for entry in folder.index.entries if _is_dead(folder, entry)]
    for entry in dead:
        if (moved := _moved_to(folder, entry)) and folder.is_free([entry.line]):
            folder.draft.submit(_following(folder, entry, moved))
    gone = [
        entry
        for entry in dead
        if not _moved_to(folder, entry) and _stands_alone(folder, entry) and not folder.was_asked_to_drop(entry.path)
    ]
    if gone := [entry for entry in gone if folder.is_free(entry.numbers)]:
        folder.draft.submit(_dropping(folder, gone))


def _is_dead(folder: Folder, entry: IndexLine) -> bool:
    """Only a file of the folder itself, and not one that a person keeps out of git."""
    snapshot = folder.draft.snapshot
    if not folder.holds(entry.path) or entry.path in snapshot or f"/{entry.target}" in snapshot:
        return False
    if _is_ignored(folder, entry.path):
        return False
    if entry.target_group in ("angled", "plain"):
        return True
    # A name that is no link may mean a file anywhere, or in a `name` field.
    stem = slug(stem_of(entry.path))
    is_usual = any(
        other.target_group == entry.target_group and other.path in snapshot for other in folder.index.entries
    )
    is_a_name = any(slug(topic.header.text("name")) == stem for topic in folder.topics)
    return is_usual and not is_a_name and not any(slug(stem_of(p)) == stem for p in folder.files.paths)


def _is_ignored(folder: Folder, path: str) -> bool:
    """A rule that covers the index too has been overruled, since the index is committed."""
    for above in PurePosixPath(path).parents:
        rules = folder.draft.snapshot.document(str(above / ".gitignore"))
        file, index = (posixpath.relpath(each, above) for each in (path, folder.index.path))
        globs = (line.strip() for line in rules.lines if line.strip() and line[0] not in "#!") if rules else ()
        if any(is_excluded(file, [glob]) and not is_excluded(index, [glob]) for glob in globs):
            return True
    return False


def _stands_alone(folder: Folder, entry: IndexLine) -> bool:
    """Whether no file that is still there would lose its only mention with it."""
    text = folder.index.text_of(entry)
    return not any(names_file(text, topic.path) for topic in folder.topics if stem_of(topic.path) in text)


def _moved_to(folder: Folder, entry: IndexLine) -> str | None:
    """The one unlisted file of the folder that has its name, in another spelling or another subfolder."""
    listed = {other.path for other in folder.index.entries}
    name = slug(stem_of(entry.path).replace("_", "-"))
    inside = (path for path in folder.draft.snapshot.tended if folder.holds(path) and path not in listed)
    found = [path for path in inside if slug(stem_of(path).replace("_", "-")) == name]
    return found[0] if len(found) == 1 else None


def _following(folder: Folder, entry: IndexLine, moved: str) -> Operation:
    draft, line = folder.draft, folder.index.lines[entry.line - 1]
    target = posixpath.relpath(moved, folder.index.folder)
    start, stop = entry.opening.span(entry.target_group)
    mended = line[:start] + (quote(target) if " " in target else target) + line[stop:]
    return Operation(
        "supersede",
        f"Point a line of {code(folder.shown)} at {code(target)}",
        tuple(
            change_lines_edits(draft.snapshot, folder.index.path, {entry.line: [mended]}, draft.today, "its file moved")
        ),
        subject=(folder.index.path, entry.path, moved),
        evidence=(f"{entry.path[1:]} is not there, and {moved[1:]} is in no line of the index",),
    )


def _dropping(folder: Folder, gone: list[IndexLine]) -> Operation:
    draft, paths = folder.draft, sorted({entry.path for entry in gone})
    changes = folder.index.without(gone)
    return Operation(
        "prune",
        f"Stop listing {counted(len(paths), 'missing file')} in {code(folder.shown)}",
        tuple(change_lines_edits(draft.snapshot, folder.index.path, changes, draft.today, "its file is gone")),
        subject=(folder.index.path, *paths),
        evidence=tuple(f"{path[1:]} is not in the repository" for path in paths),
    )
