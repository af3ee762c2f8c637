"""Finds the facts among a document's lines."""

import re
from typing import Any

from memtend.memory.facts.bracket import find_bracket, read_bracket
from memtend.memory.facts.fact import Fact, unescaped
from memtend.memory.faults import Fault
from memtend.memory.markdown.outline import Outline
from memtend.text.dates import date_in, find_date, parse_date
from memtend.text.names import fold_key

BULLET = re.compile(r"[ \t\xa0]*+(?:[-*+•]|\d{1,3}[.)])[ \t\xa0]++(?![-* ]*+$)")
_KEY = re.compile(r"[`*]*+([^\s`*:\\]{1,80}+)[`*]*+[ \t]*+::\s+")
_VALID_UNTIL = re.compile(r"valid[_ ]until[ \t]*:[ \t]*", re.IGNORECASE)
_ARCHIVED = re.compile(r"; archived: (\d{4}-\d\d-\d\d)(?:, ([^;]*))?$")
_BEFORE_STAMP = " \t.。;,—–-(~*_"


def read_facts(path: str, lines: list[str], outline: Outline) -> tuple[tuple[Fact, ...], tuple[Fault, ...]]:
    titles = {heading.index: heading.title for heading in outline.headings}
    visible = outline.visible
    facts: list[Fact] = []
    faults: list[Fault] = []
    section = ""
    for start, line in enumerate(visible):
        bullet = BULLET.match(line)
        if not bullet or start in outline.indented_code:
            section = titles.get(start, section)
            continue
        stop = _item_end(visible, start)
        content = " ".join([line[bullet.end() :], *visible[start + 1 : stop]])
        values, problems = _read_item(" ".join(content.split()))
        own_lines = tuple(lines[start:stop])
        facts.append(
            Fact(**values, is_readable=not problems, path=path, line=start + 1, section=section, lines=own_lines)
        )
        faults += (fault_from(problem, start + 1, path) for problem in problems)
    return tuple(facts), tuple(faults)


def parse_fact(line: str) -> Fact | None:
    """The fact that one line states, with no place."""
    bullet = BULLET.match(line)
    return Fact(**_read_item(" ".join(line[bullet.end() :].split()))[0], lines=(line,)) if bullet else None


def fault_from(problem: str, line: int, path: str = "") -> Fault:
    """Value readers word their errors as a cause, a full stop, and a remedy."""
    cause, remedy = re.split(r"\. (?=Write|Use|Did you|Give)|$", problem, maxsplit=1)
    return Fault(line, cause, remedy, path=path)


def _item_end(visible: list[str], start: int) -> int:
    stop = start + 1
    while stop < len(visible) and visible[stop][:1] in (" ", "\t"):
        if not visible[stop].strip() or BULLET.match(visible[stop]) or visible[stop].lstrip().startswith(("|", "# ")):
            break
        stop += 1
    return stop


def _read_item(content: str) -> tuple[dict[str, Any], list[str]]:
    values: dict[str, Any] = {}
    problems: list[str] = []
    if "; archived: " in content and (archived := _ARCHIVED.search(content)):
        values |= {"archived": date_in(archived[1]), "archive_reason": archived[2] or ""}
        content = content[: archived.start()]
    if "ntil" in content or "NTIL" in content:
        content = _take_valid_until(content, values, problems)
    if span := find_bracket(content):
        bracket = read_bracket(content[span[0] + 1 : span[1] - 1])
        values |= bracket.values
        problems += bracket.problems
        after = content[span[1] :]
        content = content[: span[0]].rstrip() + (after if after.strip(" .。;") else "")
    if "::" in content and (key := _KEY.match(content.removeprefix("~~"))) and fold_key(key[1]):
        values["key"] = fold_key(key[1])
        content = content.replace(key[0], "", 1)
    if content.startswith("~~") and content.rstrip(". ").endswith("~~") and content.count("~~") == 2:
        values["struck"] = True
        content = content.rstrip(". ")[2:-2].strip()
    values["text"] = unescaped(content)
    return values, problems


def _take_valid_until(content: str, values: dict[str, Any], problems: list[str]) -> str:
    """Cut off a stamp that follows the fact. One that the text merely mentions stays text."""
    stamp = _VALID_UNTIL.search(content)
    if not stamp:
        return content
    before = content[: stamp.start()].rstrip(_BEFORE_STAMP)
    gap = content[len(before) : stamp.start()]
    bracket_before = find_bracket(before)
    follows_bracket = bool(bracket_before and bracket_before[1] == len(before))
    last_bracket = find_bracket(content)
    is_in_or_before_bracket = bool(last_bracket and last_bracket[1] > stamp.start())
    if not follows_bracket and (is_in_or_before_bracket or not set(gap) & set(";(")):
        return content
    after = content[stamp.end() :]
    found = find_date(after)
    try:
        if after.strip(" .)"):
            values["valid_until"] = parse_date(found[0] if found and not found.start() else after.split()[0])
    except ValueError as error:
        problems.append(str(error))
    return before + ("~~" if "~~" in gap or (before.count("~~") == 1 and "~~" in after) else "")
