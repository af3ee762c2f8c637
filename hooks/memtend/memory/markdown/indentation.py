"""What only the lines above can tell: whether indented text is code, and whether a rule underlines a heading."""

import re

from memtend.text.lines import indent_of

_CODE_INDENT = 4
_MARKERS = re.compile(r" *(?:(?:[-*+•]|\d{1,9}[.)])(?: {1,4}(?! )| |$))+")
_UNDERLINE = re.compile(r"=+|-+")
_RULE_OR_HEADING = re.compile(r"([-*_])(?: *\1){2,}$|#{1,6}(?: |$)")
_QUOTE_TABLE_OR_HTML = re.compile(r"[>|]|</?[A-Za-z][\w-]*(?:[ />]|$)|[-: ]+\|[-:| ]*$")


def code_and_titles(lines: list[str], visible: list[str], start: int) -> tuple[list[int], list[range]]:
    """The lines of indented code, and the lines of each underlined heading outside lists and quotes."""
    code: list[int] = []
    titles: list[range] = []
    margins: list[int] = []  # where the text of each open list item starts
    in_paragraph = False
    title_start: int | None = None  # of the paragraph, if an underline would make it a heading
    for index in range(start, len(lines)):
        line = lines[index].expandtabs(_CODE_INDENT)
        text, indent = line.strip(), indent_of(line)
        if not text:
            in_paragraph = False
            continue
        around = [margin for margin in margins if margin <= indent]
        is_in_item_text = in_paragraph and bool(margins) and around == margins
        if not visible[index].strip():
            margins, in_paragraph = around, False
        elif indent - max(around, default=0) >= _CODE_INDENT:
            if not in_paragraph:
                margins = around
                code.append(index)
        elif in_paragraph and title_start is not None and _UNDERLINE.fullmatch(text):
            titles.append(range(title_start, index + 1))
            in_paragraph = False
        elif _RULE_OR_HEADING.match(text) or (is_in_item_text and _UNDERLINE.fullmatch(text)):
            margins, in_paragraph = around, False
        elif marker := _MARKERS.match(line):
            margins, in_paragraph, title_start = [*around, marker.end()], True, None
        elif _QUOTE_TABLE_OR_HTML.match(text):
            margins, in_paragraph, title_start = around, True, None
        elif not in_paragraph:
            margins, in_paragraph = around, True
            title_start = None if around else index
    return code, titles
