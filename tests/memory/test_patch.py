"""A document that carries its reading over an edit reads as a fresh one does."""

from hypothesis import given, settings
from hypothesis import strategies as st

from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.state.tables import read_state

ITEMS = ["- one", "- two `x`", "| a | open |", "| b | done |", "| c | d | e |", "| Loop | Status |"]
OTHERS = ["", "", "## Facts", "---", "===", "```", "<!--", "-->", "    code", "text", "|---|---|", "- [ ] task"]
TABLE = ["# Loops", "", "| Loop | Status |", "|---|---|", "| first | open |"]


@settings(max_examples=600, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(ITEMS + OTHERS), max_size=9), st.data())
def test_a_spliced_document_reads_as_its_bytes_do(more, data):
    lines, end = [*TABLE, *more], data.draw(st.sampled_from(["\n", "\r\n"]))
    document = Document(layout.LOOPS, (end.join(lines) + data.draw(st.sampled_from([end, ""]))).encode())
    start = data.draw(st.integers(4, len(document.lines)))
    stop = data.draw(st.integers(start, min(start + 1, len(document.lines))))
    edited = document.spliced(start, stop, tuple(data.draw(st.lists(st.sampled_from(ITEMS), min_size=1, max_size=2))))
    fresh = Document(layout.LOOPS, edited.raw)
    assert (edited.lines, edited.outline, read_state(edited)) == (fresh.lines, fresh.outline, read_state(fresh))


def test_adding_to_a_table_is_carried_over():
    document = Document(layout.LOOPS, "\n".join(TABLE).encode())
    edited = document.spliced(4, 5, (TABLE[-1], "| second | open |"))
    assert edited.patch and read_state(edited).rows[0] == read_state(document).rows[0]
    assert [row.subject for row in read_state(edited).rows] == ["first", "second"]
