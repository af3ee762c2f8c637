"""The manual's commands, run word for word, and the demo from a built wheel."""

import os
import re
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.command_reference import PAGE, reference
from tests.support.repo import PROJECT_ROOT, Repo
from tests.support.tools import require, require_module

PAGES = [PROJECT_ROOT / "README.md", *sorted(PROJECT_ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text("utf-8"))


@pytest.fixture
def empty(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.root.mkdir()
    repo.git("init", "-q")
    repo.env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{repo.env['PATH']}"
    return repo


def test_the_commands_for_a_new_repository_work_as_written(empty):
    require("pre-commit")
    page = "docs/getting-started.md"  # test_action.py follows the README
    script = "".join(block for block in blocks(PROJECT_ROOT / page, "sh") if block.startswith("memtend"))
    told = empty.sh(require("bash"), "-e", "-c", script).stdout
    assert "+- Ask before deleting a branch" in told and "- test_command :: Tests run with pnpm test" in told


def test_the_demo_runs_from_a_wheel_and_prints_what_the_readme_shows(empty, tmp_path):
    require_module("build")
    empty.sh(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path / "dist", PROJECT_ROOT)
    with zipfile.ZipFile(next((tmp_path / "dist").glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    empty.env["PYTHONPATH"] = str(tmp_path / "installed")
    shown = empty.sh(sys.executable, "-m", "memtend", "demo", tmp_path / "demo").stdout
    excerpts = "…\n".join(blocks(PROJECT_ROOT / "README.md", "text")).split("…\n")
    assert [excerpt for excerpt in excerpts if excerpt not in shown] == []
    assert "Backed up" not in shown and Repo(tmp_path / "demo").git("branch", "--list", "memtend/backup")


def test_the_command_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_its_heading(page):
    prose = re.sub(r"(?s)(`+).*?\1", "", page.read_text("utf-8"))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_formats_own_examples_pass_the_gate(repo):
    page = PROJECT_ROOT / "docs/format.md"
    (facts,), (correction, capture) = blocks(page, "markdown"), blocks(page, "yaml")
    repo.commit({"memory/project/project.md": facts, "state/corrections.md": correction, "log/runs/a.md": capture})
    assert repo.errors() == set() and len(repo.consolidate()["operations"]) >= 7
