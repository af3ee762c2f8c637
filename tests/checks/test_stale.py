import pytest

NOTES = "memory/project/project.md"
SCRIPT = "print('seeding the database')\n"


def stale(repo, *args):
    return [(f["line"], f["message"].partition(" (")[0]) for f in repo.findings("--only", "stale", *args)]


@pytest.fixture
def project(repo):
    repo.commit({"../scripts/seed.py": SCRIPT, "../app.py": "", NOTES: "- Seed with `python scripts/seed.py --all`.\n"})
    return repo


def test_a_path_that_git_never_tracked_is_not_stale(repo):
    repo.commit({NOTES: "- Builds land in `dist/app.js`, e.g. under ../out/ or /tmp/x.log\n"})
    assert stale(repo) == []


def test_renames_are_followed_to_the_name_of_today(project):
    for old, new in (("seed", "load"), ("load", "fill")):
        project.git("mv", f"scripts/{old}.py", f"scripts/{new}.py")
        project.commit()
    assert stale(project) == [(1, "`scripts/seed.py` is now `scripts/fill.py`")]
    assert project.errors() == set()


def test_the_commit_that_deletes_a_path_is_told_which_memory_names_it(project):
    project.git("rm", "-q", "scripts/seed.py")
    expected = [(1, "`scripts/seed.py` was deleted from the repository")]
    assert stale(project, "--staged") == expected
    project.commit()
    assert stale(project, "--range", "HEAD^..HEAD") == expected


def test_a_folder_is_followed_too_from_the_folder_of_an_agents_file(repo):
    repo.commit({"../api/jobs/seed.py": SCRIPT, "../api/AGENTS.md": "Jobs are in jobs/.\n"})
    repo.git("mv", "api/jobs", "api/tasks")
    assert stale(repo) == [(1, "`jobs/` is now `tasks/`")]


def test_history_may_name_what_is_gone(project):
    project.git("rm", "-q", "scripts/seed.py")
    line = "- Seed with scripts/seed.py"
    project.commit({NOTES: f"{line} (observed, 2026-01-01); valid_until: 2026-06-01\n", "memory/episodic/a.md": line})
    assert stale(project) == []


def test_a_file_that_is_only_untracked_is_still_there(project):
    project.git("rm", "-q", "--cached", "scripts/seed.py")
    assert stale(project, "--staged") == []


@pytest.mark.parametrize(
    ("manifest", "before", "after", "command"),
    [
        ("package.json", '{"scripts": {\n"e2e": "a",\n"lint": "b"\n}}', '{"scripts": {\n"lint": "b"\n}}', "npm run"),
        ("Makefile", "e2e: lint\n\ta\nlint:\n\tb\n", "lint:\n\tb\n", "make"),
    ],
)
def test_a_script_that_was_removed_is_stale(repo, manifest, before, after, command):
    repo.commit(
        {f"../{manifest}": before, NOTES: "".join(f"- `{command} {name}`\n" for name in ("lint", "e2e", "new"))}
    )
    repo.write(f"../{manifest}", after)
    repo.git("add", "-A")
    assert stale(repo, "--staged") == [(2, "the script `e2e` was removed from the repository")]
    repo.commit()
    assert stale(repo) == [(2, "the script `e2e` was removed from the repository")]
