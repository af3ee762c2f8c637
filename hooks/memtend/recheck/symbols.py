"""Symbols and environment variables that the code defined when a line was written, and now holds nowhere."""

import re
from collections.abc import Collection, Iterator
from functools import partial

from memtend.recheck.history import History
from memtend.recheck.pages import Mention, Pages
from memtend.recheck.sources import is_source, present_sources, words_in
from memtend.recheck.stale import Kind, Stale
from memtend.recheck.written import Ages

_MOST_OLD_FILES = 20_000
# A plain word may be English, so a name needs an underscore or a hump, or to be written as code on its own.
_NAME = re.compile(
    r"(?a)(?<![\w/\\-])(?P<it>(?=\w*?(?:[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_]_+[^\W_]))[A-Za-z_]\w{3,80}+"
    r"|(?<=`)[A-Z][a-z]{3,40}+(?=`)|[A-Za-z]{4,40}+(?=\(\)))(?![\w/\\*]|-\w|\.[a-z]{1,4}\b(?!\())"
)
_DEFINITION = (
    r"(?m)\b(?:def|class|function\*?|func|fn|fun|interface|struct|enum|trait|object|record|module|protocol)"
    r" +(?:\([^)\n]*\) *|self\.)?NAME\b"
    r"|^(?:[ \t]*(?:export|pub\S*|public|private|protected|internal|static|const val|#define) [^=(\n{]{0,60}?"
    r"|(?:const|let|var|val|type) +)\bNAME\b(?! from)"
    r"|^NAME *(?::[^=\n]+)?=|^[ \t]*(?:[\w<>\[\]*]+ +){0,3}NAME\([^()\n]*\)(?:: [^\n{]+)? *\{"
)
_MEMBER = r"""(?m)^[ \t]*(?:va[lr] |readonly )?NAME\??(?: *[:=]|[ \t]+[\w*\[\].]+(?:$|[ \t]+`))|["']NAME["']"""
_ENVIRONMENT = r"""(?mi:env\w*[.(\[:]+(?:\w+[(\[])?\s*["']?|\$\{?|^[ \t#-]*(?:export |ENV |ARG )?(?=\w+[=:]\S))NAME\b"""


def stale_symbols(pages: Pages, history: History, ages: Ages, among: Collection[str] | None) -> Iterator[Stale]:
    """With `among`, only names that one of these blobs held, which spares a hook from reading all the code."""
    names = {name.encode() for name in _NAME.findall(pages.words)}
    if among is not None and names:
        contents = history.witness.read_blobs(list(among))
        names = {name for content in contents for name in names.intersection(words_in(content or b""))}
    if not names:
        return
    changed = [path for path, changes in history.log.changes.items() if changes[0].before and is_source(path)]
    if not changed:
        return
    for _, content in present_sources(history):
        names.difference_update(words_in(content))
        if not names:
            return
    missing = {name.decode() for name in names}
    found = (mention for mention, _ in pages.matches(_NAME, missing) if mention.text in missing)
    mentions = [mention for mention in found if mention.is_a_claim and not _is_own_example(mention)]
    ages.prepare(mentions)
    written = {mention: ages.written(mention) for mention in mentions}
    holders = _holders(history, changed, written)
    history.load(blob for mention, paths in holders.items() for blob in _versions(history, paths, written[mention]))
    for mention, paths in holders.items():
        if stale := _judge(history, mention, written[mention], paths):
            yield stale


def _versions(history: History, paths: list[str], state: int) -> list[str]:
    return [blob for path in paths for blob in history.versions_since(path, state)]


def _holders(history: History, changed: list[str], written: dict[Mention, int]) -> dict[Mention, list[str]]:
    """The files that held each name when its line was written. Only a file that has changed since can have."""
    files_at: dict[int, dict[str, str]] = {}
    blobs: set[str] = set()
    for state in sorted(set(written.values())):
        if len(blobs) < _MOST_OLD_FILES:
            files_at[state] = {path: blob for path in changed if (blob := history.blob_at(path, state))}
            blobs.update(files_at[state].values())
    names, ordered = {mention.text.encode() for mention in written}, sorted(blobs)
    blobs_with: dict[bytes, set[str]] = {}
    for blob, content in zip(ordered, history.witness.read_blobs(ordered), strict=True):
        for name in names.intersection(words_in(content or b"")):
            blobs_with.setdefault(name, set()).add(blob)
    holders = {}
    for mention, state in written.items():
        holding = blobs_with.get(mention.text.encode())
        if holding and (paths := [path for path, blob in files_at.get(state, {}).items() if blob in holding]):
            holders[mention] = paths
    return holders


def _judge(history: History, mention: Mention, written: int, holders: list[str]) -> Stale | None:
    name = mention.text
    texts = {path: (history.content_at(path, written) or b"").decode(errors="replace") for path in holders}
    kinds = {path: kind for path, text in texts.items() if (kind := _defined_as(mention, text))}
    ending = history.ending(holders, written, partial(_holds, name.encode()), is_source) if kinds else None
    if ending is None:
        return None
    kind: Kind = "env" if "env" in kinds.values() else "symbol"
    place = (mention.page.path, mention.index + 1, mention.start, mention.end)
    return Stale(*place, name, kind, name, history.witness.cause(*ending), source=ending[1])


def _holds(name: bytes, _path: str, content: bytes) -> bool:
    return name in content and name in words_in(content)


def _defined_as(mention: Mention, source: str) -> Kind | None:
    """A name that the code only used is a library's, and is as good as ever."""
    name = mention.text
    lines = "\n".join(line for line in source.splitlines() if name in line and len(line) < 500)

    def has(pattern: str) -> bool:
        return re.search(pattern.replace("NAME", name), lines) is not None

    if name.isupper() and has(_ENVIRONMENT):
        return "env"
    is_quoted = mention.is_code and not mention.is_fenced and not name.istitle()
    if has(_DEFINITION) or ((is_quoted or name.isupper()) and has(_MEMBER)):
        return "symbol"
    return None


def _is_own_example(mention: Mention) -> bool:
    """Sample code that defines a name, and then uses it, needs nothing from the repository."""
    if not mention.is_fenced:
        return False
    definition = rf"\b(?:def|class|function|func|fn|fun|interface|struct|enum|type|const|let|var|val) +{mention.text}\b"
    return re.search(definition, mention.page.document.text) is not None
