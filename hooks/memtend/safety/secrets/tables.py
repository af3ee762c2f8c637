"""The cells under a table heading such as "Password"."""

from collections.abc import Iterator

from memtend.safety.secrets.clause import Bond, Candidate
from memtend.safety.secrets.rule import compiled, line_before
from memtend.text.tables import cell_spans

_LONGEST_HEADER = 400
_LONGEST_HEADING = 40
_RULER = r"\r?\n[ \t]{0,8}\|?[ \t]{0,8}:?-{1,200}:?[ \t]{0,8}(?:\|[ \t:|-]{0,1000})?(?=\r?\n)"
_ROW = r"\r?\n([^\r\n]*\|[^\r\n]*)"
_VALUE = r"""\s*(?P<user>\S+ / )?(?:\*\*)?(?:[`"'“](?P<quoted>[^`"'”]+)[`"'”]|(?P<bare>\S+?)(?:\*\*)?(?=\s|$))"""


def cells_below(text: str, position: int) -> Iterator[Candidate]:
    """The first word of each cell in the column, if the position is in a table's header row."""
    line_end = text.find("\n", position, position + _LONGEST_HEADER)
    ruler = compiled(_RULER).match(text, line_end) if line_end >= 0 else None
    if ruler is None:
        return
    before, after = line_before(text, position, _LONGEST_HEADER), text[position:line_end]
    heading = before.rpartition("|")[2] + after.partition("|")[0]
    if "|" not in before + after or len(heading.strip()) > _LONGEST_HEADING or len(before) == _LONGEST_HEADER:
        return
    column = len(cell_spans(f"{before}cell")) - 1
    end = ruler.end()
    while not compiled(_RULER).match(text, end) and (row := compiled(_ROW).match(text, end)):
        end = row.end()
        yield from _cell(row[1], row.start(1), column)


def _cell(row: str, offset: int, column: int) -> Iterator[Candidate]:
    spans = cell_spans(row)
    start, stop = spans[column] if column < len(spans) else (0, 0)
    value = compiled(_VALUE).match(row, start, min(stop, start + _LONGEST_HEADER))
    if value and value.lastgroup:
        kind = value.lastgroup
        bond = Bond.PAIRED if value["user"] else Bond.STATED
        yield Candidate(value[kind], offset + value.start(kind), bond, quoted=kind == "quoted")
