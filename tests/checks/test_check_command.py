import json
import re
import sys

import pytest

from memtend.adapters import parallel
from memtend.checks.rules import FAMILIES, RULES
from tests.support.repo import CONFIG, PROJECT_ROOT, Repo
from tests.support.samples import fake_token

LEAK = f"# Notes\n- {fake_token()}\n"
NOTES = "memory/project/notes.md"


def paths(repo, *args):
    return [finding["path"] for finding in repo.findings(*args)]


def test_the_agents_own_files_are_checked_with_no_instance_and_no_commit(tmp_path):
    repo = Repo(tmp_path / "new")
    memory = [
        *("AGENTS.md", "api/CLAUDE.md", "GEMINI.md", ".clinerules", ".cursor/rules/db.mdc", "memory-bank/progress.md"),
        *(".serena/memories/a.md", ".kilo/memory/app/project.md", ".github/copilot-instructions.md"),
        *("notes/MEMORY.md", "notes/topic 笔记.md", "bot/SOUL.md", "bot/USER.md"),
    ]
    for name in [*memory, "README.md", "docs/agents.md", "src/app.py", "USER.md"]:
        repo.write(f"../{name}", LEAK)
    repo.git("init", "-q")
    repo.git("add", "-A")
    assert paths(repo) == paths(repo, "--staged") == sorted(memory)


def test_a_named_path_is_always_checked_even_with_no_repository(tmp_path):
    repo = Repo(tmp_path / "plain")
    repo.write("../notes.txt", LEAK)
    repo.write("../docs/a.md", LEAK)
    assert paths(repo, "notes.txt", "docs") == ["docs/a.md", "notes.txt"]
    assert "git init" in repo.run("check", ok=(2,)).stderr


@pytest.mark.parametrize(
    ("args", "remedy"),
    [
        (["nowhere.md"], "no such file"),
        (["--range", "main"], "main..HEAD"),
        (["--range", "nowhere..HEAD"], "fetch"),
        (["--only", "secerts"], "`secrets`"),
        (["--instance", "nowhere"], "no instance"),
    ],
)
def test_a_wrong_argument_exits_2_with_the_remedy(repo, args, remedy):
    assert remedy in repo.run("check", *args, ok=(2,)).stderr


def test_each_file_is_checked_with_its_own_instance(repo):
    repo.write("../team/config.md", CONFIG + "```yaml\nbudgets: {core_chars: 10}\n```\n")
    for prefix in ("", "../team/"):
        repo.write(f"{prefix}memory/core/voice.md", "- Write plainly.\n")
    assert paths(repo) == ["team/memory/core/voice.md"]
    assert paths(repo, "--instance", "instance") == []


def test_an_instance_at_the_root_leaves_the_code_alone(repo):
    repo.git("mv", "instance/config.md", "config.md")
    repo.write(f"../{NOTES}", LEAK)
    repo.write("../src/app.py", LEAK)
    repo.git("add", "-A")
    assert paths(repo) == paths(repo, "--staged") == [NOTES]


def test_a_symlink_is_followed_only_inside_the_repository(repo, tmp_path, staged):
    (tmp_path / "outside.md").write_text(LEAK)
    repo.write("../docs/rules.md", "")
    (repo.root / "CLAUDE.md").symlink_to("docs/rules.md")
    repo.commit()
    repo.write("../docs/rules.md", LEAK)
    (repo.root / "AGENTS.md").symlink_to(tmp_path / "outside.md")
    assert staged(repo) == ["warning schema/symlink", "error secret/github-token"]
    assert paths(repo) == ["AGENTS.md", "docs/rules.md"]


def test_a_linked_worktree_is_checked_by_its_own_index(repo, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "second"))
    second = Repo(tmp_path / "second")
    second.write(NOTES, LEAK)
    assert (second.staged_errors(), repo.staged_errors()) == ({"secret"}, set())


def test_a_range_starts_at_the_merge_base(repo):
    repo.git("branch", "feature")
    repo.commit({NOTES: "- Uses Postgres (observed, 2026-06-01)\n"})
    repo.git("switch", "-q", "feature")
    repo.commit({"../AGENTS.md": LEAK})
    assert paths(repo, "--range", "main..feature") == paths(repo, "--range", "main...") == ["AGENTS.md"]
    assert paths(repo, "--range", f"{'0' * 40}..feature") == ["AGENTS.md"]


def test_a_merge_is_blamed_only_for_what_is_new_against_every_parent(repo):
    repo.commit({NOTES: "- Uses Postgres (observed, 2026-06-01)\n"})
    repo.git("switch", "-qc", "feature")
    repo.commit({NOTES: LEAK, "memory/core/voice.md": "- Be brief.\n"})
    repo.git("switch", "-q", "main")
    repo.commit({"../AGENTS.md": "Run the tests.\n"})
    repo.git("merge", "--no-commit", "feature")
    assert repo.staged_errors() == set()
    repo.append("memory/core/voice.md", "- Slipped in.\n")
    assert repo.staged_errors() == {"policy"}


def test_text_gives_one_line_and_a_remedy(repo):
    repo.write(NOTES, LEAK)
    done = repo.run("check", ok=(1,))
    finding, remedy = done.stdout.splitlines()
    assert finding == f"instance/{NOTES}:2: error secret/github-token GitHub token at column 3"
    assert "rotate" in remedy and done.stderr == "2 memory files checked: 1 error.\n"


def test_a_file_name_cannot_forge_an_annotation(repo):
    repo.write("memory/a,b\n::stop.md", LEAK)
    (line,) = repo.run("check", "--format", "github", ok=(1,)).stdout.splitlines()
    assert line.startswith("::error file=instance/memory/a%2Cb%0A%3A%3Astop.md,line=2,title=secret/github-token::")
    assert "token::instance/memory/a,b%0A::stop.md:2: secret/github-token " in line  # all that the job's log shows


def test_sarif_describes_each_rule_and_points_at_the_line(repo):
    repo.write("memory/my notes.md", LEAK)
    (run,) = json.loads(repo.run("check", "--format", "sarif", ok=(1,)).stdout)["runs"]
    (result,) = run["results"]
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert rule["id"] == result["ruleId"] and rule["fullDescription"]["text"] and "rotate" in rule["help"]["text"]
    assert {name.partition("/")[0] for name in RULES} == FAMILIES.keys()
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "instance/memory/my%20notes.md"},
        "region": {"startLine": 2},
    }


def test_sharing_the_files_between_processes_changes_no_finding(week, monkeypatch):
    week.write(NOTES, LEAK)
    week.append("memory/core/voice.md", "- [[nowhere]]\n" * 100)
    alone = week.findings()
    monkeypatch.setattr(parallel, "_LEAST_PER_PROCESS", 2)
    assert week.findings() == alone != []


@pytest.mark.parametrize(
    ("name", "only", "unwanted"),
    [
        (NOTES, "secrets", {"yaml", "pydantic"}),
        ("../AGENTS.md", "secrets,budget,schema,policy,stale", {"pydantic"}),
        ("../app.py", "secrets,budget,schema,policy,stale", {"memtend.checks.gate"}),
    ],
)
def test_a_hook_imports_only_what_it_needs(week, name, only, unwanted):
    week.write(name, "- Uses Postgres\n")
    week.git("add", "-A")
    log = week.sh(sys.executable, "-X", "importtime", "-m", "memtend", "check", "--staged", "--only", only).stderr
    assert not set(log.split()) & {*unwanted, "httpx"}


def test_the_rules_page_lists_exactly_the_rules_that_the_code_has():
    rule = r"(?:secret|personal|budget|schema|policy|stale)/[a-z0-9][a-z0-9-]+"
    page = (PROJECT_ROOT / "docs/rules.md").read_text(encoding="utf-8")
    code = "".join(path.read_text(encoding="utf-8") for path in (PROJECT_ROOT / "hooks/memtend").rglob("*.py"))
    assert set(re.findall(f"`({rule})`", page)) == set(RULES) >= set(re.findall(f'"({rule})"', code))
