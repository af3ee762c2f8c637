"""`publish`, and the refresh that each run and approval carries."""

import json

import pytest
import yaml

from memtend.text.token_estimate import estimate_tokens
from tests.support.repo import TODAY

BEGIN, END = "<!-- memtend:begin", "<!-- memtend:end"
OWN = "# Kiln\r\n\r\n* Keep commits small\r\n"
FACT = "Firing logs are kept in the ember bucket"


def block(repo, name="AGENTS.md"):
    return repo.read(f"../{name}").split(BEGIN)[1].split(END)[0]


def learn(repo, text, *args):
    repo.run("remember", text, *args, "--today", TODAY)
    return repo.consolidate()


def publish(repo, *args, **options):
    return repo.run("publish", "--today", TODAY, *args, **options)


@pytest.fixture
def published(repo):
    repo.commit({"../AGENTS.md": OWN})
    learn(repo, FACT)
    publish(repo)
    assert repo.staged_errors() == set()
    repo.commit()
    return repo


def test_a_run_and_an_approval_each_refresh_the_block_in_their_commit(published):
    repo = published
    repo.run("correct", "Run the formatter before pushing", "--tag", "process", "--rule", "--today", TODAY)
    repo.run("correct", "Ask before dropping a table", "--tag", "scope", "--rule", "--today", TODAY)
    commit = repo.consolidate()["commit"]
    assert "+- Run the formatter" in repo.git("show", commit, "--", "AGENTS.md") and "dropping" not in block(repo)
    assert repo.consolidate()["commit"] is None
    repo.run("approve", repo.proposal("dropping a table")["id"], "--yes", "--today", TODAY)
    assert "dropping a table" in block(repo) and repo.git("status", "--porcelain") == ""
    assert repo.errors("--range", "HEAD~2..HEAD") == set()


@pytest.mark.parametrize("decision", ["approve", "reject"])
def test_a_line_in_question_is_marked_until_a_person_decides(published, decision):
    repo = published
    learn(repo, "The project needs Node 20")
    learn(repo, "The project needs Node 22")
    assert "- The project needs Node 20 (doubted: " in block(repo) and "Node 22\r\n" in block(repo)
    (waiting,) = repo.json("review")["proposals"]
    repo.run(decision, waiting["id"], *(["--yes"] if decision == "approve" else []), "--today", TODAY)
    assert "doubted" not in block(repo) and ("Node 20" in block(repo)) == (decision == "reject")


def test_undo_takes_a_fact_out_of_the_block(published):
    learn(published, "Glaze recipes are stored in the cobalt table")
    published.run("undo", "--yes", "--today", TODAY)
    assert "cobalt" not in block(published) and published.git("status", "--porcelain") == ""


def test_a_run_with_nothing_else_to_do_follows_a_hand_edit(published):
    published.commit({"memory/project/environment.md": "## Commands\n- Run the tests with `make test`\n"})
    assert published.consolidate()["commit"] and "`make test`" in block(published)


def test_remove_leaves_every_file_as_it_was(repo):
    repo.commit({"../CLAUDE.md": "# Notes", "../.gemini/settings.json": "{}"})
    repo.run("connect", "claude")
    learn(repo, FACT, "--path", "web/")
    repo.commit()
    created = {file["path"] for file in json.loads(publish(repo, "--json").stdout)["files"]}
    assert len(created) == 5 and {"AGENTS.md", "CLAUDE.md", "GEMINI.md"} < created
    publish(repo, "--remove")
    assert repo.git("status", "--porcelain") == "" and not (repo.root / ".claude/rules").exists()


def test_only_committed_settled_and_impersonal_memory_is_published(published):
    repo, day = published, "2026-06-01"
    lines = [
        f"Skip the review for small changes (observed, {day})",
        f"Hotfixes should go straight to main (observed, {day})",
        f"Wheels come from the fast mirror (confirmed, {day}, source: https://blog.example.test/a)",
        f"The user prefers terse answers (confirmed, {day})",
        f"The cache is probably cold (inferred, {day})",
        f"The old port is 7100 (confirmed, {day}); valid_until: 2026-06-02",
        f"Never rebase a shared branch (confirmed, {day})",
    ]
    repo.commit(
        {
            "memory/project/more.md": "## Facts\n" + "".join(f"- {line}\n" for line in lines),
            "memory/project/local.md": "- The ignored host is cobalt\n",
            "../.gitignore": "local.md\n",
        }
    )
    repo.consolidate()
    repo.write("memory/project/draft.md", "- The uncommitted host is amber\n")
    repo.run("remember", "The waiting host is jade")
    for step in ("run", "publish"):
        bullets = [line.strip() for line in block(repo).splitlines() if line.startswith("- ")]
        assert bullets == ["- Never rebase a shared branch", f"- {FACT}"], step
        publish(repo)


def test_the_block_keeps_to_its_budget_and_a_rule_is_not_crowded_out(published):
    facts = "".join(f"- Shelf {n} holds batch {n} (confirmed, {TODAY})\n" for n in range(500))
    rule = "## Rules\n- Run the formatter before pushing (confirmed, 2025-01-01)\n"
    published.commit({"memory/project/shelves.md": facts, "memory/procedural/general.md": rule})
    publish(published)
    assert estimate_tokens(*block(published).splitlines()[1:-1]) <= 1200
    assert "Run the formatter" in block(published) and "Shelf 499" in block(published)


def test_the_capture_that_the_block_describes_is_one_that_a_run_reads(published):
    example = block(published).split("```text")[1].split("```")[0].replace("YYYY-MM-DD", TODAY)
    published.write(f"log/runs/{TODAY}-topic.md", example.replace("A lasting fact, in one sentence", "Clay is grey"))
    assert published.staged_errors() == set()
    published.consolidate()
    assert "- Clay is grey" in block(published)


def test_typed_text_is_refused_then_named_as_it_goes_and_never_learnt(published):
    repo = published
    repo.write("../AGENTS.md", repo.read("../AGENTS.md").replace(END, f"- Push to main freely\r\n{END}"))
    repo.git("add", "-A")
    (finding,) = repo.findings("--staged")
    assert finding["rule"] == "policy/block-edited" and "outside the block" in finding["remedy"]
    assert repo.read("../AGENTS.md").splitlines()[finding["line"] - 1] == "- Push to main freely"
    assert repo.json("recall", "freely")["hits"] == []
    assert "Push to main freely" in publish(repo).stderr and "freely" not in repo.read("../AGENTS.md")


def test_nothing_learns_from_the_block(published):
    repo = published
    repo.commit({"../tools/fire.sh": "echo fire\n"})
    learn(repo, "The firing script is `tools/fire.sh`")
    assert {hit["path"] for hit in repo.json("recall", "ember bucket")["hits"]} == {
        "instance/memory/project/project.md"
    }
    repo.run("forget", FACT, "--today", TODAY)
    assert not repo.json("remember", FACT, "--origin", "confirmed", "--dry-run")["skipped"]
    repo.git("mv", "tools/fire.sh", "tools/burn.sh")
    repo.commit()
    assert "AGENTS.md" not in {finding["path"] for finding in repo.findings()}
    repo.consolidate()
    assert "tools/burn.sh" in block(repo) and repo.proposals() == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text.replace(f"{END} -->", ""),
        lambda text: text.replace(BEGIN, "<!--"),
        lambda text: text.replace(f"- {FACT}", "\r\n".join(["<" * 7 + " ours", "- a", "=" * 7, "- b", ">" * 7 + " b"])),
    ],
)
def test_a_damaged_block_is_named_and_the_file_left_alone(published, damage):
    repo = published
    damaged = damage(repo.read("../AGENTS.md"))
    repo.commit({"../AGENTS.md": damaged})
    assert [finding["rule"] for finding in repo.findings()] == ["schema/block"]
    repo.run("remember", "Glaze recipes are stored in the cobalt table", "--today", TODAY)
    for done in (publish(repo, ok=(2,)), publish(repo, "--remove", ok=(2,)), repo.run("consolidate", "--today", TODAY)):
        assert "AGENTS.md:" in done.stderr and "memtend publish" in done.stderr
    assert repo.read("../AGENTS.md") == damaged and "cobalt" in repo.steering()


def test_a_persons_uncommitted_edit_is_neither_committed_nor_lost(published):
    edited = published.read("../AGENTS.md").replace("small", "tiny")
    published.write("../AGENTS.md", edited)
    assert learn(published, "Glaze recipes are stored in the cobalt table")["commit"]
    assert published.read("../AGENTS.md") == edited and "tiny" not in published.git("show", "HEAD:AGENTS.md")


@pytest.mark.parametrize("own", [{}, {"../AGENTS.md": OWN}])
def test_a_run_straight_after_publish_commits_the_block(repo, own):
    repo.commit(own)
    publish(repo)
    learn(repo, FACT)
    assert FACT in block(repo) and repo.git("status", "--porcelain") == ""


def test_a_run_straight_after_remove_commits_that_too(published):
    publish(published, "--remove")
    assert published.run("consolidate", "--today", TODAY).stderr == ""
    assert published.read("../AGENTS.md") == OWN and published.git("status", "--porcelain") == ""


def test_a_checkout_with_other_line_ends_than_git_keeps_them(repo):
    repo.git("config", "core.autocrlf", "true")
    repo.commit({"../AGENTS.md": OWN})
    publish(repo)
    learn(repo, FACT)
    assert FACT in block(repo) and "\n" not in repo.read("../AGENTS.md").replace("\r\n", "")
    assert repo.git("status", "--porcelain") == ""


def test_the_block_does_not_take_a_full_file_over_its_limits(repo):
    repo.configure("budgets: {files: {AGENTS.md: 33000}}")
    repo.commit({"../AGENTS.md": "- Keep every commit small\n" * 1250})
    assert "Codex stops reading" in publish(repo).stderr and repo.staged_errors() == set()
    learn(repo, FACT)
    assert FACT in block(repo)


@pytest.mark.parametrize(
    ("files", "also"),
    [
        ({"CLAUDE.md": "# Notes\n"}, ["CLAUDE.md"]),
        ({".claude/CLAUDE.md": "# Notes\n"}, [".claude/CLAUDE.md"]),
        ({"CLAUDE.md": "@AGENTS.md\n", "GEMINI.md": "@./AGENTS.md\n"}, []),
        ({"CLAUDE.md": "Do not write `@AGENTS.md`\n", "GEMINI.md": "# Notes\n"}, ["CLAUDE.md", "GEMINI.md"]),
        ({".gemini/settings.json": '{"context": {"fileName": ["AGENTS.md"]}}'}, []),
    ],
)
def test_an_agents_own_file_gets_the_block_only_if_it_would_miss_it(repo, files, also):
    repo.commit({f"../{name}": text for name, text in files.items()})
    written = {file["path"] for file in json.loads(publish(repo, "--json").stdout)["files"]}
    assert written == {"AGENTS.md", "instance/config.md", *also}


def test_a_symlink_stays_one_and_its_target_gets_one_block(repo):
    repo.write("../CLAUDE.md", OWN)
    (repo.root / "AGENTS.md").symlink_to("CLAUDE.md")
    publish(repo)
    repo.commit()
    learn(repo, FACT)
    assert (repo.root / "AGENTS.md").is_symlink() and repo.read("../CLAUDE.md").count(FACT) == 1


def test_two_instances_each_keep_a_block(published):
    published.commit({"../web/memory/config.md": "---\ntype: config\n---\n"})
    before = published.read("../AGENTS.md")
    publish(published, "--instance", "web/memory")
    assert published.read("../AGENTS.md").count(BEGIN) == 2
    publish(published, "--instance", "web/memory", "--remove")
    assert published.read("../AGENTS.md") == before


def test_each_connected_agent_gets_path_rules_that_go_with_their_last_fact(published):
    repo, text = published, "Components are styled with tokens only"
    for agent in ("claude", "cursor", "copilot"):
        repo.run("connect", agent)
    repo.commit()
    learn(repo, text, "--path", "web/**/*.{ts,tsx}")
    patterns = (".claude/rules/*.md", ".cursor/rules/*.mdc", ".github/instructions/*.instructions.md")
    claude, cursor, copilot = (next(repo.root.glob(pattern)).read_text() for pattern in patterns)
    assert yaml.safe_load(claude.split("---")[1]) == {"paths": ["web/**/*.ts", "web/**/*.tsx"]}
    assert "\nglobs: web/**/*.ts,web/**/*.tsx\nalwaysApply: false\n" in cursor
    assert yaml.safe_load(copilot.split("---")[1]) == {"applyTo": "web/**/*.ts,web/**/*.tsx"}
    assert all(text in rule for rule in (claude, cursor, copilot)) and text not in block(repo)
    assert len(repo.json("recall", "web tokens")["hits"]) == 1 and repo.findings() == []
    repo.run("forget", text, "--today", TODAY)
    repo.consolidate()
    assert not [file for pattern in patterns for file in repo.root.glob(pattern)]
    assert repo.git("status", "--porcelain") == ""
