"""The syntax of wikilinks, Markdown links and an index's lines."""

import posixpath
import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote

# Patterns are kept as text, since a hook that meets no link should not pay for compiling them.
WIKILINK = r"\[\[(?P<wiki>[^\[\]|#\\]{1,300}+)(?P<rest>[^\[\]]{0,300}+)\]\]"
# CommonMark allows no space in a plain target, but agents write `(my notes.md)` and follow it.
_TARGET = (
    r"\]\((?:<(?P<angled>[^<>#]{1,300}+)"
    r"|(?P<plain>[^()\s#<][^()#<\"]{0,300}?\.md(?=[)#\s])|[^()\s#<]{1,300}+))[^()]{0,300}+\)"
)
LINK = rf"{WIKILINK}|\[(?P<label>(?:[^\[\]]|\[[^\[\]]*+\])*+){_TARGET}"
_IN_PROSE = rf"`[^`]*+`|{WIKILINK}|{_TARGET}"  # a label may start on the line above, or hold another link


def target_group(link: re.Match[str]) -> str:
    """The name of the group that holds the target, without label and anchor. Empty for what is no link."""
    return next((name for name in ("wiki", "angled", "plain") if link[name]), "")


def find_links(line: str) -> Iterator[re.Match[str]]:
    """Outside code spans."""
    return filter(target_group, re.finditer(_IN_PROSE, line))


def wikilinks_in(text: str) -> list[str]:
    return [link[0] for link in re.finditer(WIKILINK, text)]


def with_targets(text: str, resolve: Callable[[str], str | None]) -> str:
    """The text with each target that `resolve` knows replaced."""
    for link in reversed(list(find_links(text))):
        start, stop = link.span(target_group(link))
        text = text[:start] + (resolve(text[start:stop]) or text[start:stop]) + text[stop:]
    return text


def linked_path(from_path: str, target: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(from_path), unquote(target)))


def listed_file(index_path: str, line: str) -> str:
    """The Markdown file that a bullet opens with a link to, or nothing."""
    link = re.match(rf"\s*[-*+]\s+(?:{LINK})", line) if "](" in line else None
    target = (link["angled"] or link["plain"] or "") if link else ""
    return linked_path(index_path, target) if target.endswith(".md") else ""
