"""Whether a line is only about something that is gone. In doubt it is not, and a person gets to read it."""

import re

from memtend.consolidation.operations.mending.facts import FactLines
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.restamp import nested_lines
from memtend.text.lines import indent_of
from memtend.text.links import LINK

_GONE = "\0"  # stands for a mention, with the command or link around it
_MOST_WORDS = 10  # of a plain statement
_MOST_WORDS_OF_AN_ENTRY = 16
_BULLET = re.compile(r"\s*[-*+] +(?!\[.\] )")
_TREE_BRANCH = re.compile(r"[\s│|]*├─+ *")
_RUNNER = r"(?:(?:npm|pnpm|yarn|bun|make|just)(?: run)? |(?:python3?|node|bash|sh) )"
# An entry of a catalogue is a name, and then what it is: "`lint.sh` - checks style, types and links".
_ENTRY = re.compile(rf"[\s*_]*{_GONE}[\s*_]*(?:$|[:|#(—–→←]|-+ |//)(.*)")
_LABELLED = re.compile(rf"[^:]*:[\s*_]*{_GONE}\W*")  # "Linter: NAME"
# It opens the line, or ends a description. In "Sign release tags with NAME" there is a duty that outlives it.
_DESCRIBES = r"(?:(?:The|Our|All) |.*\b(?:is|are|lives?|uses?)\b)"
_IS_THE_TOPIC = re.compile(rf"(?:\S+ ){{0,2}}[*_]*{_GONE}|{_DESCRIBES}.*{_GONE}\W*$")
_ANOTHER_NAME = re.compile(r"`|\]\(|://|\w/\w+[/.]\w|\w\.[a-z]{1,4}\b|\w_\w")
_ANOTHER_SENTENCE = re.compile(r"[.!?:]\W*\s+\w|[;；]|[。！？].")
_ANOTHER_CLAUSE = re.compile(
    r"(?i)[,，、(—–&]| -+ |\b(?:and|or|but|so|then|because|since|if|when|while|which|before|after|until|via|e\.g)\b"
)
_A_RULE = re.compile(r"(?i)\b(?:never|always|must|should|not|no|only|avoid|instead|unless|except|every)\b|n['’]t\b")


def is_only_about_the_gone(passage: FactLines, document: Document) -> bool:
    if not all(mention.was_true and not mention.replacement for mention in passage.mentions):
        return False
    text = _statement(passage, document)
    if text is None:
        return False
    for mention in passage.mentions:
        name = rf"{_RUNNER}?(?:@|\./)?{re.escape(mention.text)}(?:\(\)|/)?"
        for link in list(re.finditer(LINK, text)):
            if re.fullmatch(name, link["angled"] or link["plain"] or ""):
                text = text.replace(link[0], _GONE)
        text = re.sub(rf"`{name}`|{name}", _GONE, text)
    text = re.sub(rf"{_GONE}(?:(?:,|,? and|,? or| /) {_GONE})+", _GONE, text)
    if entry := _ENTRY.fullmatch(text):
        return _says_one_thing(entry[1], _MOST_WORDS_OF_AN_ENTRY)
    if passage.lines[0].number - 1 in document.outline.fenced_lines():
        return False
    if _LABELLED.fullmatch(text):
        text = text.replace(":", "", 1)
    elif not _IS_THE_TOPIC.match(text):
        return False
    return _says_one_thing(text, _MOST_WORDS) and not _ANOTHER_CLAUSE.search(text)


def _says_one_thing(text: str, most_words: int) -> bool:
    if _ANOTHER_NAME.search(text) or _ANOTHER_SENTENCE.search(text) or _A_RULE.search(text):
        return False
    # Scripts that are written without spaces take about two letters for a word.
    words = re.findall(r"[\u3040-\u9fff]{1,2}|[\w'’-]+", text)
    return len(words) <= most_words and not text.rstrip("*_ ").endswith(":")


def _statement(passage: FactLines, document: Document) -> str | None:
    """The line without its marker, or None if the lines around it could not do without it."""
    if passage.fact:
        return None if nested_lines(passage.fact, document) else passage.fact.text
    if not layout.is_in_repository(passage.path):
        return None  # the instance's archive takes facts, not prose
    line, index = passage.lines[0].text, passage.lines[0].number - 1
    above = document.lines[index - 1] if index > document.body_start else ""
    below = document.lines[index + 1] if index + 1 < len(document.lines) else ""
    if index in document.outline.fenced_lines():
        return _in_a_fence(line, above, below)
    if document.outline.visible[index] != line or index in document.outline.indented_code:
        return None
    if bullet := _BULLET.match(line):
        following = next((text for text in document.lines[index + 1 :] if text.strip()), "")
        is_continued = re.match(r"\s*[^\W\d]", below) or indent_of(following) > indent_of(line)
        return None if is_continued else line[bullet.end() :]
    if line.startswith("|"):
        return line.strip("| ") if above.startswith("|") else None
    is_under_heading = any(heading.stop == index for heading in document.outline.headings)
    is_a_paragraph = (is_under_heading or not above.strip()) and not below.strip()
    return line if is_a_paragraph and not re.match(r"\s|[#>]|\d+[.)] |\*\*.*\*\*$", line) else None


def _in_a_fence(line: str, above: str, below: str) -> str | None:
    """A leaf of a tree diagram, or a command that carries its own comment. Any other is a step of something."""
    if branch := _TREE_BRANCH.match(line):
        is_leaf = max(below.find("├"), below.find("└")) <= line.find("├")
        return line[branch.end() :] if is_leaf else None
    is_one_of_a_list = all(" # " in text for text in (line, below)) or all(" # " in text for text in (line, above))
    return line if is_one_of_a_list else None
