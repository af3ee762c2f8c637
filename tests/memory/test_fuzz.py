"""The parsers that we wrote, on input that nobody would write on purpose."""

import datetime as dt
from contextlib import suppress

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from memtend.matching.contrast import contrast_in
from memtend.memory.captures.capture import Capture, render_capture
from memtend.memory.captures.items import CapturedFact, Loop, Summary
from memtend.memory.captures.reader import read_captures
from memtend.memory.config.backup import read_backup_rule
from memtend.memory.config.reader import read_config
from memtend.memory.diff import BadDiff, parse_diff, render_diff
from memtend.memory.document import Document
from memtend.memory.edit import Edit
from memtend.memory.facts.fact import Fact, fact_line
from memtend.memory.links import links_in
from memtend.memory.proposals import read_proposal
from memtend.memory.restamp import superseded_lines, with_fields
from memtend.memory.snapshot import Snapshot
from memtend.memory.state.correction_edits import close_correction_edit, record_correction_edit
from memtend.memory.state.corrections import Correction, read_corrections
from memtend.memory.state.tables import add_row_edit, read_state
from memtend.review.hand_edits import edits_between
from memtend.text.lines import one_line, splice

DAY = dt.date(2026, 6, 2)
PIECES = [
    *"\n\n\n\r\t  -*#|:,;.[]{}()\"'`~\\&<>",
    *("\n- ", "\n  ", "\n## ", "---\n", "```", "```yaml\n", "<!--", "-->", "~~", " :: ", "[[", "]]", "](", "[x] "),
    *("## Capture — a — 2026-06-02\n", "facts: ", "loops: ", "opened: ", "claim: ", "operations:", "op: ", "tags: "),
    *("- id: corr-20260602-1\n  ", "## corr-20260602-1\n", "delta: ", "status: ", "origin: ", "source: ", "summary: "),
    *("(observed, ", "2026-06-02", "03/04/2026", "confidence: ", "; valid_until: ", "; archived: ", "flagged: "),
    *(
        "| Loop | Status |\n|-|-|\n",
        "done",
        "write_back:",
        "llm:",
        "endpoints: ",
        "timezone: ",
        "schema: ",
        "## Diff\n",
    ),
    *("--- a/x\n+++ b/x\n@@ -1 +1 @@\n", "\n+", "word", "none", "null", ", not ", "é", "数", "\u2028", "\x00", "²"),
]
noise = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
texts = noise.map(one_line).filter(bool)
cheap = settings(max_examples=settings.default.max_examples * 10)


@cheap
@given(
    st.sampled_from(["", "---\n", "## Capture — a\n", "- id: corr-20260602-1\n  ", "```yaml\n", "- "]),
    noise,
    st.binary(max_size=3),
)
def test_no_reader_raises_and_every_fault_names_a_line_of_the_file(opening, text, garbage):
    document = Document("state/open-loops.md", (opening + text).encode() + garbage)
    faults = [*document.fact_faults, *read_captures(document).faults, *read_corrections(document).faults]
    faults += [*read_state(document).faults, *read_config(document)[1], *filter(None, [document.obstacle])]
    list(links_in(document)), read_proposal(document), read_backup_rule(document), contrast_in(text)
    with suppress(BadDiff):
        parse_diff(text)
    assert all(1 <= fault.line <= len(document.lines) + 1 and fault.cause for fault in faults)


@cheap
@given(texts, st.sampled_from(["", "key"]), noise)
def test_a_written_fact_reads_back_and_survives_restamping(text, key, source):
    line = fact_line(Fact(text, key, "inferred", DAY, source))
    fact, neighbour = Document("a.md", f"{line}\n- Next -->\n".encode()).facts
    assert (fact.text, fact.key, fact.origin, fact.date, fact.confidence, fact.is_live) == (
        text,
        key,
        "inferred",
        DAY,
        50,
        True,
    )
    assert neighbour.text == "Next -->"
    (flagged,) = Document("a.md", with_fields(fact, {"flagged": DAY})[0].encode()).facts
    (past,) = Document("a.md", superseded_lines(flagged, DAY)[0].encode()).facts
    assert (past.identity(), past.flagged, past.valid_until) == (fact.identity(), DAY, DAY)


@cheap
@given(texts.filter(lambda text: any(map(str.isalpha, text.replace("none", "").replace("null", "")))))
def test_a_written_capture_reads_back(text):
    items = (Summary(text=text), Loop(what=text), CapturedFact(claim=text, source=text))
    written = render_capture(Capture("work", dt.datetime(2026, 6, 2, 10), items))
    log = read_captures(Document("log/runs/a.md", written.encode()))
    assert (log.faults, log.captures[0].items) == ((), items)


@cheap
@given(texts)
def test_a_written_correction_and_row_read_back(text):
    snapshot = Snapshot({}).with_edits(
        [record_correction_edit(Correction("corr-20260602-1", DAY, ("fact",), delta=text))]
    )
    (record,) = snapshot.corrections.records
    (closed,) = snapshot.with_edits([close_correction_edit(record, "dismissed", DAY, text)]).corrections.records
    assert (closed.delta, closed.status, closed.tags) == (text, "dismissed", ("fact",))
    table = Snapshot({}).with_edits([add_row_edit("state/open-loops.md", None, {"loop": text, "status": "open"})])
    (row,) = read_state(table.document("state/open-loops.md")).rows
    assert (row.cells["status"], row.subject) == ("open", text)


@cheap
@given(
    st.lists(st.tuples(st.sampled_from(["", "a", "é"]), st.sampled_from(["\n", "\r\n"])), min_size=1),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.data(),
)
def test_a_splice_keeps_every_other_byte(lines, encoding, data):
    start = data.draw(st.integers(0, len(lines)))
    stop = data.draw(st.integers(start, len(lines)))
    head, old, tail = ("".join(map("".join, part)) for part in (lines[:start], lines[start:stop], lines[stop:]))
    result = splice((head + old + tail).encode(encoding), start, stop, ["new"])
    assert result in [f"{head}new{end}{tail}".encode(encoding) for end in ("\n", "\r\n")]


body = st.lists(st.sampled_from(["", "- a", "- b", "## Rules", "# T", "-- a/x", "++ b/x", "text", "\\ No"]), max_size=8)


@cheap
@given(body, body)
def test_any_change_survives_the_trip_through_edits_and_a_diff(old, new):
    before, after = (Snapshot({"memory/a.md": "".join(f"{line}\n" for line in lines).encode()}) for lines in (old, new))
    edits = edits_between(before, after, ["memory/a.md"])
    assume(edits)
    assert before.with_edits(parse_diff(render_diff(before, edits))).read("memory/a.md") == after.read("memory/a.md")


@cheap
@given(st.none() | body, body.map(lambda lines: ("- new", *(line for line in lines if "#" not in line))))
def test_an_addition_to_a_section_is_the_same_edit_after_its_diff(old, added):
    before = Snapshot({} if old is None else {"memory/a.md": "\n".join(old).encode()})
    edits = [Edit("memory/a.md", "Rules", add=added, preamble=("# New",))]
    assert before.with_edits(parse_diff(render_diff(before, edits))).changes == before.with_edits(edits).changes
