from datetime import date

import pytest

from memtend.matching.relate import relate
from memtend.matching.sameness import same_fact
from memtend.memory.document import Document
from memtend.text.dates import BadDate, parse_date

JUNE_2 = date(2026, 6, 2)


def facts(text):
    return Document("memory/project/project.md", text.encode()).facts


@pytest.mark.parametrize(
    "line",
    [
        "- Runs nightly (confirmed, 2026-06-02, source: chat, confidence: 80)",
        "* Runs nightly (Confirmed, 2026/06/02, Source: chat, confidence: 0.8).",
        "+\tRuns nightly (confirmed; 2 June 2026; source: chat; confidence: 80%)",
        "- Runs\n  nightly (confirmed,\n  2026-06-02T10:00Z, confidence: 80, source: chat) <!-- checked -->",
        "1. Runs nightly (confirmed, June 2nd, 2026, chat, confidence: 80)",
    ],
)
def test_looser_spellings_read_as_the_same_fact(line):
    (fact,) = facts(line)
    assert (fact.text, fact.origin, fact.date, fact.source, fact.confidence) == (
        "Runs nightly",
        "confirmed",
        JUNE_2,
        "chat",
        80,
    )


@pytest.mark.parametrize(
    "text",
    [
        "Use std::vector (not list); see PR #12",
        "Offsite (Berlin, 2026-06-02)",
        "It works (confirmed by Kim)",
        "Holds 3 (observed, 2 of them twice)",
        "Set `valid_until: 2026-01-01` by hand",
        "The scope operator :: is C++",
    ],
)
def test_text_that_looks_like_syntax_stays_text(text):
    bare, dated = facts(f"- {text}\n- {text} (observed, 2026-06-02, source: call (second), Kim)")
    assert (bare.text, bare.origin, bare.key, bare.is_live) == (text, None, "", True)
    assert (dated.text, dated.source, dated.is_live) == (text, "call (second), Kim", True)


@pytest.mark.parametrize(
    "line",
    [
        "- VP (imported, 2026-05-05); valid_until: 2026-06-02",
        "- VP (imported, 2026-05-05).; valid_until: 2026-06-02 — now CTO (confirmed, 2026-06-02)",
        "- VP (imported, 2026-05-05, valid_until: 2026-06-02)",
        "- ~~VP~~ (imported, 2026-05-05); valid_until: 2 June 2026.",
        "- ~~VP (imported, 2026-05-05)~~ valid_until: 2026-06-02",
        "- ~~VP (imported, 2026-05-05); valid_until: 2026-06-02~~",
        "- VP; valid_until: 2026-06-02",
    ],
)
def test_a_superseded_line_in_any_spelling(line):
    (fact,) = facts(line)
    assert (fact.text, fact.valid_until, fact.is_live) == ("VP", JUNE_2, False)


def test_a_struck_fact_is_not_live():
    assert [(f.text, f.key, f.is_live) for f in facts("- ~~db :: MySQL~~\n- ~~VP (imported, 2026-05-05)~~")] == [
        ("MySQL", "db", False),
        ("VP", "", False),
    ]


def test_nothing_in_a_header_fence_or_comment_is_a_fact():
    text = "---\ntags:\n  - a\n---\n````md\n```\n- b\n````\n<!-- x\n- c\n-->\n- Use `<!--` here\n* * *\n- d\n~~~\n- e"
    assert [(fact.text, fact.line) for fact in facts(text)] == [("Use `<!--` here", 12), ("d", 14)]


def test_a_wrong_value_is_a_fault_with_the_nearest_right_one():
    document = Document("a.md", b"- A (confirmd, 2026-06-02)\n- B (observed, 03/04/2026)\n")
    origin, day = document.fact_faults
    assert (origin.line, origin.remedy[:25]) == (1, "Did you mean `confirmed`?")
    assert "3 April or 4 March" in day.cause and day.remedy == "Write 2026-04-03 or 2026-03-04."


@pytest.mark.parametrize("text", ["2026-02-30", "soon", "13/13/2026", "2 Junk 2026"])
def test_what_is_no_date_is_refused(text):
    with pytest.raises(BadDate):
        parse_date(text)


def test_a_header_is_read_as_text_even_where_agents_leave_it_unquoted():
    lines = "version: 3.10", "on_call: no", "description: Use when: unsure", "relationships: [[a]], [[b]]", "status:"
    header = Document("a.md", "\n".join(["---", *lines, "---"]).encode()).header
    assert [header.text(key) for key in ("version", "on_call", "description", "status")] == [
        "3.10",
        "no",
        "Use when: unsure",
        "",
    ]
    assert header.texts("relationships") == ["[[a]]", "[[b]]"] and header.fault is None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Runs on Python 3.1", "Runs on Python 3.10"),
        ("Uses C", "Uses C++"),
        ("Lives in api/Models", "Lives in api/models"),
        ("Staging allows pushes", "Staging doesn't allow pushes"),
        ("Kim reports to Lee", "Lee reports to Kim"),
        ("Needs x > 5", "Needs x < 5"),
        ("Use git branch -d", "Use git branch -D"),
        ("Require x != 1", "Require x = 1"),
        ("Ignore *.log", "Ignore .log"),
        ("Run cd .. first", "Run cd . first"),
        ("Set NODE_ENV", "Set node_env"),
        ("Allows 5 Mb", "Allows 5 MB"),
        ("Offset is 5", "Offset is -5"),
        ("Choose plan A", "Choose plan"),
        ("数据库每晚备份", "数据库每周备份"),
    ],
)
def test_texts_that_differ_in_a_number_name_path_or_negation_are_never_the_same(one, other):
    assert not same_fact(one, other)


def test_a_header_value_may_open_with_a_quotation():
    header = Document("a.md", b'---\ndescription: "Secrets last" holds for one layer\n---\n').header
    assert (header.text("description"), header.fault) == ('"Secrets last" holds for one layer', None)


def test_case_punctuation_articles_and_normal_form_make_no_difference():
    assert same_fact("The cafe\u0301 doesn’t open.", "café does not open")


def test_a_rule_that_swaps_one_word_is_no_restatement():
    assert not relate("Indent all the Python files with tabs", "Indent all the Python files with spaces").is_same


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Use no exclamation marks", "Avoid exclamation marks!"),
        ("Be concise", "Be more concise"),
        ("Start an update with its result", "Always start updates with the result"),
        ("Keep a brief to one page", "Briefs must be one page"),
    ],
)
def test_a_rule_in_slightly_other_words_is_a_restatement(one, other):
    assert relate(one, other).is_same
