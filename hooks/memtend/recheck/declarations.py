"""What the manifests declare now, and what they declared when each line was written."""

import posixpath
from collections.abc import Callable, Mapping
from functools import cached_property

from memtend.recheck.history import History
from memtend.recheck.manifests import DeclarationKey, declared, is_manifest
from memtend.recheck.pages import Pages
from memtend.recheck.written import Ages

Declared = Mapping[DeclarationKey, str]


class Declarations:
    def __init__(self, pages: Pages, history: History, ages: Ages) -> None:
        self._pages = pages
        self._history = history
        self._ages = ages
        self._parsed: dict[tuple[str, bytes], Declared | None] = {}

    @cached_property
    def now(self) -> dict[str, Declared]:
        """By manifest. One that cannot be read is left out."""
        paths = sorted(filter(is_manifest, self._history.files))
        contents = zip(paths, self._history.witness.read_present(paths), strict=True)
        parsed = {path: self._parse(path, content) for path, content in contents if content is not None}
        return {path: entries for path, entries in parsed.items() if entries is not None}

    @cached_property
    def changed(self) -> set[DeclarationKey]:
        """All that a manifest declared when some line was written, and that it no longer declares in that way."""
        history = self._history
        if not self._edited:
            return set()
        states = {state for page in self._pages.all for state in self._ages.states_of(page.path)}
        old = {(path, blob) for path in self._edited for state in states if (blob := history.blob_at(path, state))}
        history.load(blob for _, blob in old)
        keys = set()
        for path, blob in old:
            entries, now = self._parse(path, history.content(blob) or b"") or {}, self.now.get(path, {})
            keys |= {key for key, value in entries.items() if now.get(key) != value}
        return keys

    def at(self, path: str, state: int) -> Declared:
        return self._parse(path, self._history.content_at(path, state) or b"") or {}

    def ending(self, state: int, says_so: Callable[[Declared], bool], home: str = "") -> tuple[int, str] | None:
        """If a manifest said so at `state` and none does now, the step and the manifest that ended it."""
        if any(says_so(entries) for path, entries in self.now.items() if concerns(path, home)):
            return None
        edited = (path for path in self._edited if concerns(path, home) and self._history.blob_at(path, state))
        holders = [path for path in edited if says_so(self.at(path, state))]

        def holds(path: str, content: bytes) -> bool:
            entries = self._parse(path, content)
            return entries is None or says_so(entries)

        def may_hold(path: str) -> bool:
            return is_manifest(path) and concerns(path, home)

        return self._history.ending(holders, state, holds, may_hold) if holders else None

    @cached_property
    def _edited(self) -> list[str]:
        return [path for path, changes in self._history.log.changes.items() if changes[0].before and is_manifest(path)]

    def _parse(self, path: str, content: bytes) -> Declared | None:
        if (path, content) not in self._parsed:
            self._parsed[path, content] = declared(path, content)
        return self._parsed[path, content]


def concerns(manifest: str, home: str) -> bool:
    """A package's memory is about its own manifests and those above it, not a neighbour's."""
    folder, inside = (f"{path}/".lstrip("/") for path in (posixpath.dirname(manifest), home))
    return folder.startswith(inside) or inside.startswith(folder)
