"""Wikilinks and Markdown links, and the files they lead to."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote as percent_decoded

from memtend.memory import layout
from memtend.memory.document import Document
from memtend.text.links import find_links, linked_path, target_group, wikilinks_in
from memtend.text.names import slug, stem_of

_EXTERNAL = re.compile(r"[A-Za-z][\w+.-]*:|//")


@dataclass(frozen=True, slots=True)
class Link:
    target: str  # without label and anchor
    is_wiki: bool
    line: int
    start: int  # of the target in its line
    stop: int


def links_in(document: Document) -> Iterator[Link]:
    """Links to local files, in the header and the body, outside code and comments."""
    text = document.text
    if "]]" not in text and "](" not in text:
        return
    for index, line in enumerate(document.shown_lines):
        if ("]]" not in line and "](" not in line) or index in document.outline.indented_code:
            continue
        for found in find_links(line):
            group = target_group(found)
            if group == "wiki" or not _EXTERNAL.match(found[group]):
                yield Link(found[group].strip(), group == "wiki", index + 1, *found.span(group))


def bare_name(name: str) -> str:
    """`[[people/mara-voss.md|Mara]]` as `people/mara-voss`."""
    return re.split(r"[|#](?=.)", name.strip().strip("[]\"'"))[0].strip().removesuffix(".md")


def names_in(text: str) -> list[str]:
    """Each name of a list such as `[kim, uma]` or `[[kim]], [[uma]]`. A comma alone makes none, as in `Acme, Inc.`"""
    links = wikilinks_in(text)
    if len(links) > 1:
        return links
    is_list = not links and "," in text and (text.startswith("[") or all("/" in part for part in text.split(",")))
    return [part.strip("[] \"'") for part in text.split(",")] if is_list else [text]


def _can_be_linked(path: str) -> bool:
    return layout.is_memory(path) and not layout.is_history(path)


class LinkIndex:
    """Finds a memory file by its name, the end of its path, or one of its aliases."""

    def __init__(self, paths: list[str], document: Callable[[str], Document | None]) -> None:
        self._document = document
        self._paths = paths

    def resolve(self, name: str) -> str | None:
        """The path that a wikilink or an entity's name means. An entity wins over another file of its name."""
        return min(self.candidates(name), key=lambda path: layout.scope_of(path) != "semantic", default=None)

    def candidates(self, name: str) -> list[str]:
        *folders, stem = percent_decoded(bare_name(name)).split("/")
        wanted = slug(stem)
        found = list(filter(_can_be_linked, self._by_stem.get(wanted, [])))
        if len(found) > 1:
            found = [path for path in found if stem_of(path) == stem] or found
        in_folder = self._in_folder(found, folders)
        return in_folder or self._in_folder(self._by_alias.get(wanted, []), folders)

    def follow(self, from_path: str, link: Link) -> str | None:
        return self.resolve(link.target) if link.is_wiki else linked_path(from_path, link.target)

    @staticmethod
    def _in_folder(paths: list[str], folders: list[str]) -> list[str]:
        if not folders or folders[-1] in ("", ".", ".."):
            return paths
        return [path for path in paths if slug(path.split("/")[-2]) == slug(folders[-1])]

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path in self._paths:
            index.setdefault(slug(stem_of(path)), []).append(path)
        index.pop("", None)
        return index

    @cached_property
    def _by_alias(self) -> dict[str, list[str]]:
        """Reads every header, so it is built only when a name matches no file."""
        index: dict[str, list[str]] = {}
        for path in filter(_can_be_linked, filter(layout.is_markdown, self._paths)):
            document = self._document(path)
            if document and "aliases" in document.text[:4000].lower():
                for alias in {slug(bare_name(alias)) for alias in document.header.texts("aliases")} - {""}:
                    index.setdefault(alias, []).append(path)
        return index
