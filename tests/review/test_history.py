"""Whatever memtend removes can be explained and brought back."""

import pytest

from tests.support.repo import TODAY

PROJECT = "memory/project/project.md"


@pytest.fixture
def done(week):
    week.consolidate()
    return week


def test_why_tells_what_a_fact_replaced_and_where_it_came_from(done):
    live, past = done.json("why", "test_command")["facts"]
    assert (live["text"], live["replaces"][0]["text"], past["state"]) == ("pnpm test", "npm test", "superseded")
    assert live["logs"] == ["instance/log/runs/2026-06-01-build.md", f"instance/log/maintenance/{TODAY}.md"]


def test_why_names_the_correction_and_who_approved(done):
    name = done.proposal("production migration")["id"]
    assert f"waits for approval as {name}" in done.run("why", "production migration").stdout
    done.run("approve", name, "--yes", "--today", "2026-06-08")
    told = done.run("why", "production migration").stdout
    assert "corr-20260605-2: Ran a production migration unasked" in told and "by Tester on 2026-06-08" in told


def test_why_explains_a_removal_and_a_fact_that_is_only_captured(week):
    assert "captured" in week.run("why", "docs_python").stdout
    week.consolidate()
    assert "archived on 2026-06-01: forgotten" in week.run("why", "legacy_queue").stdout
    assert "memtend recall" in week.run("why", "unheard of", ok=(2,)).stderr


def test_why_agrees_with_boot_before_the_captures_are_consolidated(week):
    new, old = week.json("why", "test_command", "--today", TODAY)["facts"]
    assert (new["text"], new["state"], old["text"]) == ("pnpm test", "captured", "npm test")
    assert "no longer in use" in week.run("why", "RabbitMQ", "--today", TODAY).stdout
    assert "no longer in use" not in week.run("why", "money_type", "--today", TODAY).stdout


@pytest.mark.parametrize("query", ["Mara title", "title of Mara Voss", "mara's titles"])
def test_why_takes_a_facts_words_in_any_order_and_with_its_files_name(done, query):
    assert [fact["text"] for fact in done.json("why", query)["facts"]] == [
        "Mara Voss's title is CTO",
        "Title: VP Engineering",
    ]


@pytest.mark.parametrize(
    ("query", "path", "text"),
    [
        ("legacy_queue", PROJECT, "RabbitMQ"),
        ("Lisbon", "memory/semantic/people/jonas-lind.md", "Lisbon"),
        ("test_command", "memory/project/environment.md", ":: npm test"),
    ],
)
def test_restore_brings_back_a_forgotten_decayed_or_superseded_fact(done, query, path, text):
    done.run("restore", query, "--today", TODAY)
    done.consolidate()
    done.consolidate(today="2026-09-01")
    assert text in done.live(path)


def test_undo_puts_memory_back_archives_what_was_added_and_holds(week):
    folders = ("memory/core", "memory/project", "memory/procedural", "memory/semantic", "memory/agents")

    def memory():
        return {path: path.read_bytes() for folder in folders for path in (week.instance / folder).rglob("*.md")}

    before = memory()
    week.consolidate()
    week.run("undo", "--yes", "--today", TODAY)
    assert memory() == before and "pnpm test" in week.under("memory/archive")
    assert week.status("corr-20260603-1") == "dismissed"
    assert week.consolidate()["operations"] == [] and week.errors("--range", "HEAD~1..HEAD") == set()
    assert "already been undone" in week.run("undo", "--yes", ok=(2,)).stderr


def test_undo_keeps_what_people_did_since(done):
    done.run("approve", done.proposal("production migration")["id"], "--yes")
    done.commit({PROJECT: f"{done.read(PROJECT)}- By hand\n"})
    done.run("undo", "--yes", "--today", TODAY)
    assert (
        "production migration" in done.steering()
        and "By hand" in done.read(PROJECT)
        and "3.12" not in done.read(PROJECT)
    )


def test_undo_works_where_git_converts_line_ends(week):
    week.git("config", "core.autocrlf", "true")
    week.commit({path: path.read_bytes().replace(b"\n", b"\r\n") for path in week.instance.rglob("*.md")})
    before = week.read(PROJECT)
    week.consolidate()
    assert "\r" not in week.sh("git", "diff", "HEAD~1", "--stat", "--", "instance/memory/core").stdout
    week.run("undo", "--yes", "--today", TODAY)
    assert week.read(PROJECT) == before


def test_with_no_run_there_is_nothing_to_undo(repo):
    assert "no run to undo" in repo.run("undo", "--yes", ok=(2,)).stderr
