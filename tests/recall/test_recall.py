import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtend.adapters.index import update
from tests.support.repo import TODAY
from tests.support.samples import fake_token

PROJECT = "memory/project/project.md"


def hits(repo, query, *args):
    return repo.json("recall", f" {query}", "--today", TODAY, *args)["hits"]


def texts(repo, query, *args):
    return [hit["text"] for hit in hits(repo, query, *args)]


def cited_line(repo, hit):
    return (repo.root / hit["path"]).read_text(encoding="utf-8").splitlines()[hit["line"] - 1]


def index_file(repo):
    (path,) = (repo.root / ".git/memtend").glob("index-*.sqlite")
    return path


@pytest.mark.parametrize(
    ("fact", "query"),
    [
        ("Migrations are reviewed", "who reviews a migration?"),
        ("Mara bought a boat", "buy"),
        ("发票在月底生成", "发票"),
        ("請求書の再発行は経理が担当", "再発行"),
        ("송장은 월말에 생성됩니다", "송장"),
        ("चालान हर महीने बनता है", "चालान"),
        ("Nummern müssen lückenlos sein", "LUCKENLOS"),
        ("The engine is C++", "c++"),
        ("InvoiceBuilder assigns numbers", "builder"),
        ("Ship with 🚀", "🚀"),
        ("Chains are written a -> b", "->"),
        ("To be or not to be", "to be"),
    ],
)
def test_a_fact_is_found_by_its_words_in_any_form_or_script(repo, fact, query):
    repo.write(PROJECT, f"- Drivers use C\n- {fact}\n- Logs rotate weekly\n")
    assert texts(repo, query)[0] == fact


@given(query=st.text(st.characters(), max_size=30) | st.sampled_from(['"', "a AND", "NEAR(", "text:*", "\ud800", "\0"]))
def test_no_query_is_an_error(repo, query):
    repo.write(PROJECT, "- Logs rotate weekly\n")
    assert all(hit["line"] == 1 for hit in hits(repo, query))


def test_a_query_may_look_like_an_option_and_a_mistyped_option_is_pointed_out(repo):
    repo.write(PROJECT, "- Never push with --force\n")
    assert "Never push" in repo.run("recall", "--force").stdout
    assert "--asof is not an option" in repo.run("recall", "push", "--asof", "2026-01-01").stderr


def test_a_fact_is_found_by_its_entity_and_by_its_month(repo):
    repo.write("memory/semantic/people/mara-voss.md", "---\naliases: [MV]\n---\n# Mara Voss\n- Title: CTO\n")
    repo.write("memory/semantic/people/jonas.md", "- Title: CFO (observed, 2026-03-02)\n")
    assert texts(repo, "Mara's title")[0] == texts(repo, "MV title")[0] == "Title: CTO"
    assert texts(repo, "title in March")[0] == "Title: CFO"


def test_recency_confidence_and_scope_settle_ties_but_lift_no_poor_match(repo):
    repo.write("memory/shared/a.md", "- Deploys use blue (observed, 2026-06-01)\n")
    lines = ["red (observed, 2025-01-01)", "green (inferred, 2026-06-01)", "white (observed, 2026-06-01)"]
    repo.write(PROJECT, "".join(f"- Deploys use {line}\n" for line in lines))
    assert texts(repo, "deploys")[0] == "Deploys use white" and texts(repo, "deploys")[-1] == "Deploys use red"
    assert texts(repo, "red deploys")[0] == "Deploys use red"


def test_a_long_document_is_found_by_the_passage_that_matches(repo):
    lines = [f"Paragraph {n} is about nothing much." for n in range(500)]
    lines[347] = "The zeppelin lands on Tuesdays."
    repo.write("memory/project/brief.md", "\n".join(lines))
    (hit,) = hits(repo, "zeppelin")
    assert hit["line"] == 348 and hit["text"].startswith("The zeppelin") and len(hit["text"]) <= 600


def test_as_of_answers_with_what_was_true_then_also_from_the_archive(repo):
    repo.write(PROJECT, "- Host: B (observed, 2026-03-01); valid_until: 2026-05-01\n- Host: C (observed, 2026-05-01)\n")
    archived = "- Host: A (observed, 2025-01-01); valid_until: 2026-03-01; archived: 2026-06-01, superseded\n"
    repo.write("memory/archive/project/project.md", archived)
    answers = [texts(repo, "host", "--as-of", day) for day in ("2024-12-31", "2026-02-28", "2026-03-01", "2026-05-01")]
    assert answers == [[], ["Host: A"], ["Host: B"], ["Host: C"]] and texts(repo, "host") == ["Host: C"]


def test_outside_text_is_marked_and_unapproved_text_is_not_found(week):
    week.consolidate()
    found = hits(week, "purchase order number")
    assert found[0]["source_derived"] and "sources/email" in found[0]["path"]
    assert "source-derived" in week.run("recall", "purchase order").stdout
    assert not [hit for hit in hits(week, "production migration") if "Ask before" in hit["text"]]


def test_a_pending_fact_cites_its_capture_and_the_others_their_present_lines(repo):
    repo.commit({PROJECT: "## Facts\n- runner :: Tests use Jest (observed, 2026-01-05)\n- Tests are quick\n"})
    repo.run("remember", "Tests use Vitest", "--key", "runner", "--today", TODAY)
    by_text = {hit["text"]: hit for hit in hits(repo, "tests")}
    assert set(by_text) == {"runner :: Tests use Vitest", "Tests are quick"}
    pending = by_text["runner :: Tests use Vitest"]
    assert pending["pending"] and "Tests use Vitest" in cited_line(repo, pending)
    assert cited_line(repo, by_text["Tests are quick"]) == "- Tests are quick"


def test_editing_one_file_reads_one_file_even_when_size_and_time_are_kept(repo, monkeypatch):
    repo.commit({f"memory/shared/{n}.md": f"- Note {n} says alpha\n" for n in range(20)})
    assert len(texts(repo, "alpha", "-n", 50)) == 20
    indexed, split = [], update.passages_of
    monkeypatch.setattr(update, "passages_of", lambda document, *rest: indexed.append(document.path) or split(document))
    edited = repo.instance / "memory/shared/7.md"
    before = edited.stat()
    edited.write_text("- Note 7 says omega\n", encoding="utf-8", newline="")
    os.utime(edited, ns=(before.st_atime_ns, before.st_mtime_ns))
    (repo.instance / "memory/shared/8.md").unlink()
    assert texts(repo, "omega") == ["Note 7 says omega"] and len(texts(repo, "alpha", "-n", 50)) == 18
    assert indexed == ["memory/shared/7.md"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda raw: b"",
        lambda raw: b"junk" * 999,
        lambda raw: raw[: len(raw) // 2],
        lambda raw: raw.replace(b"Logs", b"Lies"),
    ],
    ids=["emptied", "overwritten", "cut short", "altered"],
)
def test_a_damaged_index_is_built_again(repo, damage):
    repo.write(PROJECT, "- Logs rotate weekly\n")
    texts(repo, "rotate")
    index_file(repo).write_bytes(damage(index_file(repo).read_bytes()))
    assert texts(repo, "rotate") == ["Logs rotate weekly"]


def test_with_nowhere_to_keep_an_index_the_search_still_works(repo):
    repo.write(PROJECT, "- Logs rotate weekly\n")
    (repo.root / ".git/memtend").write_bytes(b"")
    assert texts(repo, "rotate") == ["Logs rotate weekly"]


def test_no_secret_reaches_the_index_or_the_output(repo):
    repo.write(PROJECT, f"- Deploy with {fake_token()}\n")
    assert texts(repo, "deploy") == ["Deploy with [REDACTED]"]
    assert fake_token()[4:].lower().encode() not in index_file(repo).read_bytes().lower()


def test_only_a_large_first_index_shows_progress(repo):
    for n in range(250):
        repo.write(f"memory/shared/{n}.md", "- A note\n")
    assert "Indexing files" in repo.run("recall", "note").stderr
    assert repo.run("recall", "note").stderr == ""


def test_a_query_that_is_also_an_option_goes_after_two_dashes(repo):
    repo.write("memory/project/project.md", "- Scripts pass --json to the exporter\n")
    assert "the exporter" in repo.run("recall", "--", "--json").stdout


def test_a_live_fact_is_found_behind_many_better_matches_that_are_retired(repo):
    retired = "- Queue (observed, 2026-01-01, valid_until: 2026-02-01)\n" * 2500
    repo.write("memory/project/project.md", f"{retired}- The queue of the mailer is a table\n")
    assert [hit["line"] for hit in repo.json("recall", "queue")["hits"]] == [2501]
