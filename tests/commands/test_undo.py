"""`undo` takes back the run's own lines, wherever git has put them since."""

import pytest

from tests.support.repo import TODAY

PROJECT, NOTES = "memory/project/project.md", "memory/project/notes.md"
PROSE = "# Notes\n\nAsk Ottilie before a freeze.\n"
OLD = "# Project\n\n## Facts\n- queue :: RabbitMQ (observed, 2026-01-05, source: audit)\n"
BY_HAND = "- Invoices are numbered by year (confirmed, 2026-01-05, source: audit)\n"


def run_once(repo, text="Logs go to Loki", *args):
    repo.run("remember", text, *args, "--today", TODAY)
    repo.consolidate()


def undo(repo, ok=(0,)):
    return repo.run("undo", "--yes", "--today", TODAY, ok=ok)


@pytest.mark.parametrize("how", ["--no-ff", "--squash"])
def test_a_persons_work_on_the_same_branch_stays(repo, how):
    repo.commit({PROJECT: OLD})
    repo.git("checkout", "-q", "-b", "feature")
    repo.commit({NOTES: PROSE, PROJECT: OLD + BY_HAND})
    run_once(repo, "Postgres", "--key", "queue")
    repo.git("checkout", "-q", "main")
    repo.git("merge", how, "--no-commit", "feature")
    repo.commit()
    undo(repo)
    assert (repo.read(NOTES), repo.read(PROJECT)) == (PROSE, OLD + BY_HAND)
    assert "Postgres" in repo.under("memory/archive")


def test_work_amended_into_the_run_stays(repo):
    run_once(repo)
    repo.write(NOTES, PROSE)
    repo.git("add", "-A")
    repo.git("commit", "-q", "--amend", "--no-edit")
    undo(repo)
    assert repo.steering() == PROSE


def test_a_squash_that_hides_what_the_run_replaced_is_refused(repo):
    repo.git("checkout", "-q", "-b", "feature")
    repo.commit({PROJECT: OLD})
    run_once(repo, "Postgres", "--key", "queue")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "--squash", "feature")
    repo.commit()
    assert "mixed with other changes" in undo(repo, ok=(2,)).stderr and "RabbitMQ" in repo.read(PROJECT)


def test_a_moved_instance_is_followed(repo):
    run_once(repo, "Builds use Bazel")
    run_once(repo)
    repo.git("mv", "instance", "brain")
    repo.commit()
    repo.instance = repo.root / "brain"
    undo(repo)
    assert "Bazel" in repo.steering() and "Loki" not in repo.steering()


@pytest.mark.parametrize("files", ["instance/memory/**", "instance/**"])
def test_a_git_filter_is_seen_through(repo, files):
    for side in ("clean", "smudge"):
        repo.git("config", f"filter.scramble.{side}", "tr A-Za-z N-ZA-Mn-za-m")
    repo.write("../.gitattributes", f"{files} filter=scramble\n")
    repo.git("add", "--renormalize", ".")
    repo.commit({PROJECT: OLD})
    run_once(repo, "Postgres", "--key", "queue")
    undo(repo)
    assert repo.read(PROJECT) == OLD and repo.git("status", "--porcelain") == ""


def test_undo_follows_a_file_that_was_renamed_since_the_run(repo):
    repo.commit({"memory/project/project.md": "# Project\n\nAsk Ottilie before a freeze.\n"})
    repo.learn(facts=[{"claim": "Logs go to Loki"}])
    repo.git("mv", "instance/memory/project/project.md", "instance/memory/project/facts.md")
    repo.commit()
    repo.run("undo", "--yes", "--today", "2026-06-07")
    assert "Loki" not in repo.steering() and "Loki" in repo.under("memory/archive")
    assert "Ask Ottilie" in repo.read("memory/project/facts.md")


def test_a_file_that_the_run_made_keeps_what_a_person_wrote_in_it_later(repo):
    repo.learn(facts=[{"claim": "Logs go to Loki"}])
    repo.append("memory/project/project.md", "- Builds use Make\n\nAsk before a freeze.\n")
    repo.commit()
    repo.run("undo", "--yes", "--today", TODAY)
    assert (
        repo.read("memory/project/project.md") == "# Project\n\n## Facts\n- Builds use Make\n\nAsk before a freeze.\n"
    )
    assert "Loki" in repo.under("memory/archive")
