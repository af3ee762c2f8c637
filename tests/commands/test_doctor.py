"""`doctor` names what is missing, and how to put it right."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support.repo import CONFIG, Repo
from tests.support.samples import capture
from tests.support.tools import require

SOURCE = "https://github.com/acme/memtend@" + "a1" * 20
CAPTURE = {"log/runs/new.md": capture("2026-06-10", facts=[{"claim": "Invoices are sent as PDF"}])}


def found(repo, area, status="problem"):
    checks = repo.json("doctor")["checks"]
    return "\n".join(f"{c['message']} {c['remedy']}" for c in checks if (c["area"], c["status"]) == (area, status))


@pytest.fixture
def ready(repo):
    repo.run("init", "--source", SOURCE)
    repo.commit()
    repo.git("init", "-q", "--bare", "-b", "main", "../origin.git")
    repo.git("remote", "add", "origin", "../origin.git")
    repo.git("push", "-q", "-u", "origin", "main")
    return repo


def test_a_bare_instance_is_told_to_run_init(repo):
    assert "memtend init" in found(repo, "hooks") and found(repo, "workflows").count("memtend init") == 3
    assert "no remote" in found(repo, "forge", "note")


def test_with_no_instance_the_hook_is_still_examined(ready):
    ready.git("rm", "-rq", "instance")
    assert "pre-commit install" in found(ready, "hooks") and "need an instance" in found(ready, "instance")
    ready.git("rm", "-rq", ".github")
    assert found(ready, "instance") == "" and "init --minimal" in found(ready, "instance", "note")
    ready.write("config.md", "# Settings\n")
    assert "type: config" in found(ready, "instance")


def test_the_repositorys_own_action_is_followed_until_it_is_committed_and_current(repo):
    repo.run("init")
    assert "not committed" in found(repo, "workflows")
    repo.commit()
    assert found(repo, "workflows") == found(repo, "workflows", "note") == ""
    (wheel,) = repo.root.glob(".github/actions/memtend/*.whl")
    repo.commit({wheel: b"another build"})
    assert "another build" in found(repo, "workflows", "note")
    wheel.unlink()
    assert "lacks its wheel" in found(repo, "workflows")


def test_a_finished_set_up_has_no_problems(ready):
    assert "pre-commit install" in found(ready, "hooks")
    ready.sh(require("pre-commit"), "install")
    assert "No problems" in ready.run("doctor").stdout


def test_a_hooks_path_that_hides_the_hook_is_named(ready):
    ready.git("config", "core.hooksPath", ".husky")
    assert "core.hooksPath" in found(ready, "hooks")


def husky(repo, script):
    """As version 9 installs itself."""
    repo.write("../.husky/pre-commit", script)
    repo.write("../.husky/_/pre-commit", '#!/usr/bin/env sh\n. "$(dirname "$0")/h"\n')
    (repo.root / ".husky/_/pre-commit").chmod(0o755)
    repo.git("config", "core.hooksPath", ".husky/_")


@pytest.mark.parametrize(
    ("script", "files"),
    [
        ("npm test\npre-commit run\n", {}),
        ("uvx memtend check --staged\r\n", {".pre-commit-config.yaml": ""}),
        ("npm run --silent memory\n", {"package.json": '{"scripts": {"memory": "memtend check --staged"}}'}),
        ("npx lint-staged\n", {".lintstagedrc.json": '{"*.md": "memtend check"}'}),
        ("./tools/checks.sh\n", {"tools/checks.sh": "python -m pre_commit run\n./tools/checks.sh --again\n"}),
    ],
)
def test_a_husky_hook_that_leads_to_memtend_is_no_problem(ready, script, files):
    husky(ready, script)
    ready.commit({f"../{name}": text for name, text in files.items()})
    assert found(ready, "hooks") == ""


def test_a_husky_hook_that_does_not_or_is_not_installed_is_named(ready):
    husky(ready, "npm test\n# memtend check --staged\n")
    ready.write("../package.json", '{"scripts": {"test": "jest", "memory": "memtend check"}}')
    assert "to .husky/pre-commit" in found(ready, "hooks")
    (ready.root / ".husky/_/pre-commit").unlink()
    assert "npx husky" in found(ready, "hooks")


@pytest.mark.parametrize(
    ("kind", "old", "new", "told"),
    [
        ("sync", "[edited, ", "[", "`edited`"),
        ("consolidate", "      contents: write", "      contents: read", "write access"),
        ("consolidate", "instance: instance", "instance: other", "no workflow in .github/workflows consolidates"),
        ("check", "jobs:", "jobs: [", "not valid YAML"),
        ("check", "acme/memtend@" + "a1" * 20, "./.github/actions/memtend", "not in this repository"),
    ],
)
def test_a_broken_workflow_is_named(ready, kind, old, new, told):
    path = f"../.github/workflows/memtend-{kind}.yml"
    ready.write(path, ready.read(path).replace(old, new))
    assert told in found(ready, "workflows")


def test_workflows_that_gitea_passes_over_are_missed_unless_origin_is_github(ready):
    ready.write("../.gitea/workflows/ci.yml", "on: push\n")
    assert "no workflow in .gitea/workflows consolidates" in found(ready, "workflows")
    ready.git("remote", "set-url", "origin", "git@github.com:acme/notes.git")
    assert found(ready, "workflows") == ""


def test_a_capture_is_followed_until_it_is_on_the_default_branch(ready):
    ready.git("switch", "-q", "-c", "feature")
    ready.write(*next(iter(CAPTURE.items())))
    assert "not committed: 1 file" in found(ready, "captures")
    ready.commit()
    assert "not pushed" in found(ready, "captures")
    ready.git("push", "-q", "origin", "feature")
    assert "not yet on the default branch" in found(ready, "captures", "note")
    ready.git("push", "-q", "origin", "feature:main")
    assert found(ready, "captures", "ok")


def single_branch_clone(repo, branch):
    clone = Repo(repo.root.parent / f"only-{branch}")
    repo.git("clone", "-q", "--depth=1", "-b", branch, (repo.root.parent / "origin.git").as_uri(), str(clone.root))
    return clone


def test_a_clone_of_one_branch_asks_origin_what_was_pushed(ready):
    clone = single_branch_clone(ready, "main")
    clone.git("switch", "-qc", "feature")
    clone.commit(CAPTURE)
    assert "not pushed" in found(clone, "captures")
    clone.git("push", "-q", "origin", "feature")
    assert found(clone, "captures") == "" and "not yet on the default" in found(clone, "captures", "note")
    other = single_branch_clone(ready, "feature")
    assert found(other, "captures") == "" and "lacks the default branch" in found(other, "captures", "note")
    other.commit()
    other.git("push", "-q")
    assert found(clone, "captures") == "" and "cannot tell" in found(clone, "captures", "note")


def test_committed_user_memory_is_a_problem(repo):
    repo.commit({"memory/user/confirmed.md": "- Prefers tea\n"})
    assert "git rm -r --cached instance/memory/user" in found(repo, "captures")


def configure(repo, url):
    repo.write("config.md", f"{CONFIG}```yaml\nllm: {{endpoints: {{local: {{url: '{url}', model: small}}}}}}\n```\n")


def test_an_endpoint_that_answers_is_told_from_one_that_does_not(repo):
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        configure(repo, f"http://127.0.0.1:{server.server_port}")
        assert "memtend trust local" in found(repo, "endpoints", "note")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))  # held, but not listening
        configure(repo, f"http://127.0.0.1:{silent.getsockname()[1]}")
        assert "does not answer" in found(repo, "endpoints")
