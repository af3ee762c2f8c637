"""Edits of agents' own files: which files they reach, and what they leave alone."""

from unittest import mock

import pytest

from memtend.adapters.store.journal import Journal
from memtend.consolidation.operation import Operation
from memtend.consolidation.tiers import tier_two_reasons
from memtend.memory.config.settings import Config
from memtend.memory.edit import Edit
from memtend.memory.tending import insert_lines_edits, retire_file_edits
from tests.support.repo import CONFIG
from tests.support.tending import DAY, propose, propose_lines, snapshot_of

AGENTS = "# Kiln\n\n* Run `tools/glaze.sh`\n* Keep commits small\n"
MEND = {3: ["* Run `tools/recipes.sh`"]}
MENDED = AGENTS.replace("glaze", "recipes")


def commit_files(repo, files):
    for path, text in files.items():
        repo.write(f"../{path}", text)
    repo.commit()


def approve(repo, *names, **options):
    return repo.run("approve", *names, "--yes", "--today", DAY, **options)


@pytest.mark.parametrize("path", ["/AGENTS.md", "/scripts/release.sh", "config.md", "notes/todo.md"])
def test_an_edit_outside_memory_always_waits(path):
    assert tier_two_reasons(Operation("prune", "", (Edit(path, add=("x",)),), ()), Config())


def test_an_approved_edit_is_committed_with_its_archive_entry(repo):
    commit_files(repo, {"AGENTS.md": AGENTS})
    base = repo.git("rev-parse", "HEAD")
    name = propose_lines(repo, "AGENTS.md", MEND)
    (proposal,) = repo.proposals()
    assert proposal["paths"] == ["AGENTS.md", "instance/memory/archive/repository/agents-retired.md"]
    assert proposal["diff"].startswith("--- a/AGENTS.md\n+++ b/AGENTS.md\n")
    assert repo.read("../AGENTS.md") == AGENTS
    approve(repo, name)
    assert repo.read("../AGENTS.md") == MENDED
    assert "tools/glaze.sh" in repo.under("memory/archive")
    assert repo.git("status", "--porcelain") == "" and repo.findings("--range", f"{base}..HEAD") == []


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip().encode(),
        lambda text: f"{text}\n```\nunclosed\n".encode(),
    ],
)
def test_an_edit_keeps_the_files_other_bytes(repo, saved):
    commit_files(repo, {"AGENTS.md": saved(AGENTS)})
    approve(repo, propose_lines(repo, "AGENTS.md", MEND))
    assert (repo.root / "AGENTS.md").read_bytes() == saved(MENDED)


def test_a_checkout_with_crlf_keeps_it_while_git_keeps_lf(repo):
    repo.git("config", "core.autocrlf", "true")
    commit_files(repo, {"AGENTS.md": AGENTS.replace("\n", "\r\n")})
    approve(repo, propose_lines(repo, "AGENTS.md", MEND))
    assert repo.read("../AGENTS.md") == MENDED.replace("\n", "\r\n")
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("number", [3, 6, 10])
def test_of_several_equal_lines_only_the_one_that_was_meant_changes(repo, number):
    lines = ["---", "globs: *.ts", "- old", "---", "```", "- old", "```", "| a |", "|---|", "- old", "end"]
    commit_files(repo, {".cursor/rules/a.mdc": "\n".join(lines)})
    name = propose_lines(repo, ".cursor/rules/a.mdc", {number: ["- new"]})
    commit_files(repo, {".cursor/rules/a.mdc": "\n".join(["- old", "", "", *lines])})
    approve(repo, name)
    lines[number - 1] = "- new"
    assert repo.read("../.cursor/rules/a.mdc") == "\n".join(["- old", "", "", *lines])


def test_an_edit_does_not_move_on_to_a_copy_when_its_own_line_is_gone(repo):
    history = "# Then\n\nWe had:\n- old\nUntil May.\n"
    commit_files(repo, {"AGENTS.md": f"# Now\n- old\n\n{history}"})
    name = propose_lines(repo, "AGENTS.md", {2: ["- new"]})
    commit_files(repo, {"AGENTS.md": f"# Now\n\n{history}"})
    assert "stale" in approve(repo, name, ok=(2,)).stderr


def test_proposals_for_neighbouring_lines_are_approved_together_and_taken_back(repo):
    index = "# Memory\n\n- a\n- b\n- c\n"
    commit_files(repo, {"MEMORY.md": index})
    removal = propose_lines(repo, "MEMORY.md", {4: [], 5: []})
    addition = propose(repo, lambda snapshot: insert_lines_edits(snapshot, "/MEMORY.md", 5, ["- d"]))
    approve(repo, removal, addition)
    assert repo.read("../MEMORY.md") == "# Memory\n\n- a\n- d\n"
    repo.run("reject", addition, removal)
    assert repo.read("../MEMORY.md") == index and repo.under("memory") == ""


def test_a_retired_file_is_archived_under_a_name_that_no_agent_loads(repo):
    commit_files(repo, {"web/.claude/rules/CLAUDE.md": "@../notes.md\n```\ncode\n```\n"})
    approve(
        repo, propose(repo, lambda snapshot: retire_file_edits(snapshot, "/web/.claude/rules/CLAUDE.md", DAY, "done"))
    )
    assert repo.git("ls-files", "web", "instance/memory") == (
        "instance/memory/archive/repository/web-claude-rules-claude-retired.md"
    )
    assert "@../notes.md\n```\ncode\n```\n" in repo.under("memory/archive") and repo.findings() == []


@pytest.mark.parametrize(
    "command", [("status",), ("add", "AGENTS.md"), ("update-index", "--skip-worktree", "AGENTS.md")]
)
def test_uncommitted_changes_are_neither_committed_nor_lost(repo, command):
    commit_files(repo, {"AGENTS.md": AGENTS})
    repo.append("../AGENTS.md", "* A private thought\n")
    repo.git(*command)
    name = propose_lines(repo, "AGENTS.md", MEND)
    assert "AGENTS.md: this file has uncommitted changes" in approve(repo, name, ok=(2,)).stderr
    assert repo.read("../AGENTS.md") == f"{AGENTS}* A private thought\n"
    assert "private thought" not in repo.git("log", "-p")


def test_what_agents_read_is_tended_and_nothing_else(repo):
    claude = "See @docs/a.md, @package.json and `@docs/code.md`. Mail x@docs/mail.md\n```\n@docs/code.md\n```\n"
    files = ["docs/b c.md", "docs/code.md", "docs/mail.md", "docs/guide.md", "shared/rule.md", "package.json"]
    commit_files(repo, dict.fromkeys([*files, ".claude/commands/go.md", "memory-bank/plan.md"], "text\n"))
    (repo.root / "AGENTS.md").symlink_to("docs/guide.md")
    (repo.root / ".claude/rules").symlink_to("../shared")
    generated = "<!-- Generated by Ruler -->\ntext\n"
    commit_files(repo, {"CLAUDE.md": claude, "docs/a.md": "@b\\ c.md\n@../CLAUDE.md\n", "GEMINI.md": generated})
    repo.write("../web/AGENTS.md", "not committed\n")
    tended = ["CLAUDE.md", "docs/a.md", "docs/b c.md", "docs/guide.md", "memory-bank/plan.md", "shared/rule.md"]
    assert snapshot_of(repo).tended == [f"/{path}" for path in tended]


@pytest.mark.parametrize("setting", ["[Docs/**]", "[Docs]", "Docs/", "['**/Docs/*.md']"])
def test_excluded_files_are_left_alone(repo, setting):
    repo.append("config.md", f"```yaml\ntend: {{exclude: {setting}}}\n```\n")
    commit_files(repo, {"AGENTS.md": "@Docs/a.md\n", "Docs/AGENTS.md": AGENTS, "Docs/a.md": AGENTS})
    assert snapshot_of(repo).tended == ["/AGENTS.md"]


@pytest.mark.parametrize("other", ["notes.txt", "run.sh", ".git/AGENTS.md", "../AGENTS.md", "instance/config.md"])
def test_a_proposal_for_any_other_file_is_refused(repo, other):
    commit_files(repo, dict.fromkeys(["AGENTS.md", "notes.txt", "run.sh"], AGENTS))
    name = propose_lines(repo, "AGENTS.md", MEND)
    file = f"queue/proposals/{name}.md"
    repo.write(file, repo.read(file).replace("repository/AGENTS.md", f"repository/{other}"))
    repo.commit()
    head = repo.git("rev-parse", "HEAD")
    assert "agents' " in approve(repo, name, ok=(2,)).stderr
    assert repo.git("rev-parse", "HEAD") == head and repo.git("status", "--porcelain") == ""


def test_a_bad_file_is_named_and_left_alone(repo):
    (repo.home / "notes.md").write_text(AGENTS)
    (repo.root / "GEMINI.md").symlink_to("../home/notes.md")
    conflict = f"{'<' * 7} ours\na\n{'=' * 7}\nb\n{'>' * 7} theirs\n"
    commit_files(repo, {"AGENTS.md": "caf\xe9\n".encode("latin-1"), "CLAUDE.md": conflict})
    said = repo.run("consolidate").stderr
    assert "AGENTS.md:1: the file is not UTF-8" in said and "CLAUDE.md:1: the file holds a merge conflict" in said
    assert "GEMINI.md:1: this symlink leaves the repository" in said
    assert snapshot_of(repo).tended == []


@pytest.mark.parametrize("instance", [".", "docs/agents/memory"])
def test_an_instance_reaches_the_root_from_wherever_it_is(repo, instance):
    repo.git("rm", "-rq", "instance")
    commit_files(repo, {f"{instance}/config.md": CONFIG, "AGENTS.md": AGENTS})
    approve(repo, propose_lines(repo, "AGENTS.md", MEND, instance))
    assert repo.read("../AGENTS.md") == MENDED and repo.git("status", "--porcelain") == ""


def test_each_file_is_tended_by_the_nearest_instance_alone(repo):
    configs = {"web/instance/config.md": CONFIG, "design/config.md": CONFIG}
    commit_files(repo, configs | dict.fromkeys(["AGENTS.md", "web/AGENTS.md", "design/AGENTS.md"], AGENTS))
    tended = [snapshot_of(repo, instance).tended for instance in ("instance", "web/instance", "design")]
    assert tended == [["/AGENTS.md"], ["/web/AGENTS.md"], ["/design/AGENTS.md"]]


def test_an_instruction_file_in_the_instances_folder_is_not_swept_into_a_commit(repo):
    repo.commit({"AGENTS.md": AGENTS})
    repo.append("AGENTS.md", "* A private thought\n")
    repo.run("remember", "Tests run with pnpm test")
    assert repo.consolidate()["commit"]
    assert repo.git("status", "--porcelain") == "M instance/AGENTS.md"


def test_an_approval_that_was_killed_after_its_commit_is_finished_by_the_next_run(repo):
    commit_files(repo, {"AGENTS.md": AGENTS})
    name = propose_lines(repo, "AGENTS.md", MEND)
    with mock.patch.object(Journal, "finish", side_effect=OSError("disk full")):
        approve(repo, name, ok=(2,))
    repo.append("../AGENTS.md", "* Added meanwhile\n")
    repo.consolidate()
    assert repo.read("../AGENTS.md") == f"{MENDED}* Added meanwhile\n"
    assert repo.git("show", "HEAD:AGENTS.md") == MENDED.strip()
