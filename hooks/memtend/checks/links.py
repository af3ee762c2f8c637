"""Links, and lines of an index, that lead to nothing."""

import posixpath
import re
from collections.abc import Iterator

from memtend.agents.agent_files import INDEX
from memtend.checks.finding import Finding, shortened
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.links import Link, bare_name, links_in
from memtend.memory.snapshot import Snapshot
from memtend.text.links import linked_path
from memtend.text.names import slug, stem_of
from memtend.text.spelling import did_you_mean

_TEMPLATE = r"[{}<>$*…]|\.\.\.|^\s|^$"
_MOST_NAMES_TO_COMPARE = 2000


def broken_links(document: Document, snapshot: Snapshot, *, in_instance: bool) -> Iterator[Finding]:
    distinct = {(link.line, link.target, link.is_wiki): link for link in links_in(document)}
    for link in distinct.values():
        if re.search(_TEMPLATE, link.target) or document.lines[link.line - 1][link.start] == " ":
            continue
        if link.is_wiki:
            if in_instance and not _names_a_file(link.target, snapshot):
                yield _missing_name(document, link, snapshot)
        elif _is_missing_file(document, link, snapshot, in_instance=in_instance):
            yield _missing_file(document, link)


def _names_a_file(name: str, snapshot: Snapshot) -> bool:
    if snapshot.links.candidates(name):
        return True
    wanted = bare_name(name)
    folders = ("", "state/", f"{layout.RUNS}/", f"{layout.MAINTENANCE}/", f"{layout.PROPOSALS}/")
    return wanted.startswith("corr-") or any(f"{folder}{wanted}.md" in snapshot for folder in folders)


def _is_missing_file(document: Document, link: Link, snapshot: Snapshot, *, in_instance: bool) -> bool:
    """Only documents: code that has moved is the stale check's to find, and it knows the new name."""
    target = linked_path(document.path, link.target)
    if not layout.is_markdown(target) or link.target.startswith(("/", "~")):
        return False
    if in_instance and not layout.is_instance_file(target):
        return False
    return target not in snapshot and posixpath.normpath(link.target) not in snapshot


def _missing_name(document: Document, link: Link, snapshot: Snapshot) -> Finding:
    paths = snapshot.paths if len(snapshot.paths) <= _MOST_NAMES_TO_COMPARE else []
    hint = did_you_mean(slug(stem_of(link.target)), (stem_of(path) for path in paths if layout.is_memory(path)))
    message = f"[[{shortened(link.target)}]] names no file"
    return Finding(
        "schema/broken-link", "warning", document.path, link.line, message, f"{hint}Mend the link, or add the file."
    )


def _missing_file(document: Document, link: Link) -> Finding:
    target = shortened(link.target)
    if posixpath.basename(document.path) == INDEX:
        message = f"the index lists {target}, which is not there"
        return Finding(
            "schema/index-line", "warning", document.path, link.line, message, "Remove the line, or restore the file."
        )
    message = f"the link to {target} leads to no file"
    return Finding(
        "schema/broken-link", "warning", document.path, link.line, message, "Mend the link, or add the file."
    )
