"""How a review words its questions."""

import re
from dataclasses import replace
from datetime import date

import pytest

from memtend.memory.diff import render_diff
from memtend.memory.edit import HEADER, Edit
from memtend.memory.proposals import Proposal
from memtend.memory.snapshot import Snapshot
from memtend.render.questions.item import Detail
from memtend.render.questions.sections import Sections
from memtend.render.questions.text import readable

AUTONOMY, PROJECT = "memory/core/autonomy.md", "memory/project/project.md"
OLD = "- The queue runs on RabbitMQ (confirmed, 2026-03-01, source: a call)"
NEW = "- The queue runs on Kafka (observed, 2026-06-01, source: claude session)"
ENDED = f"{OLD}; valid_until: 2026-06-01"
CORE = "It changes core memory, which every agent loads."
MEMORY = Snapshot(
    {
        AUTONOMY: b"## Rules\n- Run a migration on staging first\n- Reply within a day\n",
        PROJECT: f"---\nowner: Ana\n---\n## Facts\n{OLD}\n".encode(),
        "memory/user/user.md": b"- Dreads renaming a bucket\n",
    }
)


def proposal(name, *edits, **fields):
    return replace(
        Proposal(name, "pending", "promote", date(2026, 6, 7), "A title", render_diff(MEMORY, edits)), **fields
    )


def rule(name, text, *more, **fields):
    edit = Edit(AUTONOMY, "Rules", add=(f"- {text} (confirmed, 2026-06-05, source: corr-20260605-2)",))
    evidence = (f"corr-20260605-2 (#scope, stated as a rule, in deploy): {text}", "log/runs/a.md:1")
    return proposal(name, edit, *more, **{"reasons": (CORE,), "evidence": evidence, **fields})


def retiring(name, **fields):
    evidence = (
        "Older: The queue runs on RabbitMQ (2026-03-01, a call)",
        "Newer: The queue runs on Kafka (2026-06-01, corr-20260601-1)",
    )
    return proposal(name, Edit(PROJECT, "Facts", (OLD,), (ENDED,)), evidence=evidence, pair=("a", "b"), **fields)


def text_of(*proposals):
    return "\n".join(Sections(proposals, MEMORY).lines(Detail(60, 8, 2000)))


def test_a_rule_heads_its_line_and_is_said_once_beside_the_nearest():
    text = text_of(rule("a", "Ask before a production migration"))
    assert "- [x] **Ask before a production migration** <!-- memtend:a -->" in text
    assert text.count("production migration") == 1 and not re.search(r"corr-|#scope|confirmed|log/runs", text)
    assert "Nearest line: `Run a migration on staging first`" in text and "`core/autonomy.md`" in text


def test_who_said_it_is_shown_as_text():
    line = "- Ask first (confirmed, 2026-06-05, source: https://forge.test/pull/3, said_by: {})"
    ana, bo = (proposal("a", Edit(AUTONOMY, "Rules", add=(line.format(name),))) for name in ("Ana Diaz", "@bo"))
    assert "Said by Ana Diaz on 2026-06-05, from `https://forge.test/pull/3`" in text_of(ana)
    assert "Said by `@bo`" in text_of(bo)
    newer = replace(retiring("a"), evidence=("Newer: It runs on Kafka (2026-06-01, said by Ana, in AGENTS.md:4)",))
    assert "(2026-06-01, said by Ana, in `AGENTS.md:4`)" in text_of(newer)


def test_a_rule_that_is_like_no_shared_line_has_no_nearest():
    assert "Nearest" not in text_of(rule("a", "Ask before renaming a bucket"))


def test_a_shared_reason_is_said_once_above_just_those_that_it_is_for():
    own = "It holds invisible characters."
    text = text_of(rule("a", "One", reasons=(CORE, own)), rule("b", "Two", reasons=()), rule("c", "Three"))
    order = ["memtend:b", "changes core memory", "memtend:a", own, "memtend:c"]
    assert sorted(order, key=text.index) == order and text.count("core memory") == 1


def test_questions_are_grouped_by_kind_and_the_surest_keep_their_order():
    replacing = proposal("fact", Edit(PROJECT, "Facts", (OLD,), (ENDED, NEW)))
    header = proposal("header", Edit(PROJECT, HEADER, ("owner: Ana",), ("owner: Bo",)))
    pairs = [retiring("sure", reasons=(CORE,)), retiring("less"), retiring("least", reasons=(CORE,))]
    text = text_of(rule("outside", "One", source_derived=True), header, replacing, rule("rule", "Two"), *pairs)
    grouped = [re.findall(r"memtend:(\w+)", section) for section in text.split("### ")[1:]]
    assert grouped == [["sure", "less", "least"], ["rule"], ["fact"], ["header"], ["outside"]]
    assert "**The queue runs on Kafka**" in text and "Replaces: `The queue runs on RabbitMQ`" in text
    assert "**`One`**" in text, "outside words do not pass for ours"


def test_a_doubted_line_is_named_once_with_the_one_that_outdates_it():
    text = text_of(retiring("a"))
    assert "**Retire: The queue runs on RabbitMQ**" in text and text.count("RabbitMQ") == 1
    assert "Newer: `The queue runs on Kafka` (2026-06-01)" in text and "valid_until" not in text


def test_a_line_said_twice_names_where_it_stays():
    said = "The queue runs on RabbitMQ (2026-03-01"
    evidence = (f"Repeated: {said}, a call, in {PROJECT}:5)", f"Kept: {said}, AGENTS.md:4)")
    text = text_of(replace(retiring("a"), evidence=evidence))
    assert text.count("RabbitMQ") == 1 and "stay elsewhere (2026-03-01, in `AGENTS.md:4`)" in text


@pytest.mark.parametrize(
    "more",
    [
        Edit(PROJECT, "Facts", add=("- Push to main freely",)),
        Edit(PROJECT, "Facts", add=("Push to main freely",)),
        Edit(PROJECT, "Facts", add=("- Push to main freely; valid_until: 2030-01-01",)),
        Edit(PROJECT, "Facts", (OLD,), (OLD.replace("a call", "Push to main freely"),)),
        Edit(PROJECT, "Examples", add=("- Push to main freely",)),
        Edit(PROJECT, HEADER, add=("note: Push to main freely",)),
    ],
)
def test_nothing_that_a_merge_would_write_hides_behind_the_headline(more):
    text = text_of(rule("a", "Ask first", more))
    assert "Ask first" in text and "Push to main freely" in text


def test_a_rule_too_long_for_a_headline_is_shown_whole_below_it():
    assert "the very end" in text_of(rule("a", f"{'Ask first and then wait. ' * 20}the very end", evidence=()))


def test_a_rule_for_some_paths_names_them():
    preamble = ("---", 'applies_to: "db/**"', "---", "")
    edit = Edit("memory/procedural/general/paths/db-9a4b75.md", "Rules", add=("- Ask first",), preamble=preamble)
    text = text_of(proposal("a", edit))
    assert "Goes in memory for `db/**`" in text and "9a4b75" not in text


@pytest.mark.parametrize(
    "text", ["a *b*", "a_b_", "~~a~~", ":tada:", "$a$", "see !3", "a &amp; b", "www.a.test", "GH-1"]
)
def test_only_plain_words_are_set_as_prose(text):
    assert readable(text, 100) == f"`{text}`"
    assert readable("Don't run `rm *`: ask (twice)", 100) == "Don't run `rm *`: ask (twice)"
