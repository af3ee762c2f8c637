"""A rule for the whole team is no memory: it is proposed for AGENTS.md, under the heading that suits it."""

import re

from memtend.agents.agent_files import TEAM_FILE
from memtend.consolidation.draft import Draft
from memtend.consolidation.operation import Operation
from memtend.consolidation.pending_item import PendingItem
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.edit import Edit
from memtend.memory.facts.fact import Fact
from memtend.memory.markdown.outline import Heading
from memtend.memory.neighbours import neighbours_at
from memtend.text.inert import inert
from memtend.text.quoting import code
from memtend.text.stems import content_in_order, content_words
from memtend.text.words import normalized_tokens

NEW_HEADING = "## Team rules"
_FOR_ANY_RULE = re.compile(r"(?i)\b(?:rules|conventions|guidelines|polic(?:y|ies)|standards|agreements|contributing)\b")
_SAYS_IT_IS_A_RULE = re.compile(r"(?i)^(?:as a |per |by )?(?:team|company)(?:-wide)? (?:rule|policy)[,:] +")
_IN_EVERY_RULE = content_words(
    "all every team rule policy agent agents developer engineer must should always never use"
)
_GENERAL = _IN_EVERY_RULE | content_words(
    "general project repository repo development working operating standing shared ground important core key house"
)
_BETWEEN_SUBJECTS = re.compile(r"[&/,]| and ")
_ENOUGH = 0.5
_OPENING_WORDS = 10  # a bullet names its subject early, and a long one shares some word with any rule
_PLAIN_BULLET = re.compile(r"[-*+] +")


def propose_team_rule(draft: Draft, entry: PendingItem, text: str, *, source_derived: bool) -> None:
    rule = _SAYS_IT_IS_A_RULE.sub("", text)
    rule = rule[:1].upper() + rule[1:] if rule != text else rule
    if not rule or draft.instructions.stating(text) or draft.instructions.stating(rule):
        return
    repository = draft.snapshot.repository
    path = layout.in_repository((repository and repository.tree.link_target(TEAM_FILE)) or TEAM_FILE)
    if not draft.snapshot.may_edit(path):
        return  # the changelog still lists it
    operation = Operation(
        "add",
        f"Add a team rule to {code(path[1:])}",
        (_adding(path, draft.snapshot.document(path), inert(rule)),),
        subject=(TEAM_FILE, *normalized_tokens(rule)),
        evidence=(f"{entry.day}: {text}", *entry.evidence),
        source_derived=source_derived,
        day=entry.day,
        items=(entry.digest,),
    )
    draft.submit(operation)


def _adding(path: str, document: Document | None, rule: str) -> Edit:
    if document is None:
        return Edit(path, add=("", NEW_HEADING, "", f"- {rule}"), preamble=("# Instructions for agents",))
    bullets = [fact for fact in document.facts if _PLAIN_BULLET.match(fact.lines[0])]
    heading = _fitting_heading(document, rule)
    start, stop = _own_lines(document, heading) if heading else (0, _end_of_own_text(document))
    inside = [fact for fact in document.facts if heading and start < fact.line <= stop]
    line = _in_style_of([fact for fact in bullets if fact in inside] or bullets, rule)
    if inside and any(fact in bullets for fact in inside) and _end_of(inside[-1]) == stop:
        added: tuple[str, ...] = (line,)
    else:
        added = ("", line) if heading else ("", NEW_HEADING, "", line)
    if stop < len(document.lines) and document.lines[stop].strip():
        added = (*added, "")
    return Edit(path, add=added, near=neighbours_at(document.lines, stop, stop))


def _fitting_heading(document: Document, rule: str) -> Heading | None:
    """One that names the rule's subject, or else one whose bullets are about it, or else one for rules in general."""
    headings = [heading for heading in document.outline.headings if heading.level > 1]
    subject = content_words(rule) - _IN_EVERY_RULE
    # Among equals, "Testing guidelines" comes before "Build and test commands".
    headings.sort(key=lambda heading: (not _FOR_ANY_RULE.search(heading.title), len(_subject_words(heading.title))))
    named = {heading: _share_named(heading.title, subject) for heading in headings}
    about = {heading: _share_about(heading, document, subject) for heading in headings if heading.level == 2}
    for shares in (named, about):
        best = max(shares, key=shares.__getitem__, default=None)
        if best and shares[best] >= _ENOUGH:
            return best
    general = (heading for heading in headings if _FOR_ANY_RULE.search(heading.title))
    return next((heading for heading in general if not _subject_words(heading.title)), None)


def _share_named(title: str, subject: frozenset[str]) -> float:
    """The subject must come first: "Snapshot tests" is too narrow for a rule about tests."""
    parts = filter(None, map(_subject_words, _BETWEEN_SUBJECTS.split(title)))
    return max((len(subject.intersection(words)) / len(words) for words in parts if words[0] in subject), default=0)


def _share_about(heading: Heading, document: Document, subject: frozenset[str]) -> float:
    bullets = [fact for fact in document.facts if fact.section == heading.title]
    openings = (content_in_order(fact.text)[:_OPENING_WORDS] for fact in bullets)
    return sum(not subject.isdisjoint(opening) for opening in openings) / (len(bullets) + 1)


def _subject_words(title: str) -> list[str]:
    return [word for word in content_in_order(_FOR_ANY_RULE.sub("rule", title)) if word not in _GENERAL]


def _own_lines(document: Document, heading: Heading) -> tuple[int, int]:
    """Down to the next heading or the generated block, without the blank lines and rules before that."""
    outline = document.outline
    ends = [*(other.index for other in outline.headings), *(block.start for block in outline.blocks), outline.end]
    return heading.stop, _trimmed(document, heading.stop, min(end for end in ends if end >= heading.stop))


def _end_of_own_text(document: Document) -> int:
    """Above a generated block that ends the file."""
    stop = _trimmed(document, document.body_start, document.outline.end)
    for block in reversed(document.outline.blocks):
        if block.stop == stop:
            stop = _trimmed(document, document.body_start, block.start)
    return stop


def _trimmed(document: Document, start: int, stop: int) -> int:
    while stop > start and document.lines[stop - 1].strip() in ("", "---"):
        stop -= 1
    return stop


def _end_of(fact: Fact) -> int:
    return fact.line - 1 + len(fact.lines)


def _in_style_of(bullets: list[Fact], rule: str) -> str:
    marker = _PLAIN_BULLET.match(bullets[-1].lines[0]) if bullets else None
    with_stop = sum(fact.lines[-1].rstrip().endswith(".") for fact in bullets)
    needs_stop = with_stop * 2 > len(bullets) and not rule.endswith((".", "!", "。"))
    return f"{marker[0] if marker else '- '}{rule}{'.' if needs_stop else ''}"
