"""Symbols and environment variables that the code defined when a line was written, and now holds nowhere."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import chain

from memtend.recheck import wording
from memtend.recheck.history import History
from memtend.recheck.pages import Mention, Pages
from memtend.recheck.sources import is_source, present_sources, words_in
from memtend.recheck.stale import MentionKind, Stale
from memtend.recheck.written import Ages
from memtend.text.lines import decode

_ENOUGH_OLD_FILES = 2000
_LONGEST_LINE = 500  # anything longer is minified
# A plain word may be English, so a name needs an underscore or a hump, or to be written as code on its own.
_NAME = re.compile(
    r"(?a)(?<![\w/\\-])(?P<it>(?=\w*?(?:[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_]_+[^\W_]))[A-Za-z_]\w{3,80}+"
    r"|(?<=`)[A-Z][a-z]{3,40}+(?=`)|[A-Za-z]{4,40}+(?=\(\)))(?![\w/\\*]|-\w|\.[a-z]{1,4}\b(?!\())"
)
_DEFINITION = (
    r"\b(?:def|class|function\*?|func|fn|fun|interface|struct|enum|trait|object|record|module|protocol)"
    r" +(?:\([^)\n]*\) *|self\.)?__NAME__\b"
    r"|^(?:[ \t]*(?:export|pub\S*|public|private|protected|internal|static|const val|#define) [^=(\n{]{0,60}?"
    r"|(?:const|let|var|val|type) +)\b__NAME__\b(?! from)"
    r"|^__NAME__ *(?::[^=\n]+)?=|^[ \t]*(?:[\w<>\[\]*]+ +){0,3}__NAME__\([^()\n]*\)(?:: [^\n{]+)? *\{"
)
_MEMBER = (
    r"^[ \t]*(?:va[lr] |readonly )?__NAME__\??(?: *[:=]|[ \t]+[\w*\[\].]+(?:$|[ \t]+`))"
    r"""|["']__NAME__["']"""
)
_ENVIRONMENT = (
    r"""(?i:env\w*[.(\[:]+(?:\w+[(\[])?\s*["']?|\$\{?|^[ \t#-]*(?:export |ENV |ARG )?(?=\w+[=:]\S))__NAME__\b"""
)


def stale_symbols(pages: Pages, history: History, ages: Ages, among: Collection[str] | None) -> Iterator[Stale]:
    """With `among`, only names that one of these blobs defined, which spares a hook from reading all the code."""
    names = {name.encode() for name in _NAME.findall(pages.words)}
    if among is not None and names:
        names = set(_defined_in(history.witness.read_blobs(list(among)), names))
    if not names:
        return
    changed = [path for path, changes in history.log.changes.items() if changes[0].before and is_source(path)]
    if not changed:
        return
    # What a change has only edited or moved is usually found in its own files, with no need to read the rest.
    for _, content in chain(present_sources(history, history.changed_in(0)), present_sources(history, history.files)):
        names.difference_update(words_in(content))
        if not names:
            return
    missing = {name.decode() for name in names}
    found = (mention for mention, _ in pages.matches(_NAME, missing) if mention.text in missing)
    mentions = [mention for mention in found if mention.is_a_claim and not _is_own_example(mention)]
    ages.prepare(mentions)
    written = {mention: ages.written(mention) for mention in mentions}
    files = _files_that_held(history, changed, written) if written else {}
    suspects = [(mention, path) for mention in mentions for path in files.get(mention.text, ())]
    history.load(blob for mention, path in suspects for blob in history.versions_since(path, written[mention]))
    for mention in mentions:
        if stale := _judge(history, mention, written[mention], sorted(files.get(mention.text, ()))):
            yield stale


def _defined_in(contents: Iterable[bytes | None], names: set[bytes]) -> Iterator[bytes]:
    for content in filter(None, contents):
        for name in names.intersection(words_in(content)):
            patterns = (_DEFINITION, _ENVIRONMENT) if name.isupper() else (_DEFINITION,)
            if any(_has(pattern, name.decode(), content) for pattern in patterns):
                yield name


def _files_that_held(history: History, changed: list[str], written: dict[Mention, int]) -> dict[str, set[str]]:
    """By name. Only a file that has changed since can have held it.

    Reading the code as it stood for every line would take too long. So we read the files that have since been deleted,
    and then the states at which most lines were written, until enough has been read.
    """
    oldest = max(written.values())
    last_changes = {path: history.changes_to(path)[0] for path in changed if path not in history.files}
    versions = {(change.before, path) for path, change in last_changes.items() if change.step < oldest}
    enough = len(versions) + _ENOUGH_OLD_FILES
    for state, _ in Counter(written.values()).most_common():
        if len(versions) < enough:
            versions |= {(blob, path) for path in changed if (blob := history.blob_at(path, state))}
    names, ordered = {mention.text.encode() for mention in written}, sorted(versions)
    files: dict[str, set[str]] = {}
    for (_, path), content in zip(ordered, history.witness.read_blobs([blob for blob, _ in ordered]), strict=True):
        for name in names.intersection(words_in(content or b"")):
            files.setdefault(name.decode(), set()).add(path)
    return files


def _judge(history: History, mention: Mention, written: int, files: list[str]) -> Stale | None:
    name, holds = mention.text, partial(_holds, mention.text.encode())
    contents = {path: history.content_at(path, written) or b"" for path in files}
    holders = [path for path in files if holds(path, contents[path])]
    kinds = {_defined_as(mention, contents[path]) for path in holders}
    ending = history.ending(holders, written, holds, is_source) if any(kinds) else None
    if ending is None:
        return None
    kind: MentionKind = "env" if "env" in kinds else "symbol"
    place = (mention.page.path, mention.index + 1, mention.start, mention.end)
    new_name = _renamed_to(history, mention, kind, *ending)
    return Stale(*place, name, kind, name, history.witness.cause(*ending), new_name, source=ending[1])


def _renamed_to(history: History, mention: Mention, kind: MentionKind, step: int, path: str) -> str:
    """The one new name that took the old one's place in the code. It is likely, and never certain."""
    before, after, now = (decode(history.content_at(path, state) or b"") for state in (step + 1, step, 0))
    old = rf"\b{mention.text}\b"
    old_lines, new_lines = ([line.strip() for line in text.splitlines()] for text in (before, after))
    # Many definitions open alike, so a symbol must also go on as it did.
    length = 1 if kind == "env" else 2
    places = ["\n".join(old_lines[at : at + length]) for at, line in enumerate(old_lines) if re.search(old, line)]
    new_text = "\n".join(new_lines)
    found: set[str] = set()
    for place in (place for place in places if len(place) < _LONGEST_LINE):
        first, *rest = map(re.escape, re.split(old, place))
        found.update(re.findall(rf"(?m)^{first}(?P<new>\w+){'(?P=new)'.join(rest)}$", new_text))
    found &= set(re.findall(r"\w+", now))
    found -= set(re.findall(r"\w+", f"{before} {mention.line}"))
    if kind == "env":
        found = {name for name in found if set(name.split("_")) & set(mention.text.split("_"))}
    return found.pop() if len(found) == 1 else ""


def _holds(name: bytes, _path: str, content: bytes) -> bool:
    return name in content and name in words_in(content)


def _defined_as(mention: Mention, source: bytes) -> MentionKind | None:
    """A name that the code only used is a library's, and is as good as ever."""
    name = mention.text
    has = partial(_has, name=name, source=source)
    if name.isupper() and has(_ENVIRONMENT):
        return "env"
    if mention.is_fenced:  # sample code is full of other people's fields
        is_quoted = mention.before.endswith(".") and has(r"^\s+__NAME__ += ")
    else:
        is_quoted = mention.is_code and not name.istitle()
    if has(_DEFINITION) or ((is_quoted or name.isupper()) and has(_MEMBER)):
        return "symbol"
    return None


def _has(pattern: str, name: str, source: bytes) -> bool:
    """The name gives way to a placeholder, so that each pattern is compiled once and not once for each name."""
    lines = (line for line in decode(source).splitlines() if name in line and len(line) < _LONGEST_LINE)
    return any(re.search(pattern, line.replace(name, "__NAME__")) for line in lines)


def _is_own_example(mention: Mention) -> bool:
    """A placeholder, a name that only shows a style, or one that sample code defines, is not the repository's."""
    if mention.text.isupper() and re.search(r"(?<!\$)[<{\[]$", mention.before):
        return True
    if not mention.is_fenced:
        stands_alone = mention.before.endswith("`") or not mention.is_code
        return stands_alone and wording.gives_an_example(mention.before)
    definition = rf"\b(?:def|class|function|func|fn|fun|interface|struct|enum|type|const|let|var|val) +{mention.text}\b"
    return re.search(definition, mention.page.document.text) is not None
