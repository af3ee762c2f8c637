import pytest

from memtend.adapters.git.repository import Git
from memtend.adapters.store.stale_mentions import recheck
from memtend.adapters.store.trees import StoredTree

ALL = [("tools/glaze.sh", "tools/check.sh"), ("fetch_potter", ""), ("18", "20")]


@pytest.fixture
def aged(project):
    text = "- Run `tools/glaze.sh`\n- Call `fetch_potter`\n- Use Node 18\n"
    code = {"tools/glaze.sh": "echo glaze\n", "a.py": "def fetch_potter(): ...\n", ".nvmrc": "18\n"}
    project.commit({**code, "AGENTS.md": text})
    project.move("tools/glaze.sh", "tools/check.sh")
    project.commit({"a.py": "pass\n"})
    project.commit({".nvmrc": "20\n"})
    return project


def clone(project, folder, *options):
    project.repo.git("config", "uploadpack.allowFilter", "true")
    project.repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
    project.repo.git("clone", "-q", *options, project.repo.root.as_uri(), str(folder))
    return folder


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
def test_a_shallow_clone_finds_what_its_history_shows(aged, tmp_path, depth):
    assert aged.mends("AGENTS.md", clone(aged, tmp_path / "clone", f"--depth={depth}")) == ALL[4 - depth :]


def test_a_clone_without_blobs_fetches_what_it_needs(aged, tmp_path):
    assert aged.mends("AGENTS.md", clone(aged, tmp_path / "clone", "--filter=blob:none")) == ALL


def test_blobs_that_cannot_be_fetched_are_no_evidence(aged, tmp_path):
    root = clone(aged, tmp_path / "clone", "--filter=blob:none")
    aged.repo.git("-C", str(root), "remote", "set-url", "origin", str(tmp_path / "nowhere"))
    assert aged.mends("AGENTS.md", root) == ALL[:1]


def test_a_commit_is_rechecked_whatever_the_work_tree_holds(aged):
    git = Git.discover(aged.repo.root)
    tip = git.head()
    aged.repo.git("checkout", "-q", "HEAD~3")
    found = recheck(git, StoredTree(git, git.tree(tip)), {"AGENTS.md": ""}, tip)
    assert [(stale.text, stale.replacement) for stale in found] == ALL


def test_the_cause_of_a_merged_change_is_the_commit_on_its_branch(project):
    git = project.repo.git
    project.commit({"tools/glaze.sh": "echo glaze\n", "AGENTS.md": "Run `tools/glaze.sh`\n"})
    git("switch", "-qc", "topic")
    git("rm", "-q", "tools/glaze.sh")
    git("commit", "-q", "--no-verify", "-m", "Drop the glaze check")
    git("switch", "-q", "-")
    git("merge", "-q", "--no-ff", "--no-verify", "-m", "Merge topic", "topic")
    assert [stale.cause.subject for stale in project.stale()] == ["Drop the glaze check"]


def test_a_staged_change_to_memory_is_told_of_the_symbols_that_it_takes_away(project):
    project.commit({"a.py": "def fetch_potter(): ...\n", "AGENTS.md": "Call `fetch_potter`\n"})
    project.repo.git("rm", "-q", "a.py")
    assert project.repo.findings("--staged") == []
    project.repo.append("../AGENTS.md", "Keep commits small\n")
    project.repo.git("add", "-A")
    assert [finding["rule"] for finding in project.repo.findings("--staged")] == ["stale/symbol"]


@pytest.mark.parametrize("ignored", ["", "CLAUDE.local.md\n"])
def test_a_file_that_was_never_committed_was_written_just_now(aged, ignored):
    aged.commit({".gitignore": ignored})
    aged.repo.write("../CLAUDE.local.md", "- Call `fetch_potter`\n- Use Node 18\n")
    assert aged.stale("CLAUDE.local.md") == []
