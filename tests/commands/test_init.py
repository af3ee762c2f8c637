"""`init`: what it writes, what it keeps, and where it says memtend comes from."""

import json
import sys
from importlib import metadata
from unittest import mock

import pytest
import yaml

from tests.support.repo import CONFIG, PROJECT_ROOT, Repo
from tests.support.tools import require

COMMIT = "a1" * 20
SOURCE = f"https://github.com/acme/memtend.git@{COMMIT}"
HOOKS = "../.pre-commit-config.yaml"
SCHEDULE = "../.github/workflows/memtend-consolidate.yml"


@pytest.fixture
def fresh(tmp_path):
    """A repository with no commit."""
    repo = Repo(tmp_path / "fresh")
    repo.root.mkdir()
    repo.git("init", "-q")
    with installed_from({"url": "file:///src/memtend", "dir_info": {}}):
        yield repo


def installed_from(record):
    distribution = mock.Mock(read_text=lambda name: json.dumps(record), metadata=metadata.metadata("memtend"))
    return mock.patch("memtend.adapters.install.source.metadata.distribution", return_value=distribution)


def files(repo):
    paths = (path for path in repo.root.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(repo.root).as_posix(): path.read_bytes() for path in paths}


def hook_repos(repo):
    return yaml.safe_load(repo.read(HOOKS))["repos"]


def test_a_new_instance_passes_the_gate_and_has_nothing_to_consolidate(fresh):
    fresh.run("init")
    assert fresh.findings() == [] and fresh.staged_errors() == set()
    fresh.commit()
    assert fresh.consolidate()["commit"] is None


def test_a_second_init_and_a_dry_run_change_nothing(fresh):
    assert "config.md" in fresh.run("init", "--dry-run").stdout and files(fresh) == {}
    fresh.run("init")
    fresh.append(SCHEDULE, "# ours\n")
    (fresh.instance / "memory/core/voice.md").unlink()
    before = files(fresh)
    assert "nothing was changed" in fresh.run("init").stdout
    assert files(fresh) == before


def test_an_instance_in_use_keeps_its_files(week):
    before = files(week)
    week.run("init")
    assert before.items() <= files(week).items()
    assert week.git("status", "--porcelain", "instance") == ""


@pytest.mark.parametrize(("flags", "is_committed"), [((), False), (("--personal",), True)])
def test_user_memory_is_committed_only_when_personal(fresh, flags, is_committed):
    fresh.run("init", *flags)
    fresh.run("init")
    fresh.commit({"memory/user/confirmed.md": "- Prefers tea\n"})
    assert ("confirmed.md" in fresh.git("ls-files")) is is_committed


def test_a_minimal_instance_is_its_config_and_stays_so(fresh):
    fresh.run("init", "--minimal")
    fresh.run("init")
    assert [path for path in files(fresh) if path.startswith("instance/")] == ["instance/config.md"]
    fresh.commit()
    assert fresh.findings() == [] and fresh.consolidate()["commit"] is None


def test_an_instance_can_be_made_personal_later(repo):
    repo.run("init")
    repo.run("init", "--personal")
    assert repo.read("config.md") == f"{CONFIG}\n```yaml\npersonal: true\n```\n"
    assert not (repo.instance / "memory/user/.gitignore").exists()


@pytest.mark.parametrize(("rule", "remedy"), [("instance/", "!/instance/"), ("log/", "!/instance/log/")])
def test_a_rule_that_would_keep_memory_out_of_git_is_pointed_out(fresh, rule, remedy):
    fresh.write("../.gitignore", f"{rule}\n")
    assert f"`{remedy}`" in fresh.run("init").stdout
    fresh.append("../.gitignore", f"{remedy}\n")
    assert "ignores" not in fresh.run("init").stdout


def test_a_minimal_instance_goes_where_git_will_see_it(fresh):
    fresh.write("../.gitignore", "instance/\n")
    assert "ignores" not in fresh.run("init", "--minimal").stdout
    assert "nothing was changed" in fresh.run("init").stdout
    fresh.commit()
    assert "agent-memory/config.md" in fresh.git("ls-files") and "instance: agent-memory" in fresh.read(SCHEDULE)
    assert fresh.consolidate()["commit"] is None


def test_memory_that_could_be_imported_is_listed(fresh):
    fresh.write("../memory-bank/projectbrief.md", "# Brief\n\n- Atlas sends invoices\n")
    assert "memtend import" in fresh.run("init").stdout


def test_a_numbered_scope_folder_is_used_in_place(fresh):
    fresh.write("01_user/proposed_memory.md", "")
    fresh.run("init")
    assert fresh.read("01_user/.gitignore") == "*\n"


def test_the_sample_endpoints_are_valid_once_uncommented(fresh):
    fresh.run("init")
    prose, _, endpoints = fresh.read("config.md").partition("# llm:")
    fresh.write("config.md", prose + "llm:" + endpoints.replace("\n# ", "\n"))
    assert fresh.findings() == [] and "11434" in endpoints and "11435" in endpoints


@pytest.mark.parametrize("how", [{"dir_info": {}}, {"vcs_info": {"vcs": "git", "commit_id": COMMIT}}])
def test_an_install_from_this_machine_leaves_none_of_its_paths_in_the_files(fresh, how):
    with installed_from({"url": "file:///src/memtend", **how}):
        fresh.run("init")
    assert [entry["repo"] for entry in hook_repos(fresh)] == ["local"]
    assert "/src/memtend" not in str(files(fresh)) and sys.prefix not in str(files(fresh))


@pytest.mark.parametrize(
    ("origin", "source", "uses"),
    [
        ("https://github.com/acme/app", "https://git.example.test/acme/tools/memtend", None),
        ("git@github.com:acme/app.git", "git@gitea.example.test:acme/memtend.git", None),
        ("", "https://git.example.test/acme/memtend", None),
        ("https://git.example.test/acme/app", "https://git.example.test/acme/memtend", None),
        ("https://git.example.test/acme/app", "https://github.com/acme/memtend", "acme/memtend"),
        ("https://github.example.test/acme/app", "https://github.example.test/acme/memtend", "acme/memtend"),
        ("git@gitea.example.test:acme/app", "git@gitea.example.test:a/memtend", "https://gitea.example.test/a/memtend"),
    ],
)
def test_a_source_is_named_in_the_workflows_only_where_that_surely_means_it(fresh, origin, source, uses):
    if origin:
        fresh.git("remote", "add", "origin", origin)
    fresh.run("init", "--source", f"{source}@{COMMIT}")
    assert (f"uses: {uses}@{COMMIT}" if uses else "uses: ./.github/actions/memtend") in fresh.read(SCHEDULE)
    assert (".github/actions/memtend/action.yml" in files(fresh)) is (uses is None)


def test_an_install_from_git_is_pinned_to_its_commit_without_its_credentials(fresh):
    vcs = {"vcs": "git", "commit_id": COMMIT, "requested_revision": "main"}
    with installed_from({"url": "https://me:sample@github.com/acme/memtend.git", "vcs_info": vcs}):
        fresh.run("init")
    assert hook_repos(fresh) == [
        {"repo": "https://github.com/acme/memtend.git", "rev": COMMIT, "hooks": [{"id": "memtend"}]}
    ]
    assert f"uses: acme/memtend@{COMMIT}\n" in fresh.read(SCHEDULE)


def test_a_source_named_later_replaces_only_the_hook_and_the_action(fresh):
    fresh.run("init")
    fresh.append(SCHEDULE, "# ours\n")
    assert "no longer use" in fresh.run("init", "--source", SOURCE).stdout
    assert [entry["rev"] for entry in hook_repos(fresh)] == [COMMIT]
    assert f"acme/memtend@{COMMIT}" in fresh.read(SCHEDULE) and fresh.read(SCHEDULE).endswith("# ours\n")


def test_a_tag_is_pinned_to_its_commit(fresh, repo):
    repo.git("tag", "-a", "-m", "First", "v1")
    assert "only this machine" in fresh.run("init", "--source", f"{repo.root.as_uri()}@v1").stdout
    assert hook_repos(fresh)[0]["rev"] == repo.git("rev-parse", "HEAD")


OTHER = "- repo: meta  # theirs\n  hooks: [{id: identity}]\n"


@pytest.mark.parametrize(
    "config",
    [
        f"repos:\n{OTHER}",
        f"repos:\n{OTHER}".rstrip(),
        f"\ufeffrepos:\n{OTHER}".replace("\n", "\r\n"),
        f"repos:\n{OTHER}\n# About the bot\nci:\n  autofix_prs: false\n",
        "repos:\n    -   repo: meta  # theirs\n        hooks:\n        -   id: identity\n",
        "# - id: memtend\nfail_fast: true\n",
    ],
)
def test_the_hook_joins_an_existing_config_whose_lines_all_stay(fresh, config):
    fresh.write(HOOKS, config)
    fresh.run("init", "--source", SOURCE)
    written = iter(fresh.read(HOOKS).splitlines(keepends=True))
    assert all(any(line.startswith(old) for line in written) for old in config.splitlines(keepends=True))
    assert hook_repos(fresh)[-1]["hooks"] == [{"id": "memtend"}]


@pytest.mark.parametrize("config", ["", "repos: []  # none yet\n", "repos:\nfail_fast: true\n"])
def test_the_hook_fills_an_empty_list(fresh, config):
    fresh.write(HOOKS, config)
    fresh.run("init")
    assert len(hook_repos(fresh)) == 1


@pytest.mark.parametrize(
    ("path", "content", "arguments", "named"),
    [
        (HOOKS, "repos:\n- a: [\n", (), ".pre-commit-config.yaml:3"),
        (HOOKS, "repos: [{repo: meta}]\n", (), "by hand"),
        ("config.md", "# Something else\n", (), "instance/config.md"),
        ("../.github", "", (), ".github"),
        ("../note", "", ("--source", "memtend"), "--source"),
        ("../note", "", ("--instance", ".."), "outside"),
    ],
)
def test_a_refusal_comes_before_the_first_write(fresh, path, content, arguments, named):
    fresh.write(path, content)
    before = files(fresh)
    assert named in fresh.run("init", *arguments, ok=(2,)).stderr
    assert files(fresh) == before


@pytest.mark.parametrize("folder", [".gitea/workflows", ".forgejo/workflows"])
def test_the_workflows_go_where_the_forge_already_looks(fresh, folder):
    fresh.write(f"../{folder}/ci.yml", "on: push\n")
    fresh.run("init", "--source", SOURCE)
    assert f"{folder}/memtend-sync.yml" in files(fresh) and not (fresh.root / ".github").exists()


@pytest.mark.parametrize(
    ("command", "is_added"),
    [
        ("consolidate --pr", False),
        ("consolidate --pr --instance=instance", False),
        ("consolidate --pr --instance teams/web", True),
        ("consolidate --dry-run", True),
    ],
)
def test_no_second_schedule_is_added_beside_one_that_works(fresh, command, is_added):
    job = {"permissions": "write-all", "steps": [{"run": f"memtend {command}"}]}
    fresh.write("../.github/workflows/memory.yml", yaml.dump({"on": {"schedule": []}, "jobs": {"memory": job}}))
    fresh.run("init", "--source", SOURCE)
    assert (SCHEDULE.removeprefix("../") in files(fresh)) is is_added
    assert ".github/workflows/memtend-sync.yml" in files(fresh)


def test_the_local_hook_runs_on_commit_whatever_the_configs_default_stages(fresh):
    fresh.write(HOOKS, "default_stages: [pre-push]\nrepos: []\n")
    fresh.run("init")
    fresh.git("add", "-A")
    assert "memtend" in fresh.sh(require("pre-commit"), "run").stdout


def test_a_further_instance_gets_workflows_of_its_own(fresh):
    fresh.run("init")
    fresh.run("init", "--instance", "teams/web")
    further = yaml.safe_load(fresh.read("../.github/workflows/memtend-consolidate-teams-web.yml"))
    assert further["concurrency"]["group"] != yaml.safe_load(fresh.read(SCHEDULE))["concurrency"]["group"]
    assert further["jobs"]["consolidate"]["steps"][-1]["with"]["instance"] == "teams/web"
    assert len(hook_repos(fresh)) == 1


@pytest.mark.parametrize("arguments", [(), ("--source", SOURCE)], ids=["no-url", "url"])
@pytest.mark.heavy
def test_the_workflows_and_the_action_pass_actionlint_and_zizmor(fresh, arguments):
    fresh.run("init", *arguments)
    fresh.run("init", *arguments, "--instance", "teams/web")
    assert fresh.sh(require("actionlint")).stdout == ""
    assert "No findings" in fresh.sh(require("zizmor"), "--offline", ".", PROJECT_ROOT / "action.yml").stdout


@pytest.mark.parametrize("folder", ["instance", "team [a] notes"])
def test_the_forge_is_told_to_collapse_the_bookkeeping_and_nothing_else(fresh, folder):
    fresh.write("../.gitattributes", b"*.png binary\r\n*.sh eol=lf")
    fresh.run("init", "--instance", folder)
    marked = ["log/runs/a.md", "log/consolidated/2026-06/a.md", "log/maintenance/a.md", "queue/proposals/a.md"]
    shown = ["memory/core/voice.md", "state/corrections.md", "log/erasures/a.md", "config.md"]
    for name in (*marked, *shown):
        assert fresh.git("check-attr", "linguist-generated", f"{folder}/{name}").endswith(": set") is (name in marked)
    assert fresh.read("../.gitattributes").startswith("*.png binary\r\n*.sh eol=lf\r\n")


def test_a_folder_that_a_person_has_unmarked_stays_so(fresh):
    fresh.run("init")
    chosen = fresh.read("../.gitattributes").replace("runs/** linguist", "runs/** -linguist")
    fresh.write("../.gitattributes", chosen)
    fresh.run("init")
    assert fresh.read("../.gitattributes") == chosen
