import pytest

from tests.support.repo import TODAY

STORE = "../.claude/memory"
SOURCE = f"{STORE}/kiln.md"
COPY = "memory/project/imported/claude/kiln.md"
INDEX = "- [Kiln](kiln.md) - the kiln\n- [Slip](slip.md) - the slip\n"
KILN = "# Kiln\n\nIt was rebuilt in May.\nIt runs on gas.\n\n```sh\nfire --old\n```\n\n"
KILN += "- Port 7100 is used\n- Logs rotate\n"


def run_import(repo, *args):
    return repo.json("import", "--today", TODAY, *args)


@pytest.fixture
def imported(repo):
    repo.commit({SOURCE: KILN, f"{STORE}/MEMORY.md": INDEX, f"{STORE}/slip.md": "- Slip is sieved twice\n"})
    run_import(repo)
    return repo


def test_what_the_source_dropped_is_retired_by_approval(imported):
    repo = imported
    repo.append(COPY, "- Shelves are washed monthly (confirmed, 2026-06-01)\n")
    repo.commit({SOURCE: "# Kiln\n\nIt was rebuilt in May.\n\n```sh\nfire --new\n```\n\n- Logs rotate\n"})
    (name,) = run_import(repo)["proposals"]
    assert "7100" in repo.read(COPY) and run_import(repo)["commit"] is None
    repo.run("approve", name, "--yes", "--today", TODAY)
    for gone in ("7100", "on gas", "--old"):
        assert gone not in repo.read(COPY) and gone in repo.under("memory/archive")
    assert all(kept in repo.read(COPY) for kept in ("rebuilt", "--new", "Logs rotate", "Shelves"))
    assert run_import(repo)["commit"] is None and repo.errors("--range", "HEAD~1..HEAD") == set()


def test_a_line_that_a_person_kept_is_not_asked_about_again(imported):
    repo = imported
    repo.commit({SOURCE: KILN.replace("- Port 7100 is used\n", "")})
    repo.run("reject", *run_import(repo)["proposals"], "--today", TODAY)
    repo.commit({SOURCE: KILN.replace("- Port 7100 is used\n- Logs rotate\n", "")})
    repo.run("approve", *run_import(repo)["proposals"], "--yes", "--today", TODAY)
    assert "7100" in repo.read(COPY) and "Logs" not in repo.read(COPY)


def test_a_deleted_source_file_retires_its_copy_when_the_whole_store_is_imported(imported):
    repo = imported
    repo.git("rm", "-q", ".claude/memory/kiln.md")
    repo.commit()
    assert run_import(repo, ".claude/memory/slip.md")["proposals"] == []
    repo.run("approve", *run_import(repo)["proposals"], "--yes", "--today", TODAY)
    assert not (repo.instance / COPY).exists() and "7100" in repo.under("memory/archive")


def test_a_store_that_was_deleted_after_its_import_retires_nothing(imported):
    imported.git("rm", "-rq", ".claude/memory")
    imported.commit()
    assert run_import(imported)["proposals"] == []


@pytest.mark.parametrize("name", [f"instance/{COPY}", COPY, ".claude/memory/kiln.md"])
def test_forget_takes_an_imported_file_and_its_index_line(imported, name):
    repo = imported
    assert repo.json("forget", name, "--today", TODAY)["operations"]
    repo.consolidate()
    assert not (repo.instance / COPY).exists() and "on gas" in repo.under("memory/archive")
    assert "kiln.md" not in repo.read("memory/project/imported/claude/MEMORY.md")
    assert run_import(repo)["commit"] is None and repo.read(SOURCE) == KILN


def test_a_forgotten_file_about_the_person_leaves_no_trace_in_git(repo):
    repo.commit({f"{STORE}/me.md": "---\ntype: user\n---\n- Likes short answers\n"})
    run_import(repo)
    repo.run("forget", ".claude/memory/me.md", "--today", TODAY)
    assert not (repo.instance / "memory/user/imported/claude/me.md").exists()
    assert "short answers" in repo.under("memory/user/archive") and repo.git("status", "--porcelain") == ""
