"""The hooks as users get them: installed by pre-commit from this repository's .pre-commit-hooks.yaml."""

import shutil
import subprocess
import sys
import tomllib

import pytest
import yaml

from tests.support.repo import PROJECT_ROOT, Repo
from tests.support.samples import fake_token
from tests.support.tools import require

NOTES = "memory/project/notes.md"
FACT = "- Uses Postgres (observed, 2026-06-01, source: compose.yaml)\n"
LEAK = f"- Deploy with {fake_token()}\n"
HOOK_IDS = [hook["id"] for hook in yaml.safe_load((PROJECT_ROOT / ".pre-commit-hooks.yaml").read_text())]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The files of the checkout as they are now, as a repository for pre-commit to install from."""
    require("pre-commit")
    source = Repo(tmp_path_factory.mktemp("source") / "memtend")
    shutil.copytree(PROJECT_ROOT / "hooks", source.root / "hooks", ignore=shutil.ignore_patterns("__pycache__"))
    for name in (".pre-commit-hooks.yaml", "pyproject.toml", "README.md"):
        shutil.copy(PROJECT_ROOT / name, source.root)
    source.git("init", "-q")
    source.commit()
    return source


def install(repo, source, ids):
    entry = {"repo": str(source.root), "rev": source.git("rev-parse", "HEAD"), "hooks": [{"id": id} for id in ids]}
    repo.env["PRE_COMMIT_HOME"] = str(source.home / "pre-commit")
    repo.commit({"../.pre-commit-config.yaml": yaml.safe_dump({"repos": [entry]}), NOTES: FACT})
    repo.sh("pre-commit", "install", "-t", "pre-commit", "-t", "pre-merge-commit")
    return repo


@pytest.fixture
def hooked(repo, source):
    return install(repo, source, ["memtend"])


def refusal(repo, *command):
    done = repo.sh(*command, ok=(1,))
    assert fake_token() not in done.stdout + done.stderr
    return done.stdout + done.stderr


def test_a_plain_commit_is_judged_by_what_is_staged(hooked):
    hooked.append(NOTES, LEAK)
    hooked.git("add", "-A")
    assert f"instance/{NOTES}:2: error secret/github-token" in refusal(hooked, "git", "commit", "-m", "Leak")
    hooked.write(NOTES, FACT + "- Uses Redis\n")
    hooked.git("add", "-A")
    hooked.append(NOTES, LEAK)
    hooked.git("commit", "-m", "Clean")
    assert LEAK in hooked.read(NOTES) and LEAK not in hooked.git("show")


@pytest.mark.parametrize("how", [["-a"], ["-a", "--amend"], ["--", "instance"]], ids=["all", "amend", "path"])
def test_a_commit_that_stages_for_itself_is_checked(hooked, how):
    hooked.append(NOTES, LEAK)
    assert "secret/github-token" in refusal(hooked, "git", "commit", "-m", "Leak", *how)
    hooked.write(NOTES, FACT + "- Uses Redis\n")
    hooked.git("commit", "-m", "Clean", *how)


def test_a_commit_that_only_deletes_is_checked(hooked):
    hooked.git("rm", "-q", f"instance/{NOTES}")
    assert "policy/fact-erased" in refusal(hooked, "git", "commit", "-m", "Forget")


def test_a_merge_is_not_blamed_for_its_parents(hooked):
    hooked.git("switch", "-qc", "feature")
    hooked.commit({NOTES: LEAK})
    hooked.git("switch", "-q", "main")
    hooked.commit({"../app.py": "print()\n"})
    assert "Passed" in hooked.sh("git", "merge", "--no-edit", "feature").stderr
    hooked.git("reset", "-q", "--hard", "HEAD^")
    hooked.git("merge", "--no-commit", "feature")
    hooked.append(NOTES, f"- And {fake_token(2)}\n")
    assert f"{NOTES}:2: error" in refusal(hooked, "git", "commit", "-am", "Merge")


def test_all_files_sees_an_old_fault_and_a_range_only_its_own(hooked):
    hooked.commit({NOTES: FACT + LEAK})
    hooked.commit({NOTES: FACT + LEAK + "- Uses Redis\n"})
    assert "secret/" in refusal(hooked, "pre-commit", "run", "--all-files")
    assert "secret/" in refusal(hooked, "pre-commit", "run", "--from-ref", "HEAD~2", "--to-ref", "HEAD")
    hooked.sh("pre-commit", "run", "--from-ref", "HEAD~1", "--to-ref", "HEAD")


def test_each_single_hook_runs_its_own_check(repo, source):
    repo.commit({"../tools/old.py": "print()\n"})
    install(repo, source, HOOK_IDS[1:])
    repo.git("rm", "-q", "tools/old.py")
    repo.write(NOTES, f"---\nbudget_chars: 10\norigin: guessed\n---\n{LEAK}- Run tools/old.py\n")
    reports = refusal(repo, "git", "commit", "-am", "Everything wrong").split("- hook id: memory-")[1:]
    families = ["secret", "budget", "schema", "policy", "stale"]
    assert [[name for name in families if f" {name}/" in report] for report in reports] == [[name] for name in families]


@pytest.mark.parametrize(
    ("platform", "python"),
    [
        ("x86_64-unknown-linux-musl", "3.11"),
        ("aarch64-unknown-linux-musl", "3.13"),
        ("aarch64-pc-windows-msvc", "3.12"),
        ("x86_64-unknown-linux-gnu", "3.15"),
    ],
)
def test_the_hook_installs_from_wheels_alone(platform, python):
    needed = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    command = [require("uv"), "pip", "compile", "-", "--only-binary=:all:", f"--python={sys.executable}"]
    command += [f"--python-platform={platform}", f"--python-version={python}"]
    done = subprocess.run(command, input="\n".join(needed), capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
