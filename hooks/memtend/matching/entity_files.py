"""The file of an entity that a capture or a correction names, however loosely."""

import re
from collections import defaultdict
from functools import cached_property

from memtend.matching.entity_names import is_person, name_words, spellings
from memtend.memory import layout
from memtend.memory.links import bare_name
from memtend.memory.snapshot import Snapshot
from memtend.text.names import slug, stem_of

_NO_KIND = "entities"
_TITLE = re.compile(r"^# +(.+)", re.MULTILINE)


class EntityFiles:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._moved: dict[str, str] = {}
        self._created: dict[str, list[str]] = defaultdict(list)

    def path_of(self, name: str, listed: tuple[str, ...] = ()) -> str | None:
        """The file need not exist yet. None for a name that is no entity's. A capture's `listed` may tell the kind."""
        kind, stem = self._kind_and_stem(name)
        if not slug(stem) or self._names_a_scope(name):
            return None
        kinds = (kind for kind, other in map(self._kind_and_stem, listed) if slug(other) == slug(stem))
        path = self._linked(kind, stem) or self._alike(kind, stem) or self._new(kind or next(kinds, ""), stem)
        return self._moved.get(path, path)

    def note_merge(self, gone: str, kept: str) -> None:
        self._moved = {old: kept if new == gone else new for old, new in self._moved.items()} | {gone: kept}

    def _kind_and_stem(self, name: str) -> tuple[str, str]:
        *folders, stem = bare_name(name.replace("\\", "/")).split("/")
        kind = (slug(folders[-1]) if folders else "").removeprefix("semantic")
        return self._kinds.get(singular(kind), kind), stem

    def _names_a_scope(self, name: str) -> bool:
        """Agents write `entity: project`, or a steering file's path, for a fact that is about no entity."""
        path = bare_name(name).lower().removeprefix("instance/")
        is_short_form = path in ("project", "project/project") or path.startswith(("core/", "procedural/"))
        return is_short_form or layout.is_steering(f"{path}/")

    def _linked(self, kind: str, stem: str) -> str | None:
        found = self._snapshot.links.candidates(f"{kind}/{stem}" if kind else stem)
        return next((path for path in found if layout.scope_of(path) == "semantic" and layout.is_markdown(path)), None)

    def _alike(self, kind: str, stem: str) -> str | None:
        """The one file with this name in another spelling, or, for a single word of no kind, with this first name."""
        found = {path for spelling in spellings(stem) for path in self._by_spelling.get(spelling, ())}
        if not found and not kind and len(words := name_words(stem)) == 1:
            found = {path for path in self._by_first_word.get(words[0], ()) if is_person(path)}
        fitting = [path for path in found if _may_be_of(kind, path)]
        return fitting[0] if len(fitting) == 1 else None

    def _new(self, kind: str, stem: str) -> str:
        created = self._created[min(spellings(stem), default=stem)]
        if known := next((path for path in created if _may_be_of(kind, path)), None):
            return known
        created.append(self._snapshot.layout.path("semantic", f"{kind or _NO_KIND}/{slug(stem)}.md"))
        return created[-1]

    @cached_property
    def _paths(self) -> list[str]:
        return list(filter(layout.is_markdown, self._snapshot.paths_under(self._snapshot.layout.folder("semantic"))))

    @cached_property
    def _kinds(self) -> dict[str, str]:
        """The folders that exist, by their singular: `person/kim` means `people/kim`."""
        below = map(layout.within_scope, self._paths)
        return {singular(slug(folder)): folder for folder in {path.partition("/")[0] for path in below if "/" in path}}

    @cached_property
    def _by_spelling(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for document in self._snapshot.documents_at(self._paths):
            title = _TITLE.search(document.text)  # outlining every file would slow a `boot`
            person, names = is_person(document.path), (stem_of(document.path), title[1] if title else "")
            for name in {name.lower().replace(" ", "-") for name in names}:
                for spelling in spellings(name, is_person=person):
                    index[spelling].append(document.path)
        return index

    @cached_property
    def _by_first_word(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self._paths:
            index["".join(name_words(stem_of(path))[:1])].append(path)
        return index


def singular(kind: str) -> str:
    if kind == "people":
        return "person"
    return f"{kind[:-3]}y" if kind.endswith("ies") else kind.removesuffix("s")


def _may_be_of(kind: str, path: str) -> bool:
    folder = layout.within_scope(path).rpartition("/")[0]
    return not kind or folder in ("", _NO_KIND) or slug(folder.rpartition("/")[2]) == slug(kind)
