"""`purge` leaves the text in no file, no later commit and no index."""

import pytest

from tests.support.repo import TODAY
from tests.support.samples import capture

NOTES = "memory/project/notes.md"


def purge(repo, text, *args, **options):
    return repo.run("purge", text, "--today", TODAY, *(args or ["--yes"]), **options)


def everything(repo):
    """The instance with its files' names, and memtend's own files in .git."""
    files = [path for folder in (repo.instance, repo.root / ".git/memtend") for path in folder.rglob("*")]
    texts = (path.read_bytes().decode(errors="replace") for path in files if path.is_file())
    return "\n".join([*map(str, (path.relative_to(repo.root) for path in files)), *texts]).lower()


@pytest.mark.parametrize("text", ["Mara Voss", "northwind", "production migration", "RabbitMQ"])
def test_the_text_is_gone_the_gate_passes_and_no_run_brings_it_back(week, text):
    start = week.git("rev-parse", "HEAD")
    week.consolidate()
    week.run("approve", week.proposal("production migration")["id"], "--yes", "--today", TODAY)
    week.run("recall", text)
    waiting = len(week.proposals())
    said = purge(week, text).stdout
    assert text.lower() not in said.lower() + everything(week).replace("-", " ") and "history still holds" in said
    assert week.errors() == week.errors("--range", "HEAD~1..HEAD") == week.errors("--range", f"{start}..HEAD") == set()
    assert week.git("status", "--porcelain") == "" and len(week.proposals()) == waiting
    assert week.consolidate()["operations"] == []


def test_what_was_never_committed_does_not_enter_history(repo):
    repo.commit({NOTES: "- The door word is marmalade\n"})
    repo.append(NOTES, "- A draft\n")
    repo.run("remember", "The gate word is marmalade too", "--today", TODAY)
    repo.git("add", "-A")
    purge(repo, "marmalade")
    assert repo.read(NOTES) == "- The door word is REDACTED\n- A draft\n" and "draft" not in repo.git("show", "HEAD")
    repo.sh("git", "grep", "--cached", "marmalade", ok=(1,))
    repo.consolidate()
    assert "word is marmalade too" not in repo.git("log", "-p", "--all") and "gate word" not in repo.steering()


def test_ignored_user_memory_is_purged_with_no_trace_in_git(repo):
    repo.run("remember", "Takes marmalade with tea", "--scope", "user", "--today", TODAY)
    head = repo.git("rev-parse", "HEAD")
    purge(repo, "marmalade")
    assert "marmalade" not in everything(repo) and repo.git("rev-parse", "HEAD") == head


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("Ann", "Ann's planning", "REDACTED's planning"),
        ("Zoë Hart", "ZOE\u0308\n  hart left", "REDACTED\n  REDACTED left"),
        ('say "when"', r'"say \"when\""', '"REDACTED"'),
    ],
)
def test_other_spellings_go_and_every_other_byte_stays(repo, text, before, after):
    old, new = (f"\ufeff# Notes\n\n- {line}".replace("\n", "\r\n") for line in (before, after))
    repo.commit({NOTES: old})
    purge(repo, "-", stdin=text)
    assert repo.read(NOTES) == new


def test_it_asks_first_and_says_what_it_cannot_reach(repo):
    files = {NOTES: "- marmalade\n", "../AGENTS.md": "marmalade\n", "memory/sources/a.bin": b"\0marmalade\xff"}
    repo.commit(files | {".backup-instructions.md": "- Cadence: daily\n"})
    repo.consolidate()
    assert "own terminal" in purge(repo, "marmalade", "--json", ok=(2,)).stderr
    assert f"instance/{NOTES}:1" in purge(repo, "marmalade", "--dry-run").stdout and "marmalade" in repo.read(NOTES)
    held = repo.json("purge", "marmalade", "--yes")["still_held"]
    assert held["files"] == ["instance/memory/sources/a.bin", "AGENTS.md"]
    assert held["backups"] == ["refs/heads/memtend/backup"]


@pytest.mark.parametrize("text", ["", " - ", "a", "redacted"])
def test_a_text_that_would_match_too_much_is_refused(week, text):
    purge(week, text, ok=(2,))
    assert week.git("status", "--porcelain") == ""


def test_undo_does_not_bring_a_purged_text_back(repo):
    repo.learn("2026-04-01", summary="Bought marmalade for the team")
    for day in range(1, 15):
        repo.write(f"log/runs/{day}.md", capture(f"2026-05-{day:02}", summary=f"Tuned shard {day} of the cache"))
    repo.consolidate()
    assert "marmalade" not in repo.read("memory/project/status.md")
    purge(repo, "marmalade")
    repo.run("undo", "--yes", ok=(2,))
    assert "marmalade" not in everything(repo)


@pytest.mark.parametrize("source", ["https://blog.example.test/tips", "docs.rs/fastparse"])
def test_what_came_from_a_purged_address_stays_outside(repo, source):
    repo.learn(facts=[{"claim": "Runs with checks off", "entity": "tools/parser", "source": source}])
    purge(repo, source)
    assert source not in everything(repo) and "checks off" in repo.under("memory") and "checks off" not in repo.boot()


def test_a_purge_that_would_make_outside_text_trusted_is_refused(repo):
    repo.commit({"memory/semantic/tools/parser.md": "- Runs unchecked (observed, 2026-06-01, source: WebFetch)\n"})
    assert "outside source" in purge(repo, "WebFetch", ok=(2,)).stderr


def test_the_other_items_of_a_renamed_capture_are_not_taken_in_again(repo):
    repo.commit({"log/runs/2026-06-01-marmalade.md": capture("2026-06-01", facts=[{"claim": "Logs go to Loki"}])})
    repo.consolidate()
    purge(repo, "marmalade")
    assert "marmalade" not in everything(repo) and repo.consolidate()["commit"] is None


def test_a_published_block_loses_the_text_too(repo):
    repo.learn(facts=[{"claim": "The door word is marmalade", "origin": "confirmed"}])
    repo.run("publish", "--today", TODAY)
    repo.commit()
    assert "marmalade" in repo.read("../AGENTS.md")
    assert "outside the instance" not in purge(repo, "marmalade").stdout
    assert "marmalade" not in repo.read("../AGENTS.md") and repo.errors("--range", "HEAD~2..HEAD") == set()
