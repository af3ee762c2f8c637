"""The Markdown reader, with markdown-it-py as the judge of what CommonMark says."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memtend.memory.document import Document
from memtend.memory.edit import Edit, apply_edit
from memtend.memory.links import links_in
from memtend.recall.splitting import passages_of
from memtend.text.links import listed_file
from memtend.text.tables import cells_of

JUDGE = MarkdownIt("commonmark").enable("table")
ROOT = Path(__file__).parents[2]
OURS = "memory/project/project.md"
LINES = (
    *("", "", "", "Some text", "  More text", "# Title", "## Part ##", "===", "---", "------", "  --", "***"),
    *("- item", "* item", "1. item", "  - nested", "    - deeper", "\t- tabbed", "        - deepest", "    code"),
    *("> quoted\n", "```\n# hidden\n- hidden\n```", "<!-- - hidden -->", "\n| a | b |\n|---|---|\n| 1 | 2 |\n"),
)


def theirs(text):
    return Document("/AGENTS.md", text.encode())


def disagreements(document):
    """Headings inside lists and quotes are left out: they open no section of the file."""
    start = document.body_start
    tokens = JUDGE.parse("\n" * start + "\n".join(document.lines[start:]))
    headings = {(*t.map, int(t.tag[1])) for t in tokens if t.type == "heading_open" and not t.level}
    nested = {t.map[0] for t in tokens if t.type == "heading_open" and t.level}
    code = {index for t in tokens if t.type == "code_block" for index in range(*t.map) if document.lines[index].strip()}
    fenced = {index for t in tokens if t.type == "fence" for index in range(*t.map)}
    found = {(h.index, h.stop, h.level) for h in document.outline.headings if h.index not in nested}
    facts = {fact.line - 1 for fact in document.facts}
    return [*(found ^ headings), *(document.outline.indented_code ^ code), *(facts & (code | fenced))]


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(LINES), max_size=12))
def test_headings_and_code_are_where_commonmark_has_them(lines):
    assert disagreements(theirs("\n".join(["Opening", "", *lines]))) == []


@pytest.mark.parametrize("path", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda path: path.name)
def test_the_manual_reads_as_commonmark_has_it(path):
    assert disagreements(theirs(path.read_text(encoding="utf-8"))) == []


@pytest.mark.parametrize("path", ["/AGENTS.md", OURS])
def test_an_underlined_heading_opens_a_section_and_indented_code_states_nothing(path):
    document = Document(path, b"Shop\r\n====\r\n\r\nRules\r\n-----\r\nAs in:\r\n\r\n    - [a](b.md)\r\n\r\n- Use tabs")
    assert document.title == "Shop" and not list(links_in(document))
    assert [(fact.section, fact.text) for fact in document.facts] == [("Rules", "Use tabs")]
    assert [passage.text for passage in passages_of(document)] == ["As in:", "- [a](b.md)", "Use tabs"]


@pytest.mark.parametrize(
    "body",
    ["- a\n    - b\n", "- a\n\n\t- b\n", "- a\n        - b\n", "    - a\n    - b\n", "- a\n---\nNote\n---\n- b\n"],
)
def test_loosely_written_memory_keeps_its_facts_and_their_section(body):
    facts = Document(OURS, f"## Facts\n{body}".encode()).facts
    assert [(fact.section, fact.text) for fact in facts] == [("Facts", "a"), ("Facts", "b")]


def test_a_sentence_above_a_long_separator_is_still_found_and_ends_no_waiting_edit():
    document = Document(OURS, b"## Facts\nCheck these monthly.\n--------\n- old\n")
    assert "Check these monthly." in [passage.text for passage in passages_of(document)]
    assert apply_edit(document, Edit(OURS, "Facts", ("- old",), ("- new",))).endswith(b"-\n- new\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Facts\n-----\n- a\n\nNotes\n-----\n", "Facts\n-----\n- a\n- new\n\nNotes\n-----\n"),
        ("Facts\n-----\nNotes\n-----\n", "Facts\n-----\n- new\n\nNotes\n-----\n"),
        ("Facts\n=====", "Facts\n=====\n- new"),
    ],
)
def test_a_fact_lands_under_its_underlined_heading(before, after):
    edited = apply_edit(Document(OURS, before.encode()), Edit(OURS, "Facts", add=("- new",)))
    assert edited.decode().rstrip() == after.rstrip()


@pytest.mark.parametrize("target", ["my notes.md", "my%20notes.md", "<my notes.md>", './my%20notes.md#top "Title"'])
def test_an_index_line_and_a_link_mean_the_same_file(target):
    line = f"- [Notes [old]]({target}) — see [other](other.md)"
    assert listed_file("a/MEMORY.md", line) == "a/my notes.md"
    assert next(links_in(theirs(line))).target.endswith("notes.md")


@pytest.mark.parametrize("row", [r"| a \| b | [[kim|Kim]] |", r"a \| b | [[kim|Kim]]"])
def test_a_pipe_in_a_cell_does_not_end_it(row):
    assert cells_of(row) == ("a | b", "[[kim|Kim]]")
