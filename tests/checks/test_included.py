"""The gate reads all that agents read: includes, symlinks' targets, commands and skills."""

import pytest

from tests.support.samples import fake_token
from tests.support.tending import DAY, propose_lines

LEAK = f"- The deploy token is {fake_token()}\n"
LEADS = {
    "../web/.claude/CLAUDE.md": "Read @../../docs/first.md.\n",
    "../docs/first.md": "@second.md\n",
    "../CLAUDE.md": "Scripts are in @settings.json\n",
}


@pytest.mark.parametrize(
    "path",
    [
        *("docs/first.md", "docs/second.md", "settings.json", "docs/guide.md", "GUIDE", "shared/style.md"),
        *(".claude/commands/go.md", ".claude/skills/ship/SKILL.md", ".claude/skills/ship/run.sh"),
    ],
)
def test_a_secret_is_found_in_whatever_an_agent_reads(repo, path):
    repo.commit(LEADS | {f"../{path}": "clean\n"})
    (repo.root / "web/.claude/rules").symlink_to("../../shared")
    (repo.root / "web/AGENTS.md").symlink_to("../docs/guide.md")
    (repo.root / "GEMINI.md").symlink_to("GUIDE")
    repo.commit()
    repo.append(f"../{path}", LEAK)
    assert repo.errors() == repo.staged_errors() == repo.errors("--staged", "--only", "secrets") == {"secret"}
    repo.commit()
    assert [finding["path"] for finding in repo.findings("--range", "HEAD~1..HEAD")] == [path]


def test_a_file_that_nothing_leads_to_is_not_checked(repo):
    repo.commit(LEADS | {"../AGENTS.md": "Write `@docs/other.md` to pull it in\n"})
    repo.write("../docs/other.md", LEAK)
    assert repo.errors() == repo.staged_errors() == set()


def test_pulling_in_a_file_makes_its_old_secret_new(repo):
    repo.commit({"../docs/notes.md": LEAK, "../CLAUDE.md": "# Notes\n"})
    repo.append("../CLAUDE.md", "@docs/notes.md\n")
    assert repo.staged_errors() == repo.errors("--staged", "--only", "secrets") == {"secret"}
    repo.commit()
    repo.append("../CLAUDE.md", "- Build with make\n")
    assert repo.staged_errors() == set()


def test_a_skills_pictures_and_code_are_not_judged_as_prose(repo):
    repo.write("../.claude/skills/a/logo.png", b"\x89PNG\0\xff")
    repo.write("../.claude/skills/a/run.py", "---\n: [x](gone.md)\n")
    assert repo.findings() == []


def test_an_approved_mend_may_lengthen_a_file_that_is_over_its_limit(repo):
    repo.commit({"../AGENTS.md": "- Run a.sh\n" + "- Keep commits small\n" * 1700})
    repo.run("approve", propose_lines(repo, "AGENTS.md", {1: ["- Run longer.sh"]}), "--yes", "--today", DAY)
    assert repo.errors("--range", "HEAD~1..HEAD") == set()
    repo.append("../AGENTS.md", "- One more\n")
    assert repo.staged_errors() == {"budget"}


@pytest.mark.parametrize(
    "reader", ["web/QWEN.md", "web/a.mdc", "memory-bank/a.md", ".cursorrules", "web/.claude/rules/a.md", "MEMORY.md"]
)
def test_a_commit_of_one_document_finds_the_one_file_that_pulls_it_in(repo, reader):
    repo.commit({f"../{reader}": f"See (@{'../' * reader.count('/')}docs/my\\ notes.md).\n", "../docs/my notes.md": ""})
    repo.write("../docs/my notes.md", LEAK)
    assert repo.staged_errors() == {"secret"}
