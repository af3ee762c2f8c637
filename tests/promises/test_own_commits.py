"""What a run commits passes the gate, whatever was lying in the work tree."""

import os
import tracemalloc

import pytest

from tests.support.repo import TODAY
from tests.support.samples import capture

NOTES = "memory/project/notes.md"
CONFLICT = f"# Notes\n\n{'<' * 7} ours\n- Builds use Make\n{'=' * 7}\n- Builds use Ninja\n{'>' * 7} theirs\n"
TWO_VALUES = "# Project\n\n## Facts\n- port :: 80 (observed, 2026-06-01)\n- port :: 443 (observed, 2026-06-01)\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (NOTES, CONFLICT),
        (NOTES, TWO_VALUES),
        (NOTES, "---\nbudget_chars: 10\n---\n- This is well over ten characters\n"),
        ("memory/sources/call/long.txt", "word " * 2_000_001),
        ("log/runs/bad.md", capture("2026-06-01", facts=[{"claim": "Deploys are daily", "origin": "rumour"}])),
    ],
    ids=["conflict", "duplicate", "budget", "huge", "capture"],
)
def test_a_file_that_fails_the_gate_is_left_uncommitted_and_the_run_goes_on(repo, name, text):
    base = repo.git("rev-parse", "HEAD")
    repo.run("remember", "Leads the audit", "--entity", "people/kim", "--today", TODAY)
    repo.write(name, text)
    done = repo.run("consolidate", "--today", TODAY)
    assert f"instance/{name}" in done.stderr and "left uncommitted" in done.stderr
    assert repo.git("status", "--porcelain", "-uall") == f"?? instance/{name}" and repo.read(name) == text
    assert "Leads the audit" in repo.git("show", "HEAD:instance/memory/semantic/people/kim.md")
    assert repo.errors("--range", f"{base}..HEAD") == set()


def test_a_run_that_would_edit_such_a_file_refuses_before_its_first_commit(repo):
    base = repo.git("rev-parse", "HEAD")
    repo.run("remember", "Logs go to Loki", "--today", TODAY)
    repo.write("memory/project/project.md", TWO_VALUES)
    assert "project.md:" in repo.run("consolidate", "--today", TODAY, ok=(2,)).stderr
    assert repo.git("rev-parse", "HEAD") == base and repo.read("memory/project/project.md") == TWO_VALUES


@pytest.mark.parametrize("name", ["memory/sources/call/recording.bin", "../AGENTS.md"])
def test_no_more_of_a_huge_staged_file_is_read_than_shows_its_size(repo, name):
    repo.write(name, b"")
    os.truncate(os.path.normpath(repo.instance / name), 60_000_000)
    repo.write("memory/sources/call/z.md", CONFLICT)
    repo.git("add", "-A")
    tracemalloc.start()
    rules = {finding["rule"] for finding in repo.findings("--staged")}
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert {"schema/too-large", "schema/conflict-marker"} <= rules and peak < 50_000_000
