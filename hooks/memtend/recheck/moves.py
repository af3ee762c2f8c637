"""What became of a file or folder that is no longer there."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memtend.recheck.history import History, Rename

_MOST_RENAMES_FOLLOWED = 20
_FILES_ASKED_OF_A_FOLDER = 30


@dataclass(frozen=True, slots=True)
class PathFate:
    now: str = ""  # empty if it was deleted
    is_certain: bool = False


def folders_of(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path


def fate_of_file(history: History, path: str) -> PathFate | None:
    """None if git cannot tell a rename from a deletion here."""
    is_certain = True
    for _ in range(_MOST_RENAMES_FOLLOWED):
        if not history.changes_to(path):
            return None
        step = history.changes_to(path)[0].step
        renames = history.witness.renames(step)
        if renames is None:
            return None
        rename = renames.get(path) or _rewritten_elsewhere(history, path, step)
        if rename is None:
            return PathFate()
        path, is_certain = rename.to, is_certain and rename.is_certain
        if path in history.files:
            return PathFate(path, is_certain)
    return None


def fate_of_folder(history: History, folder: str, files: Sequence[str]) -> PathFate | None:
    """Where most of these files of it went, if they kept their places within it."""
    places: Counter[str] = Counter()
    asked = files[:: len(files) // _FILES_ASKED_OF_A_FOLDER + 1]
    for file in asked:
        fate, tail = fate_of_file(history, file), file.removeprefix(folder)
        if fate is None:
            return None
        if fate.now.endswith(tail):
            places[fate.now.removesuffix(tail)] += 1
    if not places:
        return PathFate()
    place, count = places.most_common(1)[0]
    if count <= len(asked) / 2:
        return PathFate()
    if posixpath.basename(place) != posixpath.basename(folder) and _was_emptied(history, folder, asked[0]):
        return PathFate()
    # Files that left one at a time may have only emptied the folder, as in a queue.
    left_together = len({history.changes_to(file)[0].step for file in asked}) == 1
    is_same_folder = left_together or posixpath.basename(place) == posixpath.basename(folder)
    return PathFate(place, is_certain=is_same_folder and len(places) == 1)


def _was_emptied(history: History, folder: str, file: str) -> bool:
    """Whether its file went to a folder that was already there, as from `todo/` to `done/`. That is no new name."""
    step = history.changes_to(file)[0].step
    rename = (history.witness.renames(step) or {}).get(file)
    if rename is None:
        return False
    place = rename.to.removesuffix(file.removeprefix(folder))
    inside = (path for path in {*history.files, *history.log.changes} if path.startswith(f"{place}/"))
    return not folder.startswith(f"{place}/") and any(history.blob_at(path, step + 1) != "" for path in inside)


def _rewritten_elsewhere(history: History, path: str, step: int) -> Rename | None:
    """Git sees no rename in a file that was moved and much changed at once, but its name still hints at one."""
    folder_and_stem, name = posixpath.splitext(path)[0], posixpath.basename(path)
    added = [
        other
        for other in history.changed_in(step)
        if posixpath.basename(other) == name or posixpath.splitext(other)[0] == folder_and_stem
        if history.blob_at(other, step + 1) == ""
    ]
    taken = {rename.to for rename in (history.witness.renames(step) or {}).values()}
    return Rename(added[0], is_certain=False) if len(added) == 1 and added[0] not in taken else None
