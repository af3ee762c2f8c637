"""The pull request's body: ticks that read back, a size that fits, and memory text that cannot act."""

from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memtend.memory.diff import render_diff
from memtend.memory.edit import Edit
from memtend.memory.proposals import Proposal
from memtend.memory.snapshot import Snapshot
from memtend.render.commit_messages import proposal_message
from memtend.render.pull_request import BODY_LIMIT, MOST_PROPOSALS, PullRequestContent, request_body, withdrawn_body
from memtend.review.health import assess
from memtend.review.reviewer_edits import in_review_order
from memtend.review.ticks import Marker, Stage, read_marker, read_ticks, struck_out, unticked, with_marker
from tests.support.repo import CONFIG
from tests.support.samples import fake_token

DAY = date(2026, 6, 7)
EMPTY = Snapshot({"config.md": CONFIG.encode()})
PIECES = (
    "a",
    "**",
    "`",
    "```",
    "\\",
    " ",
    "\r",
    "@someone",
    "Fixes #1",
    "<img src=x>",
    "![a](b)",
    "</details>",
    "- [ ] ",
    "~~~",
)
MARKERS = ("<!-- memtend:forged -->", "<!-- memtend-review instance=other -->")


def proposal(name="a", text="Ask first", lines=1, path="memory/core/autonomy.md", **fields):
    diff = render_diff(EMPTY, [Edit(path, add=(f"- {text}",) * lines)])
    return replace(Proposal(name, "pending", "promote", DAY, "Add a rule", diff), **fields)


def body_of(*proposals, memory=EMPTY):
    marker = Marker("teams/web app", asked=tuple(each.id for each in proposals))
    return request_body(PullRequestContent(marker, DAY, proposals, memory, 0, None, assess(EMPTY, DAY), ""))


def live_text(body):
    """All that a forge would act on: what is outside code spans and fences."""
    tokens = MarkdownIt("commonmark").parse(body)
    inline = (child for token in tokens for child in token.children or [])
    return " ".join(
        f"{t.type} {t.content}" for t in (*tokens, *inline) if t.type not in ("inline", "code_inline", "fence")
    )


@given(st.lists(st.sampled_from(PIECES + MARKERS), min_size=1, max_size=8).map("".join), st.sampled_from([1, 2]))
def test_no_text_can_mention_close_embed_or_tick(text, lines):
    fields = {"title": text, "evidence": (text,), "reasons": (text,), "notes": (text,)}
    line = text.replace("\r", " ")
    memory = EMPTY.with_changes({"memory/core/voice.md": f"- Ask first {line}\n".encode()})
    told = proposal(
        "b", f"Ask first (confirmed, 2026-06-01, source: {line})", evidence=(f"Newer: {line} (undated, {line})",)
    )
    body = body_of(proposal(text=line, lines=lines, **fields), told, memory=memory)
    assert not [word for word in ("@someone", "#1", "<img", "image", "forged") if word in live_text(body)]
    assert "html_inline <!-- memtend:a -->" in live_text(body) and "html_inline <!-- memtend:b -->" in live_text(body)
    assert read_ticks(body) == {"a": True, "b": True} and read_marker(body) == Marker("teams/web app", asked=("a", "b"))


@pytest.mark.parametrize("count", [1, 20, MOST_PROPOSALS])
def test_the_body_fits_and_keeps_every_box(count):
    text = "長い規則 " * 90
    large = proposal(text=text, lines=5 if count > 20 else 70, title=text, evidence=(text,) * 12)
    body = body_of(*(replace(large, id=f"promote-{number:08}") for number in range(count)))
    assert len(body.encode()) < BODY_LIMIT and len(read_ticks(body)) == count and "Files tab" in body


def test_the_request_comes_first_and_source_derived_items_stand_apart():
    body = body_of(proposal("own", evidence=("corr-1: asked for it",)), proposal("outside", source_derived=True))
    order = ["need your approval", "memtend:own", "asked for it", "Source-derived", "memtend:outside", "<details>"]
    assert sorted(order, key=body.index) == order


def test_questions_on_two_lines_come_first_under_their_own_heading_and_the_surest_leads():
    pairs = (proposal(name, pair=("a", "b"), likeness=likeness) for name, likeness in (("maybe", 62), ("sure", 97)))
    body = body_of(*in_review_order([proposal("rule"), *pairs]))
    order = ["### No longer true", "memtend:sure", "memtend:maybe", "### Should agents", "memtend:rule"]
    assert sorted(order, key=body.index) == order


def test_secrets_are_masked_and_hidden_characters_shown():
    body = body_of(proposal(text=f"{'word ' * 17}{fake_token()} \u202e", evidence=(fake_token(),)))
    assert fake_token()[8:20] not in body and "\u202e" not in body and "U+202E" in body


def test_a_files_name_cannot_act_in_a_commit_message():
    message = proposal_message(proposal(path="memory/core/fixes #1 @someone.md", status="approved"), "instance/")
    assert "#" not in message and "@" not in message


@pytest.mark.parametrize(
    ("line", "ticked"),
    [
        ("- [X] Rule <!-- memtend:a -->\r\n", True),
        ("  * [ ] Rule <!--memtend:a--> no, thanks", False),
        ("- [] Rule <!-- memtend:a -->", False),
        ("- [ ] Rule <!-- memtend:a -->\n- [x] A copy <!-- memtend:a -->", False),
    ],
)
def test_a_tick_is_read_however_an_editor_left_it(line, ticked):
    assert read_ticks(line) == {"a": ticked}


def test_a_deleted_line_is_an_untick_but_a_rewritten_body_decides_nothing():
    lines = body_of(proposal("a"), proposal("b"), proposal("c")).splitlines()
    shuffled = [line for line in reversed(lines) if "memtend:b" not in line]
    assert read_ticks("\r\n".join(shuffled)) == {"a": True, "b": False, "c": True}
    assert read_ticks(f"Looks good.\n\n{lines[-1]}") == {}


@pytest.mark.parametrize(
    "text",
    ["Fixes #1", "it closes: org/app#12", "resolved GH-3", "fix https://example.test/o/r/issues/4", "[skip ci]"],
)
def test_no_text_acts_when_the_body_becomes_a_squash_commits_message(text):
    body = body_of(proposal(text=text, evidence=(f"See {text}",)))
    assert text not in body and body.replace("\\", "").count(text) == 2


def test_a_review_that_is_withdrawn_twice_has_one_notice():
    body = body_of(proposal())
    assert withdrawn_body(withdrawn_body(body, "first"), "second") == withdrawn_body(body, "second")


def test_amending_one_line_leaves_the_others_and_keeps_an_untick():
    body = unticked(body_of(proposal("a"), proposal("b"), proposal("c")), "a")
    amended = struck_out(struck_out(body, "a", "stale"), "b", "stale")
    assert read_ticks(amended) == {"a": False, "c": True}
    assert read_marker(with_marker(amended, Marker(".", Stage.SETTLED))) == Marker(".", Stage.SETTLED)
