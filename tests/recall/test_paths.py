"""Memory for some paths only."""

import contextlib

import pytest

from memtend.adapters.store.workspace import open_workspace
from tests.support.repo import TODAY


def remember(repo, text, *args):
    return repo.json("remember", text, *args, "--today", TODAY)


@pytest.mark.parametrize("is_consolidated", [False, True])
def test_a_fact_for_one_package_arrives_only_there(repo, is_consolidated):
    remember(repo, "Components are styled with tokens only", "--path", "web/**")
    if is_consolidated:
        repo.consolidate()
    assert "styled with tokens" in repo.boot("--path", "web/src/button.tsx")
    assert "styled with tokens" not in repo.boot("--path", "api/main.py") + repo.boot()
    assert repo.json("recall", "tokens", "--path", "api/main.py")["hits"] == []
    assert [hit["applies_to"] for hit in repo.json("recall", "tokens")["hits"]] == ["web/**"]


def test_a_key_has_its_own_value_in_each_package(repo):
    remember(repo, "make test", "--key", "test_command")
    remember(repo, "pnpm test", "--key", "test_command", "--path", "web/")
    remember(repo, "pytest", "--key", "test_command", "--path", "api/")
    repo.consolidate()
    remember(repo, "vitest run", "--key", "test_command", "--path", "web/**")
    repo.consolidate()
    web, api = repo.boot("--path", "web/a.ts"), repo.boot("--path", "api/a.py")
    assert "vitest run" in web and "pnpm" not in web and "pytest" not in web
    assert "pytest" in api and "make test" in repo.boot()
    assert repo.errors() == set()


def test_the_same_words_for_another_path_are_no_duplicate(repo):
    text = "Generated clients live in the gen folder"
    assert [bool(remember(repo, text, "--path", glob)["skipped"]) for glob in ("web/", "api/", "api/**")] == [0, 0, 1]
    repo.consolidate()
    assert text in repo.boot("--path", "web") and text in repo.boot("--path", "api")


def test_a_correction_keeps_its_path_and_one_meant_for_core_still_waits(repo):
    for text, tag in (("Run the linter before pushing", "process"), ("Ask before dropping a table", "scope")):
        repo.run("correct", text, "--tag", tag, "--rule", "--path", "db/**", "--today", TODAY)
    repo.consolidate()
    assert "dropping" not in repo.boot("--path", "db/a.sql")
    repo.run("approve", repo.proposal("dropping a table")["id"], "--yes")
    there, elsewhere = (repo.boot("--skill", "general", "--path", path) for path in ("db/a.sql", "web/a.ts"))
    assert "Run the linter" in there and "dropping a table" in there
    assert "Run the linter" not in elsewhere and "dropping a table" not in elsewhere


def test_a_paths_own_facts_come_before_newer_ones_for_every_path(repo):
    repo.run("remember", "Components are styled with tokens only", "--path", "web/**", "--today", "2026-03-01")
    repo.consolidate()
    lines = (f"- Shelf {n} holds batch {n} (confirmed, {TODAY}, source: a count)\n" for n in range(600))
    repo.commit({"memory/project/project.md": "## Facts\n" + "".join(lines)})
    assert "styled with tokens" in repo.boot("--path", repo.root / "web/a.ts")


def test_a_fact_for_a_path_can_be_forgotten_and_restored(repo):
    text = "Components are styled with tokens only"
    remember(repo, text, "--path", "web/**")
    repo.consolidate()
    repo.run("forget", text, "--today", TODAY)
    repo.consolidate()
    assert text not in repo.boot("--path", "web/a.ts")
    repo.run("restore", text, "--today", TODAY)
    repo.consolidate()
    assert text in repo.boot("--path", "web/a.ts") and text not in repo.boot()


def test_a_file_is_named_from_the_current_folder(repo):
    repo.commit({"../web/src/a.ts": "", "../api/main.py": ""})
    with contextlib.chdir(repo.root / "web"):
        located = map(open_workspace().located, ("src/a.ts", "src/new.ts", "api/main.py", "../api"))
        assert list(located) == ["web/src/a.ts", "web/src/new.ts", "api/main.py", "api"]


@pytest.mark.parametrize(
    "words",
    [
        ("remember", "Uses tokens", "--path", "../web"),
        ("remember", "Uses tokens", "--path", "web/", "--entity", "projects/web"),
        ("remember", "Prefers tabs", "--path", "web/", "--scope", "user"),
        ("boot", "--path", "../../elsewhere"),
    ],
)
def test_a_path_that_makes_no_sense_is_refused(repo, words):
    assert repo.run(*words, ok=(2,)).stderr
    assert repo.git("status", "--porcelain") == ""
