"""The action and the hook that `init` puts in a repository when memtend has no address."""

import os
import re
import shutil
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from memtend.commands.init.vendored_action import WHEEL
from memtend.render.hook_config import local_entry, remote_entry
from tests.support.repo import PROJECT_ROOT, Repo
from tests.support.samples import fake_token
from tests.support.tools import require

ACTION = "../.github/actions/memtend"
HOOKS = "../.pre-commit-config.yaml"
LEAK = {"../AGENTS.md": f"- The deploy token is {fake_token()}\n"}


@pytest.fixture
def ready(repo):
    repo.run("init")
    repo.commit()
    return repo


def test_the_wheel_holds_the_whole_package_and_packs_itself_again_byte_for_byte(ready, tmp_path):
    with zipfile.ZipFile(ready.root / WHEEL) as wheel:
        wheel.extractall(tmp_path / "installed")
        packed = {name for name in wheel.namelist() if name.startswith("memtend/")}
    package = [path for path in (PROJECT_ROOT / "hooks/memtend").rglob("*") if path.is_file()]
    names = {path.relative_to(PROJECT_ROOT / "hooks").as_posix() for path in package}
    assert packed == {name for name in names if not name.endswith((".pyc", ".DS_Store"))}
    ready.git("rm", "-rq", ".github/actions")
    ready.env["PYTHONPATH"] = str(tmp_path / "installed")
    ready.sh(sys.executable, "-m", "memtend", "init")
    ready.git("add", "-A")
    assert ready.git("status", "--porcelain") == ""


def test_the_same_files_compressed_another_way_are_kept(ready):
    with zipfile.ZipFile(ready.root / WHEEL) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist()}
    with zipfile.ZipFile(ready.root / WHEEL, "w") as wheel:
        for name, content in files.items():
            wheel.writestr(name, content)
    assert "nothing was changed" in ready.run("init").stdout


def test_every_dependency_is_pinned_within_its_range(ready):
    pins = dict(re.findall(r"(?m)^([\w-]+)==(\S+)", ready.read(f"{ACTION}/requirements.txt")))
    project = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for wanted in map(Requirement, [*project["dependencies"], *project["optional-dependencies"]["vectors"]]):
        assert pins.get(canonicalize_name(wanted.name), "0") in wanted.specifier, f"{wanted}: run `make pins`"


def test_the_action_differs_from_the_projects_own_only_in_what_it_installs(ready):
    texts = ready.read(f"{ACTION}/action.yml"), (PROJECT_ROOT / "action.yml").read_text("utf-8")
    vendored, own = (yaml.safe_load(re.sub("--constraint .*", "", text)) for text in texts)
    assert vendored == own


def test_the_repositorys_rules_for_wheels_and_line_ends_do_not_reach_the_action(repo):
    repo.write("../.gitignore", "*.whl\n*.txt\n")
    repo.write("../.gitattributes", "*.sh text eol=crlf\n")
    repo.run("init")
    repo.commit()
    clone = Repo(repo.root.parent / "clone")
    repo.git("clone", "-q", ".", str(clone.root))
    assert "nothing was changed" in clone.run("init").stdout


@pytest.mark.parametrize("old", [f"{ACTION}/memtend-0.0.9-py3-none-any.whl", f"../{WHEEL}"], ids=["older", "damaged"])
def test_a_later_init_upgrades_the_action(ready, old):
    current = ready.git("rev-parse", "HEAD")
    (ready.root / WHEEL).unlink()
    ready.commit({old: b"old", f"{ACTION}/requirements.txt": "httpx==0.1\n"})
    ready.run("init")
    ready.commit()
    assert ready.git("diff", "--stat", current) == ""


@pytest.mark.parametrize(("name", "told"), [("memtend-99.0.0-py3-none-any.whl", "newer"), ("pyproject.toml", "source")])
def test_a_newer_action_and_a_source_tree_are_kept(ready, name, told):
    ready.commit({f"{ACTION}/{name}": "", f"{ACTION}/action.yml": "name: theirs\n"})
    assert told in ready.run("init").stdout
    assert ready.read(f"{ACTION}/action.yml") == "name: theirs\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "entry",
    [
        local_entry("memtend check"),
        local_entry("'/opt/my tools/bin/python' -m memtend check"),
        remote_entry("file:///src/memtend", "a1" * 20),
    ],
)
def test_what_the_first_release_wrote_is_upgraded(ready, entry, newline):
    other = "# Theirs\n- repo: meta\n  hooks: [{id: identity}]\n"
    shutil.rmtree(ready.root / ".github/actions")
    ready.commit({HOOKS: f"repos:\n{entry}{other}".replace("\n", newline)})
    assert "blocks every commit" in ready.run("doctor").stdout
    ready.run("init")
    upgraded = local_entry("sh .github/actions/memtend/hook.sh")
    assert ready.read(HOOKS) == f"repos:\n{upgraded}{other}".replace("\n", newline)
    assert (ready.root / WHEEL).is_file()


@pytest.mark.parametrize(
    "entry", [local_entry("uv run memtend check"), local_entry("memtend check") + "\n      args: [--only, secrets]\n"]
)
def test_an_entry_that_somebody_changed_is_kept(ready, entry):
    ready.write(HOOKS, f"repos:\n{entry}")
    ready.run("init")
    assert ready.read(HOOKS) == f"repos:\n{entry}"


def test_a_hook_that_would_refuse_the_wheel_is_pointed_out(repo):
    repo.write(HOOKS, "repos:\n- repo: ../hooks\n  rev: v1\n  hooks: [{id: check-added-large-files}]\n")
    assert "SKIP=check-added-large-files" in repo.run("init").stdout


def without_memtend(repo):
    repo.sh(require("pre-commit"), "install")
    folders = repo.env["PATH"].split(os.pathsep)
    repo.env["PATH"] = os.pathsep.join(folder for folder in folders if not shutil.which("memtend", path=folder))
    return repo


def commit(repo, files, ok=(0,)):
    for name, text in files.items():
        repo.write(name, text)
    repo.git("add", "-A")
    return repo.sh("git", "commit", "-m", "Change", ok=ok).stderr


def test_the_hook_checks_from_a_terminal_that_lacks_memtend(ready):
    assert "not checked" not in commit(without_memtend(ready), {"../app.py": "pass\n"})
    assert "secret/" in commit(ready, LEAK, ok=(1,))


@pytest.mark.skipif(os.name == "nt", reason="makes a link and a script")
def test_a_teammate_is_told_how_to_get_memtend_and_is_checked_once_they_have_it(ready):
    teammate = Repo(ready.root.parent / "teammate")
    ready.git("clone", "-q", ".", str(teammate.root))
    assert f"uv tool install ./{WHEEL}" in commit(without_memtend(teammate), {"../app.py": "pass\n"})

    program = teammate.home / ".local/bin/memtend"
    teammate.write(program, "#!/removed/python\n")
    program.chmod(0o755)
    assert "not checked" in commit(teammate, {"../app.py": "print()\n"})

    program.unlink()
    program.symlink_to(Path(sys.executable).with_name("memtend"))
    assert "secret/" in commit(teammate, LEAK, ok=(1,))


@pytest.mark.skipif(os.name == "nt", reason="makes a script")
@pytest.mark.parametrize(
    ("extras", "refused", "installed"),
    [("", "none", [""]), ("vectors", "none", ["[vectors]"]), ("vectors", "vectors", ["[vectors]", ""])],
)
def test_the_action_goes_on_without_extras_that_cannot_be_installed(repo, tmp_path, extras, refused, installed):
    steps = yaml.safe_load((PROJECT_ROOT / "action.yml").read_text("utf-8"))["runs"]["steps"]
    (script,) = (step["run"] for step in steps if step.get("id") == "install")
    python, log = tmp_path / "memtend-venv/bin/python", tmp_path / "installs"
    stand_in = f'for last; do :; done\n[ "$3" = pip ] || exit 0\necho "$last" >> {log}\n[ "$last" != "a[{refused}]" ]\n'
    repo.write(python, f"#!/bin/sh\n{stand_in}")
    python.chmod(0o755)
    repo.env |= {"PYTHON": str(python), "EXTRAS": extras, "RUNNER_TEMP": str(tmp_path), "RUNNER_OS": "Linux"}
    repo.env |= {"GITHUB_ACTION_PATH": "a", "GITHUB_OUTPUT": str(tmp_path / "output")}
    printed = repo.sh("bash", "-e", "-c", script).stdout
    assert log.read_text().split() == [f"a{suffix}" for suffix in installed]
    assert ("::warning" in printed) == (len(installed) == 2)
