"""Dependencies that have left the manifests since a line was written, and versions that have changed in them."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import partial

from memtend.recheck.declarations import Declarations, Declared, concerns
from memtend.recheck.history import History
from memtend.recheck.manifests import PACKAGE, RUNTIME, DeclarationKey, is_manifest
from memtend.recheck.pages import Mention, Pages
from memtend.recheck.sources import present_sources
from memtend.recheck.stale import Stale
from memtend.recheck.written import Ages

_NAME = re.compile(r"(?<![\w@/.-])(?P<it>@?[A-Za-z](?:[\w./-]*\w)?+)(?![\w/(-])")
_VERSION = re.compile(
    r"(?<![\w@/.-])(?P<name>(?:[A-Za-z][\w-]* )?[@.]?[A-Za-z](?:[\w./-]*\w)?+)"
    r"(?i:[*`:]* (?:version|runtime|target))?[ *`:|(@^~=>≥\"']{1,12}[vV]?"
    r"(?P<it>\d{1,4}(?:\.\d+){0,3}+)(?![\w%/:-]|\.\d)"
)
_IMPORT = r"""\b(?:from|import|require|use|using|npx|bunx|uvx|dlx)[ ("']+"""
_NUMBER = re.compile(r"[\s(^~=>v\[]*(\d+(?:\.\d+)*)")
_COMMON_NAMES = {
    "@angular/core": "angular",
    "@mui/material": "mui materialui",
    "@nestjs/core": "nestjs",
    "@playwright/test": "playwright",
    "@sveltejs/kit": "sveltekit",
    "@tanstack/react-query": "tanstackquery",
    "@tanstack/react-router": "tanstackrouter",
    "dotnet": "net",
    "go": "golang",
    "java": "jdk jvm",
    "laravel/framework": "laravel",
    "react-router-dom": "reactrouter",
    "tailwindcss": "tailwind",
}


def stale_versions(pages: Pages, history: History, ages: Ages, declarations: Declarations) -> Iterator[Stale]:
    keys = _by_spelling(key for key in declarations.changed if key[0] in (PACKAGE, RUNTIME))
    suspects = {}
    for mention, found in pages.matches(_VERSION, _needles(keys)):
        spellings = (_spelling(found["name"]), _spelling(found["name"].split()[-1]))
        spelling = next((spelling for spelling in spellings if spelling in keys), None)
        if spelling and mention.is_a_claim:
            suspects[mention] = spelling
    ages.prepare(suspects)
    for mention, spelling in suspects.items():
        says_so = partial(_has_version, spelling, mention.text)
        ending = declarations.ending(ages.written(mention), says_so, mention.page.home)
        if ending is None:
            continue
        nearest_first = sorted(declarations.now, key=lambda path: (path != ending[1], path.count("/"), path))
        manifests = (declarations.now[path] for path in nearest_first if concerns(path, mention.page.home))
        now = next((version for entries in manifests for version in _versions(spelling, entries)), "")
        new = ".".join(now.split(".")[: mention.text.count(".") + 1])
        if new and new not in re.findall(r"\d+(?:\.\d+)*", mention.after):  # else the line lists several
            place = (mention.page.path, mention.index + 1, mention.start, mention.end)
            cause = history.witness.cause(*ending)
            yield Stale(*place, mention.text, "version", keys[spelling][1], cause, new, source=ending[1])


def stale_dependencies(pages: Pages, history: History, ages: Ages, declarations: Declarations) -> Iterator[Stale]:
    changed = [key for key in declarations.changed if key[0] == PACKAGE]
    if not changed:
        return
    kept = _by_spelling(key for entries in declarations.now.values() for key in entries if key[0] in (PACKAGE, RUNTIME))
    keys = {spelling: key for spelling, key in _by_spelling(changed).items() if spelling not in kept}
    suspects = {
        mention: keys[_spelling(mention.text)]
        for mention, _ in pages.matches(_NAME, _needles(keys))
        if _spelling(mention.text) in keys and _names_a_package(mention) and mention.is_a_claim
    }
    ages.prepare(suspects)
    endings = {
        mention: ending
        for mention, key in suspects.items()
        if (ending := declarations.ending(ages.written(mention), partial(_has_key, key)))
    }
    in_use = _still_in_use(history, {suspects[mention][1] for mention in endings})
    for mention, ending in endings.items():
        if (name := suspects[mention][1]) not in in_use:
            place = (mention.page.path, mention.index + 1, mention.start, mention.end)
            yield Stale(*place, mention.text, "dependency", name, history.witness.cause(*ending), source=ending[1])


def _spelling(name: str) -> str:
    """The same for `next` and Next.js, and for `spring-boot` and Spring Boot."""
    return re.sub(r"[\W_]", "", re.sub(r"(?<=\w{3})\.?js$", "", name.lower()))


def _spellings(name: str) -> list[str]:
    is_go_module = "/" in name and "." in name.partition("/")[0]
    names = [name, *_COMMON_NAMES.get(name, "").split(), *([name.rpartition("/")[2]] if is_go_module else [])]
    return [spelling for spelling in map(_spelling, names) if spelling]


def _by_spelling(keys: Iterable[DeclarationKey]) -> dict[str, DeclarationKey]:
    return {spelling: key for key in sorted(keys) for spelling in _spellings(key[1])}


def _needles(spellings: Collection[str]) -> set[str]:
    """A name is written with all sorts of punctuation, but seldom within its first letters."""
    return {spelling[:3] for spelling in spellings}


def _versions(spelling: str, entries: Declared) -> list[str]:
    """The lowest version that each declaration of the name allows."""
    ranges = [
        allowed
        for (group, name), allowed in entries.items()
        if group in (PACKAGE, RUNTIME) and spelling in _spellings(name)
    ]
    return [found[1] for allowed in ranges for part in allowed.split("||") if (found := _NUMBER.match(part))]


def _has_version(spelling: str, claimed: str, entries: Declared) -> bool:
    """17 agrees with 17.0.2, and so does 17.0.2 with 17."""
    versions = _versions(spelling, entries)
    return any(f"{one}.".startswith(f"{other}.") for v in versions for one, other in ((v, claimed), (claimed, v)))


def _has_key(key: DeclarationKey, entries: Declared) -> bool:
    return key in entries


def _names_a_package(mention: Mention) -> bool:
    """Many packages are named with a plain word, such as `moment` or `requests`."""
    text, before, after = mention.text, mention.before, mention.after
    if re.search(r"[@/.\d-]|[a-z][A-Z]", text):
        return True
    if mention.is_code:
        is_alone = before.endswith("`") and after.startswith(("`", "@"))
        return is_alone or re.search(r"""\b(?:from|import|require|install|add|npx)[ ("']+$""", before) is not None
    ends_a_phrase = re.match(r"\**(?:$|[,.;:)]| [-+(|]| v?\d| (?:for|and|to|with)\b)", after) is not None
    is_introduced = re.search(r"(?i)\b(?:uses?|using|with|via) \**$", before) is not None
    is_mid_sentence = re.search(r"[a-z,] \**$", before) is not None
    if text[0].isupper():
        is_listed = re.match(r"\**(?:$|,| [-+(|]| for\b)", after) is not None and not mention.line.startswith("#")
        return is_introduced or is_listed or (is_mid_sentence and ends_a_phrase)
    return is_introduced and ends_a_phrase


def _still_in_use(history: History, names: set[str]) -> set[str]:
    """A tool can leave the manifests and still be imported, or be run from a workflow, an image or a script."""
    unseen = set(names)
    for path, content in present_sources(history, history.files) if names else ():
        is_setup = path.endswith((".yml", ".yaml", ".toml", ".sh", ".ini", ".cfg", "file")) and not is_manifest(path)
        text = content.lower()
        for name in [name for name in unseen if name.encode() in text]:
            lead = _IMPORT if name.isalpha() and not is_setup else r"(?<![\w-])"  # a plain word may be English
            if re.search(rf"{lead}{re.escape(name)}(?![\w-])".encode(), text):
                unseen.remove(name)
    return names - unseen
