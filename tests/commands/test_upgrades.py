"""The workflows that the first release wrote: `doctor` names what they lack, and `init` adds it."""

from pathlib import Path

import pytest
import yaml

from memtend.render import template

FIRST = {path.stem.removeprefix("memtend-"): path for path in Path(__file__).with_name("first_workflows").iterdir()}
OLD, NEW = "a1" * 20, "b2" * 20
SOURCE = f"https://github.com/acme/memtend@{NEW}"


def path_of(kind):
    return f"../.github/workflows/memtend-{kind}.yml"


def told(repo, status):
    checks = repo.json("doctor")["checks"]
    return [f"{c['message']} {c['remedy']}" for c in checks if (c["area"], c["status"]) == ("workflows", status)]


def parsed(repo, kind):
    return yaml.load(repo.read(path_of(kind)), yaml.BaseLoader)


@pytest.fixture
def old(repo):
    repo.commit({path_of(kind): path.read_bytes() for kind, path in FIRST.items()})
    return repo


def test_they_are_named_and_become_what_init_writes_today(old):
    sync, check = told(old, "problem")
    assert "memtend-check.yml" in check and "merge_group" in check and "memtend init" in check
    assert "memtend-sync.yml" in sync and "`push`" in sync
    assert "app-id" in " ".join(told(old, "note"))
    old.run("init", "--source", SOURCE)
    for kind in FIRST:
        assert old.read(path_of(kind)) == template.workflow(kind, f"acme/memtend@{NEW}", "instance", "main")
    assert told(old, "problem") == told(old, "note") == []
    assert "nothing was changed" in old.run("init", "--source", SOURCE).stdout


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("ubuntu-latest", "self-hosted # ours").replace("17 5 * * 1", "0 3 * * *"),
        lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip(),
        lambda text: text.replace("reopened]\n", "reopened]\n    branches:\n      - main\n\n# About the rights\n"),
    ],
    ids=["edited", "windows", "filtered"],
)
def test_every_line_that_a_person_wrote_stays(old, saved):
    before = {kind: saved(old.read(path_of(kind))) for kind in FIRST}
    old.commit({path_of(kind): text for kind, text in before.items()})
    old.run("init")
    for kind, text in before.items():
        gone = set(text.splitlines(keepends=True)) - set(old.read(path_of(kind)).splitlines(keepends=True))
        assert all("app-id" in line or "group:" in line for line in gone)
    assert "merge_group" in parsed(old, "check")["on"] and told(old, "problem") == told(old, "note") == []


@pytest.mark.parametrize("style", [None, '"'])
def test_a_file_that_a_formatter_rewrote_is_brought_up_to_date(old, style):
    for kind in FIRST:
        old.write(path_of(kind), yaml.dump(parsed(old, kind), indent=4, default_style=style, width=500))
    old.run("init")
    assert parsed(old, "sync")["jobs"]["sync"]["if"].startswith("github.event_name == 'push' || startsWith(")
    assert told(old, "problem") == []


def test_what_cannot_be_added_is_left_to_a_person_with_the_words_to_add(old):
    events = "on:\n  pull_request:\n    types: [opened, edited, synchronize, reopened]"
    old.write(path_of("check"), old.read(path_of("check")).replace(events, "on: [pull_request]"))
    assert "Add `merge_group:` under `on:`" in old.run("init").stdout
    assert parsed(old, "check")["on"] == ["pull_request"]


def test_a_workflow_that_a_person_wrote_gets_a_note_and_no_edit(old):
    old.git("mv", ".github/workflows/memtend-sync.yml", ".github/workflows/ticks.yml")
    old.run("init")
    assert told(old, "problem") == [] and "Add `push:`" in " ".join(told(old, "note"))
    assert old.read("../.github/workflows/ticks.yml").encode() == FIRST["sync"].read_bytes()


def test_an_extra_that_a_person_took_out_does_not_come_back(old):
    old.run("init")
    lines = old.read(path_of("consolidate")).splitlines(keepends=True)
    old.write(path_of("consolidate"), "".join(line for line in lines if "extras" not in line))
    assert "nothing was changed" in old.run("init").stdout


def test_the_sync_follows_the_default_branch_whatever_is_checked_out(old):
    old.git("branch", "-m", "trunk")
    old.git("clone", "-q", "--bare", ".", "../origin.git")
    old.git("remote", "add", "-f", "origin", "../origin.git")
    old.git("remote", "set-head", "origin", "trunk")
    old.git("switch", "-qc", "upgrade")
    old.run("init")
    assert parsed(old, "sync")["on"]["push"] == {"branches": ["trunk"]}


def test_an_action_that_means_a_stranger_on_github_is_named_and_replaced(old):
    entry = f"repos:\n- repo: https://git.example.test/acme/memtend\n  rev: {OLD}\n  hooks:\n  - id: memtend\n"
    old.commit({"../.pre-commit-config.yaml": entry})
    old.git("remote", "add", "origin", "git@github.com:acme/app.git")
    assert "names a repository on github.com" in told(old, "problem")[-1]
    old.run("init")
    assert not any("acme/memtend" in old.read(path_of(kind)) for kind in FIRST)
    assert (old.root / ".github/actions/memtend/action.yml").is_file()
