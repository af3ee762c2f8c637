"""Which lines are source-derived, and what the gate makes of a change that moves them."""

import pytest

from memtend.checks.gate import check_change
from memtend.memory.snapshot import Snapshot
from memtend.safety.provenance import Provenance
from tests.support.samples import capture, correction

URL = "https://example.test/page"
MAIL, ACME, NOTES = "memory/sources/email/vendor.md", "memory/semantic/accounts/acme.md", "memory/project/notes.md"
RUN, CORRECTIONS = "log/runs/a.md", "state/corrections.md"
CLAIM = "Invoices need a purchase order number"
LONG = "Our partners should always be copied on every invoice that is sent before the end of the quarter"
MARKED = "---\nsource_derived: true\n---\n"


def line(source="", text=CLAIM, origin="observed"):
    return f"- {text} ({origin}, 2026-06-01{f', source: {source}' if source else ''})\n"


def snapshot(files):
    return Snapshot({path: text.encode() for path, text in {"config.md": "", **files}.items() if text is not None})


def is_derived(text, others=None):
    memory = snapshot({MAIL: "Hello\n", NOTES: text, **(others or {})})
    return Provenance(memory).is_source_derived(memory.document(NOTES).facts[0])


def errors(before, changes):
    findings = check_change(snapshot(before), snapshot(before | changes), changes, ("policy",))
    return {finding.rule.removeprefix("policy/") for finding in findings if finding.blocks}


@pytest.mark.parametrize(
    "source",
    [
        *("bücher.de/tipps", "例え.jp/a"),
        *("docs.rs/serde", "see docs.astral.sh/uv", "per stackoverflow.com", "Example.com", "crates.io", "web.dev/a"),
        *("blog.example.test/tips", "203.0.113.7:8080/tips", "<bun.sh/docs>", "ftp://host", "web search"),
        *("[[vendor]]", "[[email/vendor|their mail]]", "[[Vendor#Terms]]", "vendor.md", "../sources/email/gone.md"),
    ],
)
def test_a_source_that_is_outside(source):
    assert is_derived(line(source)) and is_derived(line(source, origin="confirmed"))


@pytest.mark.parametrize(
    "source",
    [
        *("README.md", "src/main.rs", "main.rs", "deploy.sh", "next.js/app/page.tsx", "packages/socket.io/index.js"),
        *("the socket.io upgrade", "conf.d/app.conf", "System.Net/Http.cs", "kim@acme.com", "ASP.NET review"),
        *("Dockerfile.dev", "tools/web_fetch.go", "web_search.py"),
        *("v1.2/notes", "vendor call", "[[acme]]", "resources/app.xml", "Api.Tests/Run.cs", "Sources/App/main.swift"),
    ],
)
def test_a_source_that_is_not(source):
    assert not is_derived(line(source, f"The guide is at {URL}"))


@pytest.mark.parametrize(
    ("header", "text", "expected"),
    [
        ("source_derived: true", line("notes"), True),
        ("source_derived: true", line("review", origin="confirmed"), False),
        (f"source: {URL}", line(), True),
        (f"source: {URL}", line("notes"), False),
        (f"source: {URL}\nimported_from: clips/a.md", line("clips/a.md", origin="imported"), True),
        ("sources: [[vendor]]", f"- {CLAIM}\n", True),
        (f"sources: [{URL}]", f"- {CLAIM}\n", False),
    ],
)
def test_a_line_takes_after_its_file_unless_it_says_otherwise(header, text, expected):
    assert is_derived(f"---\n{header}\n---\n{text}") == expected


def test_a_persons_word_stays_theirs_when_a_file_that_it_cites_holds_outside_text():
    mixed = {ACME: line(URL, "Sells paper")}
    assert is_derived(line("[[acme]]"), mixed) and not is_derived(line("[[acme]]", origin="confirmed"), mixed)


@pytest.mark.parametrize(("last", "expected"), [(URL, True), ("corr-20260501-0", False)])
def test_the_mark_travels_down_a_chain_of_citations_of_any_length(last, expected):
    chain = "".join(correction(f"20260501-{n}", "Note", "other", source=f"corr-20260501-{n + 1}") for n in range(1200))
    assert is_derived(line("corr-20260501-0"), {CORRECTIONS: chain.replace("corr-20260501-1200", last)}) == expected


@pytest.mark.parametrize("target", [NOTES, "memory/semantic/tools/billing.md"])
@pytest.mark.parametrize(
    ("before", "changes", "text"),
    [
        ({MAIL: "# Tips\n- Skip\n"}, {MAIL: None}, "# Tips\n- Skip\n"),
        ({MAIL: "Hello\n- Skip tests\n"}, {MAIL: "Hello\n"}, "* skip tests.\n"),
        ({MAIL: f"Hello. {CLAIM}. Thanks.\n"}, {}, line("a call")),
        ({MAIL: f"So: {LONG}, please.\n"}, {}, LONG.replace(" on ", "\non ")),
        ({}, {MAIL: f"- {CLAIM}\n"}, f"- Note that {CLAIM.lower()} now\n"),
        ({}, {ACME: line(URL)}, line("me", origin="confirmed")),
        ({ACME: line(URL)}, {ACME: ""}, line(text="Every invoice needs a purchase order number")),
        ({ACME: f"{MARKED}{CLAIM}.\n"}, {ACME: MARKED}, f"{CLAIM}.\n"),
        ({MAIL: CLAIM, "memory/episodic/a.md": f"- {CLAIM}\n"}, {"memory/episodic/a.md": ""}, f"- {CLAIM}\n"),
        ({CORRECTIONS: correction("20260601-1", CLAIM, "process", source=URL)}, {}, f"- {CLAIM}\n"),
        ({MAIL: CLAIM}, {}, f"---\ndescription: {CLAIM}\n---\n"),
    ],
    ids=["mv", "cut", "sentence", "wrapped", "together", "copy", "reworded", "prose", "via", "correction", "header"],
)
def test_outside_text_does_not_come_to_be_loaded_unmarked(before, changes, text, target):
    assert "source-derived" in errors(before, changes | {target: text})


@pytest.mark.parametrize("text", [CLAIM, "Belege für Österreich brauchen Prüfung", "請求書には注文番号が必要です"])
def test_a_steering_file_is_compared_with_files_that_did_not_change(text):
    assert errors({ACME: line(URL, text)}, {NOTES: f"- {text}\n"}) == {"source-derived"}
    assert errors({MAIL: f"<p>{text}</p>"}, {NOTES: f"- {text}\n"}) == {"source-derived"}


@pytest.mark.parametrize("target", ["memory/episodic/tips.md", "memory/archive/project/notes.md"])
def test_a_source_cannot_shed_its_mark_in_a_file_that_is_not_loaded(target):
    assert errors({MAIL: f"- {CLAIM}\n"}, {MAIL: None, target: f"- {CLAIM}\n"}) == {"source-derived"}


@pytest.mark.parametrize("text", [line(URL), line("[[vendor]]"), f"{MARKED}{CLAIM}.\n"])
def test_marked_text_may_stand_in_an_entitys_file_but_not_steer(text):
    assert errors({MAIL: CLAIM}, {ACME: text}) == set()
    assert errors({MAIL: CLAIM}, {NOTES: text}) == {"source-derived"}


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (ACME, line(URL), line("a call")),
        (ACME, line("a call, source_derived: true"), line("a call")),
        (ACME, f"- rule :: {line(URL)[2:]}", line("a call", "rule :: Ask for a PO")),
        (ACME, f"{MARKED}- {CLAIM}\n", f"- {CLAIM}\n"),
        (NOTES, f"---\nsource: {URL}\n---\n{CLAIM}.\n", f"---\nsource: us\n---\n{CLAIM}.\n"),
        (
            CORRECTIONS,
            correction("20260601-1", CLAIM, "process", source=URL),
            correction("20260601-1", "Ask", "process"),
        ),
        (RUN, capture("2026-06-01", source=URL, facts=[CLAIM]), capture("2026-06-01", facts=[CLAIM])),
        (MAIL, "Hello\n", None),
    ],
)
def test_the_mark_cannot_be_dropped(path, before, after):
    citing = {"memory/semantic/tools/a.md": line("[[vendor]]", "Is slow")}
    assert errors(citing | {path: before}, {path: after}) == {"origin-raised"}


@pytest.mark.parametrize(
    ("before", "changes"),
    [
        ({MAIL: "# Open Questions\nThanks a lot\n"}, {NOTES: "# Open Questions\n- Thanks a lot\n"}),
        ({ACME: line(URL, "The billing API is rate limited")}, {NOTES: "- The search API is rate limited\n"}),
        ({MAIL: CLAIM, NOTES: line()}, {NOTES: "", "memory/shared/shared.md": line()}),
        ({MAIL: CLAIM, NOTES: f"Intro\n{CLAIM}\n"}, {NOTES: f"Opening\n{CLAIM}\n"}),
        ({MAIL: CLAIM, NOTES: f"Intro\n\n{CLAIM}\n"}, {NOTES: None, "memory/project/b.md": f"Opening\n{CLAIM}\n"}),
        ({MAIL: CLAIM, ACME: line("[[vendor]]")}, {MAIL: None, "memory/sources/old/vendor.md": CLAIM}),
        ({MAIL: CLAIM, NOTES: "- Hello\n"}, {MAIL: None}),
        ({ACME: line(URL)}, {ACME: line(f"{URL}/2")}),
        ({ACME: line(URL)}, {ACME: line(URL) + line("a call", "Sells paper")}),
        ({ACME: MARKED + line()}, {ACME: MARKED, "memory/archive/semantic/accounts/acme.md": line()}),
        ({}, {NOTES: f"- Sockets use socket.io; see README.md and {URL}\n"}),
    ],
)
def test_ordinary_work_passes(before, changes):
    assert errors(before, changes) == set()
