"""The block as text: where it goes in a file, its seal, and what memory can do inside it."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtend.memory.document import Document
from memtend.memory.published import block_fault, block_lines, blocks_in, with_block, without_blocks
from memtend.publishing.switch import switched
from memtend.text.inert import inert

LINES = block_lines("instance", ["## Memory", "", "- The kiln is *hot*"])
SAVED = ["# A\n", "# A", "# A\r\n\r\n* b\r\n", "# A\r\n* b", "\ufeff# A\n\n\n", "", "\n", "a\r\nb\nc\r\n", "# A\r* b\r"]


def agents(text):
    return Document("AGENTS.md", text if isinstance(text, bytes) else text.encode())


@pytest.mark.parametrize("raw", [*(text.encode() for text in SAVED), "# A\r\n".encode("utf-16")])
def test_taking_the_block_out_gives_the_same_bytes_back(raw):
    published = agents(with_block(agents(raw), None, LINES))
    assert [block.is_as_written for block in blocks_in(published)] == [True]
    assert published.raw.startswith(raw) and without_blocks(published) == raw


@pytest.mark.parametrize("text", ["---\ntype: config\n---", "---\r\ntype: config\r\n---\r\n"])
def test_switching_off_gives_the_same_config_back(text):
    on = switched(agents(text), on=True)
    assert b"publish_memory: true" in on and switched(agents(on), on=False) == text.encode()


def test_a_formatter_does_not_break_the_seal_but_a_word_does():
    text = "\n".join(LINES)
    assert blocks_in(agents(text.replace("- The kiln is *hot*", "* The kiln\n  is _hot_")))[0].is_as_written
    assert not blocks_in(agents(text.replace("is *hot*", "is not *hot*")))[0].is_as_written


def test_markers_in_a_code_block_are_an_example():
    document = agents(f"```\n{LINES[0]}\n```\n")
    assert blocks_in(document) == [] and block_fault(document) is None


def test_no_reader_sees_what_is_in_the_block():
    document = agents("\n".join(["- Own line", "", *LINES]))
    assert [fact.text for fact in document.facts] == ["Own line"] and not document.outline.headings


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("See @docs/secret.md", "See \\@docs/secret.md"),
        ("Install `npm i @scope/kit`, or mail a@b.example", "Install `npm i @scope/kit`, or mail a@b.example"),
        ("A stray ` and @x.md", "A stray ' and \\@x.md"),
        ("Read [this](../.env) and <details>", "Read [this]\\(../.env) and \\<details>"),
    ],
)
def test_memory_text_pulls_in_no_file(text, shown):
    assert inert(text) == shown


PIECES = ["<!-- memtend:end -->", "<!--", "-->", "```", "`", "~~~", "\n", " ", "@a.md", "\\", "# ", "x", "\u2028"]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_no_text_ends_the_block_or_leaves_an_import_live(text):
    line = f"- {inert(text)}"
    lines = block_lines("instance", [line])
    assert [block.lines for block in blocks_in(agents("\n".join(lines)))] == [lines]
    assert "<!--" not in line and not re.search(r"\s@", re.sub(r"(`+).+?\1", "code", line))
