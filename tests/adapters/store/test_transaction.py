"""All or nothing: refusals come before the first write, and the next run finishes an interrupted one."""

import errno
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from memtend.adapters.store.journal import Journal
from memtend.commands.consolidate import run as consolidate
from tests.support.repo import TODAY, WEEK, Repo
from tests.support.samples import capture, fake_token
from tests.support.tools import require

PROJECT = "memory/project/project.md"
RUN = ("consolidate", "--today", TODAY)
NEW_CAPTURE = capture("2026-06-06", facts=[{"claim": "Invoices are sent as PDF"}])

# Dies with no clean-up as a function is entered for the Nth time, as a SIGKILL at that moment would.
KILLED = """
import importlib, os, sys
from memtend.cli.main import main
module, _, name = sys.argv[1].partition(":")
*owners, name = name.split(".")
owner = importlib.import_module(f"memtend.{module}")
owner = getattr(owner, owners[0]) if owners else owner
real, calls = getattr(owner, name), iter(range(int(sys.argv[2]) - 1, -1, -1))
setattr(owner, name, lambda *args, **options: real(*args, **options) if next(calls) else os._exit(9))
main(sys.argv[3:])
"""
STEPS = [
    ("adapters.store.journal:Journal.write", 1),
    ("adapters.store.transaction:Transaction._move_branch", 1),
    ("adapters.store.journal:Journal.finish", 1),
    ("adapters.store.journal:write_atomically", 2),
    ("adapters.store.transaction:Transaction._move_branch", 2),
    ("adapters.store.journal:Journal.finish", 2),
    ("adapters.store.journal:Journal._update_file", 12),
    ("adapters.store.journal:Journal._update_index", 2),
    ("adapters.store.journal:Journal.discard", 3),
    ("commands.consolidate.run:back_up", 1),
]


def state(repo):
    history = repo.git("log", "--format=%T %s", "HEAD"), repo.git("rev-parse", "memtend/backup^{tree}")
    return history, repo.under("."), repo.git("status", "--porcelain")


@pytest.fixture
def busy(week):
    """The week with an uncommitted capture, so that a run makes both of its commits."""
    week.write("log/runs/new.md", NEW_CAPTURE)
    return week


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("unbroken") / "repo", copy=WEEK)
    repo.write("log/runs/new.md", NEW_CAPTURE)
    repo.run(*RUN)
    return state(repo)


def refused(repo):
    before = repo.git("rev-parse", "HEAD"), repo.under(".")
    message = repo.run(*RUN, ok=(2,)).stderr
    assert (repo.git("rev-parse", "HEAD"), repo.under(".")) == before
    return message


@pytest.mark.parametrize(("function", "call"), STEPS)
def test_a_run_killed_at_any_step_is_finished_by_the_next(busy, unbroken, function, call):
    busy.sh(sys.executable, "-c", KILLED, function, str(call), *RUN, ok=(9,))
    busy.run(*RUN)
    assert state(busy) == unbroken


def test_a_lock_that_git_left_as_it_was_killed_is_cleared(busy, unbroken):
    busy.sh(sys.executable, "-c", KILLED, "adapters.store.journal:Journal._update_index", "2", *RUN, ok=(9,))
    (busy.root / ".git/index.lock").touch()
    busy.run(*RUN)
    assert state(busy) == unbroken


def test_an_edit_made_after_a_kill_is_kept_beside_the_runs(busy):
    busy.sh(sys.executable, "-c", KILLED, "adapters.store.journal:Journal.finish", "2", *RUN, ok=(9,))
    busy.write(PROJECT, busy.read(PROJECT).replace("# Project", "# Project\nBy hand."))
    busy.run(*RUN)
    assert "By hand." in busy.read(PROJECT) and "3.12" in busy.read(PROJECT)
    assert busy.git("status", "--porcelain") == ""


@pytest.mark.parametrize("writes_that_fit", [0, 1, 20, 33, 50])
def test_a_full_disk_is_reported_and_the_next_run_ends_as_an_unbroken_one(busy, unbroken, monkeypatch, writes_that_fit):
    room, write = iter(range(writes_that_fit)), Path.write_bytes

    def write_until_full(path, content):
        if next(room, None) is None:
            write(path, content[:3])
            raise OSError(errno.ENOSPC, "No space left on device", str(path))
        return write(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_until_full)
        assert "No space left" in busy.run(*RUN, ok=(2,)).stderr
    busy.run(*RUN)
    assert state(busy) == unbroken


def test_a_read_only_file_is_refused_before_anything_is_written(busy, unbroken):
    (busy.instance / PROJECT).chmod(0o444)
    assert f"instance/{PROJECT}: it is read-only" in refused(busy)
    (busy.instance / PROJECT).chmod(0o644)
    busy.run(*RUN)
    assert state(busy) == unbroken


def test_two_runs_at_once_make_one_result(busy, unbroken):
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda _: busy.sh(sys.executable, "-m", "memtend", *RUN, "--json"), range(2)))
    assert sorted(json.loads(run.stdout)["commit"] is None for run in runs) == [False, True]
    assert state(busy) == unbroken


def test_a_file_edited_during_a_run_is_not_overwritten(week, monkeypatch):
    assess = consolidate.assess
    with monkeypatch.context() as patch:
        patch.setattr(consolidate, "assess", lambda *args: (week.append(PROJECT, "- By hand\n"), assess(*args))[1])
        assert "edited during the run" in week.run(*RUN, ok=(2,)).stderr
    week.run(*RUN)
    assert "By hand" in week.read(PROJECT) and "3.12" in week.read(PROJECT)


def test_a_commit_made_during_a_run_is_not_lost(week, monkeypatch):
    write = Journal.write
    with monkeypatch.context() as patch:
        patch.setattr(Journal, "write", lambda *args: (week.commit({"../app.py": ""}), write(*args)))
        assert "branch moved" in week.run(*RUN, ok=(2,)).stderr
    assert week.git("status", "--porcelain") == "" and "app.py" in week.git("ls-tree", "HEAD")


def test_uncommitted_memory_goes_first_and_other_work_stays_as_it_was(busy):
    busy.write("../app.py", "staged\n")
    busy.git("add", "app.py")
    busy.write("../app.py", "unstaged\n")
    busy.run(*RUN)
    assert busy.git("show", "--name-only", "--format=", "HEAD~1") == "instance/log/runs/new.md"
    assert busy.git("status", "--porcelain") == "AM app.py" and busy.git("show", ":app.py") == "staged"


@pytest.mark.parametrize(("path", "rule"), [(PROJECT, "secret/"), ("memory/core/voice.md", "policy/")])
def test_a_secret_or_policy_error_among_uncommitted_changes_stops_the_run(week, path, rule):
    week.append(path, f"- Deploy with {fake_token() if rule == 'secret/' else 'care'}\n")
    message = refused(week)
    assert rule in message and fake_token() not in message


def test_a_merge_in_progress_is_refused(week):
    (week.root / ".git/MERGE_HEAD").write_text(week.git("rev-parse", "HEAD"))
    assert "git merge --abort" in refused(week)


def test_a_branch_behind_its_upstream_is_refused(week):
    week.git("switch", "-q", "-c", "behind", "--track", "main")
    week.git("switch", "-q", "main")
    week.commit()
    week.git("switch", "-q", "behind")
    assert "git pull" in refused(week)


def test_it_works_with_no_commit_no_identity_and_the_instance_at_the_root(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.root.mkdir()
    repo.git("init", "-q")
    (repo.home / "gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    for name, text in {"config.md": "---\ntype: config\n---\n", "log/runs/a.md": NEW_CAPTURE, "app.py": ""}.items():
        repo.write(f"../{name}", text)
    assert repo.consolidate()["operations"][0]["paths"] == [PROJECT]
    assert repo.git("status", "--porcelain") == "?? app.py"


def test_several_instances_ask_which_and_stay_apart(week):
    week.commit({"../team/config.md": week.read("config.md"), "../team/log/runs/a.md": NEW_CAPTURE})
    assert "--instance" in refused(week)
    week.consolidate("--instance", "team")
    assert week.git("diff", "--name-only", "HEAD~1", "--", "instance") == ""


def test_outside_a_repository_the_remedy_is_git_init(tmp_path):
    repo = Repo(tmp_path / "plain")
    repo.root.mkdir()
    assert "git init" in repo.run("consolidate", ok=(2,)).stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows has no executable bit")
def test_a_files_mode_survives(week):
    (week.instance / PROJECT).chmod(0o755)
    week.commit()
    week.run(*RUN)
    assert (
        week.git("ls-tree", "HEAD", f"instance/{PROJECT}").startswith("100755")
        and week.git("status", "--porcelain") == ""
    )


def test_signing_is_honoured(week):
    key = week.home / "key"
    subprocess.run([require("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    for name, value in {"commit.gpgsign": "true", "gpg.format": "ssh", "user.signingkey": str(key)}.items():
        week.git("config", name, value)
    week.run(*RUN)
    assert "gpgsig" in week.git("cat-file", "commit", "HEAD")


def test_a_linked_worktree_is_consolidated_and_the_main_one_left_alone(week, tmp_path):
    week.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
    side, before = Repo(tmp_path / "side"), week.under(".")
    assert side.consolidate()["commit"] == week.git("rev-parse", "side")
    assert week.under(".") == before and side.git("status", "--porcelain") == week.git("status", "--porcelain") == ""


def test_a_sparse_checkout_must_hold_the_whole_instance(week):
    week.commit({"../src/main.py": ""})
    week.git("sparse-checkout", "set", "--cone", "instance/memory", "instance/state")
    assert "git sparse-checkout add instance/" in refused(week)
    week.git("sparse-checkout", "add", "instance/")
    assert week.consolidate()["commit"] and week.git("ls-tree", "HEAD", "src/main.py")
