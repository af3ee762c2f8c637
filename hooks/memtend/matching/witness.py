"""Which of two lines the repository bears out, where they name rival tools or two versions of one."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from memtend.matching.contrast import contrast_in
from memtend.matching.wording import wording_of
from memtend.text.quoting import code

_VERSIONED = re.compile(r"(?i)([a-z][\w-]*)(?:\.js)?[\s`*:@]+(?:version:? |is |v)*(\d+(?:\.\d+)*)(?![\w.]*[a-z])")
_NUMBER = re.compile(r"\d+(?:\.\d+)*")


@dataclass(frozen=True, slots=True)
class Holding:
    """A file that shows a tool, package or runtime to be in use."""

    path: str
    version: str = ""  # as declared, such as `>=3.11`


@dataclass(frozen=True, slots=True)
class Testimony:
    is_for_older: bool
    sentence: str


Holdings = Mapping[str, Sequence[Holding]]  # by lower-case name


def is_contested(old: str, new: str) -> bool:
    """Whether there is anything to ask the repository."""
    return bool(_rival_tools(old, new) or _rival_versions(old, new))


def testimony_on(old: str, new: str, holdings: Holdings) -> Testimony | None:
    """None if the repository has both, or neither."""
    for older, newer in _rival_tools(old, new):
        if (older in holdings) != (newer in holdings):
            held, other = (older, newer) if older in holdings else (newer, older)
            sentence = f"The repository has {code(held)} ({code(holdings[held][0].path)}), and no {code(other)}."
            return Testimony(held == older, sentence)
    for name, older, newer in _rival_versions(old, new):
        for_older = [holding for holding in holdings.get(name, ()) if _is_version(holding.version, older)]
        for_newer = [holding for holding in holdings.get(name, ()) if _is_version(holding.version, newer)]
        if bool(for_older) != bool(for_newer):
            holding = (for_older or for_newer)[0]
            return Testimony(bool(for_older), f"{code(holding.path)} has {code(f'{name} {holding.version}')}.")
    return None


def _rival_tools(old: str, new: str) -> list[tuple[str, str]]:
    older, newer = _chosen(old), _chosen(new)
    rivals = []
    for kind in sorted(older.keys() & newer.keys()):
        gone, come = older[kind] - newer[kind], newer[kind] - older[kind]
        if len(gone) == len(come) == 1:
            rivals.append((gone.pop(), come.pop()))
    return rivals


def _chosen(text: str) -> dict[str, set[str]]:
    """Without the tool that it turns down, as "pnpm, not npm" does. A denial chooses nothing."""
    if contrast := contrast_in(text):
        refused = wording_of(contrast.wrong).choices
        return {kind: names - refused.get(kind, set()) for kind, names in wording_of(text).choices.items()}
    return {} if wording_of(text).is_negative else wording_of(text).choices


def _rival_versions(old: str, new: str) -> list[tuple[str, str, str]]:
    older, newer = (dict(_VERSIONED.findall(text.lower())) for text in (old, new))
    return [(name, older[name], newer[name]) for name in older if newer.get(name, older[name]) != older[name]]


def _is_version(declared: str, stated: str) -> bool:
    """`^18.2.0` is 18 and 18.2."""
    lowest = _NUMBER.search(declared)
    parts = zip(lowest[0].split("."), stated.split("."), strict=False) if lowest else ()
    return bool(lowest) and all(ours == theirs for ours, theirs in parts)
