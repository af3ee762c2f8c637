"""Package scripts, and make and just targets, that were defined when a line was written and are not now."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from fnmatch import fnmatchcase
from functools import partial

from memtend.recheck.declarations import Declarations, Declared
from memtend.recheck.history import History
from memtend.recheck.manifests import PACKAGE, RUNTIME, DeclarationKey
from memtend.recheck.pages import Mention, Pages
from memtend.recheck.stale import Stale
from memtend.recheck.written import Ages

_OPTIONS = r"(?: (?:--filter|--workspace|--prefix|--cwd|--dir|-[CFw])[ =]\S+| -[\w-]+)*"
_COMMAND = re.compile(
    rf"(?<![\w-])(?P<program>npm|pnpm|yarn|bun|composer|make|just){_OPTIONS}(?P<run> run(?:-script)?{_OPTIONS}(?= \w))?"
    r" (?P<it>[A-Za-z](?:[\w:./-]*\w)?+)(?![\w*<{=]|[:-][*<{\[])"
)
_ANOTHER_FOLDER = re.compile(r"\bcd | --(?:filter|workspace|prefix|cwd|dir|recursive)| -[CFwr]\b|\w/")
_LIKELY_THE_SAME = 0.65  # how alike two commands must be
_WORKS_WITHOUT_A_SCRIPT = ("install", "publish", "version", "pack", "audit", "update", "outdated", "link", "init")


def stale_scripts(pages: Pages, history: History, ages: Ages, declarations: Declarations) -> Iterator[Stale]:
    if not re.search(r"(?m)\b(?:p?npm|yarn|bun|composer|make|just)$", pages.words):
        return
    keys = {key for key in declarations.changed if key[0] not in (PACKAGE, RUNTIME)}
    suspects = {}
    for mention, found in pages.matches(_COMMAND, {name for _, name in keys}):
        key = (found["program"] if found["program"] in ("make", "just", "composer") else "npm", mention.text)
        if key in keys and _runs_a_script(mention, found, declarations) and mention.is_a_claim:
            suspects[mention] = key
    ages.prepare(suspects)
    for mention, key in suspects.items():
        written, defines = ages.written(mention), partial(_defines, key=key)
        ending = declarations.ending(written, defines, _where_it_runs(mention))
        ending = ending or declarations.ending(written, defines)
        if ending:
            new_name, is_certain = _renamed_to(key, *ending, declarations)
            place = (mention.page.path, mention.index + 1, mention.start, mention.end)
            cause = history.witness.cause(*ending)
            yield Stale(*place, mention.text, "script", key[1], cause, new_name, is_certain, source=ending[1])


def _where_it_runs(mention: Mention) -> str:
    """A neighbour's script of the same name is no use to a package, unless the line goes there. Empty for anywhere."""
    goes_elsewhere = mention.is_fenced and re.search(r"(?m)^\W*cd ", mention.page.document.text)
    return "" if goes_elsewhere or _ANOTHER_FOLDER.search(mention.line) else mention.page.home


def _runs_a_script(mention: Mention, found: re.Match[str], declarations: Declarations) -> bool:
    program, name = found["program"], mention.text
    if program in ("make", "just"):  # these are also words
        before = mention.line[: found.start()]
        return mention.is_code or re.search(r"(?:^|[$&:] |[Rr]un |with )$", before) is not None
    if not found["run"]:
        if program == "npm":
            return name in ("test", "start")
        if name in _WORKS_WITHOUT_A_SCRIPT or (program == "bun" and name in ("test", "build")):
            return False
    # All but npm fall back on a dependency's program of that name.
    return program == "npm" or not any((PACKAGE, name) in entries for entries in declarations.now.values())


def _defines(entries: Declared, key: DeclarationKey) -> bool:
    if key in entries or key[0] != "make":
        return key in entries
    patterns = (name.replace("%", "*") for group, name in entries if group == "make" and "%" in name)
    return any(fnmatchcase(key[1], pattern) for pattern in patterns)


def _renamed_to(key: DeclarationKey, step: int, manifest: str, declarations: Declarations) -> tuple[str, bool]:
    """The one script that came in the same change with much the same command, and whether it is the very same."""
    before, after = declarations.at(manifest, step + 1), declarations.at(manifest, step)
    command = before.get(key, "")
    added = [other for other in after.keys() - before.keys() if other[0] == key[0]]
    same = [other for other in added if after[other] == command]
    # One that has another old script's command is that script's successor.
    unclaimed = (other for other in added if after[other] not in before.values())
    alike = [other for other in unclaimed if _likeness(command, after[other]) >= _LIKELY_THE_SAME]
    found = same or alike
    is_clear = command.strip() and len(found) == 1 and found[0] in declarations.now.get(manifest, {})
    return (found[0][1], bool(same)) if is_clear else ("", False)


def _likeness(command: str, other: str) -> float:
    """By words, and only for a command with enough of them: `node a.js` is nothing like `node b.js`."""
    words = command.split()
    return SequenceMatcher(None, words, other.split()).ratio() if len(words) > 3 else 0
